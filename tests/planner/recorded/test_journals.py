"""The statements of journals stay as they were recorded."""

from pathlib import Path

import pytest

from planner.cdc.model import CapturedTable
from planner.cdc.statements import select_changes
from tests.support.described import table
from tests.support.dialects import DATABASES, declared
from tests.support.recording import assert_recorded
from workbench.connectors.mysql.cdc import MySqlTriggers
from workbench.connectors.oracle.cdc import OracleTriggers
from workbench.connectors.postgres.cdc import PostgresTriggers
from workbench.connectors.sqlite.cdc import SqliteTriggers

TRIGGERS = {"postgres": PostgresTriggers, "mysql": MySqlTriggers, "sqlite": SqliteTriggers, "oracle": OracleTriggers}
CODES = {
    "postgres": "character varying(8)",
    "mysql": "varchar(8) collate latin1_swedish_ci",
    "mariadb": "char(8) collate utf8mb4_general_ci",
    "sqlite": "VARCHAR(8)",
    "oracle": "VARCHAR2(8 CHAR)",
}


def entries(name, engine):
    key = ("id", "code")
    columns = {"id": "int", "code": declared(engine, "code", CODES[name]), "email": "string"}
    orders = table(engine, "orders", columns, key, unique_keys=(("email",),))
    capture = TRIGGERS[engine.name](CapturedTable(("sales", "orders"), key), engine, session=None)
    yield "create the log", [capture.create_log(orders)]
    yield "names of the triggers", capture.trigger_names
    yield "create the triggers", capture.create_triggers(orders)
    yield "drop", [*capture.drop_triggers(), capture.drop_log()]
    yield "select changes", [select_changes([capture, capture], None), select_changes([capture], 3)]
    yield "put changes in a window", [capture.put_chosen_in_window(0, 4)]
    yield "delete changes", [capture.delete_chosen(0)]
    yield "count changes", [capture.count_after(3)]
    yield "note rows", [capture.log_rows(f"FROM {capture.table}", 4)]
    yield "select an unchanged row", [capture.select_unchanged_row(3)]


@pytest.mark.parametrize("name", CODES)
def test_journals_have_their_recorded_statements(name):
    found = ((title, "\n".join(lines)) for title, lines in entries(name, DATABASES[name]))
    assert_recorded(Path(__file__).parent / "journals" / f"{name}.sql", found)
