"""Opening, saving, undoing, and the workspace's files themselves."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import unified_diff
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui.commands.connections import change_settings
from tui.dialogs.dialog import Abandoned
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.prompt import Prompt
from tui.dialogs.reader import Reader
from tui.state.sheet import Sheet
from tui.widgets.lines import Line
from workbench.base.errors import DefinitionError, RunError
from workbench.base.layout import FOLDERS
from workbench.project.creating import copy_sample
from workbench.project.document import Document
from workbench.project.editing import files, saving
from workbench.project.editing.draft import Conflict
from workbench.project.editing.repair import text_of, unreadable_file

if TYPE_CHECKING:
    from tui.app import WorkbenchApp

_NEW = (
    Choice("Flow", ("flow", {"operators": None}), "Reads, shapes and writes rows"),
    Choice("Pipeline", ("pipeline", {"steps": None}), "Runs flows and other steps in order"),
    Choice("Load feed", ("feed", {"type": "load"}), "New files into a table, each once"),
    Choice("Export feed", ("feed", {"type": "export"}), "New rows into files, each once"),
    Choice("Connection", (), "A database, a folder or a service"),
)


async def start(app: WorkbenchApp) -> None:
    offered = [
        Choice("Copy the demo here", True, "A small shop, with flows and a pipeline"),
        Choice("Add a first connection", False, "A database, a folder or a service"),
    ]
    if await app.ask(
        Picker("Welcome to Flow Workbench", offered, note=f"There is no workspace in {app.desk.root} yet.")
    ):
        copy_sample(app.desk.root)
        app.upkeep.open_first()
    else:
        app.perform("connections.add")


async def new(app: WorkbenchApp) -> None:
    if not (chosen := await app.ask(Picker("New", _NEW))):
        app.perform("connections.add")
        return
    kind, data = chosen
    app.upkeep.ensure_workspace()
    name = await _ask_name(app, f"Name of the new {kind}")
    files.create(app.desk.workspace, kind, name, data)
    await open(app, name)
    app.studio.tabs.switch("Details", focus=kind == "feed")


async def open(app: WorkbenchApp, name: str | None = None) -> None:
    offered = [Choice(each, each, kind) for kind in FOLDERS for each in app.desk.workspace.names(kind)]
    name = name or str(await app.ask(Picker("Open", offered)))
    try:
        app.desk.open(name)
    except DefinitionError as error:
        if not (path := unreadable_file(error)):
            raise
        await _mend(app, path)
        app.desk.open(name)
    app.studio.set_focus(app.studio.canvas)


async def mend(app: WorkbenchApp) -> None:
    """What kept the workspace, or its first file, from opening."""
    if path := app.desk.unreadable:
        await _mend(app, path)
        app.upkeep.open_first()
        app.desk.changed()


async def close(app: WorkbenchApp) -> None:
    sheet = _idle(app.desk.sheet)
    if sheet.draft.dirty:
        await save_or_discard(app, [sheet])
    app.desk.close(sheet.name)


def next(app: WorkbenchApp, by: int = 1) -> None:
    names = list(app.desk.sheets)
    app.desk.open(names[(names.index(app.desk.sheet.name) + by) % len(names)])


def previous(app: WorkbenchApp) -> None:
    next(app, -1)


def undo(app: WorkbenchApp) -> None:
    app.desk.travel(app.desk.sheet.draft.undo)


def redo(app: WorkbenchApp) -> None:
    app.desk.travel(app.desk.sheet.draft.redo)


async def save(app: WorkbenchApp, sheet: Sheet | None = None) -> None:
    sheet = sheet or app.desk.sheet
    try:
        sheet.draft.save()
    except Conflict:
        await settle(app, sheet)
    app.desk.generation += len(app.desk.sheets) > 1  # another open file may call this one
    app.desk.changed()


async def settle(app: WorkbenchApp, sheet: Sheet) -> None:
    """Both the file and the screen have changed."""
    offered = [
        Choice("Compare", "compare", "See how the two differ"),
        Choice("Keep mine", "mine", "Save over the file"),
        Choice("Take theirs", "theirs", "Reload the file; undo brings yours back"),
    ]
    while (answer := await app.ask(Picker(f"{sheet.name} has changed outside, and here too", offered))) == "compare":
        theirs = sheet.draft.path.read_text("utf-8-sig", "replace").splitlines()
        lines = unified_diff(theirs, sheet.draft.document().text.splitlines(), "theirs", "mine", lineterm="")
        with suppress(Abandoned):
            await app.ask(Reader("From theirs to mine", coloured_difference(lines)))
    if answer == "mine":
        sheet.draft.save(overwrite=True)
    else:
        sheet.draft.reload()
    app.desk.changed()


async def save_or_discard(app: WorkbenchApp, sheets: Sequence[Sheet]) -> None:
    title = f"Unsaved edits in {', '.join(sheet.name for sheet in sheets)}"
    keep = await app.ask(Picker(title, [Choice("Save", True), Choice("Discard", False)]))
    for sheet in sheets:
        if keep:
            await save(app, sheet)
        sheet.draft.discard()


async def source(app: WorkbenchApp) -> None:
    draft = app.desk.sheet.draft
    await app.ask(Reader(draft.path.name, ([(line, "")] for line in draft.document().text.splitlines())))


async def duplicate(app: WorkbenchApp, name: str | None = None) -> None:
    name = name or app.desk.sheet.name
    await _saved(app, name)
    copy = await _ask_name(app, f"Name of the copy of {name}", f"{name}_2")
    files.duplicate(app.desk.workspace, name, copy)
    await open(app, copy)


async def rename(app: WorkbenchApp, name: str | None = None) -> None:
    """What calls it is opened and edited to follow, and saved unless it had other edits."""
    desk, name = app.desk, name or app.desk.sheet.name
    await _saved(app, name)
    if files.is_in_ledgers(desk.workspace, name):
        await confirm_fresh_start(app, name)
    new = await _ask_name(app, f"Rename {name}", name)
    callers = files.callers(desk.workspace, name)
    files.rename(desk.workspace, name, new)
    desk.close(name)
    if requests := files.reschedule(desk.workspace, name, new):
        change_settings(app, *requests)
    for sheet in map(desk.open, callers):
        was_saved = not sheet.draft.dirty
        sheet.draft.apply(*files.redirect(sheet.kind, sheet.draft.data, name, new))
        if was_saved:
            sheet.draft.save()
    await open(app, new)


async def delete(app: WorkbenchApp, name: str | None = None) -> None:
    workspace, name = app.desk.workspace, name or app.desk.sheet.name
    if name in app.desk.sheets:
        _idle(app.desk.sheets[name])
    callers = files.callers(workspace, name)
    note = f"It is called by {', '.join(callers)}." if callers else ""
    await app.ask(Picker(f"Delete {name}?", [Choice("Delete", True, "A copy stays in .workbench/deleted")], note=note))
    if workspace.kind_of(name) == "feed":
        from workbench.jobs.feeds import drop

        await app.in_thread(lambda _: drop(workspace, name))
    else:
        files.delete(workspace, name)
    app.desk.close(name)
    app.studio.explorer.follow()


async def confirm_fresh_start(app: WorkbenchApp, name: str) -> None:
    """The ledger knows what a feed or an incremental source has taken by its name."""
    note = "What it has taken so far is recorded under this name. Under another, its next run takes everything again."
    if not await app.ask(
        Picker(f"Rename {name}?", [Choice("Keep the name", False), Choice("Rename, and start afresh", True)], note=note)
    ):
        raise Abandoned


def coloured_difference(lines: Iterable[str]) -> list[Line]:
    return [[(line, {"+": "success", "-": "error", "@": "muted"}.get(line[:1], ""))] for line in lines]


async def _mend(app: WorkbenchApp, path: Path) -> None:
    from tui.dialogs.text_editor import TextEditor

    before = text_of(path)
    text = await app.ask(TextEditor(f"Mend {path.name}", before, partial(Document.parse, path=path)))
    if text_of(path) != before:
        await app.ask(Picker(f"{path.name} has changed outside meanwhile", [Choice("Save over it", True)]))
    saving.save(Document.parse(text, path))
    app.clear_notifications()


async def _ask_name(app: WorkbenchApp, title: str, text: str = "") -> str:
    return await app.ask(Prompt(title, text, check=partial(files.check_name, app.desk.workspace)))


async def _saved(app: WorkbenchApp, name: str) -> None:
    if (sheet := app.desk.sheets.get(name)) and _idle(sheet).draft.dirty:
        await app.ask(Picker(f"{name} has unsaved edits", [Choice("Save and go on", True)]))
        await save(app, sheet)


def _idle(sheet: Sheet) -> Sheet:
    if sheet.run and sheet.run.running:
        raise RunError(f"{sheet.name} is running", "Cancel the run first.")
    return sheet
