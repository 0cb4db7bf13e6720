"""A table that can be read in two ways is refused, and the setting that the message names gives the right rows."""

import io
import re
from decimal import Decimal

import openpyxl
import pytest
import yaml

from workbench.base.errors import RunError

PEOPLE = [("Ann", "Rome"), ("Bob", "Oslo")]
PROSE = "Lots of notes,,\nthat someone wrote,,in here\nacross,the top,\nof a,,sheet\n"

# Each has its text, and the columns and the rows that its author meant.
DOUBTFUL = {
    "units": ("city,heat\n,°C\nRome,5\n", ["city", "heat °C"], [("Rome", 5)]),
    "units in every column": ("time,mass\ns,kg\n1,2\n", ["time s", "mass kg"], [(1, 2)]),
    "units in brackets": ("a,b\ntext,[m]\nx,2\n", ["a text", "b [m]"], [("x", 2)]),
    "units of one column": ("mass\nkg\n1\n", ["mass kg"], [(1,)]),
    "names twice": ("Alter,Höhe\nage,height\n1,2\n", ["Alter age", "Höhe height"], [(1, 2)]),
    "merged": (
        "shop,Q1,,Q2,\n,in,out,in,out\nx,1,2,3,4\n",
        ["shop", "Q1 in", "Q1 out", "Q2 in", "Q2 out"],
        [("x", 1, 2, 3, 4)],
    ),
    "merged above years": (
        "shop,Sales,,note\n,2023,2024,\nx,1,2,a\ny,3,4,b\n",
        ["shop", "Sales 2023", "Sales 2024", "note"],
        [("x", 1, 2, "a"), ("y", 3, 4, "b")],
    ),
    "merged above text": (
        "key,Name,\n,first,last\na,Ann,Lee\nb,Bob,Ray\n",
        ["key", "Name first", "Name last"],
        [("a", "Ann", "Lee"), ("b", "Bob", "Ray")],
    ),
    "groups below a title": (
        "Report,,,,\n,,,,\n,Q1,,Q2,\nshop,in,out,in,out\nx,1,2,3,4\n",
        ["shop", "Q1 in", "Q1 out", "Q2 in", "Q2 out"],
        [("x", 1, 2, 3, 4)],
    ),
    "a comment above text": ("# station 7, north\nwho,where\nAnn,Rome\nBob,Oslo\n", ["who", "where"], PEOPLE),
    "a comment above one column": ("# station 7\nwho\nAnn\n", ["who"], [("Ann",)]),
    "a title as wide as the text": ("Staff of the firm,May\nname,city\nAnn,Rome\nBob,Oslo\n", ["name", "city"], PEOPLE),
    "a title above one column": ("Customer list\nName\nAnn\nBob\n", ["Name"], [("Ann",), ("Bob",)]),
    "a title above addresses": ("Mailing list\ncontact\na@b.c\nd@e.f\n", ["contact"], [("a@b.c",), ("d@e.f",)]),
    "a title apart from one column": ("Our team\n\nwho\nann\nbob\n", ["who"], [("ann",), ("bob",)]),
    "a total of two rows": ("a,b\nx,15\ny,20\n,35\n", ["a", "b"], [("x", 15), ("y", 20)]),
    "a total in the second column": ("a,b,c\n1,x,5\n2,y,7\n,Total,12\n", ["a", "b", "c"], [(1, "x", 5), (2, "y", 7)]),
    "sums under any label": (
        "a,b,c\nx,1,5\ny,2,7\nz,4,1\nAlle,7,13\n",
        ["a", "b", "c"],
        [("x", 1, 5), ("y", 2, 7), ("z", 4, 1)],
    ),
    "notes right below": ("a,b,c\nx,1,y\nAll rights,,\n,are kept,\n", ["a", "b", "c"], [("x", 1, "y")]),
}
OF_TEXT = {
    "a comment between rows": ("a,b\nAnn,Rome\n# station 8, south\nBob,Oslo\n", ["a", "b"], PEOPLE),
    "a short comment between rows": ("a,b\nAnn,Rome\n#later\nBob,Oslo\n", ["a", "b"], PEOPLE),
    "a sentence with a comma": (
        "Printed for the board, in May\nwho,where\nAnn,Rome\nBob,Oslo\n",
        ["who", "where"],
        PEOPLE,
    ),
    "apostrophes": ("'a','b'\n'Ann','Rome'\n'Bob','Oslo'\n", ["a", "b"], PEOPLE),
    "escaped quotes": ('a,b\n5\\" disk,x\n', ["a", "b"], [('5" disk', "x")]),
    "escaped delimiters": ("a,b\nx\\,y,a\\tb\n\\N,c:\\dir\n", ["a", "b"], [("x,y", "a\tb"), (None, "c:\\dir")]),
    "fixed widths": (
        "id  name     sum\n1   Ann Lee    5\n22  Bob       17\n",
        ["id", "name", "sum"],
        [(1, "Ann Lee", 5), (22, "Bob", 17)],
    ),
}


def as_workbook(text):
    book = openpyxl.Workbook()
    for line in text.splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in line.split(",")])
    book.save(out := io.BytesIO())
    return out.getvalue()


def follow_advice(folder, content, name="a.csv", **options):
    """Reads the file with the first setting that its refusal spells out."""
    with pytest.raises(RunError) as caught:
        folder.parse(content, name, **options)
    setting = re.search(r"`format: (\{.*?\})`", caught.value.diagnostics[0].fix)[1]
    return folder.read(name, format=yaml.safe_load(setting), **options)


@pytest.mark.parametrize("case", [*DOUBTFUL, *OF_TEXT])
def test_doubtful_text(folder, case):
    text, names, rows = (DOUBTFUL | OF_TEXT)[case]
    read = follow_advice(folder, text)
    assert (list(read.types), read.rows) == (names, rows)


@pytest.mark.parametrize("case", DOUBTFUL)
def test_a_doubtful_sheet(folder, case):
    text, names, rows = DOUBTFUL[case]
    read = follow_advice(folder, as_workbook(text), "a.xlsx")
    assert (list(read.types), read.rows) == (names, rows)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("rows", ["Ann,Rome,5\nBob,Oslo,6\n", "Ann,Rome,x\nBob,Oslo,y\n"])
def test_prose_across_the_top_is_never_data(folder, name, rows):
    text = PROSE + "name,city,code\n" + rows
    with pytest.raises(RunError, match="skip: 4"):
        folder.parse(text if name == "a.csv" else as_workbook(text), name)
    assert [row[:2] for row in folder.read(name, format={"skip": 4}).rows] == PEOPLE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Preis, netto;Menge\n1,5;3\n", "',' or by ';'.*delimiter"),
        ("a:b\nx:y\n", "':'.*delimiter"),
        ("x y z\n1 2 3\n", "' '.*delimiter"),
        ("a,b\n1,2\n3,4\n\nc,d\n5,6\n", "second table.*row 5.*footer"),
        ('a,"b\n1,2\n', "line 1.*never closes"),
    ],
)
def test_other_doubts_stop_a_source_that_may_be_empty_too(folder, text, cause):
    with pytest.raises(RunError, match=cause):
        folder.parse(text, schema={"a": "string"})


@pytest.mark.parametrize(
    "text",
    [
        "name,score\nAnn,absent\nBob,5\n",
        "id,v\n1,kg\n2,5\n",
        "# x,y\n1,2\n3,4\n",
        "#,name\n1,Ann\n2,Bob\n",
        "#name,city\nAnn,Rome\nBob,Oslo\n",
        "colour,name\n#ff0000,red\n#00ff00,green\n",
        "what,v\n# of rooms,many\nfloor,first\n",
        "column,type\nid,int\nname,text\n",
        "date time\n2024-01-02 10:00\n2024-01-03 11:00\n",
        "street address\n12 Main\n7 High\n",
        "first name, last name\nAnn,Lee\nBob,Ray\n",
        "a,b\nx,N/A\ny,5\n",
    ],
)
def test_what_only_resembles_a_doubt_is_read(folder, text):
    assert len(folder.parse(text).rows) == 2


def test_each_doubt_can_be_settled_for_data(folder):
    text = "a,b\nx,kg\n# y,z\nz,5\n"
    assert len(folder.parse(text, format={"header_rows": 1, "comment": ""}).rows) == 3


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["192.168.100.200"], None),
        (["10.100.100.100", "0"], None),
        (["555.123.456", "555.987.654"], None),
        (["1.200.100.000", "12.500.000"], [1_200_100_000, 12_500_000]),
        (["1e-7", "9007199254740993"], None),
        (["1e-7", "9.007199254740993e+15"], None),
        (["1e-7", "0.12345678901234567"], None),
        (["1e-7", "1.2345678e-320"], None),
        (["1e-7", "0.10000000000000001", "0.30000000000000004"], [1e-7, 0.1, 0.1 + 0.2]),
    ],
)
@pytest.mark.parametrize("is_large", [False, True])
def test_a_number_is_inferred_only_if_no_digit_changes(folder, cells, values, is_large):
    rows = folder.parse("id,v\n" + "".join(f"1,{cell}\n" * (20_000 if is_large else 1) for cell in cells)).rows
    assert list(dict.fromkeys(row[1] for row in rows)) == (values or cells)


@pytest.mark.parametrize(
    "cells",
    [
        ["1000000000000000", "9007199254740993", "1e-7"],
        ["1e-7", "1000000000000000", "9007199254740993"],
        ["1234567890.5", "0.123456789", "1234567890.123456789", "1e-7"],
        ["1e-7", "1e-300", "1e-999"],
        ["192.168.100.200", "10.0.0.1"],
    ],
)
def test_a_late_value_counts_in_a_large_file(folder, cells):
    rows = folder.parse("id,v\n" + "".join(f"1,{cell}\n" * 20_000 for cell in cells)).rows
    assert list(dict.fromkeys(row[1] for row in rows)) == cells


@pytest.mark.parametrize(
    ("cell", "type", "value"),
    [
        ("$1,200.50", "decimal(9,2)", Decimal("1200.50")),
        ("-$5", "int", -5),
        ("($1,200.50)", "double", -1200.5),
        ("1.200,50\u00a0€", "decimal(9,2)", Decimal("1200.50")),
        ("kr. 1 200,5", "decimal(9,2)", Decimal("1200.50")),
        ("1 200", "int", 1200),
        ("1.200", "int", 1200),
        ("12,34,567", "bigint", 1234567),
        ("116,432", "int", 116432),
    ],
)
def test_the_refusal_of_a_declared_number_names_the_option_that_reads_it(folder, cell, type, value):
    assert follow_advice(folder, f'id,v\n1,"{cell}"\n', schema={"v": type}).rows == [(1, value)]


def test_only_the_named_currency_is_left_out(folder):
    format = {"currency": ["$", "US$"], "thousands": ","}
    assert folder.parse('v\n"US$1,200"\n$5\n7\n', format=format).rows == [(1200,), (5,), (7,)]
    with pytest.raises(RunError, match=r"line 3.*€5"):
        folder.parse("v\n$5\n€5\n", format=format, schema={"v": "int"})


def test_skip_and_footer_reach_far_but_not_past_the_file(folder):
    text = "a long line of the preamble\n" * 5_000 + "a,b\n1,2\n" + "a long line of the notes\n" * 5_000
    assert folder.parse(text, format={"skip": 5_000, "footer": 5_000}).rows == [(1, 2)]
    with pytest.raises(RunError, match=r"ends in line 10,002.*skip"):
        folder.read("a.csv", format={"skip": 20_000}, schema={"a": "int"})
    with pytest.raises(ValueError, match=r"(?s)skip.*1000000"):
        folder.read("a.csv", format={"skip": 99999999999999999999})
    assert folder.parse('a,b\n1,2\n"Source:\nERP",\n', format={"footer": 1}).rows == [(1, 2)]
    assert folder.parse("\n" * 100_000 + "a,b\n1,2\n").rows == [(1, 2)]


def test_a_comment_far_down_a_large_file(folder):
    text = "a,b\n" + "Ann,Rome\n" * 40_000 + "# later, more\n" + "Bob,Oslo\n" * 40_000
    with pytest.raises(RunError, match=r"line 40002.*comment"):
        folder.parse(text)
    rows = folder.read("a.csv", format={"comment": "#"}).rows
    assert (len(rows), set(rows)) == (80_000, set(PEOPLE))


def test_a_comment_mark_inside_quotes_is_text(folder):
    text = '# top\na,b\n# it\'s "odd\n1,"x\n# y"\n"# z",w\n# end'
    assert folder.parse(text, format={"comment": "#"}).rows == [("1", "x\n# y"), ("# z", "w")]


def test_a_target_s_own_rows_are_never_in_doubt(folder):
    types, rows = {"a": "string", "b": "string"}, [("# x", "kg"), ("y", "5")]
    folder.write("out.csv", types, rows)
    folder.write("out.csv", types, rows, mode="append")
    assert (folder.path / "out.csv").read_text().replace('"', "") == "a,b\n" + "# x,kg\ny,5\n" * 2
