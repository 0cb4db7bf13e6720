"""An engine computes only the functions that its dialect names."""

from functools import cached_property

import pytest
from sqlglot import exp

from planner.columns.column import Column
from planner.expressions import build
from planner.expressions.nodes import Ref, SortKey
from planner.functions import FUNCTIONS
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.render import Renderer, to_sql
from planner.sql.standard import STANDARD, rewritten, standard
from planner.types import INT, STRING
from tests.support.dialects import DATABASES
from workbench.connectors.postgres.dialect import PostgresDialect
from workbench.project.support_matrix import engines_for, example


class Bare(Dialect):
    name = title = "bare"


class Typed(PostgresDialect):
    """It knows types, constants and collations, so that only the missing forms can refuse."""

    @cached_property
    def functions(self):
        return standard("length") if "length" in self.traits else {}


def sql_of(expr, dialect):
    return to_sql(Renderer(dialect, lambda column: exp.column(column.name)).value(expr), dialect)


def test_a_dialect_without_forms_computes_no_function():
    engines = [Bare(), Typed((18,), frozenset({"utf8"}))]
    functions = {function.name: function for function in FUNCTIONS.values() if ":" not in function.name}
    computed = {name for name, function in functions.items() if engines_for(example(function), engines)}
    # Typing turns these examples into a constant or a column, which leaves no call to compute.
    assert computed == {"pi", "e", "current_timezone", "positive", "string"}


def test_a_dialect_gets_only_the_standard_forms_that_it_names():
    dialect, text = Typed((18,), frozenset({"utf8", "length"})), Ref(Column("s", STRING))
    assert sql_of(build.call("length", text), dialect) == 'CAST(LENGTH("s") AS INT)'
    with pytest.raises(Refusal, match="no form of it"):
        sql_of(build.call("octet_length", text), dialect)


@pytest.mark.parametrize("forms", [STANDARD, *(dialect.functions for dialect in DATABASES.values())])
def test_every_form_belongs_to_a_function_of_the_catalogue(forms):
    assert {"=", "length", "cast"} <= set(forms) <= {function.name for function in FUNCTIONS.values()}
    assert all(FUNCTIONS[name].rewrite for name, form in forms.items() if form is rewritten)


@pytest.mark.parametrize("name", ["postgres", "mysql", "mariadb", "sqlite"])
def test_an_engine_without_ignore_nulls_refuses_it_beside_a_default(name):
    value = Ref(Column("n", INT))
    lag = build.window("lag", value, build.literal(1), build.literal(0), order=[SortKey(value)], ignore_nulls=True)
    with pytest.raises(Refusal, match="it has no IGNORE NULLS"):
        sql_of(lag, DATABASES[name])
