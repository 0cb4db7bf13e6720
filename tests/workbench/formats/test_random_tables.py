"""Random awkward tables, written by Python's csv module and by openpyxl, are read back as they were or refused.

WORKBENCH_TEST_TABLES sets the number of seeds.
"""

import csv
import io
import os
import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import openpyxl
import pytest

from workbench.base.errors import RunError
from workbench.formats.delimited import reader as delimited
from workbench.formats.inference import validation

SEEDS = range(int(os.environ.get("WORKBENCH_TEST_TABLES", "80")))
PIECES = [*"abcXYZ", "é", "山", "😀", " ", ",", ";", "\t", "|", '"', '""', "'", "\\", "\n", "\r\n", "\r", "#", "=", "%"]
WORDS = ["007", "+49 151", "192.168.100.200", "1e5x", "n/a", "NULL", "Total", "# note", "kg", "sep=;", "12E3", "-"]
NAMES = ["id", "Unit Price", "weight\n(kg)", "a,b", "x;y", 'say "hi"', "größe", "it's", "two\r\nlines", "tab\tbed"]
KINDS = {
    "text": lambda pick: "t" + "".join(pick.choices(PIECES, k=pick.randint(0, 5))) + pick.choice(["", "."]),
    "raw": lambda pick: "".join(pick.choices(PIECES, k=pick.randint(0, 3))) + "z",
    "word": lambda pick: pick.choice(WORDS),
    "integer": lambda pick: pick.randint(-1, 1) * pick.randrange(10 ** pick.randint(1, 14)),
    "decimal": lambda pick: Decimal(pick.randrange(-(10**7), 10**7)).scaleb(-2),
    "double": lambda pick: pick.uniform(-1, 1) * 10.0 ** pick.randint(-9, 3),
    "date": lambda pick: date(2000, 1, 1) + timedelta(pick.randrange(20_000)),
    "moment": lambda pick: datetime(2000, 1, 1) + timedelta(seconds=pick.randrange(10**9)),
    "boolean": lambda pick: pick.random() < 0.5,
}
LONG = {"long": lambda pick: pick.choice([2**53 + 1, -(2**63), 10**25 + 1, 1e-07, Decimal("0.12345678901234567")])}


def table(pick, kinds):
    """No row is without a value, since such a row is documented to be left out."""
    names = pick.sample(NAMES, pick.randint(1, 5))
    makers = [pick.choice(list(kinds.values())) for _ in names]
    gaps = pick.choice([0, 0, 0.3])
    rows = [[None if pick.random() < gaps else make(pick) for make in makers] for _ in range(pick.choice([1, 3, 150]))]
    rows = [row for row in rows if any(value is not None for value in row)]
    return names, rows or [[make(pick) for make in makers]]


def assert_same(read, names, rows):
    assert list(read.types) == [" ".join(name.splitlines()) for name in names]
    assert len(read.rows) == len(rows)
    for found, row in zip(read.rows, rows, strict=True):
        assert list(map(same, found, row)) == [True] * len(row), (found, row)


def same(found, written):
    """The csv module spells null and empty text alike. A value may come back as its text."""
    if written is None or found is None:
        return not (written is not None or found not in (None, ""))
    if isinstance(found, str):
        return found == str(written)
    if isinstance(written, bool | date | str):
        return found == written and isinstance(found, type(written))
    return Decimal(str(found)) == Decimal(str(written))


def dialect(pick):
    if pick.random() < 0.3:
        named = csv.get_dialect(pick.choice(sorted(csv.list_dialects())))
        return {key: getattr(named, key) for key in ("delimiter", "quotechar", "lineterminator", "quoting")}
    quoting = pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC, csv.QUOTE_NONE])
    doubles = pick.random() < 0.8
    return {
        "delimiter": pick.choice(",,;;\t|:"),
        "quotechar": pick.choice('""""\''),
        "lineterminator": pick.choice(["\r\n", "\n", "\r"]),
        "quoting": quoting,
        "doublequote": doubles,
        "escapechar": "\\" if quoting == csv.QUOTE_NONE or not doubles else None,
    }


def delimited_text(pick, rows, options):
    """The module quotes only the line breaks of its own line end, so each row is written with both."""
    ends = [options["lineterminator"], *pick.choice([[], [], [], ["\n", "\r\n"]])]
    lines = []
    for row in rows:
        csv.writer(line := io.StringIO(), **options | {"lineterminator": "\r\n"}).writerow(row)
        lines += [line.getvalue()[:-2], pick.choice(ends)]
    has_last_end = pick.random() < 0.7 or options.get("escapechar")  # the module cannot read an escape at the very end
    return "".join(lines if has_last_end else lines[:-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_delimited_text(folder, monkeypatch, seed):
    pick = random.Random(seed)
    (names, rows), options = table(pick, KINDS | LONG), dialect(pick)
    text = delimited_text(pick, [names, *rows], options)
    folder.put("a.csv", text.encode(pick.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"])))
    if seed % 2:  # as a large file is read
        monkeypatch.setattr(delimited, "_HEAD", 600)
        monkeypatch.setattr(delimited, "_SMALL", 0)
        monkeypatch.setattr(validation, "_PIECE", 60)
        monkeypatch.setattr(validation, "_BLOCK", 900)
    told = {"delimiter": options["delimiter"], "quote": options["quotechar"], "escape": options.get("escapechar") or ""}
    told |= {"skip": 0, "header_rows": 1, "footer": 0, "comment": "", "decimal": "."}
    assert_same(folder.read("a.csv", format=told), names, rows)
    if options.get("escapechar") or options["quotechar"] == "'":
        return  # a file in which these are ordinary characters can have the very same bytes
    try:
        read = folder.read("a.csv")
    except RunError as error:
        assert "format" in error.diagnostics[0].fix
    else:
        assert_same(read, names, rows)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_a_workbook(folder, seed):
    pick = random.Random(seed)
    names, rows = table(pick, KINDS)
    # openpyxl keeps 16 digits, and writes a carriage return so that XML makes a line feed of it.
    rows = [[float(f"{each:.15g}") if isinstance(each, float) else each for each in row] for row in rows]
    rows = [[each.replace("\r", "") if isinstance(each, str) else each for each in row] for row in rows]
    book, top, left = openpyxl.Workbook(), pick.randint(1, 3), pick.randint(1, 3)
    for row, values in enumerate([names, *rows], top):
        for column, value in enumerate(values, left):
            cell = book.active.cell(row, column, value)
            cell.data_type = "s" if isinstance(value, str) else cell.data_type
    book.iso_dates = pick.random() < 0.3
    book.save(folder.put("a.xlsx", ""))
    assert_same(folder.read("a.xlsx", format={"skip": top - 1, "header_rows": 1, "footer": 0}), names, rows)
    try:
        read = folder.read("a.xlsx")
    except RunError as error:
        assert "format" in error.diagnostics[0].fix
    else:
        assert_same(read, names, rows)
