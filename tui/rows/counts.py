"""These dialogs show how a column's values are spread over all the rows. Any bar's rows can be kept or dropped."""

from collections.abc import Iterable
from typing import NamedTuple

from textual.binding import Binding
from textual.widget import Widget

from planner.columns.column import Column
from tui.dialogs.dialog import Dialog
from tui.state.formatting import pluralize
from tui.widgets.grid import Cell, Grid, Heading
from tui.widgets.lines import Line, Note
from tui.widgets.values import value_cell
from workbench.base.cancellation import Cancellation
from workbench.base.errors import WorkbenchError
from workbench.jobs.browsing.conditions import Condition, equal_to, opposite, other_than
from workbench.jobs.browsing.profiles import MOST_VALUES, Bucket, profile, value_counts
from workbench.jobs.browsing.rows import Rows
from workbench.jobs.browsing.values import value_text

_BAR = 24
_TOP_VALUES = 5
_EIGHTHS = " ▏▎▍▌▋▊▉"


class _Entry(NamedTuple):
    """One line of the dialog. A title has no count."""

    label: Cell
    rows: int | None = None
    longest: int = 0  # The longest bar of its section has this count.
    keep: Condition | None = None
    drop: Condition | None = None


class _Found(NamedTuple):
    rows: int
    summary: list[Line]
    entries: list[_Entry]


class _CountsDialog(Dialog[Condition]):
    BINDINGS = [Binding("enter,equals_sign", "keep"), Binding("exclamation_mark", "drop")]
    KEYS = {"enter": "Keep these rows", "exclamation_mark": "Drop them", "escape": "Close"}

    def __init__(self, title: str, rows: Rows, column: Column) -> None:
        super().__init__(f"{title}: {column.name} · {column.type}")
        self.rows, self.column = rows, column
        self.note, self.grid = Note(), Grid()
        self.entries: list[_Entry] = []
        self.add_class("counts")

    def body(self) -> Iterable[Widget]:
        return (self.note, self.grid)

    def find(self, cancellation: Cancellation) -> _Found:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        self.note.say("Counting all the rows…")
        self.run_worker(self._load, exclusive=True)  # type: ignore[arg-type]

    def clicked_outside(self) -> None:
        self.action_abandon()

    def on_grid_clicked(self, event: Grid.Clicked) -> None:
        if event.times == 2:
            self.action_keep()

    def action_keep(self) -> None:
        if self.entries and (condition := self.entries[self.grid.row].keep):
            self.finish(condition)

    def action_drop(self) -> None:
        if self.entries and (condition := self.entries[self.grid.row].drop):
            self.finish(condition)

    def of_values(self, counts: list[tuple[object, int]]) -> list[_Entry]:
        column, longest = self.column, max((count for _, count in counts), default=0)
        return [
            _Entry(_label(value), count, longest, equal_to(column, value), other_than(column, value))
            for value, count in counts
        ]

    async def _load(self) -> None:
        try:
            total, summary, entries = await self.app.in_thread(self.find)
        except WorkbenchError as error:
            self.note.say(f"✗ {error}", "error")
            return

        def cell(row: int, column: int) -> Cell:
            label, count, longest, *_ = entries[row]
            if count is None or not column:
                return "" if column else label
            return (f"{count:,}", (_share(count, total), "muted"), (_bar(count, longest), "engine"))[column - 1]

        self.entries = entries
        self.note.show(summary)
        self.grid.styles.height = max(1, min(len(entries), self.app.size.height - 9))
        self.grid.show([Heading(widest=30), Heading(right=True), Heading(right=True), Heading()], len(entries), cell)
        self.grid.go(0)


class ValueCountsDialog(_CountsDialog):
    BINDINGS = [Binding("s", "turn")]
    KEYS = {"enter": "Keep these rows", "exclamation_mark": "Drop them", "s": "Other end", "escape": "Close"}

    def __init__(self, rows: Rows, column: Column) -> None:
        super().__init__("Values", rows, column)
        self.rarest = False

    def action_turn(self) -> None:
        self.rarest = not self.rarest
        self.reload()

    def find(self, cancellation: Cancellation) -> _Found:
        counts = value_counts(self.rows, self.column, self.rarest, cancellation)
        is_all, end = len(counts) < MOST_VALUES, "rarest" if self.rarest else "most frequent"
        total = sum(count for _, count in counts) if is_all else self.rows.count(cancellation)
        what = f"{pluralize(len(counts), 'value')}, the {end} first," if is_all else f"The {MOST_VALUES:,} {end} values"
        return _Found(total, [[(f"{what} in {pluralize(total, 'row')}", "muted")]], self.of_values(counts))


class ProfileDialog(_CountsDialog):
    def __init__(self, rows: Rows, column: Column) -> None:
        super().__init__("Profile", rows, column)

    def find(self, cancellation: Cancellation) -> _Found:
        found, type = profile(self.rows, self.column, cancellation), self.column.type
        summary: list[Line] = [[(pluralize(found.rows, "row"), "name")]]
        if found.distinct is not None:
            summary[0].append((f", {pluralize(found.distinct, 'distinct value')}", ""))
        nulls = found.notable[0].count
        summary[0].append((f", nulls: {nulls:,} ({_share(nulls, found.rows)})" if nulls else ", no nulls", ""))
        if found.range:
            summary.append([("Range ", "muted"), (" to ".join(value_text(each)[:32] for each in found.range), "")])
        entries = _of_buckets([each for each in found.notable if each.count], found.rows)
        if found.histogram:
            title = "Histogram" if type.is_numeric or type.is_temporal else "Lengths"
            longest = max(bucket.count for bucket in found.histogram)
            entries += [_Entry((title, "heading")), *_of_buckets(found.histogram, longest)]
        if found.distinct and found.distinct < found.rows - nulls:
            top = value_counts(self.rows, self.column, False, cancellation, _TOP_VALUES)
            entries += [_Entry(("Top values", "heading")), *self.of_values(top)]
        return _Found(found.rows, summary, entries)


def _of_buckets(buckets: list[Bucket], longest: int) -> list[_Entry]:
    return [_Entry(each.label, each.count, longest, each.condition, opposite(each.condition)) for each in buckets]


def _label(value: object) -> Cell:
    return ("(empty)", "null") if value == "" else value_cell(value)


def _share(count: int, total: int) -> str:
    """A share is never rounded to nothing or to all, since the few other rows are what one looks for."""
    share = f"{count / max(1, total):.1%}"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(share, share) if 0 < count < total else share


def _bar(count: int, longest: int) -> str:
    whole, part = divmod(-(-count * _BAR * 8 // max(1, longest)), 8)
    return "█" * whole + _EIGHTHS[part].strip()
