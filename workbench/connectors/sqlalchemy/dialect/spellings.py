"""The probes of functions are written in these spellings, so each is first tried on constants that need no other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from planner.expressions.nodes import Literal
from planner.probing.signatures import kind_of
from planner.sql.capabilities import STANDARD, Capabilities
from planner.sql.dialect import Refusal
from planner.sql.expressions.failures import SITE, marked
from planner.sql.expressions.render import to_sql
from planner.sql.expressions.templates import Tree, fill
from planner.sql.literals import number, string
from planner.sql.queries.constants import from_dummy, table_of
from planner.types import BIGINT, BOOLEAN, DATE, DOUBLE, INT, STRING, TIMESTAMP, TIMESTAMP_NTZ, DataType, decimal
from planner.writes import sql

if TYPE_CHECKING:
    from planner.probing.trials import Query
    from workbench.connectors.sqlalchemy.dialect import SqlAlchemyDialect

CONSTANTS, CONDITIONS, TEXT, NAN = "tables of constants", "conditions as values", "text constants", "NaN and infinity"
PLAIN_TEXT, COLLATE, FAILURE, RAW_JSON = "exact text by default", "an exact collation", "errors", "JSON as text"
_MOST_NODES = 2500  # A server that compiles its queries may fail on a larger expression.
_PLAIN_SELECT = "a SELECT of constants"
FIRST_NEEDED = (CONSTANTS, CONDITIONS, PLAIN_TEXT)  # Every plan asks for these, so they are tried side by side.

# A number that is not known beforehand keeps the server from raising while it plans.
_RANDOM_FAILURES = [
    f"CAST(CASE WHEN {random} >= -{SITE} THEN {{message}} ELSE '0' END AS INTEGER)"
    for random in ("RAND()", "ABS(RANDOM() / 2)")
]
_SPELLINGS: dict[str, Sequence[Any]] = {
    _PLAIN_SELECT: (None, "dual", "sysibm.sysdummy1"),
    CONSTANTS: (True, False),  # The first is VALUES, and the second a union.
    TEXT: (exp.Literal.string, lambda text: exp.National(this=text)),
    COLLATE: ('"C"', "utf8mb4_0900_bin", "utf8mb4_nopad_bin", "BINARY", "Latin1_General_100_BIN2", "'utf8'"),
    FAILURE: (
        *_RANDOM_FAILURES,
        "ERROR({message})",
        "json_extract('{{}}', {message})",
        "UUID_TO_BIN(CASE WHEN RAND() < 2 THEN {message} END)",
    ),
}
_SKIPPED = datetime(2024, 3, 31, 2, 30, 59, 999999)  # The clocks of Europe skip this time.
# Each type has its name in standard SQL, other usual names, and values that it must give back.
_TYPES: dict[DataType, tuple[tuple[str, ...], tuple[Any, ...]]] = {
    INT: (("INTEGER",), (2**31 - 1, -(2**31))),
    BIGINT: (("BIGINT",), (2**63 - 1, -(2**63))),
    decimal(38, 18): (("DECIMAL",), (Decimal("-12345678901234567890.123456789012345678"), Decimal("1e-18"))),
    DOUBLE: (("DOUBLE",), (0.1, 1.7976931348623157e308, -2.5e-300)),
    BOOLEAN: (("BOOLEAN",), (True, False)),
    STRING: (("TEXT", "VARCHAR"), ("", "é😀 '\\\n%s %% :a ?" * 40)),
    DATE: (("DATE",), (date.min, date.max, date(1582, 10, 10))),
    TIMESTAMP_NTZ: (("TIMESTAMP(6)",), (datetime.min, datetime.max, _SKIPPED)),
    TIMESTAMP: (("TIMESTAMPTZ(6)",), (_SKIPPED.replace(tzinfo=UTC), datetime(1, 7, 1, tzinfo=UTC))),
}
_TYPED = {f"type {kind_of(type)}": type for type in _TYPES}
TEXTS = ("B", "a", "a ", "b", "e", "e\u0301", "z", "é", "\uff21", "😀")  # They are in Spark's order.


@dataclass(frozen=True)
class _Trier:
    """The maker of the queries that try one signature."""

    dialect: SqlAlchemyDialect
    signature: str

    def selecting(self, values: Sequence[Tree], types: Sequence[DataType], *expected: Any) -> list[Query]:
        query = exp.Select(expressions=[exp.alias_(value, f"v{at}") for at, value in enumerate(values)])
        dummy = self.dialect.chosen(_PLAIN_SELECT)
        return self.asking(from_dummy(query, dummy), types, expected)

    def asking(self, query: exp.Expr, types: Sequence[DataType], *rows: Sequence[Any]) -> list[Query]:
        from planner.probing.trials import Query, gives

        judge = gives(f"the query for {self.signature}", types, *rows, in_order=True) if rows else None
        return [Query(self.signature, to_sql(query, self.dialect), judge)]

    def over(self, rows: Sequence[Sequence[Tree]], value: Tree) -> exp.Select:
        """Returns a query over constants, whose columns are `a` and `b`."""
        lists, dummy = self.dialect.chosen(CONSTANTS), self.dialect.chosen(_PLAIN_SELECT)
        table = table_of([list(row) for row in rows], ["a", "b"][: len(rows[0])], lists, dummy)
        return sql.select({"v": value}, sql.subquery(table, "probe"))


def type_signature(type: DataType) -> str:
    if (signature := f"type {kind_of(type)}") not in _TYPED:
        raise Refusal(f"it has no type that is known to behave as Spark's {type}")
    return signature


def capabilities(dialect: SqlAlchemyDialect) -> Capabilities:
    """Each relation is only claimed here. The dialect refuses those whose probes do not pass."""
    return replace(
        STANDARD,
        name_bytes=30,
        columns=1000,
        joined_tables=60,
        nesting=30,
        set_parts=250,
        list_items=1000,
        boolean_values=dialect.has(CONDITIONS),
        lists_values=dialect.has(CONSTANTS) and dialect.chosen(CONSTANTS),
        dummy_table=dialect.chosen(_PLAIN_SELECT) if dialect.has(_PLAIN_SELECT) else None,
        temporary_tables=False,
        is_too_deep=lambda tree: next(islice(tree.walk(), _MOST_NODES, None), None) is not None,
    )


def spellings_for(dialect: SqlAlchemyDialect, signature: str) -> Sequence[Any]:
    if not (type := _TYPED.get(signature)):
        return _SPELLINGS.get(signature, [None])
    return _type_names(type, dialect.sqlglot, dialect.system.declarations.get(type.kind))


@cache
def _type_names(type: DataType, sqlglot: str, declared: str | None) -> list[str]:
    names = _TYPES[type][0]
    cast_as = (exp.cast("x", name, dialect="duckdb").sql(sqlglot) for name in names)
    translated = (text[len("CAST(x AS ") : -1] for text in cast_as if text.startswith("CAST(x AS "))
    found = (declared, *translated, *names)
    return [name.replace("(18, 3)", "") for name in dict.fromkeys(found) if name]


def probes_of(dialect: SqlAlchemyDialect, signature: str) -> list[Query] | None:
    trier, literals, one = _Trier(dialect, signature), dialect.literals, number("1")
    a, b = (sql.column("probe", name) for name in "ab")
    if type := _TYPED.get(signature):
        values = (*_TYPES[type][1], None)
        cells = [literals.cast(literals.bare(Literal(value, type)), type) for value in values]
        return trier.selecting(cells, [type] * len(values), *values)
    if signature == _PLAIN_SELECT:
        return trier.selecting([one], [INT], 1)
    if signature == CONSTANTS:
        return trier.asking(trier.over([[one], [number("2")]], exp.Sum(this=a)), [INT], [3])
    if signature == CONDITIONS:
        return trier.selecting([one.eq(1), exp.Not(this=exp.true())], [BOOLEAN] * 2, True, False)
    if signature == TEXT:
        return trier.selecting([literals.bare(Literal("é日😀'\\", STRING))], [STRING], "é日😀'\\")
    if signature == NAN:
        cells = [literals.cast(string(word), DOUBLE) for word in ("NaN", "-Infinity")]
        return trier.selecting(cells, [DOUBLE] * 2, float("nan"), float("-inf"))
    if signature == RAW_JSON:  # A driver that parses JSON would round its numbers.
        return trier.selecting([exp.ParseJSON(this=exp.convert("1"))], [STRING], "1")
    if signature in (PLAIN_TEXT, COLLATE):
        collation = dialect.chosen(COLLATE) if signature == COLLATE else None
        text = dialect.collation.collated(b, collation) if collation else b
        rows = [
            [number(str(at)), literals.cast(literals.bare(Literal(each, STRING)), STRING)]
            for at, each in enumerate(TEXTS)
        ]
        query = trier.over(rows[::-1], exp.Min(this=a)).group_by(text).order_by(sql.ascending(text.copy(), dialect))
        return trier.asking(query, [INT], *([at] for at in range(len(TEXTS))))
    if signature == FAILURE:
        failure = fill(literals.failure("probed", "probed", INT).replace(SITE, "1"), dialect.sqlglot, lambda *_: one)
        unreached, reached = (
            trier.over([[one], [number("2")]], exp.Sum(this=exp.case().when(a > last, failure.copy()).else_(a)))
            for last in (2, 1)
        )
        return [*trier.asking(unreached, [INT], [3]), *trier.asking(reached, [INT])]
    return None


def failure_template(dialect: SqlAlchemyDialect, reason: str) -> str:
    """Returns a template that raises an error which quotes the reason."""
    template: str = dialect.chosen(FAILURE)
    return template.format(message=marked(reason))
