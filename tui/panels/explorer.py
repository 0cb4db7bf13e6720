"""The tree lists the workspace's files, its connections with their tables, and the nodes that can be added."""

from collections.abc import Iterator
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
from workbench.project.editing.requests import value_at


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
        self.show_root, self.guide_depth, self.show_guides, self.auto_expand = False, 2, False, False
        self.border_title = "Workspace"
        self._sections = {
            name: self.root.add(name.title(), TreeEntry("section", name), expand=True)
            for name in (*FOLDERS.values(), "connections")
        }
        self._sections["palette"] = self.root.add("Palette", TreeEntry("section", "palette"))
        self._listed: dict[str, object] = {}
        self._loaded: dict[TreeEntry, object] = {}  # This is what each unfolded connection or entity shows.

    @property
    def entry(self) -> TreeEntry:
        return (self.cursor_node and self.cursor_node.data) or TreeEntry("", "")

    def follow(self, quick: bool = False) -> None:
        """Updates the sections that have changed. With `quick`, it reads the disk only if the open files changed."""
        state = self.app.state
        palette = state.current and (state.current.kind, bool(state.current.shapes))
        key = (state.opened, state.generation, tuple(state.documents), palette)
        if (quick and self._listed.get("state") == key) or not state.opened:
            return
        self._listed["state"] = key
        for kind, section in FOLDERS.items():
            if node := self._emptied(section, names := state.opened.names(kind)):
                for name in names:
                    node.add_leaf(self._label(name), TreeEntry("file", name))
        written = state.opened.settings_document.data.get("connections")
        types_of = (
            {name: str(value_at(written, (name, "type")) or "") for name in written}
            if isinstance(written, dict)
            else {}
        )
        if node := self._emptied("connections", list(types_of.items())):
            self._loaded.clear()
            for name, type in types_of.items():
                node.add(self._label(name, type), TreeEntry("connection", name, name))
            node.add_leaf(self._label("", "+ add"), TreeEntry("action", "connections.add"))
        if self._listed.get("generation") != state.generation:  # A run may have made or changed a table.
            self._listed["generation"] = state.generation
            for node in self._sections["connections"].children:
                if node.is_expanded:
                    self._reload(node)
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
            case TreeEntry("entity", name, connection):
                self.app.perform("explore.table", connection, name)
            case _:
                event.node.toggle()

    def on_tree_node_expanded(self, event: Tree.NodeExpanded[TreeEntry]) -> None:
        self._reload(event.node)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (line := event.style.meta.get("line")) is not None:
            self.cursor_line = line
            self.app.state.dragged = self.template(self.entry) if event.button == 1 else None

    def _reload(self, node: TreeNode[TreeEntry]) -> None:
        if node.data and node.data.kind in ("connection", "entity"):
            self.app.start(self._load(node, node.data), replacing=f"tree {node.id}")

    async def _load(self, node: TreeNode[TreeEntry], entry: TreeEntry) -> None:
        """Lists a connection's entities or an entity's columns. What is unfolded stays so, and the cursor stays too."""
        workspace = self.app.state.workspace

        def read(_: object) -> Any:
            from planner.facts import Entity

            connector = workspace.runtime().connectors[entry.connection]
            if entry.kind == "connection":
                return connector.system().kind, connector.entities()
            table = connector.describe(Entity(entry.connection, entry.name))
            return [(column.name, str(column.type)) for column in table.columns] if table else []

        if not node.children:
            self._loaded.pop(entry, None)
            node.add_leaf(self._label("", "connecting…"))
        try:
            found = await self.app.in_thread(read)
        except WorkbenchError as error:
            self._loaded.pop(entry, None)
            node.remove_children()
            node.add_leaf(Text(printable(redact(f"✗ {error}")), style_of(self.app, "error")))
            raise
        unfolded = {each.data for each in _below(node) if each.is_expanded}
        if self._loaded.get(entry) == found:
            for each in _below(node):
                if each.is_expanded:
                    self._reload(each)
            return
        self._loaded[entry], cursor = found, self.cursor_node
        node.remove_children()
        if entry.kind == "entity":
            for name, type in found:
                node.add_leaf(self._label(name, type))
        else:
            self._list_entities(node, entry, found)
        for each in _below(node):
            if each.data in unfolded:
                each.expand()
        if cursor:
            again = (each for each in _below(self.root) if each is cursor or (cursor.data and each.data == cursor.data))
            self.call_after_refresh(self._return_to, next(again, node), self.cursor_line)

    def _return_to(self, node: TreeNode[TreeEntry], line: int) -> None:
        """Puts the cursor back on its entry, which lines above it may have moved, unless the user has moved on."""
        if self.cursor_line == line and self.cursor_node is not node:
            self.move_cursor(node)

    def _list_entities(self, node: TreeNode[TreeEntry], entry: TreeEntry, found: tuple[str, list[str]]) -> None:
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


def _below(node: TreeNode[TreeEntry]) -> Iterator[TreeNode[TreeEntry]]:
    for child in node.children:
        yield child
        yield from _below(child)
