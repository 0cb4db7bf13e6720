"""Random tables and random damage, on any two databases, against plain Python. WORKBENCH_TEST_COMPARISONS=0-500."""

import os
import random
from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from tests.support.databases import KINDS

FIRST, LAST = map(int, os.environ.get("WORKBENCH_TEST_COMPARISONS", "0-9").split("-"))
TEXTS = ["", " ", "a", "A", "a ", "á", "ß", "ss", ",", '"', '","', '""', "a,b", "\\", "\n", "NULL", "😀", "0", "00"]
VALUES = {
    "int": [0, 1, -1, 10, 100, 2**31 - 1],
    "bigint": [0, 1, 2**53, 2**53 + 1, -(2**63), 2**63 - 1],
    "decimal(12,3)": [
        Decimal(text) for text in ("0", "0.001", "-0.001", "1", "10", "1.5", "100.100", "-999999999.999")
    ],
    "double": [0.0, 0.1, 0.1 + 2**-56, 1.0, 1 - 2**-53, -1.0, 1e15, 1e-7, 2.0**63, 1.7976931348623157e308, 5e-324],
    "boolean": [True, False],
    "string": TEXTS,
    "binary": [b"", b"\0", b"a", b"\xff", b"\0" * 70, b"\0" * 71],
    "date": [date(2024, 2, 29), date(2020, 10, 10), date(1000, 1, 1)],
    "timestamp_ntz": [datetime(2020, 10, 10, 0, 0, second, part) for second in (0, 10) for part in (0, 1, 100_000)],
    "timestamp": [datetime(2024, 3, 31, hour, 30, tzinfo=UTC) for hour in (0, 1, 2)],
}
KEYS = {
    "number": {"k": "bigint"},
    "text": {"k": "string"},
    "composite": {"k": "int", "j": "string"},
    "time": {"k": "timestamp_ntz"},
    "none": {},
}


def key_of(rng, kind):
    """Keys are sometimes null or repeated, and many differ only in what a collation ignores."""
    if kind != "none" and rng.random() < 0.02:
        return (None,) * len(KEYS[kind])
    return {
        "number": lambda: (rng.choice([rng.randrange(-500, 500)] * 200 + VALUES["bigint"]),),
        "text": lambda: (rng.choice(TEXTS) + rng.choice(TEXTS),),
        "composite": lambda: (rng.randrange(-3, 20), rng.choice(TEXTS)),
        "time": lambda: (datetime(2024, 1, 1, 0, rng.randrange(60), 0, rng.randrange(10) * 1000),),
        "none": tuple,
    }[kind]()


def damaged(rng, rows, types, width, new_row):
    rows = list(rows)
    for _ in range(rng.choice([0, 1, 1, 3, 10, 100])):
        at, other, column = rng.randrange(len(rows)), rng.randrange(len(rows)), rng.randrange(len(types))
        row, partner, place = list(rows[at]), list(rows[other]), width + column
        match rng.choice(["delete", "insert", "twice", "change", "swap rows", "swap columns"]):
            case "delete":
                del rows[at]
                continue
            case "insert":
                rows.append(new_row())
            case "twice":
                rows += [rows[at]] * 2
            case "change":
                row[place] = rng.choice([None, *VALUES[types[column]]])
            case "swap rows":
                row[place], partner[place] = partner[place], row[place]
                rows[other] = tuple(partner)
            case "swap columns":
                row[-1], row[-2] = row[-2], row[-1]
        rows[at] = tuple(row)
    rng.shuffle(rows)
    return rows


def expected(source, target, width):
    ours, theirs = Counter(source) - Counter(target), Counter(target) - Counter(source)
    keys = [Counter(row[:width] for row in side.elements()) for side in (ours, theirs)]
    changed = (keys[0] & keys[1]).total() if width else 0
    return ours.total() - changed, theirs.total() - changed, changed


@pytest.fixture(scope="module")
def databases(module_scratch):
    return {kind: module_scratch(kind) for kind in KINDS}


@pytest.mark.servers
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_the_counts_are_those_of_plain_python(seed, project, databases):
    rng = random.Random(seed)
    source, target = (databases[KINDS[at % len(KINDS)]] for at in (seed, seed + 1 + seed // len(KINDS)))
    kind = rng.choice(list(KEYS))
    types, width = [*rng.sample(list(VALUES), rng.randrange(3, len(VALUES))), "string", "string"], len(KEYS[kind])

    def new_row():
        return *key_of(rng, kind), *(rng.choice([None, *VALUES[type]]) for type in types)

    rows = [new_row() for _ in range(rng.choice([110, 250]))]
    copies = damaged(rng, rows, types, width, new_row)
    columns = KEYS[kind] | {f"v{at}": type for at, type in enumerate(types)}
    source.create(f"s{seed}", columns, rows)
    target.create(f"t{seed}", columns, copies)
    workspace = project.connect(a=source, b=target).open()

    [found] = workspace.compare(f"a:s{seed}", f"b:t{seed}", key=list(KEYS[kind])).tables.values()

    assert (found.only_in_source, found.only_in_target, found.changed) == expected(rows, copies, width), found
    assert (found.source_rows, found.target_rows) == (len(rows), len(copies))
    assert found.is_equal == (Counter(rows) == Counter(copies))
    if found.is_equal:  # Both databases spell every value alike, so only checksums have moved.
        assert found.rows_moved < 12
