"""No database is named in the planner, or in the workbench outside its own package. DuckDB is the embedded engine."""

import re
from pathlib import Path

import pytest

from workbench.plugin.discovery import PLUGINS

ROOT = Path(__file__).parents[1]
NAMES = {
    "postgres": r"postgres|psycopg|libpq|\bpg_",
    "mysql": r"mysql|mariadb|innodb",
    "oracle": r"oracle|\bORA-\d",
    "sqlite": r"sqlite",
}
SCHEMES = "workbench/connectors/sqlalchemy/dialect/systems.py"  # It lists the systems that a URL may name.
ALSO_IN = {"sqlite": ["workbench/runtime/history/store.py"]}  # The history is the workbench's own SQLite file.


def test_every_built_in_database_is_checked():
    built_in = (
        type for type, each in PLUGINS.working().items() if each.dialect and each.connector.startswith("workbench.")
    )
    assert set(built_in) == {*NAMES, "duckdb", "sqlalchemy"}


@pytest.mark.parametrize("type", NAMES)
def test_a_database_is_named_only_in_its_own_package(type):
    own, found = f"workbench/connectors/{type}/", []
    for path in (*ROOT.glob("planner/**/*.py"), *ROOT.glob("workbench/**/*.py")):
        name = path.relative_to(ROOT).as_posix()
        lines = enumerate(path.read_text("utf-8").splitlines(), 1)
        found += [(name, number, line.strip()) for number, line in lines if re.search(NAMES[type], line, re.I)]
    assert any(name.startswith(own) for name, _, _ in found)
    assert [each for each in found if not each[0].startswith((own, SCHEMES, *ALSO_IN.get(type, ())))] == []
