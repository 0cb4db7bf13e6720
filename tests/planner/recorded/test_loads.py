"""The statements of each load mode, and those that go with a load, stay as they were recorded."""

from pathlib import Path

import pytest
from sqlglot import exp

from planner.columns.column import Column
from planner.facts import ForeignKey
from planner.relations import Write
from planner.sql.expressions.render import to_sql
from planner.types import BIGINT
from planner.writes import references, tables
from planner.writes.ledger import LedgerSql, ledger_load
from planner.writes.load import LedgerEntry
from planner.writes.modes import LoadPhases
from planner.writes.script import LoadScript
from planner.writes.sql import LoadCheck, LoadStep
from planner.writes.statements import ChangesTablesAtOnce, ChecksKeysByRow, MovesSequences
from tests.support.described import errors, facts_of, lowered, table
from tests.support.dialects import DATABASES
from tests.support.recording import assert_recorded, outcome

ROWS = {"id": "int", "name": "string", "day": "date"}
VERSIONS = {"valid_from": "timestamp_ntz", "valid_to": "timestamp_ntz", "is_current": "boolean"}
CHILD = ForeignKey(("child",), ("parent_id",), ("id",))
MERGE, SCD2 = {"mode": "merge", "key": "id"}, {"mode": "scd2", "key": "id"}

# Each case has the target's settings, and then what `table` takes to describe the stored table, if there is one.
KEYED = {"columns": ROWS, "key": ("id",)}
LOADS = {
    "append": ({"mode": "append"}, KEYED),
    "append to a narrower column": ({"mode": "append"}, {"columns": ROWS | {"id": "smallint"}}),
    "append that adds a column": ({"mode": "append", "create": True}, {"columns": {"id": "int", "name": "string"}}),
    "append that creates": ({"mode": "append", "create": True}, None),
    "overwrite": ({"mode": "overwrite"}, KEYED),
    "overwrite where": ({"mode": "overwrite", "where": "day >= date '2024-01-01'"}, KEYED),
    "overwrite that drops a column": (
        {"mode": "overwrite", "create": True, "on_drift": {"removed": "drop"}},
        {"columns": ROWS | {"old": "double"}},
    ),
    "overwrite of a referenced table": ({"mode": "overwrite"}, KEYED | {"referenced_by": (CHILD,)}),
    "merge": (MERGE, KEYED),
    "merge that creates": (MERGE | {"create": True}, None),
    "merge by a text without an index": (MERGE | {"key": "name"}, {"columns": ROWS}),
    "merge that deletes missing rows": (MERGE | {"missing": "delete", "where": "id > 5"}, KEYED),
    "merge that marks missing rows": (
        MERGE | {"missing": "mark"},
        KEYED | {"columns": ROWS | {"is_deleted": "boolean"}},
    ),
    "merge of the latest rows, with deletes": (MERGE | {"latest_by": "day", "delete_when": "name is null"}, KEYED),
    "merge that remembers the latest rows": (
        MERGE | {"latest_by": "day"},
        KEYED | {"columns": {"id": "int", "name": "string"}},
    ),
    "scd2": (SCD2 | {"missing": "delete", "track": "name"}, {"columns": ROWS | VERSIONS}),
    "scd2 that creates": (SCD2 | {"create": True, "surrogate_key": "sk", "first_valid_from": "1900-01-01"}, None),
    "scd2 with effective dates": (SCD2 | {"effective": "day"}, {"columns": {"id": "int", "name": "string"} | VERSIONS}),
}
PATH = ("sales", "t")
DEFINITIONS = {
    "sqlite": (7, 'CREATE TABLE t ("id" INT4 NOT NULL, name TEXT)'),
    "mysql": ("t", "CREATE TABLE `t` (\n  `id` int NOT NULL DEFAULT '1' COMMENT 'kept',\n  PRIMARY KEY (`id`)\n)"),
}
DEFINITIONS["mariadb"] = DEFINITIONS["mysql"]


def text_of(found, engine):
    """Writes a statement on each line."""
    match found:
        case None | bool() | str():
            return str(found)
        case exp.Expr():
            return f"{to_sql(found, engine)};"
        case LoadStep():
            return text_of(found.statement, engine) + f" -- counts {', '.join(found.counts)}" * bool(found.counts)
        case LoadCheck():
            return f"{text_of(found.query, engine)} -- fails with: {found.message}"
        case LoadPhases():
            return text_of([*found.clear, *found.write, *found.prune, *found.confirm], engine)
    return "\n".join(text_of(each, engine) or "nothing" for each in found)


def lowered_load(engine, settings, stored, rows=ROWS):
    described = [table(engine, "s", rows), *([table(engine, "t", **stored)] if stored else [])]
    target = {"type": "target", "input": "s", "connection": "db", "entity": "t", **settings}
    return lowered({"out": target}, facts_of(db=(engine, described)))


def load_of(result):
    assert not errors(result)
    [load] = (root.load for root in result.roots if isinstance(root, Write))
    return load


def statements(load, engine):
    """Follows the order in which a run sends them."""
    script, writes = LoadScript(load, engine, "new"), engine.writes
    query = exp.select(*(f"c{at}" for at in range(len(load.columns)))).from_("s")
    is_direct = script.needs_no_staging(query)
    yield f"-- takes a bulk load: {tables.takes_bulk_load(load, writes)}"
    if not is_direct:
        yield from script.stage_query(query)
        yield from [script.find_bad_values(load.value_checks)] if load.value_checks else []
        yield from script.prepare()
    create, keys = tables.create(load, writes) if load.is_new else (None, [])
    if create:
        yield from writes.with_comment(create, load.table.path, load.schema.comment)
    else:
        yield from (*tables.drop_columns(load, writes), *tables.add_columns(load, writes))
    yield from filter(None, [tables.create_side_table(load, writes), tables.lock_target(load, writes)])
    yield script.insert_directly(query) if is_direct else script.changes()
    yield from keys


def around_loads(name, engine):
    load = load_of(lowered_load(engine, MERGE | {"create": True}, {"columns": ROWS}))
    id, text = load.table.columns[:2]
    script, writes = LoadScript(load, engine, "new"), engine.writes
    yield "staging table", script.create_staging()
    yield "stored rows that decide a load", script.touched()[1]
    yield "counts", [script.count_staged(), script.count_stored()]
    yield "doubt about counts", writes.find_row_skipping(PATH)
    yield "widen a number", writes.widen(PATH, id, Column("id", BIGINT), DEFINITIONS.get(name))
    yield "show a definition", writes.show_definition(PATH)
    yield "rename a column", writes.add_columns(load.table.path, [("title", text.name)], [])
    yield "rename a table", writes.rename(PATH, ("sales", "u"))
    yield "recount", writes.analyse_renamed(PATH)
    yield "drop", writes.drop(PATH)
    if find := writes.find_schema(PATH):
        yield "create a schema", [find, tables.create_schema(PATH, writes)]
    yield "find a comment", writes.find_comment(PATH)
    has_sequences = isinstance(writes, MovesSequences)
    yield "find sequences", writes.find_sequences(load.table.path, ["id"]) if has_sequences else None
    if has_sequences:
        yield "move a sequence", writes.move_sequence(PATH, "id", "t_id_seq", True, 1, 99)
    if find := writes.find_missing_replica_identity(load.table.path):
        yield "replica identity", [find, writes.set_replica_identity(PATH)]
    yield "defer checks", writes.defer_constraints()
    yield "check deferred", writes.check_constraints()
    if isinstance(writes, ChangesTablesAtOnce):
        yield "change tables at once", writes.at_once([exp.delete("a"), exp.delete("b")])
    if isinstance(writes, ChecksKeysByRow):
        yield "switch checks", [writes.switch_key_checks(on) for on in (False, True)]
        yield "find foreign keys", writes.find_foreign_keys(PATH)
    yield "orphans", references.refuse_orphans(("child",), PATH, [("parent_id", "id")])
    yield "rolls back DDL", writes.rolls_back_ddl
    yield "copies the latest rows", writes.copy_locks_source


def locking(writes):
    yield "has one writer", writes.has_one_writer
    yield "before publishing", writes.set_isolation()
    yield "lock for altering", writes.lock_for_altering([PATH])
    yield "wait briefly", [list(map(writes.command, texts)) for texts in writes.wait_briefly(0.5)]
    yield "wait for other runs", tables.wait_for(PATH, writes)
    if locks := writes.named_locks:
        yield "try a shared lock", locks.lock(("t",), wait=False, shared=True)
        yield "find related tables", [locks.find_related(path) for path in (PATH, ("t",))]
        asked = []
        locks.view_bases(PATH, lambda query: asked.append(query) or [])
        yield "find a view", asked or None


def ledger(engine):
    load = ledger_load("db", engine, None)
    own = LedgerSql(load.table.path, engine)
    changes = [LedgerEntry("orders", "a", "1", "0"), LedgerEntry("orders", "é's", "2")]
    yield "create the ledger", tables.create(load, engine.writes)
    yield "read the ledger", [*own.read("orders", ["a"]), own.extent("orders"), own.values("orders"), own.released("a")]
    yield "write the ledger", [*own.record("orders", changes), *own.forget("orders")]


def entries(name, engine):
    def sql_of(settings, stored):
        result = lowered_load(engine, settings, stored)
        return errors(result) or text_of(statements(load_of(result), engine), engine)

    yield from ((title, outcome(sql_of, *case)) for title, case in LOADS.items())
    for title, found in (*around_loads(name, engine), *locking(engine.writes), *ledger(engine)):
        yield title, text_of(found, engine) or "nothing"


@pytest.mark.parametrize("name", DATABASES)
def test_loads_have_their_recorded_statements(name):
    assert_recorded(Path(__file__).parent / "loads" / f"{name}.sql", entries(name, DATABASES[name]))
