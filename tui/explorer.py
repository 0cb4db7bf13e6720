"""The tree: the workspace's files, its connections with their tables and columns, and the things that can be added."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.widgets import Tree
from textual.widgets.tree import TreeNode

from tui.state.desk import Stencil
from tui.widgets.painting import printable, style_of
from workbench.base.errors import WorkbenchError
from workbench.base.layout import FOLDERS
from workbench.base.secrets import redact

if TYPE_CHECKING:
    from tui.app import WorkbenchApp


class Entry(NamedTuple):
    kind: str  # section, file, connection, schema, entity, type, or action
    name: str
    connection: str = ""
    stem: str = ""  # an entity's name without schema, folder or ending


class Explorer(Tree[Entry]):
    scope = "explorer"
    app: WorkbenchApp

    def __init__(self) -> None:
        super().__init__("", classes="pane")
        self.show_root, self.guide_depth, self.show_guides = False, 2, False
        self.border_title = "Workspace"
        self._sections = {
            name: self.root.add(name.title(), Entry("section", name), expand=True)
            for name in (*FOLDERS.values(), "connections")
        }
        self._sections["palette"] = self.root.add("Palette", Entry("section", "palette"))
        self._listed: dict[str, object] = {}

    @property
    def entry(self) -> Entry:
        return (self.cursor_node and self.cursor_node.data) or Entry("", "")

    def follow(self, quick: bool = False) -> None:
        """Lists again what has changed. `quick` looks at the disk only if the open files have."""
        desk = self.app.desk
        state = (desk.opened, tuple(desk.sheets), desk.current and (desk.current.kind, bool(desk.current.shapes)))
        if (quick and self._listed.get("state") == state) or not desk.opened:
            return
        self._listed["state"] = state
        for kind, section in FOLDERS.items():
            if node := self._emptied(section, names := desk.opened.names(kind)):
                for name in names:
                    node.add_leaf(self._label(name), Entry("file", name))
        if node := self._emptied("connections", desk.opened):
            connections = desk.opened.settings_document.data.get("connections")
            for name, settings in connections.items() if isinstance(connections, dict) else ():
                type = settings.get("type") if isinstance(settings, dict) else ""
                node.add(self._label(name, str(type)), Entry("connection", name, name))
            node.add_leaf(self._label("", "+ add"), Entry("action", "connections.add"))
        if node := self._emptied("palette", types := list(desk.current.shapes) if desk.current else []):
            for type in types:
                node.add_leaf(type, Entry("type", type))

    def stencil(self, entry: Entry) -> Stencil | None:
        """What the entry becomes on the canvas."""
        desk = self.app.desk
        kind = desk.current and desk.current.kind
        if entry.kind == "type":
            return Stencil(entry.name, {"type": entry.name})
        if entry.kind == "entity" and kind == "flow":
            return Stencil(entry.stem, {"type": "source", "connection": entry.connection, "entity": entry.name})
        if entry.kind == "file" and desk.current and entry.name != desk.current.name:
            called = desk.workspace.kind_of(entry.name)
            return Stencil(entry.name, {"type": called, called: entry.name}) if called in desk.current.shapes else None
        return None

    def get_label_width(self, node: TreeNode[Entry]) -> int:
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

    def on_tree_node_selected(self, event: Tree.NodeSelected[Entry]) -> None:
        match event.node.data:
            case Entry("file", name):
                self.app.perform("files.open", name)
            case Entry("action", id):
                self.app.perform(id)
            case Entry("type"):
                self.app.perform("explorer.use")

    def on_tree_node_expanded(self, event: Tree.NodeExpanded[Entry]) -> None:
        if event.node.data and event.node.data.kind in ("connection", "entity"):
            self.app.start(self._load(event.node, event.node.data))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (line := event.style.meta.get("line")) is not None:
            self.cursor_line = line
            self.app.desk.dragged = self.stencil(self.entry) if event.button == 1 else None

    async def _load(self, node: TreeNode[Entry], entry: Entry) -> None:
        workspace = self.app.desk.workspace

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
                groups[group] = node.add(self._label(group), Entry("schema", group, entry.connection))
            groups[group].add(self._label(last), Entry("entity", name, entry.connection, last.partition(".")[0]))
        if not found[1]:
            node.add_leaf(self._label("", "nothing here"))

    def _emptied(self, section: str, content: object) -> TreeNode[Entry] | None:
        if self._listed.get(section) == content:
            return None
        self._listed[section] = content
        self._sections[section].remove_children()
        return self._sections[section]

    def _label(self, name: str, detail: str = "") -> Text:
        return Text.assemble(printable(name), (printable(f" {detail}" if name else detail), "dim"))
