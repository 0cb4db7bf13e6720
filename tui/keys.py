"""This is the one table of actions. The keys, the key bar, the menus, the palette and the help come from it.

An action `scope.name` is the method `do_name` of the focused widget with that scope, or else the function `name` in
`tui.commands.scope`.
"""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Action:
    id: str
    keys: str  # The keys have Textual's names, and are separated by spaces.
    title: str
    when: str = ""  # Each of these words must be in `AppState.facts()`.
    bar: str = ""  # The key bar shows this label.
    offered: Literal["menus", "help"] = "menus"

    @property
    def scope(self) -> str:
        return self.id.partition(".")[0]

    @property
    def label(self) -> str:
        return " ".join(map(key_label, self.keys.split()))


def _motion(id: str, keys: str, title: str, when: str = "") -> Action:
    return Action(id, keys, title, when, offered="help")


EVERYWHERE = ("running", "files", "connections", "explore", "view")
SCOPE_TITLES = {"nodes": "Operators and steps", "explorer": "Tree", "grid": "Lists and tables", "view": "Screen"}
SCOPE_TITLES |= {"rows": "Grids of rows", "screen": "The browser and other full screens", "pad": "The SQL pad"}
SCOPE_TITLES |= {"graph": "The workspace's graph", "lineage": "A column's lineage", "diagram": "Moving in a graph"}

ACTIONS = (
    _motion("canvas.left", "left h", "Select to the left"),
    _motion("canvas.right", "right l", "Select to the right"),
    _motion("canvas.up", "up k", "Select above"),
    _motion("canvas.down", "down j", "Select below"),
    _motion("canvas.move_left", "shift+left H", "Move left", "graph"),
    _motion("canvas.move_right", "shift+right L", "Move right", "graph"),
    _motion("canvas.move_up", "shift+up K", "Move up", "graph"),
    _motion("canvas.move_down", "shift+down J", "Move down", "graph"),
    Action("nodes.add", "a", "Add…", "graph", "Add"),
    Action("nodes.edit", "enter", "Edit", "open", "Edit"),
    Action("nodes.connect", "c", "Connect to…", "node", "Connect"),
    Action("nodes.insert", "i", "Insert on a link…", "linked"),
    Action("nodes.delete", "d delete", "Delete", "selection", "Delete"),
    Action("nodes.disconnect", "x", "Disconnect…", "linked"),
    Action("nodes.rename", "n f2", "Rename…", "node"),
    Action("nodes.duplicate", "y", "Duplicate", "node"),
    Action("nodes.enter_group", "greater_than_sign", "Go into the group", "group"),
    Action("nodes.leave_group", "less_than_sign", "Leave the group", "nested"),
    Action("nodes.on_failure", "F", "Go to the steps that run on failure", "pipeline"),
    Action("nodes.run_step", "o", "Run only this step", "pipeline node"),
    Action("nodes.run_from", "O", "Run from this step", "pipeline node"),
    Action("nodes.breakpoint", "b", "Set or clear a breakpoint", "pipeline node"),
    Action("nodes.open_called", "f", "Open what this calls", "calls"),
    Action("nodes.browse", "b", "Browse its table", "flow stored", "Browse"),
    Action("canvas.next_wire", "w", "Select the next link", "linked"),
    Action("canvas.tidy", "equals_sign", "Tidy the layout", "graph"),
    Action("canvas.zoom_in", "plus", "Zoom in", "open"),
    Action("canvas.zoom_out", "minus", "Zoom out", "open"),
    Action("canvas.zoom_reset", "0", "Reset the zoom", "open"),
    Action("canvas.guide", "g", "Show or hide the grid guide", "open"),
    Action("nodes.hide_links", "V", "Hide success or failure links…", "pipeline"),
    Action("nodes.settings", "S", "Settings of the whole file", "graph"),
    Action("nodes.export", "E", "Export as SVG or Mermaid…", "open"),
    _motion("grid.up", "up k", "Up"),
    _motion("grid.down", "down j", "Down"),
    _motion("grid.left", "left h", "Left"),
    _motion("grid.right", "right l", "Right"),
    _motion("grid.page_up", "pageup", "A page up"),
    _motion("grid.page_down", "pagedown", "A page down"),
    _motion("grid.first", "home", "To the first entry or column"),
    _motion("grid.last", "end", "To the last entry or column"),
    _motion("grid.top", "g ctrl+home", "To the first row"),
    _motion("grid.bottom", "G ctrl+end", "To the last row"),
    Action("form.edit", "enter", "Edit the field", bar="Edit"),
    Action("form.toggle", "space", "Switch on or off"),
    Action("form.more", "plus", "Show or fold the rare fields"),
    Action("form.add", "a", "Add an entry", bar="Add"),
    Action("form.clear", "d delete", "Clear or remove", bar="Clear"),
    Action("form.rename", "n f2", "Rename the entry", bar="Rename"),
    Action("form.earlier", "shift+up K", "Move the entry up"),
    Action("form.later", "shift+down J", "Move the entry down"),
    Action("attributes.mark", "space", "Mark or unmark", bar="Mark"),
    Action("attributes.filter", "slash", "Filter by pattern or type…", bar="Filter"),
    Action("attributes.exclude", "d x delete", "Exclude, or remove the rule", bar="Exclude"),
    Action("attributes.rename", "n f2", "Rename…", bar="Rename"),
    Action("attributes.trace", "t enter", "Trace to its sources", bar="Trace"),
    Action("attributes.side", "s", "Outgoing, incoming, rules or drift…", bar="Show"),
    Action("attributes.exclude_all", "X", "Exclude all that the filter matches"),
    Action("attributes.rename_all", "N", "Rename by pattern…"),
    Action("attributes.lock", "L", "Lock the source's shape"),
    Action("map.by_hand", "enter", "Map by hand…", bar="Map"),
    Action("map.by_name", "n", "Map by name", bar="By name"),
    Action("map.by_position", "i", "Map by position", bar="By position"),
    Action("map.by_pattern", "p", "Map by pattern…", bar="By pattern"),
    Action("map.unmap", "d delete", "Unmap", bar="Unmap"),
    Action("map.filter", "slash f", "Show all, mapped or unmapped", bar="Filter"),
    Action("map.clear", "D", "Unmap all"),
    Action("data.prepare", "t", "Prepare the column…", bar="Prepare"),
    Action("data.prepare_all", "T", "Prepare all the columns shown…", bar="Prepare all"),
    Action("data.port", "o", "Show another output, or a target's stored rows"),
    Action("data.all_rows", "asterisk", "Read all rows, and not a sample"),
    Action("rows.sort", "s", "Sort by the column: up, down, or not", bar="Sort"),
    Action("rows.search", "slash", "Search the rows…", bar="Search"),
    Action("rows.keep", "equals_sign", "Keep the rows with this value", bar="Keep"),
    Action("rows.drop", "exclamation_mark", "Drop the rows with this value", bar="Drop"),
    Action("rows.values", "f", "Count the column's values", bar="Values"),
    Action("rows.profile", "p", "Profile the column", bar="Profile"),
    Action("rows.to_flow", "a", "Turn what was done into operators", bar="To flow"),
    Action("rows.back", "backspace", "Take the last step back", "", "Step back"),
    Action("rows.record", "enter", "Show the row as a record"),
    Action("rows.sort_further", "S", "Sort by the column too"),
    Action("rows.where", "w", "Keep the rows where…"),
    Action("rows.hide", "minus", "Hide the column"),
    Action("rows.show_all", "plus", "Show all columns"),
    Action("rows.pin", "vertical_line", "Pin or release the column"),
    Action("rows.columns", "c", "Filter columns by pattern or type…"),
    Action("rows.go_to", "number_sign", "Go to a row by its number…"),
    Action("rows.copy", "y", "Copy the value"),
    Action("rows.copy_rows", "Y", "Copy the rows, for a spreadsheet"),
    Action("rows.export", "e", "Export all the rows to a file…"),
    _motion("screen.cancel", "ctrl+c", "Cancel what is being read or built"),
    Action("screen.refresh", "f5", "Read again"),
    _motion("screen.menu", "m", "The pane's menu"),
    Action("screen.help", "question_mark f1", "Help"),
    _motion("diagram.left", "left h", "Select to the left"),
    _motion("diagram.right", "right l", "Select to the right"),
    _motion("diagram.up", "up k", "Select above"),
    _motion("diagram.down", "down j", "Select below"),
    Action("diagram.zoom_in", "plus", "Zoom in"),
    Action("diagram.zoom_out", "minus", "Zoom out"),
    Action("graph.open", "enter", "Open the flow, or browse the table", bar="Open"),
    Action("graph.browse", "b", "Browse its table", bar="Browse"),
    Action("graph.trace", "t", "Trace a column across the flows…", bar="Trace"),
    Action("graph.build", "r", "Build from here", bar="Build"),
    Action("graph.build_all", "R", "Build everything", bar="Build all"),
    Action("graph.find", "slash", "Find…", bar="Find"),
    Action("lineage.open", "enter", "Browse the column's table", bar="Browse"),
    Action("lineage.find", "slash", "Find…", bar="Find"),
    Action("pad.run", "ctrl+j f5", "Run the query at the cursor", bar="Run"),
    Action("pad.plan", "f2", "Show the plan", bar="Plan"),
    Action("pad.history", "ctrl+r", "Earlier queries…", bar="History"),
    Action("pad.connection", "f4", "Choose where the query runs…", bar="Connection"),
    Action("pad.save", "ctrl+s", "Save as a flow", bar="Save"),
    Action("pad.build", "f6", "Save the flow, and run it", bar="Build"),
    _motion("pad.cancel", "ctrl+c", "Cancel the query, or copy the selection"),
    Action("pad.help", "f1", "Help"),
    Action("plan.measure", "M", "Measure rows and times", bar="Measure"),
    Action("plan.copy", "y", "Copy the plan", bar="Copy"),
    Action("validation.go", "enter", "Go to the field", bar="Go to"),
    Action("validation.filter", "f", "All, or only the selection's", bar="Filter"),
    Action("run.inspect", "enter", "Open in the history", bar="Details"),
    Action("history.show", "enter", "Look into the run", bar="Open"),
    Action("history.resume", "r", "Resume the run", bar="Resume"),
    Action("history.review", "v", "Review the held run", bar="Review"),
    Action("held.review", "enter", "Review, and commit or reject", bar="Review"),
    Action("held.reject", "x", "Reject…", bar="Reject"),
    Action("schedules.edit", "enter", "Edit…", bar="Edit"),
    Action("schedules.add", "a", "Add…", bar="Add"),
    Action("schedules.toggle", "space", "Switch on or off", bar="On/off"),
    Action("schedules.delete", "d delete", "Delete…", bar="Delete"),
    _motion("feeds.show", "enter", "Open the feed"),
    Action("feeds.start", "s", "Start", bar="Start"),
    Action("feeds.stop", "x", "Stop…", bar="Stop"),
    Action("feeds.reset", "e", "Reset…", bar="Reset"),
    Action("versions.compare", "enter", "Compare…", bar="Compare"),
    Action("versions.publish", "p", "Publish…", bar="Publish"),
    Action("versions.run", "r", "Run…", bar="Run"),
    Action("versions.schedule", "s", "Schedule…", bar="Schedule"),
    Action("versions.delete", "d delete", "Delete…", bar="Delete"),
    Action("operations.next", "right_square_bracket tab", "Next list", bar="Next list"),
    Action("operations.previous", "left_square_bracket shift+tab", "Previous list"),
    Action("explorer.choose", "enter", "Open", bar="Open"),
    Action("explorer.use", "a", "Add to the canvas", "graph", "Add"),
    Action("explorer.rename", "n f2", "Rename…", bar="Rename"),
    Action("explorer.duplicate", "y", "Duplicate…"),
    Action("explorer.delete", "d delete", "Delete…", bar="Delete"),
    Action("explorer.edit", "e", "Edit the connection…"),
    Action("explorer.test", "t", "Test the connection"),
    _motion("explorer.up", "k", "Up"),
    _motion("explorer.down", "j", "Down"),
    _motion("explorer.fold", "left h", "Fold"),
    _motion("explorer.unfold", "right l", "Unfold"),
    Action("running.go_on", "r ctrl+j", "Go on from the breakpoint", "paused", "Go on"),
    Action("running.step", "s", "Run one step, and pause again", "paused", "Step"),
    Action("running.cancel", "ctrl+c ctrl+x", "Cancel the run", "running", "Cancel"),
    Action("running.resume_failed", "C", "Resume the run from where it stopped", "resumable", "Resume"),
    Action("running.run", "r ctrl+j", "Run", "open idle", "Run"),
    Action("running.run_with", "R", "Run with options…", "graph idle"),
    Action("running.operations", "ctrl+r", "History, held runs, schedules, feeds and versions", "workspace"),
    Action("running.publish", "", "Publish a version", "graph"),
    Action("running.schedule", "", "Add a schedule…", "graph"),
    Action("files.save", "ctrl+s", "Save", "open", "Save"),
    Action("files.undo", "u ctrl+z", "Undo", "undoable", "Undo"),
    Action("files.redo", "ctrl+y U", "Redo", "open"),
    Action("files.new", "ctrl+n", "New…", bar="New"),
    Action("files.open", "ctrl+o", "Open…", "workspace", "Open"),
    Action("files.close", "ctrl+w", "Close the file", "open"),
    Action("files.next", "full_stop", "Next open file", "open"),
    Action("files.previous", "comma", "Previous open file", "open"),
    Action("files.rename", "", "Rename the file…", "open"),
    Action("files.duplicate", "", "Duplicate the file…", "open"),
    Action("files.delete", "", "Delete the file…", "open"),
    Action("files.source", "", "Show the file's text", "open"),
    Action("files.mend", "enter", "Mend the file that cannot be read…", "unreadable", "Mend the file"),
    Action("files.start", "enter", "Start a workspace here…", "empty", "Start"),
    Action("connections.add", "", "Add a connection…"),
    Action("connections.switch_context", "ctrl+k", "Switch context…", "workspace"),
    Action("connections.settings", "", "Workspace settings: contexts, engine, functions…", "workspace"),
    Action("connections.refresh", "f5", "Read schemas and samples again", "workspace"),
    Action("explore.table", "ctrl+d", "Browse a table or a file…", "workspace"),
    Action("explore.pad", "ctrl+g", "Open the SQL pad", "workspace"),
    Action("explore.graph", "W", "Show the workspace as a graph", "workspace"),
    Action("explore.compare", "", "Compare tables between two connections…", "workspace"),
    Action("view.find", "slash", "Find…", "workspace"),
    Action("view.validate", "v", "Show all problems", "open"),
    Action("view.next_tab", "right_square_bracket", "Next tab", "open"),
    Action("view.previous_tab", "left_square_bracket", "Previous tab", "open"),
    _motion("view.next_pane", "tab", "Next pane"),
    _motion("view.previous_pane", "shift+tab", "Previous pane"),
    _motion("view.back", "escape", "Back to the canvas"),
    Action("view.maximise", "z", "Maximise or restore the pane"),
    Action("view.tree", "ctrl+e", "Show or hide the tree"),
    Action("view.theme", "ctrl+t", "Choose a theme…"),
    _motion("view.menu", "m", "The pane's menu"),
    _motion("view.palette", "ctrl+p colon", "Command palette"),
    Action("view.help", "question_mark f1", "Help"),
    _motion("view.how_to_leave", "ctrl+c", "Say how to quit"),
    Action("view.leave", "ctrl+q", "Quit"),
)

_KEY_LABELS = {
    "question_mark": "?",
    "slash": "/",
    "colon": ":",
    "equals_sign": "=",
    "plus": "+",
    "minus": "-",
    "exclamation_mark": "!",
    "vertical_line": "|",
    "number_sign": "#",
    "asterisk": "*",
    "backspace": "⌫",
    "comma": ",",
    "full_stop": ".",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "less_than_sign": "<",
    "greater_than_sign": ">",
    "escape": "esc",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
}


def key_label(key: str) -> str:
    modifiers, plus, name = key.rpartition("+")
    return (modifiers + plus).replace("ctrl+", "^") + _KEY_LABELS.get(name, name)


class Keymap:
    def __init__(self, rebound: Mapping[str, str]) -> None:
        """A key that the user gave to an action wins over the defaults that have it."""
        names = {label: key for key, label in _KEY_LABELS.items()}
        own = {id: " ".join(names.get(key, key) for key in keys.split()) for id, keys in rebound.items()}
        self.actions = {action.id: replace(action, keys=own.get(action.id, action.keys)) for action in ACTIONS}
        self._rebound = own.keys()
        self._by_scope: dict[str, list[tuple[Action, set[str], list[str]]]] = {}
        for action in self.actions.values():
            self._by_scope.setdefault(action.scope, []).append((action, set(action.when.split()), action.keys.split()))

    def available(self, scopes: Iterable[str], facts: Set[str], key: str | None = None) -> list[Action]:
        """Returns the actions that apply now, in the order of the scopes."""
        entries = (entry for scope in scopes for entry in self._by_scope.get(scope, ()))
        return [action for action, needs, keys in entries if (key is None or key in keys) and needs <= facts]

    def find(self, key: str, scopes: Iterable[str], facts: Set[str]) -> Action | None:
        return min(self.available(scopes, facts, key), key=lambda action: action.id not in self._rebound, default=None)
