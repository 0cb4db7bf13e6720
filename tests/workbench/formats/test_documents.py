"""JSON and XML lose no list, key, attribute or word unasked."""

import gzip
import json
from decimal import Decimal

import pyarrow as pa
import pytest

from workbench.base.errors import RunError
from workbench.formats import limits

LIST = '[{"n": 1}, {"n": 2}]'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"nodes": LIST, "links": [{"source": 1, "target": 2}]}', "several lists of records: nodes, links"),
        ('{"data": LIST, "errors": [{"code": 7}]}', "several lists of records: data, errors"),
        ('{"data": [], "errors": [{"code": 7}]}', "several lists of records: data, errors"),
        ('{"data": LIST, "includes": {"users": [{"id": 7}]}}', r"data, includes\.users"),
        ('{"nodes": LIST, "edges": [[1, 2]]}', "nodes, edges"),
        ('{"meta": {"tags": ["a"]}, "data": LIST}', r"meta\.tags, data"),
        ('{"name": "Ann", "age": 41, "children": LIST}', "beside the list 'children'.*name, age"),
        ('{"data": LIST, "users": {"7": {"name": "Ann"}}}', r"beside the list 'data'.*users\.7\.name"),
        ('{"whatever": 1, "data": LIST}', "beside the list 'data'.*whatever"),
        ('{"customer": {"name": "Ann"}, "items": LIST}', r"beside the list 'items'.*customer\.name"),
    ],
)
@pytest.mark.parametrize("rows", [LIST, json.dumps([{"n": "x" * 99}] * 3_000)], ids=["short", "long"])
def test_json_asks_for_records_rather_than_drop_a_part(folder, content, message, rows):
    with pytest.raises(RunError, match=message + ".*`format: {records"):
        folder.parse(content.replace("LIST", rows), "a.json")
    assert len(folder.read("a.json", format={"records": "$"}).rows) == 1


@pytest.mark.parametrize(
    "content",
    [
        '{"generatedAt": "today", "total_count": 2, "orders": LIST, "errors": [], "owner": null}',
        '{"meta": {"who": "me"}, "orders": LIST, "links": [{"rel": "self", "href": "/"}]}',
    ],
)
def test_what_describes_an_export_is_passed_over(folder, content):
    assert folder.parse(content.replace("LIST", LIST), "a.json").rows == [(1,), (2,)]


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("a.b", [1, 2, 3]),
        ("$.a.b[*]", [1, 2, 3]),
        ("pages.0.my list", [4]),
        ("$.pages[1].my list", [5]),
        ("x.y", [6]),
        ('"x.y"', [6]),
        ("$['x.y']", [6]),
        ("a.b[-1]", [3]),
        ("a.b[:2]", [1, 2]),
        ("a.b[?n > `1`]", [2, 3]),
        ("$.a.b[?@.price > 1.5]", [3]),
        ("$.a.b[?@.n > 9]", []),
        ('pages[]."my list"[]', [4, 5]),
        ("$.pages[*]['my list'][*]", [4, 5]),
    ],
)
def test_paths(folder, path, found):
    content = """{"a": {"b": [{"n": 1}, {"n": 2, "price": 1.10}, {"n": 3, "price": 12345678901234567.89}]},
        "pages": [{"my list": [{"n": 4}]}, {"my list": [{"n": 5}]}], "x.y": [{"n": 6}]}"""
    rows = folder.parse(content, "a.json", format={"records": path}, schema={"n": "int"}).rows
    assert [row[0] for row in rows] == found
    assert all(row[1] == Decimal("12345678901234567.89") for row in rows if row[0] == 3)


@pytest.mark.parametrize(
    ("path", "message"),
    [("dta", "Did you mean 'data'"), ("$.dta[*].x", "nothing at"), ("dta[*].x", "nothing at"), ("data[", "JMESPath")],
)
def test_a_wrong_path_stops(folder, path, message):
    with pytest.raises(RunError, match=message):
        folder.parse(f'{{"data": {LIST}}}', "a.json", format={"records": path})


@pytest.mark.parametrize("before", [0, 7_000])
@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"s": "a", "s": "b"}', 'duplicate key "s"'),
        ('{"at": {"x": 1, "x": 2}}', 'duplicate key "x"'),
        ('{"s": "cut \\ud83d"}', "half of a character"),
    ],
)
def test_json_that_programs_read_differently_stops(folder, record, message, before):
    records = ['{"s": "\\ud83d\\ude00 \\\\ud83d", "at": {"x": 1}}'] * (before + 1) + [record]
    for name, content in {"a.jsonl": "\n".join(records), "a.json": f"[{','.join(records)}]"}.items():
        with pytest.raises(RunError, match=message):
            folder.parse(content, name)
    assert [bool(row[-2]) for row in folder.read("a.jsonl", rejects=True).rows[-2:]] == [False, True]


def test_a_key_that_comes_twice_with_one_value_loses_nothing(folder):
    assert folder.parse('{"a": 1, "a": 1}', "a.json").rows == [(1,)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<g><nodes><n a='1'/><n a='2'/></nodes><more><links><l a='1'/><l a='2'/></links></more></g>", "kinds.*n, l"),
        ("<g><n a='1'/><n a='2'/><tag>x</tag><tag>y</tag></g>", "several kinds of record: n, tag"),
        ("<g><n a='1'/><n a='2'/><edge a='1'/></g>", "outside its 'n' records.*edge"),
        ("<g><region name='north'><n a='1'/><n a='2'/></region></g>", "outside its 'n' records.*name"),
        ("<g id='7'><n a='1'/><n a='2'/></g>", "outside its 'n' records.*id"),
        ("<g><n a='1'/>and<n a='2'/></g>", "text outside its records"),
    ],
)
def test_xml_asks_for_records_rather_than_drop_a_part(folder, content, message):
    with pytest.raises(RunError, match=message + ".*`format: {records"):
        folder.parse(content, "a.xml")
    assert folder.read("a.xml", format={"records": "n"}).rows == [(1,), (2,)]
    assert len(folder.read("a.xml", format={"records": "g"}).rows) == 1


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        ("<r id='1'><id>2</id></r>", {"id_attribute": 1, "id": 2}),
        ("<r a:k='1' b:k='2' k='3'/>", {"a_k": 1, "b_k": 2, "k": 3}),
        ("<r><a:t>1</a:t><t>2</t></r>", {"a_t": 1, "t": 2}),
        ("<r><p value='1'>x</p></r>", {"p": {"value": 1, "value_text": "x"}}),
        ("<r r='1'>x</r>", {"r": 1, "r_text": "x"}),
        (
            "<r><p>a <b>big <i>red</i></b> dog</p></r>",
            {"p": {"b": {"i": "red", "value": "big red"}, "value": "a big red dog"}},
        ),
        ("<r xsi:type='Dog'><n xsi:type='int'>1</n></r>", {"type": "Dog", "n": 1}),
    ],
)
def test_every_part_of_an_xml_record_has_a_field(folder, inside, expected):
    spaces = "xmlns:a='urn:a' xmlns:b='urn:b' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'"
    read = folder.parse(f"<all {spaces} version='1'>{inside * 2}</all>", "a.xml")
    assert [dict(zip(read.types, row, strict=True)) for row in read.rows] == [expected] * 2


def test_an_attribute_that_only_some_elements_have(folder):
    rows = folder.parse("<all><r><p>5</p></r><r><p unit='kg'>6</p></r></all>", "a.xml").rows
    assert rows == [({"value": 5, "unit": None},), ({"value": 6, "unit": "kg"},)]


def test_an_entity_of_an_external_dtd_is_not_dropped_from_an_attribute(folder):
    content = '<?xml version="1.0"?>\n<!DOCTYPE all SYSTEM "all.dtd">\n<all><r a="caf%s"/><r a="b"/></all>'
    assert folder.parse(content % "&#233;", "a.xml").rows == [("café",), ("b",)]
    with pytest.raises(RunError, match=r"line 3.*undefined entity"):
        folder.parse(content % "&eacute;", "b.xml")


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *[("Shift_JIS", "表示ソ"), ("EUC-JP", "東京"), ("ISO-2022-JP", "東京"), ("GB2312", "北京"), ("Big5", "許功蓋")],
        *[("EUC-KR", "서울"), ("windows-1250", "Győr"), ("KOI8-R", "Омск"), ("ISO-8859-1", "é"), ("Windows-31J", "①")],
        *[("UTF-16", "é😀"), ("UTF-16BE", "é"), ("UTF-16LE", "é"), ("UTF-32", "é"), ("IBM037", "é"), ("US-ASCII", "e")],
    ],
)
def test_xml_is_read_in_the_encoding_that_it_declares(folder, encoding, word):
    content = f'<?xml version="1.0" encoding="{encoding}"?>\n<all><r a="{word}"/><r a="x"/></all>'
    assert folder.parse(content.encode(encoding.replace("Windows-31J", "cp932")), "a.xml").rows == [(word,), ("x",)]


def test_xml_that_is_not_what_it_declares(folder):
    content = '<?xml version="1.0" encoding="UTF-8"?>\n<all><r a="é"/><r a="x"/></all>'.encode("cp1252")
    with pytest.raises(RunError, match=r"line 2: is not text in utf-8.*encoding"):
        folder.parse(content, "a.xml")
    assert folder.read("a.xml", format={"encoding": "cp1252"}).rows == [("é",), ("x",)]


@pytest.mark.parametrize(
    ("name", "start", "filling", "message"),
    [
        ("a.json.gz", b'{"a": "', b"x", "for one JSON document"),
        ("a.json.gz", b"[\n", b"1,\n", "for one JSON document"),
        ("a.json.gz", b"{\n", b'"a": {},\n', "for one JSON document"),
        ("a.jsonl.gz", b'{"a": 1}\n{"a": "', b"x", "for one JSON document"),
        ("a.xml.gz", b"<a><b>", b"x", "row that is longer"),
        ("a.csv.gz", b"a\n", b"x", "row that is longer"),
        ("a.json.zst", b"[", b'{"a": 1},', "1,100 times its size"),
        ("a.csv.zst", b"a\n", b"\n", "1,100 times its size"),
    ],
)
def test_unpacking_stops_at_the_limit(folder, monkeypatch, name, start, filling, message):
    monkeypatch.setattr(limits, "MAX_DOCUMENT", 2 << 20)
    monkeypatch.setattr(limits, "MAX_ROW_SIZE", 1 << 20)
    content = start + filling * ((8 << 20) // len(filling))
    packed = gzip.compress(content, 1) if name.endswith("gz") else pa.compress(content, "zstd", asbytes=True)
    with pytest.raises(RunError, match=message):
        folder.parse(packed[:-9], name)  # a reader that went on to the end would find it cut short
