"""Each native type of each database, into each native type of each: the value is the same, or the run names the column.

A seeded sample runs by default. `WORKBENCH_TEST_TYPES=all` runs every pair, and a number is the seed of another sample.
With `-s` each pair of databases prints its counts.
"""

import os
import random
from collections import Counter

import pytest

from tests.acceptance.types.matrix import DIFFERENT, UNNAMED, Cells
from tests.acceptance.types.natives import NATIVES, POSTGRES_TYPES

WANTED = os.environ.get("WORKBENCH_TEST_TYPES", "1")
ROUTES = [*((source, target) for source in NATIVES for target in NATIVES), *((kind, "itself") for kind in NATIVES)]
PARTS = 4 if WANTED == "all" else 1


@pytest.mark.slow
@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize(("source", "target"), ROUTES)
def test_a_value_arrives_the_same_or_the_run_names_its_column(project, scratch, source, target, part):
    pick = random.Random(f"{WANTED} {source} {target}")
    databases = [scratch(source)] if target == "itself" else [scratch(source), scratch(target)]
    for database in databases:
        if database.kind == "postgres":
            database.execute(POSTGRES_TYPES)
    workspace = project.connect(source=databases[0], target=databases[-1]).open()
    sources, targets, judged = NATIVES[source], NATIVES[databases[-1].kind], {}
    for native in sources[part::PARTS] if WANTED == "all" else pick.sample(sources, 2):
        if WANTED != "all":
            native = native._replace(literals=tuple(pick.sample(native.literals, min(len(native.literals), 3))))
        mode, engine = pick.choice(["append", "merge"]), "auto" if WANTED == "all" else "duckdb"
        cells = Cells(project, workspace, databases[0], databases[-1], native, mode, engine)
        judged |= cells.into(targets if WANTED == "all" else pick.sample(targets, 12))
        judged |= {(*cell, "created"): fate for cell, fate in cells.into_new_table(targets).items()}
    print(f"\n{source} to {target}: {dict(Counter(verdict for verdict, _ in judged.values()))}")
    wrong = [f"{cell}: {verdict}: {why}" for cell, (verdict, why) in judged.items() if verdict in (DIFFERENT, UNNAMED)]
    assert not wrong, "\n".join(wrong)
