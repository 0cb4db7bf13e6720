"""Times writing and reading each file format through the command: `python -m benchmarks.formats [SHAPE|FORMAT ...]`.

A read is a first one, with nothing cached, and copies every column to Parquet. A write starts from Parquet.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

COMMAND = str(Path(sys.executable).with_name("workbench"))
FORMATS = ("csv", "csv.gz", "jsonl", "json", "parquet", "xml", "xlsx", "avro", "orc")
SHAPES = {"small": (100, 8), "large": (300_000, 8), "wide": (500, 2_000), "export": (6_000_000, 8)}
VALUES = (
    "n",
    "'customer ' || hash(n, {0}) % 50000",
    "(hash(n, {0}) % 10000000 / 100)::DECIMAL(9, 2)",
    "DATE '2020-01-01' + (hash(n, {0}) % 1500)::INT",
    "hash(n, {0}) % 2 = 0",
    "TIMESTAMP '2020-01-01' + to_seconds(hash(n, {0}) % 100000000)",
    "nullif(hash(n, {0}) % 20, 0)::BIGINT",
    "'said \"' || md5(n::VARCHAR)[:n % 30] || '\", and left'",
)
AVRO_TYPES = {
    "int64": "long",
    "string": "string",
    "bool": "boolean",
    "decimal128(9, 2)": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2},
    "date32[day]": {"type": "int", "logicalType": "date"},
    "timestamp[us]": {"type": "long", "logicalType": "local-timestamp-micros"},
}


def make_rows(root: Path, rows: int, width: int) -> None:
    import duckdb

    values = ", ".join(f"{VALUES[at % len(VALUES)].format(at)} AS c{at}" for at in range(width))
    duckdb.sql(f"SELECT {values} FROM range({rows}) AS t(n)").write_parquet(str(root / "given.parquet"))


def make_read_only(root: Path, format: str) -> None:
    import fastavro
    import pyarrow.parquet as pq
    from pyarrow import orc

    table = pq.read_table(root / "given.parquet")
    if format == "orc":
        orc.write_table(table, root / "rows.orc")
        return
    fields = [{"name": field.name, "type": ["null", AVRO_TYPES[str(field.type)]]} for field in table.schema]
    with (root / "rows.avro").open("wb") as file:
        fastavro.writer(file, {"type": "record", "name": "row", "fields": fields}, table.to_pylist())


def apart(*call: object) -> None:
    """In another process, since a child's peak memory starts at its parent's."""
    process = get_context("spawn").Process(target=call[0], args=call[1:])
    process.start()
    process.join()


def copy(root: Path, source: str, target: str, rows: int) -> str:
    operators = {
        "rows": {"type": "source", "connection": "here", "entity": source},
        "out": {"type": "target", "input": "rows", "connection": "here", "entity": target, "mode": "overwrite"},
    }
    (root / "flows/copy.yaml").write_text(json.dumps({"operators": operators}))
    (root / target).unlink(missing_ok=True)
    shutil.rmtree(root / ".workbench", ignore_errors=True)
    start = time.perf_counter()
    process = subprocess.Popen(
        [COMMAND, "-C", root, "run", "copy", "--json"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    usage = os.wait4(process.pid, 0)[2]
    seconds, result = time.perf_counter() - start, json.loads(process.communicate()[0])
    if result.get("rows_written") != rows:
        sys.exit(f"{source} to {target}: {result}")
    return f"{seconds:.2f} s, {usage.ru_utime + usage.ru_stime:.2f} s of CPU, {usage.ru_maxrss >> 10} MB"


def measure(root: Path, shape: str, format: str) -> str:
    rows, file = SHAPES[shape][0], root / f"rows.{format}"
    written = read = ""
    if format in ("avro", "orc"):
        apart(make_read_only, root, format)
    else:
        written = copy(root, "given.parquet", file.name, rows)
    if shape != "export":
        read = copy(root, file.name, "back.parquet", rows)
    size = file.stat().st_size
    file.unlink()
    return f"| {shape} | {format} | {size / 1e6:.1f} MB | {written} | {read} |"


def main(chosen: list[str]) -> None:
    print("| Shape | Format | File | Write | Read |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "flows").mkdir()
        (root / "workbench.yaml").write_text(json.dumps({"connections": {"here": {"type": "files", "path": "."}}}))
        for shape in [each for each in SHAPES if each in chosen] or SHAPES:
            apart(make_rows, root, *SHAPES[shape])
            for format in [each for each in FORMATS if each in chosen] or FORMATS:
                if shape != "export" or format not in ("xlsx", "avro", "orc"):  # a sheet ends at a million rows
                    print(measure(root, shape, format), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
