"""Random loads go into a lake table and into a database's table, which must agree. WORKBENCH_TEST_LAKES=0-300.

After each load a random filter is read from both, which shows that no file is skipped wrongly.
"""

import os
import random
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

FIRST, LAST = map(int, os.environ.get("WORKBENCH_TEST_LAKES", "0-2").split("-"))
VALUES = {
    "part": ("string", ["a", "b c", "é/=%", "_x", None]),
    "day": ("date", [date(2024, 2, 29), date(1969, 12, 31), date(2024, 3, 1), None]),
    "at": ("timestamp", [*(datetime(2024, 1, 1, 0, 0, 0, part, UTC) for part in (0, 1, 999, 1001)), None]),
    "price": ("decimal(9,2)", [Decimal("-1.10"), Decimal("0.07"), Decimal("9999999.99"), None]),
    "note": ("string", ["", "z" * 70, "z" * 70 + "a", "😀", "Z", None]),
}
CONDITIONS = [
    *("id = 3", "id between 5 and 7", "not (id < 9)", "id in (1, 12)", "part = 'b c'", "part is null", "part <> 'a'"),
    *("day > date '2024-02-29'", "year(day) = 1969", "at > timestamp '2024-01-01 00:00:00.000500'", "price = 0.07"),
    *("at <= timestamp '2024-01-01 00:00:00.000001'", f"note > '{'z' * 70}'", "note = '😀'", "note is not null"),
]


def random_target(chance, is_scd2):
    if is_scd2:
        return {"mode": "scd2", "key": "id", **chance.choice([{}, {"missing": "delete"}, {"track": "note"}])}
    merges = [{}, {}, {"missing": "delete"}, {"delete_when": "price < 0"}, {"missing": "delete", "where": "id > 0"}]
    others = [{"mode": "overwrite"}, {"mode": "overwrite", "where": "id <= 6"}]
    return chance.choice([*({"mode": "merge", "key": "id", **each} for each in merges), *others])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_lake_table_ends_as_a_databases_does(project, lake, sqlite, duckdb_file, seed):
    chance, name = random.Random(f"{seed} {lake.kind}"), f"{lake.prefix}t"
    by, is_scd2 = chance.sample(["part", "day", "price", "at"], chance.randint(0, 2)), chance.random() < 0.25
    sqlite.create("src", {"id": "int"} | {column: type for column, (type, _) in VALUES.items()})
    project.connect(mart=duckdb_file)
    for _ in range(5):
        target = random_target(chance, is_scd2) | {
            "type": "target",
            "input": "rows",
            "create": True,
            "allow_empty": True,
        }
        ids = chance.sample(range(1, 7 if target.get("where") == "id <= 6" else 13), chance.randint(0, 6))
        sqlite.execute("DELETE FROM src")
        sqlite.insert("src", [(id, *(chance.choice(values) for _, values in VALUES.values())) for id in ids])
        operators = {
            "rows": {"type": "source", "connection": "shop", "entity": "src"},
            "ours": target | {"connection": "lake", "entity": name, "partition_by": by},
            "theirs": target | {"connection": "mart", "entity": "t"},
        }
        workspace = project.flow("load", operators).open()
        counts = workspace.run("load").targets
        assert target["mode"] == "overwrite" or counts["ours"] == counts["theirs"]
        expected = workspace.query("select * from mart.t").table
        assert lake.rows("t", expected.column_names) == sorted(
            (tuple(r.values()) for r in expected.to_pylist()), key=repr
        )
        condition = f" {chance.choice(['and', 'or'])} ".join(chance.sample(CONDITIONS, chance.randint(1, 2)))
        found = [
            workspace.query(f"select id from {each} where {condition} order by 1").table
            for each in (f"lake.{name}", "mart.t")
        ]
        assert found[0].to_pylist() == found[1].to_pylist(), condition
