"""The statements of each load mode, and those that go with a load, stay as they were recorded."""

from dataclasses import replace
from pathlib import Path

import pytest
from sqlglot import exp

from planner.columns.column import Column
from planner.facts import ForeignKey
from planner.relations import Write
from planner.sql.expressions.render import to_sql
from planner.types import BIGINT
from planner.writes import locks, references, tables, upkeep, widening
from planner.writes import ownership as maker
from planner.writes import row_counts as effects
from planner.writes.ledger import LedgerSql, ledger_load
from planner.writes.load import LedgerEntry
from planner.writes.modes import LoadPhases
from planner.writes.script import LoadScript
from planner.writes.sql import LoadCheck, LoadStep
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
    script = LoadScript(load, engine, "new")
    query = exp.select(*(f"c{at}" for at in range(len(load.columns)))).from_("s")
    is_direct = script.needs_no_staging(query)
    yield f"-- takes a bulk load: {tables.takes_bulk_load(load, engine)}"
    if not is_direct:
        yield from script.stage_query(query)
        yield from [script.find_misfit(load.misfits)] if load.misfits else []
        yield from script.prepare()
    create, keys = tables.create(load, load.table.path, engine) if load.is_new else (None, [])
    if create:
        yield from maker.commented(create, load.table.path, load.comment, engine)
    else:
        yield from (*tables.drop_columns(load, engine), *tables.add_columns(load, engine))
    yield from filter(None, [tables.create_beside(load, engine), tables.lock_target(load, engine)])
    yield script.insert_directly(query) if is_direct else script.changes()
    yield from keys


def around_loads(name, engine):
    load = load_of(lowered_load(engine, MERGE | {"create": True}, {"columns": ROWS}))
    id, text = load.table.columns[:2]
    numbered = replace(load, fields=(replace(load.fields[0], target=replace(id, has_default=True)),))
    script = LoadScript(load, engine, "new")
    yield "staging table", script.create_staging()
    yield "stored rows that decide a load", script.touched()[1]
    yield "counts", [script.count_staged(), script.count_stored()]
    yield "doubt about counts", effects.find_doubt(PATH, engine)
    yield "widen a number", widening.widen(PATH, id, Column("id", BIGINT), DEFINITIONS.get(name), engine)
    yield "show a definition", widening.show_definition(PATH, engine)
    yield "rename a column", tables.add_columns(replace(load, renamed=(("title", text.name),)), engine)
    yield "rename a table", tables.rename(PATH, ("sales", "u"), engine)
    yield "recount", tables.recount(PATH, engine)
    yield "drop", tables.drop(PATH, engine)
    if find := tables.find_schema(PATH, engine):
        yield "create a schema", [find, tables.create_schema(PATH, engine)]
    yield "find a comment", maker.find_comment(PATH, engine)
    yield "find sequences", upkeep.find_sequences(numbered, engine)
    if upkeep.find_sequences(numbered, engine):
        yield "move a sequence", upkeep.move_past(PATH, engine, "id", "t_id_seq", True, 1, 99)
    if find := upkeep.find_lacking_identity(load, engine):
        yield "replica identity", [find, upkeep.identify_by_all_columns(PATH, engine)]
    yield "defer checks", references.defer_checks(engine)
    yield "check deferred", tables.check_deferred(engine)
    if references.changes_tables_at_once(engine):
        yield "change tables at once", references.at_once([exp.delete("a"), exp.delete("b")], engine)
    if references.checks_each_row(engine):
        yield "switch checks", [references.switch_checks(on, engine) for on in (False, True)]
        yield "find foreign keys", references.find_keys(PATH, engine)
    yield "orphans", references.refuse_orphans(("child",), PATH, [("parent_id", "id")])
    yield "rolls back DDL", tables.rolls_back_ddl(engine)
    yield "copies the latest rows", tables.copies_latest_rows(engine)


def locking(engine):
    yield "has one writer", tables.has_one_writer(engine)
    yield "before publishing", tables.before_publishing(engine)
    yield "lock for altering", tables.lock_for_altering([PATH], engine)
    yield "wait briefly", tables.waiting_briefly(0.5, engine)
    yield "wait for other runs", tables.wait_for(PATH, engine)
    if locks.has_named_locks(engine):
        yield "try a shared lock", locks.lock_name(("t",), engine, wait=False, shared=True)
        yield "find related tables", [locks.find_tables(path, engine) for path in (PATH, ("t",))]
        yield "find a view", locks.find_view(PATH, engine)


def ledger(engine):
    load = ledger_load("db", engine, None)
    own = LedgerSql(load.table.path, engine)
    changes = [LedgerEntry("orders", "a", "1", "0"), LedgerEntry("orders", "é's", "2")]
    yield "create the ledger", tables.create(load, load.table.path, engine)
    yield "read the ledger", [*own.read("orders", ["a"]), own.extent("orders"), own.values("orders"), own.released("a")]
    yield "write the ledger", [*own.record("orders", changes), *own.forget("orders")]


def entries(name, engine):
    def sql_of(settings, stored):
        result = lowered_load(engine, settings, stored)
        return errors(result) or text_of(statements(load_of(result), engine), engine)

    yield from ((title, outcome(sql_of, *case)) for title, case in LOADS.items())
    for title, found in (*around_loads(name, engine), *locking(engine), *ledger(engine)):
        yield title, text_of(found, engine) or "nothing"


@pytest.mark.parametrize("name", DATABASES)
def test_loads_have_their_recorded_statements(name):
    assert_recorded(Path(__file__).parent / "loads" / f"{name}.sql", entries(name, DATABASES[name]))
