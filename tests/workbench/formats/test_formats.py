"""JSON, XML, Excel, Parquet, ORC and Avro."""

import io
import uuid
from datetime import UTC, date, datetime, time
from decimal import Decimal

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from pyarrow import orc

from workbench.base.errors import RunError


def parquet(**columns):
    pq.write_table(pa.table(columns), out := io.BytesIO())
    return out.getvalue()


def workbook(**sheets):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 1, row)
    return out.getvalue()


RECORDS = [
    '{"id": 1, "code": "12", "big": 12345678901234567.89, "tags": ["a"], "at": {"x": 1}, "any": 1}',
    '{"id": 2, "code": "", "day": "2024-01-31", "tags": [], "at": {"x": 2.5, "y": true}, "any": {"k": [1.10]}}',
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", f"[{RECORDS[0]},\n{RECORDS[1]}]"),
        ("a.json", f'{{"count": 2, "result": {{"items": [{RECORDS[0]}, {RECORDS[1]}]}}}}'.encode("utf-16")),
        ("a.json", "\n".join(RECORDS)),
        ("a.jsonl", f"[\n{RECORDS[0]},\n{RECORDS[1]}\n]"),
        ("a.jsonl", "\ufeff" + "\r\n\r\n".join(RECORDS)),
    ],
)
def test_json_keeps_digits_strings_and_shapes(folder, name, content):
    read = folder.parse(content, name)
    assert read.types == {
        "id": "bigint",
        "code": "string",
        "big": "decimal(38,2)",
        "tags": "array<string>",
        "at": "struct<x:decimal(9,1),y:boolean>",
        "any": "string",
        "day": "date",
    }
    assert read.rows == [
        (1, "12", Decimal("12345678901234567.89"), ["a"], {"x": 1, "y": None}, "1", None),
        (2, "", None, [], {"x": Decimal("2.5"), "y": True}, '{"k":[1.10]}', date(2024, 1, 31)),
    ]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('{"order_id": 1, "items": [{"n": 2}]}', [(1, [{"n": 2}])]),
        ('{"name": "a", "tags": []}', [("a", [])]),
        ('{"request_id": 1, "orders": [{"n": 2}], "errors": []}', [(2,)]),
    ],
)
def test_a_single_record_is_not_taken_for_a_wrapper(folder, content, rows):
    assert folder.parse(content, "a.json").rows == rows


def test_nested_columns_of_several_files_combine_by_name(folder):
    folder.put("a.jsonl", '{"at": {"x": 1, "list": []}}')
    folder.put("b.jsonl", '{"at": {"y": "b", "x": 2.5, "list": [{"k": 1}]}}')
    assert folder.read("*.jsonl").rows == [
        ({"x": 1, "list": [], "y": None},),
        ({"x": Decimal("2.5"), "list": [{"k": 1}], "y": "b"},),
    ]


def test_bad_json_lines_are_set_aside(folder):
    rows = folder.parse('{"n": 1}\n{"n": \n{"n": 2.5}\n', "a.jsonl", schema={"n": "int"}, rejects=True).rows
    assert [(row[0], row[2], row[4]) for row in rows] == [(1, 1, None), (None, 2, '{"n": '), (None, 3, '{"n":2.5}')]


def test_xml_records_are_found_and_nested(folder):
    read = folder.parse(
        """<?xml version="1.0" encoding="windows-1252"?>
        <export xmlns="urn:x"><made>today</made><orders>
          <order id="1"><who>José</who><line><n>1</n></line><line><n>2</n></line><sum cur="EUR">1.50</sum></order>
          <order id="2"><who/><line><n>3</n></line></order>
        </orders></export>""".encode("cp1252"),
        "a.xml",
    )
    assert read.rows == [
        (1, "José", [{"n": 1}, {"n": 2}], {"cur": "EUR", "value": Decimal("1.50")}),
        (2, "", [{"n": 3}], None),
    ]
    assert folder.read("a.xml", format={"records": "line"}).rows == [(1,), (2,), (3,)]
    assert folder.parse("<rows><row><a>1</a><b>x</b></row></rows>", "b.xml").rows == [(1, "x")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[{"a": 1},\n{"a": }]', "line 2: not valid JSON"),
        ("a.jsonl", '{"a": 1}\n{"a": \n', "line 2: not valid JSON"),
        ("a.json", '{"a": [{"x": 1}], "b": [{"x": 1}]}', "several lists of records: a, b.*records"),
        ("a.json", "[" * 100 + "]" * 100, "deeper than the limit of 64"),
        ("a.jsonl", "[" * 100_000, "deeper than the limit of 64"),
        ("a.xml", "<a>" * 100_000, "deeper than the limit of 64"),
        ("a.xml", "<r>\n<a><b>1</a></r>", "line 2: not valid XML"),
        ("a.xml", '<!DOCTYPE r [<!ENTITY e "x">]><r><a><b>&e;</b></a></r>', "entity of its own"),
        ("a.xml", '<r><a k="1"/><a k="1"/><b k="1"/><b k="1"/></r>', "several kinds of record: a, b"),
    ],
    ids=range(9),
)
def test_documents_that_are_broken_unclear_or_past_a_limit(folder, name, content, message):
    with pytest.raises(RunError, match=message):
        folder.parse(content, name)


def test_the_whole_sheet_is_read(folder):
    rows = [["Sales"], [], ["id", "code", "amount", "day"], [1, "007", 1, date(2024, 1, 2)], [], [2, 8, 2.75, None]]
    read = folder.parse(workbook(Data=rows, Empty=[]), "a.xlsx")
    assert read.types == {"id": "bigint", "code": "string", "amount": "decimal(9,2)", "day": "date"}
    assert read.rows == [(1, "007", 1, date(2024, 1, 2)), (2, "8", Decimal("2.75"), None)]
    with pytest.raises(RunError, match="row 6: column 'amount'"):
        folder.read("a.xlsx", schema={"amount": "int"})


def test_cells_of_text_and_errors_beside_a_sheet_of_notes(folder):
    rows = [["code", "typed", "real", "broken"], ["12", "1,5", 1.234, 1], ["13", "2", 2.345, None]]
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.add_worksheet("Notes").write_column(0, 0, ["Read me", "first"])
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
        sheet.write_formula(2, 3, "=1/0", None, "#DIV/0!")
    assert folder.parse(out.getvalue(), "a.xlsx").rows == [
        ("12", Decimal("1.5"), Decimal("1.234"), "1"),
        ("13", 2, Decimal("2.345"), "#DIV/0!"),
    ]
    assert [row[3] for row in folder.read("a.xlsx", format={"nulls": "#DIV/0!"}).rows] == [1, None]


def test_one_of_several_sheets_must_be_named(folder):
    with pytest.raises(RunError, match=r"several sheets: One, Two.*sheet"):
        folder.parse(workbook(One=[["a"], [1]], Two=[["b"], [1 / 3]]), "a.xlsx")
    read = folder.read("a.xlsx", format={"sheet": "two"})
    assert (read.types, read.rows) == ({"b": "double"}, [(1 / 3,)])


def test_parquet_types_that_spark_lacks_arrive_exactly(folder):
    key, wide = uuid.UUID(int=5), Decimal("1" * 45 + ".00001")
    columns = {
        "key": pa.array([key.bytes], pa.uuid()),
        "huge": pa.array([2**64 - 1], pa.uint64()),
        "ns": pa.array([1_000_001_000], pa.timestamp("ns")),
        "zoned": pa.array([1_000_001_000], pa.timestamp("ns", "Europe/Paris")),
        "kind": pa.array(["a"]).dictionary_encode(),
        "nothing": pa.nulls(1),
    }
    moment = datetime(1970, 1, 1, 0, 0, 1, 1)
    expected = (str(key), 2**64 - 1, moment, moment.replace(tzinfo=UTC), "a", None)
    assert folder.parse(parquet(**columns), "a.parquet").rows == [expected]
    more = {"wide": pa.array([wide], pa.decimal256(50, 5)), "clock": pa.array([time(1, 2, 3, 4)])}
    assert folder.parse(parquet(**columns, **more), "b.parquet").rows == [(*expected, str(wide), "01:02:03.000004")]


def test_nanoseconds_are_refused_by_name_or_read_as_text(folder):
    with pytest.raises(RunError, match=r"row 2: column 'at'.*string"):
        folder.parse(parquet(at=pa.array([0, 1], pa.timestamp("ns"))), "a.parquet")
    assert folder.read("a.parquet", schema={"at": "string"}).rows[1] == ("1970-01-01 00:00:00.000000001",)


@pytest.mark.parametrize(
    ("values", "type", "first"),
    [
        ([2.0, 2.75], "bigint", 2),
        ([0.1, 0.125], "decimal(5,2)", Decimal("0.10")),
        ([5, 1000], "decimal(5,2)", 5),
        (["1", "x"], "int", 1),
        (["1.5", "1" * 25], "decimal(38,18)", Decimal("1.5")),
        ([datetime(2024, 1, 2), datetime(2024, 1, 2, 3)], "date", date(2024, 1, 2)),
    ],
)
def test_a_declared_type_never_changes_a_stored_value(folder, values, type, first):
    rows = folder.parse(parquet(v=values), "a.parquet", schema={"v": type}, rejects=True).rows
    assert [(row[0], row[2], bool(row[3])) for row in rows] == [(first, 1, False), (None, 2, True)]


def test_orc(folder):
    orc.write_table(pa.table({"id": [1], "tags": [["a"]], "at": [datetime(2024, 1, 2)]}), out := io.BytesIO())
    assert folder.parse(out.getvalue(), "a.orc").rows == [(1, ["a"], datetime(2024, 1, 2))]


def test_avro(folder):
    fields = {
        "id": ("long", 1),
        "note": (["null", "string"], None),
        "price": ({"type": "bytes", "logicalType": "decimal", "precision": 20, "scale": 2}, Decimal("1.25")),
        "at": ({"type": "long", "logicalType": "timestamp-millis"}, datetime(2024, 1, 2, tzinfo=UTC)),
        "key": ({"type": "string", "logicalType": "uuid"}, str(uuid.UUID(int=5))),
        "place": ({"type": "record", "name": "Place", "fields": [{"name": "x", "type": "int"}]}, {"x": 1}),
        "others": ({"type": "array", "items": "Place"}, [{"x": 2}]),
    }
    schema = {"type": "record", "name": "R", "fields": [{"name": n, "type": t} for n, (t, _) in fields.items()]}
    fastavro.writer(out := io.BytesIO(), schema, [{name: value for name, (_, value) in fields.items()}], "deflate")
    assert folder.parse(out.getvalue(), "a.avro").rows == [tuple(value for _, value in fields.values())]


def test_whole_number_cells_say_nothing_of_the_decimal_mark_in_text_cells(folder):
    folder.path.mkdir()
    with xlsxwriter.Workbook(folder.path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("amount", "count"), ("7,25", "1.200"), (88, 3)]):
            sheet.write_row(at, 0, row)
    assert folder.read("a.xlsx").rows == [(Decimal("7.25"), 1200), (88, 3)]
