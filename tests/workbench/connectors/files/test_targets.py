"""Files are written whole or not at all, and read back as they were."""

import contextlib
import gzip
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from planner.columns.column import Column
from planner.types import BIGINT, parse_type
from workbench.base.errors import RunError
from workbench.connectors.files.stores.local import LocalStore
from workbench.connectors.files.writing import partitions

TYPES = {
    "id": "bigint",
    "Unit Price": "decimal(38,2)",
    "ratio": "double",
    "text": "string",
    "ok": "boolean",
    "day": "date",
    "clock": "timestamp_ntz",
    "instant": "timestamp",
}
TEXTS = ["", None, '=1+1, "é"\r\n<&>\t', " 007 ", "<r>x</r>", "_x0041_"]
ROWS = [
    (
        2**62 + 1,
        Decimal("12345678901234567.89"),
        1e-20,
        "a",
        True,
        date(1, 1, 1),
        datetime(2024, 1, 2, 3, 4, 5, 6),
        None,
    ),
    (
        1,
        Decimal("-0.50"),
        0.1 + 0.2,
        "b",
        False,
        date(2024, 2, 29),
        datetime(2024, 1, 2),
        datetime(2024, 1, 2, tzinfo=UTC),
    ),
    *((2, None, None, text, None, None, None, None) for text in TEXTS),
]
ONE = {"n": "bigint"}


@pytest.mark.parametrize(
    "ending",
    ["csv", "tsv.gz", "csv.zst", "json", "json.zst", "jsonl.gz", "parquet", "xml", "xml.gz", "xml.zst", "xlsx"],
)
def test_values_survive_a_write_and_a_read(folder, ending):
    folder.write(f"out.{ending}", TYPES, ROWS)
    read = folder.read(f"out.{ending}")
    assert (read.types, read.rows) == (TYPES, ROWS)
    assert folder.listing() == [f"out.{ending}"]


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xml", "xlsx"])
def test_nested_and_binary_values_survive_with_their_schema(folder, ending):
    types = {
        "lines": "array<struct<price:decimal(20,2),code:string>>",
        "raw": "binary",
        "by": "map<string,decimal(20,2)>",
    }
    big = Decimal("12345678901234567.89")
    rows = [([{"price": big, "code": "x"}, {"price": None, "code": "a"}], b"\0\xff", [("k", big)])]
    folder.write(f"out.{ending}", types, rows)
    assert folder.read(f"out.{ending}", schema=types).rows == rows


def test_csv_is_written_as_asked(folder):
    format = {"delimiter": ";", "decimal": ",", "date_order": "dmy", "encoding": "cp1252", "nulls": "NA"}
    types = {"a": "decimal(5,2)", "b": "date", "c": "string"}
    folder.write("out.csv.gz", types, [(Decimal("1.5"), date(2024, 2, 1), "é"), (None, None, "NA")], format=format)
    assert gzip.decompress((folder.path / "out.csv.gz").read_bytes()) == b'a;b;c\n1,50;01/02/2024;\xe9\nNA;NA;"NA"\n'


def test_text_in_a_workbook_is_never_a_formula_or_a_link(folder):
    folder.write("out.xlsx", {"=a": "string"}, [("=1+1",), ("https://example.com",)])
    sheet = zipfile.ZipFile(folder.path / "out.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "=1+1" in sheet and "<f>" not in sheet and "hyperlink" not in sheet


@pytest.mark.parametrize(
    ("entity", "text", "format", "message"),
    [
        ("out.xml", "\x01", None, "column 'a'.*XML does not allow"),
        ("out.xlsx", "x" * 40_000, None, "column 'a'.*32,767"),
        ("out.csv", "Ж", {"encoding": "cp1252"}, "has no character 'Ж'"),
        ("out.avro", "", None, "read but not written"),
    ],
    ids=range(4),
)
def test_what_a_format_cannot_hold_is_refused(folder, entity, text, format, message):
    with pytest.raises(RunError, match=message):
        folder.write(entity, {"a": "string"}, [(text,)], format=format)
    assert folder.listing() == []


@pytest.mark.parametrize("ending", ["csv", "json", "jsonl.gz", "parquet", "xml", "xlsx"])
def test_appending_to_one_file_combines_by_name(folder, ending):
    first = folder.stage(f"out.{ending}", {"a": "int", "b": "string"}, [(1, "007")], mode="append")
    second = folder.stage(f"out.{ending}", {"c": "string", "A": "int"}, [("x", 2)], mode="append")
    folder.publish(first)
    folder.publish(second)
    assert folder.read(f"out.{ending}").rows == [(1, "007", None), (2, None, "x")]


def test_appending_leaves_old_cells_as_they_were_spelt(folder):
    folder.put("out.csv", "\ufeffa;b\n1.10;01/02/2024\n;\n\n").chmod(0o600)
    folder.write("out.csv", {"a": "int", "b": "string"}, [(2, "")], mode="append")
    assert (folder.path / "out.csv").read_text() == '\ufeffa;b\n1.10;01/02/2024\n2;""\n'
    assert (folder.path / "out.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "Title\n\nn,m\n1,2\n"), ("a.json", '{"v": 1, "a": [{"n": 1}]}')]
)
def test_appending_never_drops_what_stands_around_the_table(folder, name, content):
    folder.put(name, content)
    with pytest.raises(RunError, match="more than a table"):
        folder.write(name, ONE, [(2,)], mode="append")
    assert (folder.path / name).read_text() == content


def test_appended_rows_are_spelt_like_the_old(folder):
    folder.put("out.csv", "a;b;c\n1,5;31/01/2024;é\n".encode("cp1252"))
    types = {"a": "decimal(5,1)", "b": "date", "c": "string"}
    folder.write(
        "out.csv", types, [(Decimal("2.5"), date(2024, 2, 1), "ü")], mode="append", format={"encoding": "cp1252"}
    )
    assert (folder.path / "out.csv").read_text("cp1252") == "a;b;c\n1,5;31/01/2024;é\n2,5;01/02/2024;ü\n"


@pytest.mark.slow
def test_a_merge_keeps_a_files_spelling_and_refuses_to_drop_its_title(project):
    source = {"type": "source", "connection": "here", "entity": "new.csv"}
    target = {"type": "target", "input": "a", "connection": "here", "entity": "out.csv", "mode": "merge", "key": "id"}
    project.connect(here={"type": "files", "path": "."}).flow("f", {"a": source, "b": target})
    project.write("new.csv", "id,price\n1,2.5\n")
    out = project.write("out.csv", "id;price\n1;1,5\n")
    project.json("run", "f")
    assert out.read_text() == "id;price\n1;2,5\n"
    project.write("out.csv", "Prices\n\nid;price\n1;1,5\n")
    assert "more than a table" in project.cli("run", "f").err
    assert out.read_text().startswith("Prices")


def test_a_folder_gains_parts_and_an_overwrite_removes_only_parts(folder):
    folder.put("out/_notes.md", "mine")
    folder.put("out/sub/other.parquet", "another target's")
    for rows in ([(1,)], [], [(2,)]):
        folder.write("out/", ONE, rows, mode="append")
    assert folder.read("out/*.parquet").rows == [(1,), (2,)]
    assert folder.has_rows("out/")
    folder.write("out/", ONE, [])
    assert folder.listing() == ["out/_notes.md", "out/part-00000.parquet", "out/sub/other.parquet"]
    assert not folder.has_rows("out/")


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_partitions_stay_inside_their_folder_and_read_back(folder, format):
    keys = ["../../up", "/", "a=b%41", "", None, "__HIVE_DEFAULT_PARTITION__", "é", "é"]
    types, rows = {"n": "bigint", "k": "string", "day": "date"}, [(n, k, date(2024, 1, 2)) for n, k in enumerate(keys)]
    folder.write("out/", types, rows, format=format, partition_by=["k", "day"])
    assert {(path.split("/")[0], path.count("/")) for path in folder.listing()} == {("out", 3)}
    read = folder.read("out/")
    assert (read.types, sorted(read.rows)) == (types, rows)
    folder.write(
        "out/", types, [(9, "é", date(2024, 1, 2))], format=format, partition_by=["k", "day"], only_partitions=True
    )
    assert sorted(row[0] for row in folder.read("out/").rows) == [0, 1, 2, 3, 4, 5, 9]
    folder.write("out/", types, rows[:1], format=format, partition_by=["k", "day"])
    assert len(list((folder.path / "out").iterdir())) == 1


@pytest.mark.parametrize("entity", ["out.csv", "out.parquet"])
def test_a_stream_that_fails_leaves_the_old_file(folder, entity):
    def batches():
        yield pa.record_batch({"n": [2]})
        raise RunError("the source is gone")

    folder.write(entity, ONE, [(1,)])
    with pytest.raises(RunError, match=r"^the source is gone$"):
        folder.stage_batches(entity, [Column("n", BIGINT)], batches(), mode="overwrite")
    assert (folder.read(entity).rows, [path.name for path in folder.path.iterdir()]) == ([(1,)], [entity])


class Crash(BaseException):
    pass


@pytest.mark.slow
@pytest.mark.parametrize("steps", range(10))
def test_a_crash_at_any_step_leaves_all_old_or_all_new(folder, monkeypatch, steps):
    folder.write("out/", ONE, [(1,)], mode="append")
    folder.write("one.csv", ONE, [(1,)])
    staged = [folder.stage("out/", ONE, [(2,)]), folder.stage("one.csv", ONE, [(2,)])]
    done = []

    def crashing(step):
        def attempt(*arguments):
            if len(done) == steps:
                raise Crash
            done.append(step(*arguments))

        return attempt

    with monkeypatch.context() as patch, contextlib.suppress(Crash):
        for name in ("put", "move", "delete"):
            patch.setattr(LocalStore, name, crashing(getattr(LocalStore, name)))
        folder.connector.sink().publish(staged, {"mark": b"2"})
    folder.reopen()
    found = (folder.read("out/").rows, folder.read("one.csv").rows, folder.connector.sink().checkpoints.note("mark"))
    assert found == (([(2,)], [(2,)], b"2") if steps >= 4 else ([(1,)], [(1,)], None))
    folder.write("one.csv", ONE, [(3,)])
    assert not (folder.path / ".workbench-staging").exists()


@pytest.mark.parametrize("entity", ["a.csv", "a.tsv.gz", "a.csv.zst"])
@pytest.mark.parametrize("names", [["a"], ["a", "b"], ["Unit Price", "b"], ["a,b", "c", "d"]], ids=str)
def test_rows_of_nulls_come_back_also_after_an_append(folder, entity, names):
    types, nulls = dict.fromkeys(names, "string"), (None,) * len(names)
    rows = [nulls, ("x",) * len(names), ("",) * len(names), nulls]
    folder.write(entity, types, rows)
    assert folder.read(entity).rows == rows
    folder.write(entity, types, rows[1:2], mode="append")
    folder.write(entity, types, [nulls], mode="append")
    assert folder.read(entity).rows == [*rows, rows[1], nulls]


def test_only_a_file_with_a_row_of_nulls_is_marked(folder):
    folder.write("a.csv", {"a": "int", "b": "int"}, [(1, None), (None, 2)])
    folder.write("b.csv", {"a": "int", "b": "int"}, [(None, None)])
    assert [(folder.path / name).read_text() for name in folder.listing()] == ["a,b\n1,\n,2\n", '"a",b\n,\n']


@pytest.mark.parametrize("entity", ["x/../a.csv", "x/../", "x/y/../a.csv"])
def test_a_value_in_an_entity_cannot_step_out_of_its_folder(folder, entity):
    folder.put("a.csv", "n\n1\n")
    with pytest.raises(RunError, match=r"\.\."):
        folder.write(entity, {"n": "int"}, [(2,)], format="csv")
    with pytest.raises(RunError, match=r"\.\."):
        folder.read(entity)
    assert (folder.listing(), folder.read("a.csv").rows) == (["a.csv"], [(1,)])


def test_partitions_keep_the_order_of_rows_that_come_in_many_chunks(folder, monkeypatch):
    monkeypatch.setattr(partitions, "_CHUNK_BYTES", 1)
    rows = [(n, ("b", None, "a")[n % 3]) for n in range(30)]
    columns = [Column("n", parse_type("bigint")), Column("k", parse_type("string"))]
    batches = pa.table(list(zip(*rows, strict=True)), ["n", "k"]).to_batches(7)
    folder.publish(folder.stage_batches("out/", columns, batches, partition_by=["k"]))
    assert folder.read("out/").rows == sorted(rows, key=lambda row: row[1] or "")
