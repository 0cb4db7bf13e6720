"""The SQL pad runs a query over all connections, and saves it as a flow. It is also the editor of `.sql` flows."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import cast

from rich.text import Text
from textual.binding import Binding
from textual.containers import Container
from textual.widget import Widget

from planner.diagnostics import Problem
from tui.dialogs.picker import Choice, Picker, choices
from tui.dialogs.prompt import Prompt
from tui.dialogs.text_viewer import TextViewer
from tui.panels.plan import plan_lines
from tui.rows.view import RowsView
from tui.rows.waiting import Waiting
from tui.screens.full_screen import FullScreen
from tui.screens.pad.editor import SqlEditor
from tui.state.formatting import clock, pluralize
from tui.widgets.painting import printable
from workbench.api import Workspace
from workbench.base.errors import WorkbenchError
from workbench.jobs.pad.completion import Completer
from workbench.jobs.pad.memory import PadMemory, Unsaved
from workbench.jobs.pad.statements import Statement, settings_of, with_connection
from workbench.project.editing import files, sql_texts
from workbench.project.table_names import dialect_of
from workbench.runtime.results import FlowResult


class QueryRows(RowsView):
    """The rows of a statement. A problem of the statement is marked in the editor."""

    def __init__(self, editor: SqlEditor) -> None:
        super().__init__()
        self.editor, self.subject = editor, "the query"
        self.statement: Statement | None = None
        self.asked_of = ""  # The statement is part of this text.

    def failed(self, error: WorkbenchError) -> None:
        found = error.diagnostics[0]
        self.clear("")
        self.note.say(f"✗ {found.message.rstrip('.')}. {found.fix or ''}", "error")
        if self.statement and self.editor.area.text == self.asked_of:
            self.editor.area.mark(self.statement.span_of(found))


class Results(Container):
    scope = "screen"  # The keys of this scope are letters, which the editor needs for itself.


class PadScreen(FullScreen):
    scope = "pad"
    BINDINGS = [
        Binding("tab", "tab", priority=True),
        Binding("shift+tab", "other_pane", priority=True),
        Binding("up", "step(-1)", priority=True),
        Binding("down", "step(1)", priority=True),
    ]

    def __init__(self, workspace: Workspace, flow: str | None = None) -> None:
        super().__init__("")
        self.workspace, self.flow, self.memory = workspace, flow, PadMemory(workspace.root)
        self.path = workspace.path_of(flow) if flow else None
        saved = sql_texts.read(self.path) if self.path else ""
        self.recovered = self.memory.unsaved(flow)
        text, self.saved = self.recovered or (saved, saved)
        self.editor = SqlEditor(text, Completer(workspace))
        self.rows = QueryRows(self.editor)

    @property
    def text(self) -> str:
        return self.editor.area.text

    def body(self) -> Iterable[Widget]:
        return (self.editor, Results(self.rows))

    def on_mount(self) -> None:
        self._draw_title()
        example = "" if self.text else " A table is connection.table."
        self.rows.clear(f"{self.app.keymap.actions['pad.run'].label.split()[0]} runs the query at the cursor.{example}")
        if self.flow and self.recovered:
            self.app.tell(f"Recovered unsaved edits to {self.flow}")

    def on_text_area_changed(self) -> None:
        if self.text != self.rows.asked_of:
            self.editor.area.mark(None)
        self.memory.keep(self.flow, Unsaved(self.text, self.saved))
        self._draw_title()

    def action_tab(self) -> None:
        if self.editor.area.has_focus and self.editor.is_offering:
            self.editor.complete()
        else:
            self.action_other_pane()

    def action_other_pane(self) -> None:
        self.set_focus(self.rows.grid if self.focused is self.editor.area else self.editor.area)

    def action_step(self, by: int) -> None:
        if self.editor.is_offering:
            self.editor.list.go(self.editor.list.row + by)
        elif by < 0:
            self.editor.area.action_cursor_up()
        else:
            self.editor.area.action_cursor_down()

    def action_abandon(self) -> None:
        if self.focused is self.rows.grid:
            self.action_other_pane()
        elif self.editor.is_offering:
            self.editor.close_list()
        elif self.flow and self.text != self.saved:
            self.app.start(self._ask_before_leaving())
        else:
            super().action_abandon()

    def do_run(self) -> None:
        self.editor.close_list()
        rows, statement = self.rows, self.editor.statement
        rows.statement, rows.asked_of = statement, self.text
        rows.stop()
        try:
            rows.origin = statement.origin(self.workspace)
        except WorkbenchError as error:
            rows.origin = None
            rows.failed(error)
            return
        self.memory.remember(statement.text)
        self.editor.area.mark(None)
        rows.reset()
        self.workspace.runtime().forget()
        rows.load(0)

    do_refresh = do_run

    def do_cancel(self) -> None:
        if self.editor.area.selected_text and not self.rows.is_reading:
            self.app.copy_to_clipboard(self.editor.area.selected_text)
        else:
            self.rows.cancel()

    async def do_plan(self) -> None:
        statement = self.editor.statement
        plan = await self.app.ask(Waiting("Planning", lambda _: statement.plan(self.workspace)))
        await self.app.ask(TextViewer("Plan", plan_lines(plan, {})))

    async def do_history(self) -> None:
        offered = [Choice(" ".join(each.text.split()), each.text, clock(each.time)) for each in self.memory.history()]
        chosen = await self.app.ask(Picker("Earlier queries", offered))
        if not self.flow and self.text.strip():
            self.memory.remember(self.text.strip() + "\n")  # What the query replaces may never have run.
        self.editor.replace_text(chosen.rstrip())
        self.set_focus(self.editor.area)

    async def do_connection(self) -> None:
        names = self.workspace.connection_names().names
        offered = [Choice("All connections", (None, False), "Spark SQL; a table is connection.table")]
        offered += [Choice(name, (name, False), "Spark SQL; its tables need no prefix") for name in names]
        connections = self.workspace.connections()
        offered += [
            Choice(f"{name}, natively", (name, True), f"The own SQL of {connections.type_of(name)}, as written")
            for name in names
            if dialect_of(connections, name)
        ]
        chosen = await self.app.ask(Picker("Where the query runs", offered, current=settings_of(self.text)))
        self.editor.replace_text(with_connection(self.text, *chosen))

    async def do_save(self) -> None:
        if self.path:
            if self.path.exists() and sql_texts.read(self.path) != self.saved:
                note = "Esc leaves both as they are."
                await self.app.ask(Picker(f"{self.path.name} has changed outside", choices(["Replace it"]), note=note))
            sql_texts.write(self.path, self.text)
            self.saved = self.text
            self.on_text_area_changed()
        else:
            await self._save_as_flow()
        self.app.state.generation += 1
        self.app.state.changed()

    async def do_build(self) -> None:
        if not self.flow or self.text != self.saved:
            await self.do_save()
        name = cast(str, self.flow)
        result = await self.app.ask(
            Waiting(f"Running {name}", lambda stop: self.workspace.run(name, cancellation=stop))
        )
        self.app.tell(f"{name}: {pluralize(cast(FlowResult, result).rows_written, 'row')} written")

    def do_help(self) -> None:
        self.app.perform("view.help")

    async def _save_as_flow(self) -> None:
        """Saves the statement at the cursor. The pad then edits that file, and keeps its own text for the next time."""
        statement, names = self.editor.statement, self.workspace.connection_names()
        statement.origin(self.workspace)
        note = "A run of the flow writes the query's rows to a table of the same name."
        name = await self.app.ask(
            Prompt("Save as the flow", note=note, check=partial(files.check_name, self.workspace))
        )
        text = statement.text
        if not (settings_of(text)[0] or names.default or "target" in statement.header):
            text = with_connection(text, await self.app.ask(Picker(f"Write {name} to", choices(names.names))), False)
        self.path = sql_texts.create(self.workspace, name, text)
        self.flow, self.saved = name, text
        self.editor.replace_text(text)
        self.app.tell(f"Saved flows/{self.path.name}")

    async def _ask_before_leaving(self) -> None:
        offered = [Choice("Save", True), Choice("Discard the edits", False)]
        if await self.app.ask(Picker(f"{self.flow} has unsaved edits", offered)):
            await self.do_save()
        self.memory.keep(self.flow, Unsaved(self.saved, self.saved))
        super().action_abandon()

    def _draw_title(self) -> None:
        name = f"{self.path.name}{' ●' * (self.text != self.saved)}" if self.path else "SQL pad"
        self.box.border_title = Text(printable(name))
        with suppress(Problem):  # The header is being written.
            connection, native = settings_of(self.text)
            where = f"the own SQL of {connection}" if native else "Spark SQL over all connections"
            self.box.border_subtitle = Text(printable(where))
