"""This module notices totals, subtotals and notes, which would pass as rows of a table."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, takewhile

from planner.diagnostics import Problem
from workbench.formats.tables.cells import Cells, cell_at, filled, is_value, is_word

FOOT_ROWS = 12
_MOST_TURNOVER = 1_000  # A column with both signs may turn over this many times its total.
_NUMBER = re.compile(r"[-(]?[$€£¥]?\d[\d\s.,]*[€)]?")
_TOTAL = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|summe|(?:ins)?gesamt(?:summe|ergebnis)?"
    r"|totaa?le?|summa|razem|celkem|итого|合[計计]):?",
    re.I,
)
_SUBTOTAL = re.compile(
    rf"sub-?total\b.*|zwischensumme.*|sous-total.*|小[計计]|.+ (?:ergebnis|result)"
    rf"|(?:.+ )?(?:{_TOTAL.pattern})(?: .+)?",
    re.I,
)
_ROW_COUNT = re.compile(r"\(\d+ rows?(?: affected)?\)|\d+ rows? selected\.?|(?:total|count|sum):? +[\d.,]+", re.I)
_MOST_SUMMED = 100_000  # The search for a subtotal reads this many rows.

EveryRow = Callable[[], Iterable[Cells]]


def check_footer(first: Sequence[Cells], last: Sequence[Cells], every: EveryRow) -> None:
    """Refuses a footer. It takes the first rows below the header, the last rows, and a source of all rows."""
    first = [row for row in first if filled(row)]
    if any(map(_subtotal_label, (*first, *last))) and (label := _subtotal(islice(every(), _MOST_SUMMED))):
        fix = "Set `format: {footer: 0}` to read all rows as data, and leave the totals out with a filter."
        raise Problem(f"the row '{label}' looks like a subtotal of the rows above it", fix)
    if count := _totals_and_notes(first, last, every) or _scattered_notes(first, last):
        rows, them = ("row looks like a row of", "it") if count == 1 else (f"{count} rows look like", "them")
        fix = (
            f"Set `format: {{footer: {count}}}` to leave {them} out, or `format: {{footer: 0}}` to read {them} as data."
        )
        raise Problem(f"the last {rows} totals or notes", fix)


def _subtotal(rows: Iterable[Cells]) -> str | None:
    """Returns the label of a row that sums those since the last such row, and has more numbers below it.

    A row that names all its keys, as `Italy, Total, 5` does among `Italy, Women, 3`, is a row of statistics.
    """
    group: list[Cells] = []
    found = None
    for row in filter(filled, rows):
        totals = _totals_in(row)
        if found and totals:
            return found
        if not (label := _subtotal_label(row)):
            group.append(row)
            continue
        is_bare = len(filled(row)) == len(totals) + 1 or not _TOTAL.fullmatch(label) or label.lower().startswith("sub")
        is_sparse = any(len(filled(each)) > len(filled(row)) for each in group[-1:])
        if (is_bare or is_sparse) and any(count > 1 or is_sparse for _, count in _summed([*group, row], totals)):
            found = label
        group = []
    return None


def _subtotal_label(cells: Cells) -> str | None:
    return next((text for text in filled(cells[:4]) if len(text) < 80 and _SUBTOTAL.fullmatch(text)), None)


def _totals_in(cells: Cells) -> dict[int, list[Decimal]]:
    return {at: _numbers(text) for at in range(len(cells)) if _NUMBER.fullmatch(text := cell_at(cells, at))}


def _totals_and_notes(first: Sequence[Cells], last: Sequence[Cells], every: EveryRow) -> int:
    """Counts the filled rows at the end that look like totals, or like notes below an empty row."""
    present = [at for at, row in enumerate(last) if filled(row)]
    notes = list(takewhile(lambda at: _is_note(last[at]), reversed(present)))
    rest = present[: len(present) - len(notes)]
    above = first[: -len(notes) - 1]
    if rest and (_is_total(last[rest[-1]], above) or _holds_sums(last[rest[-1]], above, every)):
        return len(notes) + 1
    if rest and notes and _ROW_COUNT.fullmatch(filled(last[notes[0]])[0]) and is_value(filled(last[rest[-1]])[0]):
        return len(notes)
    is_table = bool(rest) and all(len(filled(row)) > 1 for row in (*above, last[rest[-1]]))
    return len(notes) if notes and is_table and notes[-1] > rest[-1] + 1 else 0


def _scattered_notes(first: Sequence[Cells], last: Sequence[Cells]) -> int:
    """Counts the sparse rows at the end that hold prose, some of it in a column of numbers or dates."""
    notes = list(takewhile(lambda row: not any(map(is_value, filled(row))), filter(filled, reversed(last))))
    above = first[: -len(notes)]
    if not above or max(len(filled(row)) for row in notes) >= min(len(filled(row)) for row in above):
        return 0
    valued = [at for at in range(len(above[0])) if all(is_value(cell_at(row, at)) for row in above)]
    words = [text for row in notes for at in valued if is_word(text := cell_at(row, at))]
    return len(notes) if any(" " in word for word in words) else 0


def _is_note(cells: Cells) -> bool:
    texts = filled(cells)
    return len(texts) == 1 and texts == filled(cells[:1]) and " " in texts[0] and not is_value(texts[0])


def _is_total(cells: Cells, above: Sequence[Cells]) -> bool:
    """Returns whether a last row starts with a word such as Total, and is unlike the rows above it."""
    texts = filled(cells)
    if len(texts) < 2 or not _TOTAL.fullmatch(texts[0]) or not all(map(is_value, texts[1:])):
        return False
    at = next(at for at, cell in enumerate(cells) if filled([cell]))
    column = filled([cell_at(row, at) for row in above])
    numbered = bool(column) and all(map(is_value, column))
    return numbered or (bool(above) and all(len(filled(row)) > len(texts) for row in above))


def _holds_sums(cells: Cells, above: Sequence[Cells], every: EveryRow) -> bool:
    """Returns whether a last row holds the sums of the rows above it, and is more than a coincidence.

    One sum will do beside a label such as Total, or if the row lacks the first cell that all others have. Small numbers
    often add up by chance, so any other row must hold nothing but sums, of at least three rows. Unless it has a gap,
    it needs several, and is looked for only in short tables, to spare a pass over every file.
    """
    texts = [cell_at(cells, at) for at in range(len(cells))]
    totals = _totals_in(cells)
    labels = [text for at, text in enumerate(texts) if text and at not in totals]
    if not totals or len(labels) > 1 or not above:
        return False
    is_labelled = any(
        _TOTAL.fullmatch(re.sub(r"(?i) ([\d(].*|all|of .*)|^(over)?all$", "", label) or "total") for label in labels
    )
    gaps = [at for at, text in enumerate(texts) if not text and all(cell_at(row, at) for row in above)]
    if is_labelled or (gaps and not any(texts[: gaps[0]])):
        counts = _summed(every(), totals, is_rounded=is_labelled)
        # 10, 20 and 30 are ordinary data, unless the row says otherwise.
        return any(count > 2 or (count == 2 and (is_labelled or not _counts_up(above, at))) for at, count in counts)
    spelt = {texts[at] for at in totals}
    if len(above) < 3 or len("".join(spelt)) < 3 - bool(gaps):
        return False
    if gaps:
        return len({at for at, _ in _summed(every(), totals)}) == len(totals)
    return len(spelt) > 1 and all(_summed([*above, cells], {at: total}) for at, total in totals.items())


def _summed(rows: Iterable[Cells], totals: dict[int, list[Decimal]], is_rounded: bool = False) -> list[tuple[int, int]]:
    """Returns the columns whose last number is the sum of the others, each with how many those are."""
    sums = {(at, mark): _Sum(total) for at, each in totals.items() for mark, total in enumerate(each) if total}
    for row in rows:
        for (at, mark), running in list(sums.items()):
            if _NUMBER.fullmatch(text := cell_at(row, at)) and not running.add(_numbers(text)[mark]):
                del sums[at, mark]
        if not sums:
            break
    return [(at, running.count - 1) for (at, _), running in sums.items() if running.is_total(is_rounded)]


@dataclass(slots=True)
class _Sum:
    """The running sum of a column whose last row may be its total."""

    total: Decimal
    count: int = 0
    net: Decimal = Decimal(0)
    gross: Decimal = Decimal(0)

    def add(self, number: Decimal) -> bool:
        """Returns False once the numbers have outgrown the total, which spares the rest of a large file."""
        self.count, self.net, self.gross = self.count + 1, self.net + number, self.gross + abs(number)
        return self.gross <= abs(self.total) * (3 if self.gross == abs(self.net) else _MOST_TURNOVER)

    def is_total(self, is_rounded: bool) -> bool:
        """A report adds its fractions before it rounds them, so each may be off by half of its last digit."""
        places = -int(self.total.as_tuple().exponent)
        slack = Decimal(self.count).scaleb(-places) / 2 if is_rounded and places else 0
        return abs(self.net - 2 * self.total) <= abs(self.total) / 10**12 + slack


def _counts_up(above: Sequence[Cells], at: int) -> bool:
    numbers = [_numbers(text)[0] for row in above if _NUMBER.fullmatch(text := cell_at(row, at))]
    return len(numbers) == 2 and numbers[1] == 2 * numbers[0]


def _numbers(text: str) -> list[Decimal]:
    """Returns the number as read with a point for its decimal mark, and as read with a comma."""
    if text.isdecimal():
        return [Decimal(text)] * 2
    parts = (text.partition(mark) for mark in ".,")
    sign = "-" if text[0] in "-(" else ""
    return [Decimal(sign + ".".join(re.sub(r"\D", "", part) for part in each[::2])) for each in parts]
