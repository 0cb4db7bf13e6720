"""Keys of each type reach each database, as a list and as a range, and lose no match."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pyarrow.parquet as pq
import pytest

from tests.planner.placement.shop import join, source, target
from workbench.runtime.stages import keys

START = datetime(2024, 3, 10, 1, 59, 59, 999_000)
KEYS = {
    "bigint": lambda n: 2**62 + n,
    "decimal(12,3)": lambda n: Decimal(n - 5).scaleb(-3),
    "date": lambda n: date(2024, 2, 25) + timedelta(n),
    "timestamp_ntz": lambda n: START + timedelta(microseconds=250 * n),
    "timestamp": lambda n: START.replace(tzinfo=UTC) + timedelta(minutes=20 * n),
    "string": lambda n: f"{n} \\ ' \" % {{,}} é ",
    "binary": lambda n: bytes([0, n, 92, 39]),
}
WANTED = [3, 4, 7]


@pytest.mark.parametrize("most_keys", [keys.MOST_KEYS, 2])
def test_no_match_is_lost(project, database, scratch, monkeypatch, most_keys):
    monkeypatch.setattr(keys, "MOST_KEYS", most_keys)
    small = scratch("duckdb")
    project.connect(large=database, small=small, files={"type": "files", "path": "."})
    for at, (type, key) in enumerate(KEYS.items()):
        database.create(f"large_{at}", {"n": "int", "k": type}, [(n, key(n)) for n in range(100)])
        small.create(f"small_{at}", {"wanted": type}, [(None,), *((key(n),) for n in WANTED)])
        sources = {"large": source("large", f"large_{at}"), "small": source("small", f"small_{at}")}
        flow = sources | {"both": join("large", "small", "k = wanted"), "out": target("both", entity=f"{at}.parquet")}
        result = project.flow("flow", flow).open().run("flow")

        assert sorted(pq.read_table(project.root / f"{at}.parquet")["n"].to_pylist()) == WANTED, type
        [thinned] = [stage for stage in result.plan.stages if stage.keys]
        as_range = 100 if type in ("string", "binary") else 5
        assert result.measures[thinned.name].rows == (as_range if most_keys == 2 else 3), type
