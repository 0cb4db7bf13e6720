"""A damaged file of a format that we take apart gives rows or a message that names it, and never a traceback."""

import random
from datetime import date
from decimal import Decimal

import pytest

from tests.support.files import Folder
from workbench.base.errors import RunError

pytestmark = pytest.mark.slow
TYPES = {"id": "bigint", "price": "decimal(9,2)", "day": "date", "note": "string", "tags": "array<struct<k:int>>"}
ROWS = [(n, Decimal("1.25"), date(2024, 1, 31), 'é, "q"\n', [{"k": n}, {"k": 2}]) for n in range(3)]
MARKS = [bytes([mark]) for mark in b'",;\n\r\0\xff{}[]<>&\\:-.e0 '] + [b"", b"null", b"\\ud800", b"1e999"]
ROUNDS = 30


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "json", "jsonl", "xml", "xlsx"])
def test_damage(folder, ending):
    pick, name = random.Random(ending), f"a.{ending}"
    folder.write(name, TYPES, ROWS)
    whole, refused = (folder.path / name).read_bytes(), 0
    for _ in range(ROUNDS):
        content = bytearray(whole)
        for _ in range(pick.randint(1, 3)):
            at = pick.randrange(len(content))
            content[at : at + pick.randint(0, 2)] = pick.choice(MARKS)
        try:
            folder.parse(bytes(content), name, schema=pick.choice([None, TYPES]), rejects=pick.random() < 0.3)
        except RunError as error:
            assert name in str(error), bytes(content)
            refused += 1
    assert refused


def test_a_damaged_parquet_page_names_its_file(project):
    folder = Folder(project.root)
    for name in ("a.parquet", "b.parquet"):
        folder.write(name, {"n": "bigint"}, [(number,) for number in range(500)])
    whole = (folder.path / "b.parquet").read_bytes()
    folder.put("b.parquet", whole[:4] + b"\xff" * 300 + whole[304:])
    project.connect(landing={"type": "files", "path": "landing"}).flow(
        "f",
        {
            "rows": {"type": "source", "connection": "landing", "entity": "*.parquet"},
            "out": {"type": "target", "input": "rows", "connection": "landing", "entity": "a.csv", "mode": "append"},
        },
    )
    with pytest.raises(RunError, match=r"b\.parquet: is not a whole parquet file"):
        project.open().run("f")
