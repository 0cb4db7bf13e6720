"""What validation says of a target, and the statements that it plans."""

import pytest
import sqlglot
from sqlglot import exp

from planner.facts import Entity, System, SystemOf, Table, TableColumn, TableOf
from planner.sql.dialect import Dialect
from planner.writes.script import LoadScript
from tests.support.lowering import lowered, problem, problems
from workbench.connectors.oracle.dialect import OracleDialect
from workbench.connectors.postgres.dialect import PostgresDialect

ORACLE = OracleDialect((19,)).hoping()
COLUMNS = {
    "id": "NUMBER(10)",
    "name": "VARCHAR2(20)",
    "valid_from": "DATE",
    "valid_to": "DATE",
    "is_current": "NUMBER(1)",
}


def target(mode="append", input="customers", entity="regions", **fields):
    return {"out": {"type": "target", "input": input, "connection": "db", "entity": entity, "mode": mode, **fields}}


def stored(engine, columns, required=()):
    described = ((name, *engine.types.describe(declaration)) for name, declaration in columns.items())
    table = Table(("t",), tuple(TableColumn(name, type, name not in required, own) for name, type, own in described))
    return {SystemOf("db"): System("database", "db", engine), TableOf(Entity("db", "t")): table}


def test_both_sides_unmapped_columns_and_lossy_pairs_are_listed():
    answers = stored(PostgresDialect((16,)), {"id": "smallint", "name": "text", "note": "text"})
    assert [text.partition(". ")[0] for text in problems(target(entity="t"), answers=answers)] == [
        "out: 't' has no place for 'region_id': left out",
        "out: nothing fills 'note'",
        "out: column 'id' narrows from int to smallint; the run checks every value",
    ]


def test_a_required_column_must_be_filled_unless_the_load_may_only_update():
    answers = stored(PostgresDialect((16,)), {"id": "integer", "name": "text", "code": "text"}, required=["code"])
    for operators, severity in (
        (target(input="regions", entity="t"), "error"),
        (target("merge", "regions", "t", key="id"), "warning"),
    ):
        (found,) = lowered(operators, answers=answers).diagnostics
        assert (found.message, found.severity) == ("nothing fills 'code', which a new row must have", severity)


def test_a_name_that_a_join_made_ambiguous_fails_until_a_rule_settles_it():
    joined = {"both": {"type": "join", "left": "customers", "right": "regions", "condition": "region_id = regions.id"}}
    assert "the target's column 'id' is ambiguous" in problem(joined | target(input="both"))
    rules = [{"from": "regions.id", "to": "id"}, {"from": "regions_name", "to": "name"}]
    assert [found.severity for found in lowered(joined | target(input="both", map=rules)).diagnostics] == ["warning"]


@pytest.mark.parametrize(
    ("operators", "message"),
    [
        (target("merge"), "needs a `key`"),
        (target("merge", key="ids"), "key.0: the target has no column 'ids'. Did you mean 'id'?"),
        (target(latest_by="id"), "`latest_by` is for the mode merge or scd2"),
        (target(entity="region"), "Did you mean 'regions'? `create: true` creates it."),
        (target(partition_by="id"), "is for files"),
        (target("scd2", key="id"), "has no column 'valid_from'"),
        (target("overwrite", entity="orders", where="day > date '2024-01-01'"), "no input column fills 'day'"),
        (target(map=[{"from": "id"}]), "either `by`, or `from` and `to`"),
        (target(input="orders", map={"from": "day", "to": "id"}), "column 'id': date cannot be written as int"),
    ],
)
def test_a_wrong_target_is_explained(operators, message):
    assert message in problem(operators, answers={TableOf(Entity("db", "region")): None})


@pytest.mark.parametrize(
    ("fields", "kinds"),
    [
        ({"mode": "overwrite"}, {exp.Delete, exp.Insert}),
        ({"mode": "merge", "key": "id", "missing": "delete", "latest_by": "name"}, {exp.Delete, exp.Merge, exp.Insert}),
        ({"mode": "scd2", "key": "id"}, {exp.Merge, exp.Insert}),
    ],
)
def test_oracle_gets_its_own_syntax(fields, kinds):
    (write,) = lowered(target(entity="t", **fields), answers=stored(ORACLE, COLUMNS)).roots
    sent = LoadScript(write.load, ORACLE, "new").outline(
        exp.select(*(f"c{at}" for at in range(len(write.load.columns)))).from_("s")
    )
    assert sent[0].startswith('CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_')
    parsed = [sqlglot.parse_one(text, "oracle") for text in sent if not text.startswith("CREATE")]
    assert {type(tree) for tree in parsed} - {exp.Select} == kinds
    assert not any(word in text for text in sent for word in ("DISTINCT FROM", "LIMIT", "TRUE", ' AS "workbench_row"'))


def test_a_dialect_without_writes_is_read_only():
    class Bare(Dialect):
        name = title = "bare"

    answers = {SystemOf("db"): System("database", "db", Bare())}
    assert "'db' is read-only" in str(problem(target(entity="t", mode="append"), answers=answers))
