"""These commands open, save, rename and delete the workspace's files, and undo their edits."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import unified_diff
from functools import partial
from pathlib import Path

from tui.app import WorkbenchApp
from tui.commands.connections import change_settings, refresh
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.prompt import Prompt
from tui.dialogs.text_viewer import TextViewer
from tui.host import Abandoned
from tui.state.document import OpenDocument
from tui.widgets.lines import Line
from workbench.base.errors import DefinitionError, RunError
from workbench.base.layout import FOLDERS
from workbench.jobs.editing import renaming
from workbench.project.creating import copy_sample
from workbench.project.document import Document
from workbench.project.editing import files, saving
from workbench.project.editing.draft import Conflict
from workbench.project.editing.repair import text_of, unreadable_file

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
        Picker("Welcome to Flow Workbench", offered, note=f"There is no workspace in {app.state.root} yet.")
    ):
        copy_sample(app.state.root)
        app.tasks.open_first()
    else:
        app.perform("connections.add")


async def new(app: WorkbenchApp) -> None:
    if not (chosen := await app.ask(Picker("New", _NEW))):
        app.perform("connections.add")
        return
    kind, data = chosen
    app.tasks.ensure_workspace()
    name = await _ask_name(app, f"Name of the new {kind}")
    files.create(app.state.workspace, kind, name, data)
    await open(app, name)
    app.main_screen.tabs.switch("Details", focus=kind == "feed")


async def open(app: WorkbenchApp, name: str | None = None) -> None:
    offered = [Choice(each, each, kind) for kind in FOLDERS for each in app.state.workspace.names(kind)]
    name = name or str(await app.ask(Picker("Open", offered)))
    if app.state.is_sql(name):
        app.perform("explore.pad", name)
        return
    try:
        app.state.open(name)
    except DefinitionError as error:
        if not (path := unreadable_file(error)):
            raise
        await _repair(app, path)
        app.state.open(name)
    app.main_screen.set_focus(app.main_screen.canvas)


async def mend(app: WorkbenchApp) -> None:
    """Lets the user repair the file that kept the workspace, or its first flow, from opening."""
    if path := app.state.unreadable:
        await _repair(app, path)
        app.tasks.open_first()
        app.state.changed()


async def close(app: WorkbenchApp) -> None:
    document = _idle(app.state.document)
    if document.draft.dirty:
        await save_or_discard(app, [document])
    app.state.close(document.name)


def next(app: WorkbenchApp, by: int = 1) -> None:
    names = list(app.state.documents)
    app.state.open(names[(names.index(app.state.document.name) + by) % len(names)])


def previous(app: WorkbenchApp) -> None:
    next(app, -1)


def undo(app: WorkbenchApp) -> None:
    if removal := app.state.removal:
        app.state.removal = None
        removal.undo()
        app.tell(f"{removal.path[-1]} is back")
        refresh(app)
    else:
        app.state.undo_or_redo(app.state.document.draft.undo)


def redo(app: WorkbenchApp) -> None:
    app.state.undo_or_redo(app.state.document.draft.redo)


async def save(app: WorkbenchApp, document: OpenDocument | None = None) -> None:
    document = document or app.state.document
    try:
        document.draft.save()
    except Conflict:
        await resolve_conflict(app, document)
    app.state.generation += len(app.state.documents) > 1  # Another open file may call this one.
    app.state.changed()


async def resolve_conflict(app: WorkbenchApp, document: OpenDocument) -> None:
    """Asks which version to keep when both the file and the screen have changed."""
    offered = [
        Choice("Compare", "compare", "See how the two differ"),
        Choice("Keep mine", "mine", "Save over the file"),
        Choice("Take theirs", "theirs", "Reload the file; undo brings yours back"),
    ]
    while (answer := await app.ask(Picker(f"{document.name} has changed outside, and here too", offered))) == "compare":
        theirs = document.draft.path.read_text("utf-8-sig", "replace").splitlines()
        lines = unified_diff(theirs, document.draft.document().text.splitlines(), "theirs", "mine", lineterm="")
        with suppress(Abandoned):
            await app.ask(TextViewer("From theirs to mine", coloured_difference(lines)))
    if answer == "mine":
        document.draft.save(overwrite=True)
    else:
        document.draft.reload()
    app.state.changed()


async def save_or_discard(app: WorkbenchApp, documents: Sequence[OpenDocument]) -> None:
    title = f"Unsaved edits in {', '.join(document.name for document in documents)}"
    keep = await app.ask(Picker(title, [Choice("Save", True), Choice("Discard", False)]))
    for document in documents:
        if keep:
            await save(app, document)
        document.draft.discard()


async def source(app: WorkbenchApp) -> None:
    draft = app.state.document.draft
    await app.ask(TextViewer(draft.path.name, ([(line, "")] for line in draft.document().text.splitlines())))


async def duplicate(app: WorkbenchApp, name: str | None = None) -> None:
    name = name or app.state.document.name
    await _saved(app, name)
    copy = await _ask_name(app, f"Name of the copy of {name}", f"{name}_2")
    files.duplicate(app.state.workspace, name, copy)
    await open(app, copy)


async def rename(app: WorkbenchApp, name: str | None = None) -> None:
    """Renames a file, and edits each file that calls it. A caller is saved unless it had other edits."""
    state, name = app.state, name or app.state.document.name
    await _saved(app, name)
    if renaming.is_in_ledgers(state.workspace, name):
        await confirm_fresh_start(app, name)
    new = await _ask_name(app, f"Rename {name}", name)
    callers = renaming.callers(state.workspace, name)
    renaming.rename(state.workspace, name, new)
    state.close(name)
    if requests := renaming.reschedule(state.workspace, name, new):
        change_settings(app, *requests)
    for document in map(state.open, callers):
        was_saved = not document.draft.dirty
        document.draft.apply(*renaming.redirect(document.kind, document.draft.data, name, new))
        if was_saved:
            document.draft.save()
    await open(app, new)


async def delete(app: WorkbenchApp, name: str | None = None) -> None:
    workspace, name = app.state.workspace, name or app.state.document.name
    if document := app.state.documents.get(name):
        _idle(document)
    schedules = (key for key, each in workspace.settings.schedules.items() if each.run.partition("@")[0] == name)
    callers = [*renaming.callers(workspace, name), *(f"the schedule {key}" for key in schedules)]
    note = f"It is called by {', '.join(callers)}." if callers else ""
    await app.ask(Picker(f"Delete {name}?", [Choice("Delete", True, "A copy stays in .workbench/deleted")], note=note))
    if workspace.kind_of(name) == "feed":
        from workbench.jobs.feeds import drop

        await app.in_thread(lambda _: drop(workspace, name))
    else:
        files.delete(workspace, name)
    if document and document.draft.dirty:
        files.keep_copy(workspace, document.draft.path.with_stem(f"{name}.unsaved"), document.draft.document().text)
    app.state.close(name)
    app.main_screen.explorer.follow()


async def confirm_fresh_start(app: WorkbenchApp, name: str) -> None:
    """Asks before a rename that makes the ledger forget what a feed or an incremental source has taken."""
    note = "What it has taken so far is recorded under this name. Under another, its next run takes everything again."
    if not await app.ask(
        Picker(f"Rename {name}?", [Choice("Keep the name", False), Choice("Rename, and start afresh", True)], note=note)
    ):
        raise Abandoned


def coloured_difference(lines: Iterable[str]) -> list[Line]:
    return [[(line, {"+": "success", "-": "error", "@": "muted"}.get(line[:1], ""))] for line in lines]


async def _repair(app: WorkbenchApp, path: Path) -> None:
    from tui.dialogs.text_editor import TextEditor

    before = text_of(path)
    text = await app.ask(TextEditor(f"Mend {path.name}", before, partial(Document.parse, path=path)))
    if text_of(path) != before:
        await app.ask(Picker(f"{path.name} has changed outside meanwhile", [Choice("Save over it", True)]))
    saving.save(Document.parse(text, path))
    app.clear_notifications()


async def _ask_name(app: WorkbenchApp, title: str, text: str = "") -> str:
    return await app.ask(Prompt(title, text, check=partial(files.check_name, app.state.workspace)))


async def _saved(app: WorkbenchApp, name: str) -> None:
    if (document := app.state.documents.get(name)) and _idle(document).draft.dirty:
        await app.ask(Picker(f"{name} has unsaved edits", [Choice("Save and go on", True)]))
        await save(app, document)


def _idle(document: OpenDocument) -> OpenDocument:
    if document.run and document.run.running:
        raise RunError(f"{document.name} is running", "Cancel the run first.")
    return document
