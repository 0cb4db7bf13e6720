"""The tree lists the workspace's files, its connections with their tables, and the nodes that can be added."""

from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.widgets import Tree
from textual.widgets.tree import TreeNode

from tui.host import Host
from tui.state.app_state import NodeTemplate
from tui.widgets.painting import printable, style_of
from workbench.base.errors import WorkbenchError
from workbench.base.layout import FOLDERS
from workbench.base.secrets import redact


class TreeEntry(NamedTuple):
    kind: str  # It is section, file, connection, schema, entity, type or action.
    name: str
    connection: str = ""
    stem: str = ""  # This is an entity's name without its schema, folder or ending.


class Explorer(Tree[TreeEntry]):
    scope = "explorer"
    app: Host

    def __init__(self) -> None:
        super().__init__("", classes="pane")
        self.show_root, self.guide_depth, self.show_guides = False, 2, False
        self.border_title = "Workspace"
        self._sections = {
            name: self.root.add(name.title(), TreeEntry("section", name), expand=True)
            for name in (*FOLDERS.values(), "connections")
        }
        self._sections["palette"] = self.root.add("Palette", TreeEntry("section", "palette"))
        self._listed: dict[str, object] = {}

    @property
    def entry(self) -> TreeEntry:
        return (self.cursor_node and self.cursor_node.data) or TreeEntry("", "")

    def follow(self, quick: bool = False) -> None:
        """Updates the sections that have changed. With `quick`, it reads the disk only if the open files changed."""
        state = self.app.state
        key = (state.opened, tuple(state.documents), state.current and (state.current.kind, bool(state.current.shapes)))
        if (quick and self._listed.get("state") == key) or not state.opened:
            return
        self._listed["state"] = key
        for kind, section in FOLDERS.items():
            if node := self._emptied(section, names := state.opened.names(kind)):
                for name in names:
                    node.add_leaf(self._label(name), TreeEntry("file", name))
        if node := self._emptied("connections", state.opened):
            connections = state.opened.settings_document.data.get("connections")
            for name, settings in connections.items() if isinstance(connections, dict) else ():
                type = settings.get("type") if isinstance(settings, dict) else ""
                node.add(self._label(name, str(type)), TreeEntry("connection", name, name))
            node.add_leaf(self._label("", "+ add"), TreeEntry("action", "connections.add"))
        if node := self._emptied("palette", types := list(state.current.shapes) if state.current else []):
            for type in types:
                node.add_leaf(type, TreeEntry("type", type))

    def template(self, entry: TreeEntry) -> NodeTemplate | None:
        """Returns the node that the entry becomes on the canvas."""
        state = self.app.state
        kind = state.current and state.current.kind
        if entry.kind == "type":
            return NodeTemplate(entry.name, {"type": entry.name})
        if entry.kind == "entity" and kind == "flow":
            return NodeTemplate(entry.stem, {"type": "source", "connection": entry.connection, "entity": entry.name})
        if entry.kind == "file" and state.current and entry.name != state.current.name:
            called = state.workspace.kind_of(entry.name)
            return (
                NodeTemplate(entry.name, {"type": called, called: entry.name})
                if called in state.current.shapes
                else None
            )
        return None

    def get_label_width(self, node: TreeNode[TreeEntry]) -> int:
        """Textual would draw each of thousands of labels to measure it, whenever one is unfolded."""
        return cell_len(str(node.label)) + len(self.ICON_NODE) * node.allow_expand

    def do_up(self) -> None:
        self.action_cursor_up()

    def do_down(self) -> None:
        self.action_cursor_down()

    def do_unfold(self) -> None:
        if self.cursor_node:
            self.cursor_node.expand()

    def do_fold(self) -> None:
        if self.cursor_node and self.cursor_node.is_expanded:
            self.cursor_node.collapse()
        else:
            self.action_cursor_parent()

    def do_choose(self) -> None:
        self.action_select_cursor()

    def on_tree_node_selected(self, event: Tree.NodeSelected[TreeEntry]) -> None:
        match event.node.data:
            case TreeEntry("file", name):
                self.app.perform("files.open", name)
            case TreeEntry("action", id):
                self.app.perform(id)
            case TreeEntry("type"):
                self.app.perform("explorer.use")

    def on_tree_node_expanded(self, event: Tree.NodeExpanded[TreeEntry]) -> None:
        if event.node.data and event.node.data.kind in ("connection", "entity"):
            self.app.start(self._load(event.node, event.node.data))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (line := event.style.meta.get("line")) is not None:
            self.cursor_line = line
            self.app.state.dragged = self.template(self.entry) if event.button == 1 else None

    async def _load(self, node: TreeNode[TreeEntry], entry: TreeEntry) -> None:
        workspace = self.app.state.workspace

        def read(_: object) -> Any:
            from planner.facts import Entity

            connector = workspace.runtime().connectors[entry.connection]
            if entry.kind == "connection":
                return connector.system().kind, connector.entities()
            return connector.describe(Entity(entry.connection, entry.name))

        node.remove_children()
        waiting = node.add_leaf(self._label("", "connecting…"))
        try:
            found = await self.app.in_thread(read)
        except WorkbenchError as error:
            waiting.set_label(Text(printable(redact(f"✗ {error}")), style_of(self.app, "error")))
            raise
        node.remove_children()
        if entry.kind == "entity":
            for column in found.columns if found else ():
                node.add_leaf(self._label(column.name, str(column.type)))
            return
        groups, separator = {"": node}, "." if found[0] == "database" else "/"
        for name in found[1]:
            group, _, last = name.rstrip("/").rpartition(separator)
            if group not in groups:
                groups[group] = node.add(self._label(group), TreeEntry("schema", group, entry.connection))
            groups[group].add(self._label(last), TreeEntry("entity", name, entry.connection, last.partition(".")[0]))
        if not found[1]:
            node.add_leaf(self._label("", "nothing here"))

    def _emptied(self, section: str, content: object) -> TreeNode[TreeEntry] | None:
        if self._listed.get(section) == content:
            return None
        self._listed[section] = content
        self._sections[section].remove_children()
        return self._sections[section]

    def _label(self, name: str, detail: str = "") -> Text:
        return Text.assemble(printable(name), (printable(f" {detail}" if name else detail), "dim"))
