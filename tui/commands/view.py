"""These commands move between panes and tabs, open the menus and the help, and quit."""

from textual.geometry import Offset

from tui.app import WorkbenchApp
from tui.dialogs.dialog import Dialog
from tui.dialogs.picker import Choice, Picker, choices
from tui.dialogs.text_viewer import TextViewer
from tui.keys import ACTIONS, EVERYWHERE, SCOPE_TITLES, Action
from tui.preferences import preferences_path, remember_theme
from tui.widgets.lines import Line


def next_pane(app: WorkbenchApp) -> None:
    _step_pane(app, 1)


def previous_pane(app: WorkbenchApp) -> None:
    _step_pane(app, -1)


def next_tab(app: WorkbenchApp) -> None:
    app.main_screen.tabs.step(1)


def previous_tab(app: WorkbenchApp) -> None:
    app.main_screen.tabs.step(-1)


def validate(app: WorkbenchApp) -> None:
    app.main_screen.tabs.switch("Validation", focus=True)


def back(app: WorkbenchApp) -> None:
    app.clear_notifications()
    app.main_screen.maximised = None
    app.main_screen.arrange_panes()
    app.main_screen.set_focus(app.main_screen.canvas)


def maximise(app: WorkbenchApp) -> None:
    app.main_screen.maximised = None if app.main_screen.maximised else app.main_screen.pane
    app.main_screen.arrange_panes()


def tree(app: WorkbenchApp) -> None:
    main_screen = app.main_screen
    main_screen.maximised, main_screen.tree_wanted = None, not main_screen.explorer.display
    main_screen.arrange_panes()
    main_screen.set_focus(main_screen.explorer if main_screen.tree_wanted else main_screen.canvas)


async def theme(app: WorkbenchApp) -> None:
    themes = [Choice(name, name, "dark" if each.dark else "light") for name, each in app.available_themes.items()]
    app.theme = await app.ask(Picker("Theme", themes, current=app.theme))
    remember_theme(app.theme)


async def menu(app: WorkbenchApp, at: Offset | None = None) -> None:
    own = [scope for scope in app.scopes_in(app.screen) if scope not in EVERYWHERE]
    offered = _choices(app.actions(*own)) or _choices(app.actions(*EVERYWHERE))
    app.perform(await app.ask(Picker("Menu", offered, at=at)))


async def palette(app: WorkbenchApp) -> None:
    scopes = (*EVERYWHERE, *app.scopes_in(app.main_screen), "nodes", "canvas")
    app.perform(await app.ask(Picker("Commands", _choices(app.actions(*scopes)))))


async def find(app: WorkbenchApp) -> None:
    state, found = app.state, []
    if document := state.current:
        graph = document.graph
        found = [
            Choice(name, (document.name, name), f"{graph.type(name)}  {graph.summaries[name]}") for name in graph.nodes
        ]
    found += [
        Choice(name, (name, None), kind)
        for kind in ("flow", "pipeline", "feed")
        for name in state.workspace.names(kind)
    ]
    name, node = await app.ask(Picker("Find", found))
    if node:
        state.select(node)
    else:
        app.perform("files.open", name)
    back(app)


async def help(app: WorkbenchApp) -> None:
    """Lists all keys, beginning with those of the focused pane."""
    lines: list[Line] = []
    for scope in dict.fromkeys([*app.scopes_in(app.screen), *(action.scope for action in ACTIONS)]):
        lines += [[], [(SCOPE_TITLES.get(scope, scope.title()), "heading")]]
        for action in (action for action in app.keymap.actions.values() if action.scope == scope):
            lines.append([(f"  {action.label:14}", "key"), (f"{action.title:36} ", ""), (action.id, "guide")])
    lines += [[], [("Mouse", "heading")]]
    lines += [[("  Drag a node to move it, its right edge to connect it, or an entry of the tree to add it.", "")]]
    lines += [[("  Double-click edits, and a right click opens the menu.", "")], []]
    lines += [[(f"To rebind a key, write `keys: {{nodes.add: insert}}` in {preferences_path()}.", "muted")]]
    await app.ask(TextViewer("Help", lines[1:]))


async def leave(app: WorkbenchApp) -> None:
    if not app.is_leaving:
        app.is_leaving = True
        try:
            await _ask_before_leaving(app)
        finally:
            app.is_leaving = False
        app.exit()


def how_to_leave(app: WorkbenchApp) -> None:
    app.tell(f"{app.keymap.actions['view.leave'].label or 'The command palette'} quits")


async def _ask_before_leaving(app: WorkbenchApp) -> None:
    documents = app.state.documents.values()
    if any(isinstance(screen, Dialog) and screen.HOLDS_WORK for screen in app.screen_stack):
        await app.ask(Picker("What is typed in this box has not been applied", choices(["Quit without it"])))
    if running := [document.name for document in documents if document.run and document.run.running]:
        await app.ask(Picker(f"{', '.join(running)} is still running", choices(["Cancel the run and quit"])))
    if unsaved := [document for document in documents if document.draft.dirty]:
        from tui.commands.files import save_or_discard

        await save_or_discard(app, unsaved)


def _choices(actions: list[Action]) -> list[Choice]:
    return [Choice(action.title, action.id, action.label) for action in actions if action.offered == "menus"]


def _step_pane(app: WorkbenchApp, by: int) -> None:
    main_screen = app.main_screen
    main_screen.maximised = None
    main_screen.arrange_panes()
    stops = [
        main_screen.canvas,
        *(panel.main for panel in main_screen.tabs.shown),
        *[main_screen.explorer] * main_screen.explorer.display,
    ]
    here = stops.index(main_screen.focused) if main_screen.focused in stops else 0
    main_screen.set_focus(stops[(here + by) % len(stops)])
