"""CSV as people save it."""

import gzip
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from workbench.base.errors import RunError

CLEAN = "id,name,amount,day\n1,José,1234.50,2024-01-31\n2,Müller,-7.25,2024-02-03\n"
TYPES = {"id": "bigint", "name": "string", "amount": "decimal(9,2)", "day": "date"}
ROWS = [(1, "José", Decimal("1234.50"), date(2024, 1, 31)), (2, "Müller", Decimal("-7.25"), date(2024, 2, 3))]
GERMAN = "id;name;amount;day\n1;José;1.234,50;31.01.2024\n2;Müller;-7,25;03.02.2024\n"


def dated(first, second):
    return CLEAN.replace("2024-01-31", first).replace("2024-02-03", second)


SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-32": CLEAN.encode("utf-32"),
    "old mac": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.strip(),
    "german": GERMAN,
    "french": GERMAN.replace("1.234", "1\u202f234").replace(".0", "/0").replace(".2", "/2"),
    "accountant": CLEAN.replace("1234.50", '"1,234.50"').replace("-7.25", "(7.25)"),
    "month first": dated("1/31/2024", "2/3/2024"),
    "month's name": dated("31 Jan 2024", "3-February-2024"),
    "month's name first": dated('"Jan 31, 2024"', '"February 3, 2024"'),
    "year first": dated("2024/01/31", "2024/2/3"),
    "spaces in the header": CLEAN.replace("id,name", " id ,name\u00a0"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "padded numbers": CLEAN.replace("-7.25", "  -7.25 "),
    "empty rows": CLEAN.replace("\n2", "\n\n,,,\n  \n2") + ",,,\n\n",
    "title": "Sales, by day\n\n" + CLEAN,
    "title right above": "Sales\n" + CLEAN,
    "padded title": "Sales;;;\nAs of;2024-03-01;;\n;;;\n" + GERMAN,
    "labels as wide as the table": "Report:,Sales,Period:,January\n\n" + CLEAN,
    "a comment as wide as the table": "# sales, by day, of 2024, final\n" + CLEAN,
    "files joined end to end": CLEAN.replace("\n2", "\n\ufeffid,name,amount,day\n2"),
    "excel's hint": "sep=;\n" + GERMAN,
    "last delimiter": CLEAN.replace("\n", ",\n"),
    "last delimiter in the rows": CLEAN.replace("31\n", "31,\n").replace("03\n", "03,\n"),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "pipes": CLEAN.replace(",", "|"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_saved_gives_the_clean_result(folder, content):
    read = folder.parse(content)
    assert (read.types, read.rows) == (TYPES, ROWS)


@pytest.mark.parametrize(
    ("cells", "type", "values"),
    [
        (["7", "007"], "string", ["7", "007"]),
        (["1", "2.75"], "decimal(9,2)", [1, Decimal("2.75")]),
        (["12345678901234567.89"], "decimal(38,2)", [Decimal("12345678901234567.89")]),
        (["9223372036854775807"], "bigint", [2**63 - 1]),
        (["9223372036854775808"], "decimal(38,0)", [2**63]),
        (["1" * 39], "string", ["1" * 39]),
        (["1.5", "1e-07", "-inf"], "double", [1.5, 1e-7, float("-inf")]),
        (["1e+5", "123456789012345678901"], "string", ["1e+5", "123456789012345678901"]),
        (["12E3", "+4915112"], "string", ["12E3", "+4915112"]),
        (["1.234", "2.500"], "decimal(9,3)", [Decimal("1.234"), Decimal("2.5")]),
        (["TRUE", "false"], "boolean", [True, False]),
        (["2024-02-29", "2023-02-29"], "string", ["2024-02-29", "2023-02-29"]),
        (["1.2.10", "1.2.11"], "string", ["1.2.10", "1.2.11"]),
        (["2024-01-02", "2024-01-02T03:04"], "timestamp_ntz", [datetime(2024, 1, 2), datetime(2024, 1, 2, 3, 4)]),
        (["2024-01-02 03:00:00+02:00"], "timestamp", [datetime(2024, 1, 2, 1, tzinfo=UTC)]),
        (["2024-01-02 03:00:00.123456789"], "string", ["2024-01-02 03:00:00.123456789"]),
        (["1/31/2024 2:05 PM", "2/1/2024"], "timestamp_ntz", [datetime(2024, 1, 31, 14, 5), datetime(2024, 2, 1)]),
        (['"1/31/2024, 2:05\u202fpm"'], "timestamp_ntz", [datetime(2024, 1, 31, 14, 5)]),
        (["2024-01-02 03:00:00 UTC"], "timestamp", [datetime(2024, 1, 2, 3, tzinfo=UTC)]),
        (["31.01.2024 02:05:06.25"], "timestamp_ntz", [datetime(2024, 1, 31, 2, 5, 6, 250000)]),
        (["", '""', " x "], "string", [None, "", " x "]),
        (["", '""', "5"], "bigint", [None, None, 5]),
        (['"a\n""b"", c"', '5" disk'], "string", ['a\n"b", c', '5" disk']),
    ],
)
def test_inference_loses_nothing(folder, cells, type, values):
    read = folder.parse("id,v\n" + "".join(f"1,{cell}\n" for cell in cells))
    assert (read.types["v"], [row[1] for row in read.rows]) == (type, values)


def test_a_delimiter_in_one_value_does_not_discard_the_rest(folder):
    read = folder.parse("note\nhello\nred;blue\n")
    assert (read.types, read.rows) == ({"note": "string"}, [("hello",), ("red;blue",)])


@pytest.mark.parametrize(
    ("content", "names", "count"),
    [
        (",a,b\n0,x,y\n1,z,w\n", ["column1", "a", "b"], 2),
        (",a\nx,y\nz,w\n", ["column1", "a"], 2),
        ("a,b,\nx,y,z\nu,v,w\n", ["a", "b", "column3"], 2),
        ("a,A,a\n1,2,3\n", ["a", "A_2", "a_3"], 1),
        ("region,2023,2024\nnorth,1,2\n", ["region", "2023", "2024"], 1),
        ("0,1\n5,6\n", ["0", "1"], 1),
        ("shop,2024-01-31,2024-02-29\nnorth,1,2\n", ["shop", "2024-01-31", "2024-02-29"], 1),
        ("Name:,Age:\nAnn,5\nBob,6\n", ["Name:", "Age:"], 2),
        ("name,city\n\nAnn,Rome\n", ["name", "city"], 1),
    ],
)
def test_a_real_header_is_not_taken_for_a_title(folder, content, names, count):
    read = folder.parse(content)
    assert (list(read.types), len(read.rows)) == (names, count)


@pytest.mark.parametrize(
    ("content", "cause", "format", "value"),
    [
        ("a,b\n1,01/02/2024\n", "01/02/2024.*date_order", {"date_order": "dmy"}, date(2024, 2, 1)),
        ("a,b\n1,01/02/2024\n", "ambiguous", {"date_order": "mdy"}, date(2024, 1, 2)),
        ("a;b\n1;1.234\n", "1.234.*decimal", {"decimal": ","}, 1234),
        ('a,b\n1,"1,234"\n', "1,234.*decimal", {"decimal": ","}, Decimal("1.234")),
        ("a,b\n1,5\nTotal,5\n", "totals.*footer", {"footer": 1}, 5),
        ("a,b\n1,5\nTotal,5\n,\nSource: ERP,\n", "last 2 rows.*footer: 2", {"footer": 2}, 5),
        ("a,b\n1,5\n,\nPrinted on Monday,\n", "notes.*footer: 1", {"footer": 1}, 5),
        ("1,Ann\n", "looks like data.*header: false", {"header": False}, "Ann"),
        ("Ann,2.5,2024-01-31\n", "looks like data", {"header": False}, Decimal("2.5")),
        ("1,Ann\n2,Bob\n", "looks like data.*skip", {"skip": 0}, "Bob"),
        ("a|b\n31.01.2024|1.234\n", "1.234.*decimal", {"decimal": ","}, 1234),
        *(
            (f"a,b\n1,{name}\n".encode(page), "encoding", {"encoding": page}, name)
            for name, page in {"Иван Петров": "cp1251", "Jiří Černý": "cp1250", "山田太郎": "cp932"}.items()
        ),
        *(
            (f"a,b\n1,{name}\n".encode("cp1250"), "line 2.*encoding", {"encoding": "cp1250"}, name)
            for name in ("Łódź", "Michał", "Gdańsk", "Jędrzej", "Toruń", "Elżbieta")
        ),
        ("a,b\n1,Yılmaz\n".encode("cp1254"), "line 2.*encoding", {"encoding": "cp1254"}, "Yılmaz"),
        ("a,b\n1,Пётр\n".encode("cp1251"), "encoding", {"encoding": "cp1251"}, "Пётр"),
        ('a,b\n1,"x\n', "line 2.*never closes.*quote", {"quote": ""}, '"x'),
        ("Report\nname,city\nAnn,Rome\n", "line 2.*2 fields.*skip", {"skip": 1}, "Rome"),
    ],
)
def test_what_is_unclear_names_its_cause_and_the_setting(folder, content, cause, format, value):
    with pytest.raises(RunError, match=f"a.csv.*{cause}"):
        folder.parse(content)
    assert [row[1] for row in folder.read("a.csv", format=format).rows] == [value]


@pytest.mark.parametrize(
    "content",
    [
        "a,b\nx,1\ny,2\nz,4\n,7\n",
        "a,b\nx,1\ny,2\nTotal,3\n",
        "a,b\nx,1\ny,2\nTotal 2024,3\n",
        "a;b;c;d\n1;x;1.200,5;7\n2;y;(0,25);9\n3;z;1;1\n;;1.201,25;8\n",
    ],
)
def test_a_last_row_of_sums_is_refused(folder, content):
    with pytest.raises(RunError, match=r"totals.*footer: 1"):
        folder.parse(content)
    assert len(folder.read("a.csv", format={"footer": 1}).rows) == content.count("\n") - 2


@pytest.mark.parametrize(
    "content",
    [
        "a,b\nx,10\ny,20\n,30\n",
        "a,b\nx,1\ny,2\nz,3\n",
        "a,b\nx,1\ny,2\n,4\n",
        "a,b\nx,0\ny,0\n,0\n",
        "a,b\nx,1\ny,2\nTotal Energies,3\n",
        "unit price\nn/a\n1\n2\n",
        "full name\nAnn\nBob\nCy\n",
        "code\nA1\n1\n2\n",
    ],
)
def test_rows_that_only_resemble_sums_or_a_title_are_data(folder, content):
    assert len(folder.parse(content).rows) == 3


@pytest.mark.parametrize(("title", "skip"), [("Customer list\n", 1), ("Customers\n\n", 2)])
def test_a_title_above_a_single_column_is_refused(folder, title, skip):
    with pytest.raises(RunError, match=r"title.*skip"):
        folder.parse(f"{title}id\n1\n2\n")
    assert folder.read("a.csv", format={"skip": skip}).rows == [(1,), (2,)]


def test_another_column_settles_an_ambiguous_one(folder):
    assert folder.parse("a;b;c;d\n01/02/2024;13/02/2024;1.234;0,5\n").rows == [
        (date(2024, 2, 1), date(2024, 2, 13), 1234, Decimal("0.5"))
    ]


def test_an_ambiguous_column_may_be_left_out_or_kept_as_text(folder):
    assert folder.parse("a,b\n1,01/02/2024\n", rules=[{"exclude": "b"}]).rows == [(1,)]
    assert folder.read("a.csv", schema={"b": "string"}).rows == [(1, "01/02/2024")]


@pytest.mark.parametrize(
    ("type", "good", "value", "bad"),
    [
        ("bigint", "007", 7, "2.75"),
        ("int", "12.0", 12, "2147483648"),
        ("tinyint", "-128", -128, "128"),
        ("decimal(5,2)", "1.2500", Decimal("1.25"), "1.255"),
        ("decimal(5,2)", "1.5e2", 150, "1000"),
        ("decimal(5,2)", '"1,5"', Decimal("1.5"), "n/a"),
        ("double", "1E3", 1000.0, "1e999"),
        ("boolean", "Y", True, "2"),
        ("date", "2024-01-02 00:00:00", date(2024, 1, 2), "2024-01-02 10:00:00"),
        ("date", "31/12/24", date(2024, 12, 31), "31/11/24"),
        ("timestamp_ntz", "2024-01-02T03:04:05Z", datetime(2024, 1, 2, 3, 4, 5), "2024-01-02T03:04:05+02:00"),
        ("timestamp", "2024-01-02", datetime(2024, 1, 2, tzinfo=UTC), "soon"),
        ("array<int>", '"[1,2]"', [1, 2], "[2.5]"),
    ],
)
def test_a_declared_type_takes_exact_values_and_names_the_line_of_others(folder, type, good, value, bad):
    assert folder.parse(f"id,v\n1,{good}\n", schema={"v": type}).rows == [(1, value)]
    with pytest.raises(RunError, match=r"a\.csv, line 5: column 'v' holds") as caught:
        folder.parse(f'id,v\n"x\ny",{good}\n\n2,{bad}\n', schema={"v": type})
    assert bad in str(caught.value)


def test_bad_rows_come_with_their_origin_and_reason(folder):
    content = 'Report\n\nid,note\n1,"two\nlines"\nx,b\n3\n4,d,more\n5,""\n'
    rows = folder.parse(content, schema={"id": "int"}, rejects=True).rows
    assert rows == [
        (1, "two\nlines", "a.csv", 4, None, None),
        (None, "b", "a.csv", 6, "column 'id' holds 'x', which does not fit its type, int", "x,b"),
        (None, None, "a.csv", 7, "the row has 1 field where the header has 2", "3"),
        (None, None, "a.csv", 8, "the row has 3 fields where the header has 2", "4,d,more"),
        (5, "", "a.csv", 9, None, None),
    ]


def test_options(folder):
    format = {"type": "csv", "delimiter": "~", "quote": "'", "header": False, "nulls": "NA", "encoding": "cp1251"}
    read = folder.parse("1~'Иван~''x'''\nNA~'NA'\n".encode("cp1251"), "a.dat", format=format)
    assert (read.types, read.rows) == ({"column1": "bigint", "column2": "string"}, [(1, "Иван~'x'"), (None, "NA")])
    assert folder.parse("a\n1\n", format={"infer": False}).rows == [("1",)]
    assert folder.parse("a,b\n,\n1,2\n", format={"empty_rows": "keep"}).rows == [(None, None), (1, 2)]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", b"a\nok\n\xff\n", {"format": {"encoding": "utf-8"}}, "line 3: is not text in utf-8"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-9], {}, "not a whole gzip file"),
        ("a.csv", b"", {}, "is empty"),
        ("a.dat", b"a\n", {}, "names no format"),
        ("a.parquet", b"PAR1 and no more", {}, "not a whole parquet file"),
        ("a.xlsx", b"a,b\n", {}, "not a readable workbook"),
        ("a.avro", b"a,b\n", {}, "not a whole avro file"),
        ("a.orc", b"a,b\n", {}, "not a whole orc file"),
    ],
)
def test_a_broken_file_is_named(folder, name, content, options, message):
    with pytest.raises(RunError, match=f"{name}.*{message}"):
        folder.parse(content, name, **options)


@pytest.mark.parametrize(
    "text", ["£12", "Peña", "Søren", "São Paulo", "€", "O’Neil", "µg", "Müller José", "Hélène", "naïve", "Tromsø"]
)
def test_a_western_code_page_must_be_named_like_any_other(folder, text):
    with pytest.raises(RunError, match=r"line 2: is not text in utf-8.*encoding: windows-1252"):
        folder.parse(f"a\n{text}\n".encode("cp1252"))
    assert folder.read("a.csv", format={"encoding": "windows-1252"}).rows == [(text,)]


@pytest.mark.parametrize(("above", "below"), [(30, 0), (1, 0), (0, 1), (2, 2)])
def test_a_stray_byte_in_utf_8_is_refused_with_its_line(folder, above, below):
    row = "José\n".encode()
    with pytest.raises(RunError, match=f"line {above + 2}: is not text in utf-8"):
        folder.parse(b"a\n" + row * above + b"O\x92Neil\n" + row * below)


@pytest.mark.parametrize("header", ['"a","b"', '"a",2024', 'a,"b c"'])
def test_other_programs_quotes_do_not_make_blank_rows_data(folder, header):
    assert folder.parse(f"{header}\n,\n1,2\n,\n").rows == [(1, 2)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("text", ["x\0\0\0", "é\0\0\0", "\x1b[32mé"])
def test_control_characters_do_not_hide_the_encoding(folder, encoding, text):
    assert folder.parse(f"名前,b\n1,{text}\n".encode(encoding)).rows == [(1, text)]
