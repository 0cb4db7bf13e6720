from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from planner.bound_sql import bind_sql
from planner.diagnostics import Problem
from planner.parameters import Parameter, bind_one, interpolate, typed
from planner.types import INT, STRING, parse_type
from workbench.connectors.mysql.dialect import MySqlDialect
from workbench.connectors.postgres.dialect import PostgresDialect


@pytest.mark.parametrize(
    ("type", "given", "value"),
    [
        ("string", "007", "007"),
        ("int", " 007", 7),
        ("bigint", 2**63 - 1, 2**63 - 1),
        ("decimal(38,2)", "9" * 36 + ".1", Decimal("9" * 36 + ".10")),
        ("boolean", "False", False),
        ("date", datetime(2024, 1, 31), date(2024, 1, 31)),
        ("timestamp", "2024-01-31 01:00:00+01:00", datetime(2024, 1, 31, tzinfo=UTC)),
        ("timestamp_ntz", "2024-01-31", datetime(2024, 1, 31)),
    ],
)
def test_a_value_takes_its_type(type, given, value):
    assert typed(given, parse_type(type)).value == value


@pytest.mark.parametrize(
    ("type", "given"),
    [
        ("int", "1.5"),
        ("int", 2**31),
        ("int", "nan"),
        ("int", ""),
        ("decimal(4,2)", "1.234"),
        ("decimal(4,2)", "100"),
        ("boolean", "maybe"),
        ("date", "2024-02-30"),
        ("date", "2024-01-31 12:00"),
        ("timestamp_ntz", "2024-01-31 12:00Z"),
        ("timestamp", "2024-01-31 12:00:00.1234567"),
    ],
)
def test_a_value_that_its_type_would_change_is_refused(type, given):
    with pytest.raises(Problem, match="is not a value of type"):
        typed(given, parse_type(type))


def test_a_wrong_secret_is_not_shown():
    with pytest.raises(Problem) as caught:
        bind_one("pin", Parameter(type="int", secret=True), {"pin": "hunter2"})
    assert "hunter2" not in str(caught.value)


def test_interpolation_fills_in_once():
    declared = {"day": Parameter(type="date", default="2024-01-31"), "text": Parameter()}
    values = {name: bind_one(name, parameter, {"text": "${day}"}) for name, parameter in declared.items()}
    assert interpolate("in/${day}/${text}/$${day}/$1", values) == "in/2024-01-31/${day}/${day}/$1"


def test_a_database_query_is_changed_only_at_its_parameters():
    values = {"name": typed("O'Brien", STRING), "order": typed(-1, INT)}
    sql = bind_sql(
        "select ':name', a::text, b[1:n] from t -- :name\nwhere c=:name and 1-:order;",
        values,
        PostgresDialect((15,)),
    )
    assert sql.startswith("select ':name', a::text, b[1:n] from t -- :name\nwhere c=")
    assert "'O''Brien'" in sql
    assert "1--" not in sql
    assert ":order" not in sql


@pytest.mark.parametrize("engine", [PostgresDialect((15,)), MySqlDialect((9, 6))])
def test_parameters_are_bound_after_call_too(engine):
    sql = bind_sql("call p(:n, ':n'); explain select replace(a, :n, 1); call q(:n)", {"n": typed(7, INT)}, engine)
    assert (sql.count("7"), sql.count(":n")) == (3, 1)
