"""This widget gives a grid of rows its keys. Each key changes the view, or asks a question of all the rows."""

from dataclasses import replace
from typing import Any

from planner.diagnostics import Problem
from tui.dialogs.prompt import Prompt
from tui.rows.columns import ask_filter, group_of
from tui.rows.counts import ProfileDialog, ValueCountsDialog
from tui.rows.paged import PagedRows
from tui.rows.record import RecordDialog
from tui.state.formatting import pluralize
from tui.widgets.grid import Grid
from workbench.jobs.browsing import conditions
from workbench.jobs.browsing.paging import Pager
from workbench.jobs.browsing.values import value_text
from workbench.jobs.browsing.view import View

COPIED_ROWS = 1000


class RowsView(PagedRows):
    scope = "rows"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.filter = ""  # The user typed this to choose the view's group of columns.
        self._earlier: list[View] = []
        self._drops_what_was_found = False

    def reset(self) -> None:
        """Forgets what was done, for the rows of another origin. The filter of columns stays."""
        self.view, self._earlier = View(group=self.view.group), []
        self.grid.row = self.grid.column = 0
        self.grid.scroll_to(0, 0, animate=False, immediate=True)

    def change(self, view: View, row: int | None = 0) -> None:
        if view != self.view:
            self._earlier.append(self.view)
            self._show(view, row)

    def arrived(self, pager: Pager) -> None:
        """Ends a search once all that it found has been dropped, so that the rows that remain show."""
        is_exhausted, self._drops_what_was_found = self._drops_what_was_found and not pager.length, False
        if is_exhausted:
            self._show(self.view.without_search(), 0)
        else:
            super().arrived(pager)

    async def do_sort(self, further: bool = False) -> None:
        column = await self.column()
        self.change(self.view.sorted_by(column, further))

    async def do_sort_further(self) -> None:
        await self.do_sort(further=True)

    async def do_search(self) -> None:
        note = "Keeps the rows, out of all, in which a column that shows has this text. Empty ends the search."
        sought = await self.app.ask(
            Prompt("Search the rows", self.view.search.sought if self.view.search else "", note=note)
        )
        pager = await self.loaded()
        columns = [pager.columns[at] for at in self.shown]
        self.change(self.view.where(conditions.containing(columns, sought)) if sought else self.view.without_search())

    async def do_keep(self) -> None:
        condition = conditions.equal_to(*await self.cell())
        self.change(self.view.where(condition))

    async def do_drop(self) -> None:
        condition = conditions.other_than(*await self.cell())
        self._drops_what_was_found = self.view.search is not None
        self.change(self.view.where(condition), row=None)

    async def do_where(self) -> None:
        from tui.rows.condition import ask_condition

        pager = await self.loaded()
        if text := await ask_condition(self.app, self.rows, pager.columns):
            self.change(self.view.where(conditions.Condition(text, " ".join(text.split()))))

    def do_back(self) -> None:
        if not self._earlier:
            raise Problem("there is no step to take back")
        self._show(self._earlier.pop(), 0)

    async def do_values(self) -> None:
        column = await self.column()
        conditions.comparable(column)
        self.change(self.view.where(await self.app.ask(ValueCountsDialog(self.rows, column))))

    async def do_profile(self) -> None:
        column = await self.column()
        self.change(self.view.where(await self.app.ask(ProfileDialog(self.rows, column))))

    async def do_hide(self) -> None:
        column, pager = await self.column(), await self.loaded()
        self.change(self.view.hiding(column.name, pager.columns))

    def do_show_all(self) -> None:
        self.filter = ""
        self.change(replace(self.view, hidden=(), group=group_of("")))

    async def do_pin(self) -> None:
        column = await self.column()
        self.change(self.view.pinning(column.name))
        self.reveal(column.name)

    async def do_columns(self) -> None:
        self.filter = await ask_filter(self.app, self.filter, self.pager.columns if self.pager else ())
        self.change(replace(self.view, group=group_of(self.filter)))

    async def do_record(self) -> None:
        if self.remedy:
            await self.remedy.apply()
        else:
            await self.cell()
            await self.app.ask(RecordDialog(self))

    async def do_go_to(self) -> None:
        def number(text: str) -> int:
            if not (digits := text.strip().replace(",", "").replace("_", "")).isdecimal():
                raise Problem("type the number of a row")
            return int(digits)

        self.jump(number(await self.app.ask(Prompt("Go to the row", check=number))) - 1)

    async def do_copy(self) -> None:
        _, value = await self.cell()
        self.app.copy_to_clipboard("" if value is None else value_text(value))
        self.app.tell("Copied the value")

    async def do_copy_rows(self) -> None:
        from workbench.jobs.browsing.exporting import tab_separated

        await self.loaded()
        rows = self.rows
        text, count, is_all = await self.app.in_thread(lambda stop: tab_separated(rows, COPIED_ROWS, stop))
        self.app.copy_to_clipboard(text)
        self.app.tell(f"Copied {'' if is_all else 'the first '}{pluralize(count, 'row')}")

    async def do_export(self) -> None:
        await self.loaded()
        self.app.perform("explore.export", self.rows)

    async def do_to_flow(self) -> None:
        await self.loaded()
        self.app.perform("explore.add_rows", self.rows)

    def reveal(self, name: str) -> None:
        titles = [heading.title for heading in self.grid.headings]
        if name in titles:
            self.grid.go(column=titles.index(name))

    def on_grid_clicked(self, event: Grid.Clicked) -> None:
        event.stop()
        if event.times == 2:
            self.app.perform("rows.record")

    def _show(self, view: View, row: int | None) -> None:
        before, self.view = self.view, view
        if before.of_rows == view.of_rows and self.pager:
            self.present()
        else:
            self.load(row, self.known_total() if before.conditions == view.conditions else None)

    def known_total(self) -> int | None:
        return self.pager.total if self.pager and not self.is_reading else None
