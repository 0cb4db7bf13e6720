"""Archives, encodings, a connection's defaults, row numbers and the second count."""

import gzip
import io
import json
import zipfile
from dataclasses import replace

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc

from tests.support.files import Folder
from tests.workbench.formats.test_ambiguous_files import as_workbook
from workbench.base.errors import RunError
from workbench.formats import archives
from workbench.formats.delimited import reader as delimited
from workbench.formats.inference import inferrer
from workbench.formats.scanning import table as source


def archive(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return out.getvalue()


def written(write):
    write(out := io.BytesIO())
    return out.getvalue()


TABLE = pa.table({"a": [5, 7], "b": ["x", "y"]})
AVRO = {"type": "record", "name": "r", "fields": [{"name": "a", "type": "long"}, {"name": "b", "type": "string"}]}
FILES = {
    "t.csv": b"a,b\n5,x\n7,y\n",
    "t.csv.gz": gzip.compress(b"Title\n\na,b\n5,x\n7,y\n"),
    "t.json": json.dumps(TABLE.to_pylist()).encode("utf-16"),
    "t.xml": b"<t><r><a>5</a><b>x</b></r><r><a>7</a><b>y</b></r></t>",
    "t.xlsx": as_workbook("a,b\n5,x\n7,y"),
    "t.parquet": written(lambda out: pq.write_table(TABLE, out)),
    "t.orc": written(lambda out: orc.write_table(TABLE, out)),
    "t.avro": written(lambda out: fastavro.writer(out, AVRO, TABLE.to_pylist())),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_in_an_archive(folder, name):
    content = archive({f"data/{name}": FILES[name], f"__MACOSX/._{name}": "x", "README.txt": "About", "data/": ""})
    assert folder.parse(content, "a.zip").rows == [(5, "x"), (7, "y")]


def test_several_members_must_be_named_and_then_combine_by_name(folder):
    content = archive(
        {"year=2023/a.csv": "id,v\n1,2\n", "year=2024/b.CSV": "V;ID;w\n2,5;3;x\n", "../c.json": '{"k": 1}'}
    )
    with pytest.raises(RunError, match=r"a\.zip: has several members.*member: \"\*\.csv\""):
        folder.parse(content, "a.zip")
    for _ in range(2):  # the second time from the cache
        read = folder.read("a.zip", format={"member": "*.csv", "member_column": "part"}, row_number_column="n")
        assert list(read.types) == ["id", "v", "year", "part", "w", "n"]
        assert read.rows == [(1, 2, 2023, "year=2023/a.csv", None, 1), (3, 2.5, 2024, "year=2024/b.CSV", "x", 1)]
        folder.reopen()
    assert folder.read("a.zip", format={"member": "../c.json"}).rows == [(1,)]
    assert not list(folder.root.parent.rglob("c.json"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (archive({"a.csv": "a,b\n1,2\n3\n"}), r"a\.zip/a\.csv, line 3"),
        (archive({"a.csv": "a,b\n1,2\n"})[:-30], "not a whole zip"),
        (archive({"a.csv": "a,b\n" + "1,2\n" * 99}).replace(b"\x4b\xd4", b"\x4b\xd5"), "not a whole zip"),
        (archive({"a.zip": archive({})}), "another archive"),
        (archive({"a.dat": "a\n"}), "names no format"),
        (archive({}), "is empty"),
    ],
)
def test_a_bad_archive_is_named(folder, content, message):
    with pytest.raises(RunError, match=message):
        folder.parse(content, "a.zip")


def test_an_archive_past_a_limit_is_not_unpacked(folder):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as packed:
        packed.writestr("a.csv", "a\n")
        packed.getinfo("a.csv").file_size = 2 << 30
    with pytest.raises(RunError, match="limit of 1 GB or 200 times"):
        folder.parse(content.getvalue(), "a.zip")
    many = archive({f"{number}.csv": "" for number in range(archives.MAX_MEMBERS + 1)})
    with pytest.raises(RunError, match="limit of 10,000 members"):
        folder.parse(many, "b.zip", format={"member": "*"})


def test_row_numbers_start_again_in_each_file_of_any_format(folder):
    for name, content in FILES.items():
        folder.put(name, content), folder.put(f"u{name}", content)
    rows = folder.read("*", row_number_column="n").rows
    assert sorted(rows) == [(5, "x", 1)] * 2 * len(FILES) + [(7, "y", 2)] * 2 * len(FILES)


@pytest.mark.slow
def test_row_numbers_keep_the_order_of_large_files(folder):
    for name in ("a.csv", "b.csv"):
        folder.put(name, "id,pad\n" + "".join(f"{n},{'x' * 400}\n" for n in range(1, 100_001)))
    rows = folder.read("*.csv", row_number_column="n", rules=[{"exclude": "pad"}]).rows
    assert len(rows) == 200_000
    assert all(id == number for id, number in rows)


def test_bytes_that_do_not_fit_come_with_their_line_in_other_encodings(folder):
    with pytest.raises(RunError, match=r"a\.csv, line 3: is not text in utf-8") as caught:
        folder.parse("id,city\n1,Rome\n2,Győr\n".encode("cp1250"))
    choices = dict(caught.value.diagnostics[0].choices)
    assert (choices["windows-1250"], choices["windows-1252"], "utf-8" in choices) == ("2,Győr", "2,Gyõr", False)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_wide_text_without_a_mark_must_be_named(folder, encoding):
    with pytest.raises(RunError, match=f"line 1.*encoding: {encoding}"):
        folder.parse("id,b\n1,x\n".encode(encoding))
    assert folder.read("a.csv", format={"encoding": encoding}).rows == [(1, "x")]


def test_a_connection_s_format_fills_in_for_its_sources(tmp_path):
    folder = Folder(tmp_path, format={"encoding": "cp1250", "header": False, "type": "tsv"})

    def parse(content, name="a.dat", **format):
        return folder.parse(content, name, format=format or None, inherits=True).rows

    assert parse("Győr\tx\n".encode("cp1250")) == [("Győr", "x")]
    assert parse("a\nGyőr\n".encode("cp1250"), header=True) == [("Győr",)]
    assert parse("Пётр\n".encode("cp1251"), encoding="cp1251") == [("Пётр",)]
    assert parse("Győr\n".encode("utf-8-sig")) == [("Győr",)]
    assert parse('<?xml version="1.0" encoding="Shift_JIS"?><r a="山"/>'.encode("sjis"), "a.xml", records="r") == [
        ("山",)
    ]
    assert parse(FILES["t.parquet"], "a.parquet") == [(5, "x"), (7, "y")]
    with pytest.raises(RunError, match=r"utf-8 as well as.*cp1250.*encoding"):
        parse("Győr\n")
    folder.write("out.csv", {"a": "string"}, [("Győr",)])
    folder.write("out.csv", {"a": "string"}, [("Łódź",)], mode="append")
    assert (folder.path / "out.csv").read_text("utf-8") == "a\nGyőr\nŁódź\n"


@pytest.mark.parametrize("count", [1, 60_000])
@pytest.mark.parametrize(
    ("top", "row", "value"),
    [
        ('id,"weight\n(kg)"\r\n', "1,5\r\n", 5),
        ('id,"weight\r\n(kg)"\n', "1,5\n", 5),
        ('id,"weight\r(kg)"\n', "1,5\r\n", 5),
        ('\ufeff"id\n",weight (kg)\r\n', "1,5\r\n", 5),
        ("Title\n\nid,weight (kg)\n", '1,"a\rb"\n', "a\rb"),
        ("id,weight (kg)\r\n", '1,"a\nb"\r\n', "a\nb"),
    ],
)
def test_a_line_break_in_quotes_is_not_taken_for_the_file_s_own(folder, top, row, value, count):
    read = folder.parse(top + row * count)
    assert (list(read.types), read.rows) == (["id", "weight (kg)"], [(1, value)] * count)


def test_unequal_counts_stop_the_read(folder, monkeypatch):
    infer = delimited.infer_schema
    monkeypatch.setattr(delimited, "infer_schema", lambda request: replace(infer(request), rows=30_001))
    for _ in range(2):
        with pytest.raises(RunError, match=r"a\.csv: had 30,001 rows when it was checked, but 30,000"):
            folder.parse("a,b\n" + "1,2\n" * 30_000)


def test_what_an_earlier_release_cached_is_not_believed(folder, monkeypatch):
    infer = delimited.infer_schema
    with monkeypatch.context() as patch:
        patch.setattr(inferrer, "_VERSION", 4)
        patch.setattr(delimited, "infer_schema", lambda request: replace(infer(request), rows=0))
        assert folder.parse("a,b\n" + "1,2\n" * 30_000).rows == []
    folder.reopen()
    assert len(folder.read("a.csv").rows) == 30_000


def test_fixed_widths(folder):
    text = 'Stock on Monday, all shops\nid nämé  day\n-- ----- ---\n001Zoë "Z\n# gone\n\n002a,b   2024-01-31\n'
    format = {"widths": [3, 6, 10], "skip": 1, "comment": "#"}
    read = folder.parse(text, "a.txt", format=format, schema={"id": "int"})
    assert list(read.types) == ["id", "nämé", "day"]
    assert [(id, name, day and str(day)) for id, name, day in read.rows] == [
        (1, 'Zoë "Z', None),
        (2, "a,b", "2024-01-31"),
    ]
    assert folder.parse("12ab\n34cd", "b.dat", format={"widths": [2, 2], "header": False}).rows == [
        (12, "ab"),
        (34, "cd"),
    ]
    with pytest.raises(RunError, match=r"line 2: the line goes on past.*widths"):
        folder.parse("a b\n1 2 3\n", "c.txt", format={"widths": [2, 2]})
    with pytest.raises(RunError, match=r"line 7: column 'day'"):
        folder.read("a.txt", format=format, schema={"day": "int"})


def test_files_that_each_add_a_column_are_read_by_one_query(folder, monkeypatch):
    for count in range(1, 41):
        header, row = (",".join(form.format(at) for at in range(count)) for form in ("c{}", '"{}\nx"'))
        folder.put(f"in/year={count}/a.csv", f"{header}\n{row}\n")
    folder.put("in/year=41/a.csv", "c1,c0\ny,z\n")
    scans, scan = [], source.scan
    monkeypatch.setattr(source, "scan", lambda *arguments: scans.append(1) or scan(*arguments))
    read = folder.read("in/", row_number_column="n")
    rows = [{name: value for name, value in zip(read.types, row, strict=True) if value} for row in read.rows]
    expected = [{f"c{at}": f"{at}\nx" for at in range(count)} | {"year": count, "n": 1} for count in range(1, 41)]
    assert sorted(rows, key=lambda row: row["year"]) == [*expected, {"c1": "y", "c0": "z", "year": 41, "n": 1}]
    assert len(scans) == 2
