"""The statements of loads keep the rules in Oracle's manuals. No server has run these."""

import re

import pytest

from planner.bound_sql import bind_sql
from planner.facts import Entity, Facts, System, SystemOf, Table, TableOf
from planner.flow import parse_flow
from planner.lowering import Bindings, lower
from planner.planning import plan
from planner.relations import Write
from planner.settings import EngineSettings
from planner.sql.dialect import Refusal
from planner.sql.expressions.render import to_sql
from planner.writes.ownership import CommentOf
from planner.writes.script import LoadScript
from tests.planner.expressions.engines import sql_for
from tests.support.dialects import DATABASES, declared
from workbench.connectors.oracle.dialect import OracleDialect

ORACLE = DATABASES["oracle"]
COLUMNS = {
    "GUID": "RAW(16)",
    "BODY": "CLOB",
    "PHOTO": "BLOB",
    "AMOUNT": "NUMBER",
    "CODE": "CHAR(3 CHAR)",
    "NAME": "NVARCHAR2(20)",
    "SEEN": "TIMESTAMP(6) WITH TIME ZONE",
    "DAY": "DATE",
}


def table(name, columns=COLUMNS):
    return Table(("APP", name), tuple(declared(ORACLE, *each) for each in columns.items()))


def planned(target, stored=None, query=None, **between):
    operators = {
        "rows": {"type": "source", "connection": "db", **({"query": query} if query else {"entity": "src"})},
        **between,
    }
    operators["out"] = {
        "type": "target",
        "input": [*operators][-1],
        "connection": "db",
        "entity": "mart.sales",
        **target,
    }
    facts = Facts({SystemOf("db"): System("database", "db", ORACLE), TableOf(Entity("db", "mart.sales")): stored})
    while (lowered := lower(parse_flow("flow", {"operators": operators}), facts, Bindings())).needs:
        facts.answers |= {each: "" if isinstance(each, CommentOf) else table("SRC") for each in lowered.needs}
    assert not [each for each in lowered.diagnostics if each.severity == "error"]
    return plan(lowered.roots, facts, EngineSettings(), has_java=True)


def statements(target, stored=None):
    [(load, stage)] = [(r.load, s) for r, s in planned(target, stored).results if isinstance(r, Write)]
    return " ".join(" ".join(LoadScript(load, ORACLE, "new").outline(stage.query)).split()).replace("( ", "(")


def test_a_new_table_has_ordinary_names_and_no_zoned_key():
    found = statements({"mode": "scd2", "key": "guid", "create": True})
    assert 'CREATE TABLE "MART"."SALES" ("GUID" RAW(16) NOT NULL' in found
    assert '"VALID_FROM" TIMESTAMP(6) WITH LOCAL TIME ZONE NOT NULL' in found
    assert 'PRIMARY KEY ("GUID", "VALID_FROM")' in found


@pytest.mark.parametrize("fields", [{"mode": "merge"}, {"mode": "merge", "latest_by": "day", "missing": "delete"}])
def test_a_merge_stages_each_value_whole_and_compares_no_lob_directly(fields):
    found = statements({"key": "guid", **fields}, table("SALES"))
    assert '"staged_1" RAW(2000), "staged_2" CLOB, "staged_3" BLOB, "staged_4" NUMBER,' in found
    assert 'DBMS_LOB.COMPARE("SALES"."BODY", "workbench_row"."staged_2")' in found
    assert not re.search(r'DECODE\("SALES"."(BODY|PHOTO)"|SELECT DISTINCT', found)


def test_a_version_can_end_at_an_instant():
    own = {"VALID_FROM": COLUMNS["SEEN"], "VALID_TO": COLUMNS["SEEN"], "IS_CURRENT": "NUMBER(1)"}
    found = statements({"mode": "scd2", "key": "guid", "missing": "delete"}, table("SALES", COLUMNS | own))
    assert '"VALID_TO" = TO_TIMESTAMP_TZ(' in found


def test_an_open_number_is_not_rounded_and_a_blank_char_is_not_null():
    found = statements({"mode": "append"}, table("SALES", COLUMNS | {"AMOUNT": "NUMBER(38,18)"}))
    assert 'ROUND("workbench_row"."staged_4", 18) <> "workbench_row"."staged_4"' in found
    assert 'NVL(RTRIM("rows"."CODE"), SUBSTR("rows"."CODE", 1, 1))' in found


@pytest.mark.parametrize("text", ["BODY = 'x'", "max(BODY)", "coalesce(NAME, 'x')"])
def test_what_a_stored_type_would_fail_is_computed_here(text):
    with pytest.raises(Refusal):
        sql_for(text, ORACLE, {column.name: column.scanned() for column in table("SRC").columns})


def test_a_query_that_begins_with_with_is_put_in_no_other():
    top = {"type": "sort", "input": "rows", "by": ["day"], "limit": 3}
    kept = {"type": "filter", "input": "top", "condition": "amount > 0"}
    found = planned({"mode": "append"}, table("SALES"), "with a as (select 1) select * from a", top=top, kept=kept)
    [own] = (to_sql(stage.query, ORACLE) for stage in found.stages if stage.place.connection)
    assert own.startswith("SELECT")


def test_a_trigger_names_its_rows_and_no_parameter():
    trigger = "CREATE TRIGGER t BEFORE INSERT ON a FOR EACH ROW BEGIN :new.id := :OLD.id; END"
    assert bind_sql(trigger, {}, ORACLE) == trigger


def test_nothing_is_pushed_before_the_server_has_proven_it():
    with pytest.raises(Refusal, match="has not been probed"):
        sql_for("AMOUNT > 0", OracleDialect((19,)), {"AMOUNT": table("SRC").columns[3].scanned()}, "condition")
