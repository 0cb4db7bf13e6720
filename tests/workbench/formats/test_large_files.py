"""Past its first rows a file is only validated. Whatever stands there must count as if it had been parsed."""

import contextlib
import json
import random
import re
from decimal import Decimal

import pytest

from planner.formats import FileFormat, Reading
from workbench.base.errors import RunError
from workbench.formats.delimited import reader as delimited
from workbench.formats.inference import validation
from workbench.formats.inference.profile import ColumnProfile
from workbench.formats.json import large_lines

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("last", "type", "value"),
    [("2.75", "decimal(18,2)", Decimal("2.75")), ("007", "string", "007"), ("é", "string", "é")],
)
def test_the_last_row_decides_the_type(folder, last, type, value):
    content = "id,v\n" + "".join(f"{n},{n}\n" for n in range(200_000)) + f"0,{last}\n"
    read = folder.parse(content)
    assert (read.types["v"], len(read.rows), read.rows[-1][1]) == (type, 200_001, value)
    with pytest.raises(RunError, match="line 200002: column 'v'") if last != "007" else contextlib.nullcontext():
        folder.read("a.csv", schema={"v": "bigint"})


def test_a_file_is_inferred_once_until_it_changes(folder, monkeypatch):
    content = "id,v\n" + "1,2\n" * 50_000
    folder.parse(content)
    folder.reopen()
    with monkeypatch.context() as patch:
        patch.delattr(delimited, "infer_schema")
        assert folder.read("a.csv").types["v"] == "bigint"
    assert folder.parse(content[:-2] + "x\n").types["v"] == "string"


def test_a_file_that_starts_with_many_empty_rows(folder):
    assert folder.parse("a,b\n" + ",\n" * 200_000 + "1,2\n").rows == [(1, 2)]


@pytest.mark.parametrize(
    ("header", "row"), [("name,city", "Ann,Rome"), ('"name","city","note"', '"Ann","Rome",""'), ("shop,2024", "x,5")]
)
def test_a_header_that_repeats_far_down_is_left_out(folder, header, row):
    rows = folder.parse((f"{header}\n" + f"{row}\n" * 80_000) * 2).rows
    assert (len(rows), len(set(rows))) == (160_000, 1)


def test_json_numbers_that_meet_text_in_another_file_keep_their_digits(folder):
    folder.put("a.jsonl", '{"v": 12345678901234567.80}\n' * 20_000)
    folder.put("b.jsonl", '{"v": "none"}\n')
    assert set(folder.read("*.jsonl").rows) == {("12345678901234567.80",), ("none",)}


def test_a_very_long_field(folder):
    text = "line, with a comma\n" * 200_000
    assert folder.parse(f'id,v\n1,a\n2,"{text}"\n3,b\n').rows == [(1, "a"), (2, text), (3, "b")]


COLUMNS = [
    ["1", "22", "-3", ""],
    ["1.5", "22.25", "0.125"],
    ["1.234", "12.500", "7"],
    ['"1,234"', '"12,500"', "7"],
    ['"1,5"', '"1.234,25"'],
    ["2024-01-02", "2024-02-29", ""],
    ["01/02/2024", "03/04/2024"],
    ["true", "FALSE"],
    ["x", '"a,b"', '"two\nlines"', '""', "", '"q""q"'],
    [""],
]
SURPRISES = [
    *["007", "2.7555", "1e+3", "x", " 5 ", '""', "", '5"', '"a"b', "13/02/2024", "02/13/2024", "2024-02-30"],
    *["123456789012", "9223372036854775808", '"0,5"', "0.5", "2024-01-02 03:04:05", "1,1", '"\r\n"', "NA"],
]


@pytest.mark.parametrize("seed", range(60))
def test_validating_agrees_with_parsing_every_row(folder, monkeypatch, seed):
    pick = random.Random(seed)
    columns = [pick.choice(COLUMNS) for _ in range(pick.randint(1, 4))]
    rows = [[pick.choice(column) for column in columns] for _ in range(400)]
    for _ in range(pick.randint(0, 3)):
        rows[pick.randrange(100, 400)][pick.randrange(len(columns))] = pick.choice(SURPRISES)
    if pick.random() < 0.3:
        rows[pick.randrange(100, 400)] = pick.choice([[], [""] * len(columns)])
    newline = pick.choice(["\n", "\r\n"])
    content = newline.join(",".join(row) for row in [[f"c{at}" for at in range(len(columns))], *rows])
    content += pick.choice(["", newline, newline * 2])
    options = {
        "schema": pick.choice([{}, {}, {"c0": "decimal(8,3)"}, {"c0": "date"}, {"c0": "int"}]),
        "format": pick.choice([None, None, {"nulls": "NA"}, {"date_order": "dmy"}]),
    }

    def outcome(name, **more):
        try:
            read = folder.parse(content, name, **options, **more)
        except RunError as error:
            return re.sub(r"such as .*, wh", "", str(error)).replace(name, "")
        types = [re.sub(r"\(\d+", "", type) for type in read.types.values()]
        return types, [[cell for cell in row if cell != name] for row in read.rows]

    parsed = outcome("a.csv"), outcome("b.csv", rejects=True)
    if not isinstance(parsed[0], str):
        assert parsed[0][1] == [row[:-3] for row in parsed[1][1]]  # DuckDB's own reading, and ours
    monkeypatch.setattr(delimited, "_HEAD", 300)
    monkeypatch.setattr(delimited, "_SMALL", 0)
    monkeypatch.setattr(validation, "_PIECE", 40)
    monkeypatch.setattr(validation, "_BLOCK", 700)
    assert (outcome("c.csv"), outcome("d.csv", rejects=True)) == parsed


MEMBERS = [
    ["1", "22", "null"],
    ["1.5", "22.25"],
    ['"x"', '"é\\n\\u00e9"', '""', '"12"'],
    ['"2024-01-02"', "null"],
    ['"2024-01-02T03:04:05Z"'],
    ["true", "false"],
    ['{"x": 1, "y": ["a"]}', '{"y": []}', "null"],
    ['[{"k": 1.5}, {"k": 2}]', "[]"],
    ["[1, 2]", "[]"],
    ["null"],
]
ODD_MEMBERS = [
    *["2.755", "12345678901234567.89", "1e+30", "9223372036854775808", '"x"', '""', '"2024-02-30"', "true", "{", "NaN"],
    *['{"x": 2.5}', '{"z": "new"}', '[{"k": 123456789012}]', "[1234567890123456789012]", '1, "it\'s late": 1'],
]


@pytest.mark.parametrize("seed", range(60))
def test_validating_json_lines_agrees_with_parsing_every_record(folder, monkeypatch, seed):
    pick = random.Random(seed)
    members = [pick.choice(MEMBERS) for _ in range(3)]
    rows = [[pick.choice(values) for values in members] for _ in range(200)]
    for _ in range(pick.randint(0, 2)):
        rows[pick.randrange(50, 200)][pick.randrange(3)] = pick.choice(ODD_MEMBERS)
    lines = ["{" + ", ".join(f'"c{at}": {value}' for at, value in enumerate(row)) + "}" for row in rows]
    content = pick.choice(["\n", "\r\n\r\n"]).join(lines)
    schema = pick.choice([{}, {}, {}, {"c0": "decimal(8,3)"}, {"c0": "timestamp"}, {"c0": "string"}])
    rules = pick.choice([(), [{"exclude": "c1"}]])

    def outcome(name):
        try:
            return repr(folder.parse(content, name, schema=schema, rules=rules))
        except RunError as error:
            return str(error).replace(name, "")

    parsed = outcome("a.jsonl")
    monkeypatch.setattr(large_lines, "_SMALL", 0)
    monkeypatch.setattr(large_lines, "_HEAD", 500)
    monkeypatch.setattr(validation, "_PIECE", 200)
    assert outcome("b.jsonl") == parsed


def test_regular_json_lines_are_read_in_place(folder):
    file = folder.put("a.jsonl", '{"n": 1, "at": {"x": [1]}}\n' * 30_000 + '{"n": 12345678901234567.89, "late": "a"}')
    assert folder.read("a.jsonl").rows[-1] == (Decimal("12345678901234567.89"), None, "a")
    assert folder.connector.infer(folder.connector.stat("a.jsonl"), Reading()).path == file


@pytest.mark.parametrize("indent", [None, 2])
def test_a_long_json_list_is_read_as_its_lines_would_be(folder, indent):
    records = [{"n": n, "note": 'a,"b"\né', "at": {"x": [0.25]}} for n in range(10_000)]
    text = json.dumps(records, indent=indent).replace('"n": 9999', '"n": 12345678901234567.89')
    rows = folder.parse(text, "a [1].json").rows
    assert (len(rows), rows[-1]) == (10_000, (Decimal("12345678901234567.89"), 'a,"b"\né', {"x": [Decimal("0.25")]}))
    assert folder.connector.infer(folder.connector.stat("a [1].json"), Reading()).schema.is_json
    for broken in (text[:-1], text[:-1].rstrip() + ",", text[:-20], text + "[1]", text + "x"):
        with pytest.raises(RunError, match="not valid JSON"):
            folder.parse(broken, "b.json")


@pytest.mark.parametrize(
    ("around", "format", "is_validated"),
    [
        ('{"note": "é", "data": LIST, "errors": [], "total": 2}', None, True),
        ('\ufeff{"a": {"b": LIST}, "id": 1}', {"records": "a.b"}, True),
        ('{"links": [{"rel": "self", "href": "/"}], "data": LIST}', None, False),
        ('{"data": LIST, "other": [{"n": 0}]}', {"records": "data"}, False),
        ('{"note": "[{", "data": LIST}', None, False),
    ],
)
def test_a_long_json_list_inside_an_object(folder, around, format, is_validated):
    text = around.replace("LIST", json.dumps([{"n": n, "note": "x" * 100} for n in range(3_000)]))
    assert [row[0] for row in folder.parse(text, "a.json", format=format).rows] == list(range(3_000))
    schema = folder.connector.infer(folder.connector.stat("a.json"), Reading(format and FileFormat(**format))).schema
    assert (schema.is_json, schema.has_more) == (is_validated, True)


@pytest.mark.parametrize("seed", range(30))
def test_many_values_at_once_give_the_verdict_of_one_at_a_time(seed):
    pick = random.Random(seed)
    spelt = pick.choice(["{}", "{}.5", "1,{}", "1.{}", "01/02/1{}", "1{}-01-02"])
    values = [spelt.format(n) for n in range(100, 400)] + [each.strip('"') for each in pick.sample(SURPRISES, seed % 3)]
    together, apart = ColumnProfile(FileFormat()), ColumnProfile(FileFormat())
    together.observe(values)
    for value in values:
        apart.observe([value])
    first, second = (each.field("v") for each in (together, apart))
    assert (first.type, first.value_format, bool(first.ambiguity)) == (
        second.type,
        second.value_format,
        bool(second.ambiguity),
    )
    assert first.padded == second.padded or first.value_format is None
