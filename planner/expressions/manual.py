"""The catalogue as people read it: help for the editor, and the support matrix of docs/functions.md."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from sqlglot import exp

from planner.columns.column import Column
from planner.dialects.duckdb import DUCKDB
from planner.expressions import spark_functions
from planner.expressions.resolve import CLOCKS, Environment, resolve
from planner.functions import FUNCTIONS, Function
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.render import Renderer
from planner.types import parse_type
from workbench.connectors.mysql.dialect import MySqlDialect
from workbench.connectors.oracle.dialect import OracleDialect
from workbench.connectors.postgres.dialect import PostgresDialect
from workbench.connectors.sqlite.dialect import SqliteDialect

if TYPE_CHECKING:
    from planner.expressions.named import NamedFunction

ENGINES: tuple[Dialect, ...] = (
    DUCKDB,
    PostgresDialect((18,), frozenset({"utf8", "icu"})),
    MySqlDialect((9, 6)),
    MySqlDialect((10, 11), frozenset({"mariadb"})),
    SqliteDialect((3, 40), frozenset({"math"})),
    OracleDialect((19,)),
)
EXAMPLE_COLUMNS = {
    "n": "int",
    "amount": "decimal(12,2)",
    "x": "double",
    "s": "string",
    "day": "date",
    "ts": "timestamp_ntz",
    "tags": "array<string>",
    "attributes": "map<string,string>",
    "address": "struct<city:string>",
}
# What stands for a parameter in an example: by its name, or else by what it accepts.
_BY_NAME = {
    "pattern": "'([0-9]+)'",
    "replacement": "'#'",
    "unit": "'MONTH'",
    "zone": "'Europe/Paris'",
    "condition": "n > 0",
    **dict.fromkeys(("delimiter", "separator", "part", "old", "new"), "'-'"),
}
_BY_TYPE = {"string": "s", "binary": "s", "int": "2", "double": "x", "numeric": "amount", "date": "day", "time": "ts"}
_BY_TYPE |= {"array": "tags", "map": "attributes"}
_SYNTAX = frozenset({"and", "or", "not", "in", "between", "case", "div", "interval", "elapsed", "item", "field"})


@dataclass(frozen=True)
class Help:
    name: str
    usage: str  # "lpad(text, length, [padding])"
    text: str


def completions(prefix: str, functions: Mapping[str, NamedFunction] | None = None) -> list[Help]:
    """The functions that start with the prefix: the workspace's, the catalogue's, then the rest of Spark's."""
    names = [*sorted(functions or {}), *sorted({*_callable_names(), *CLOCKS}), *sorted(spark_functions.ALL)]
    found = (describe(name, functions) for name in dict.fromkeys(names) if name.lower().startswith(prefix.lower()))
    return [help for help in found if help]


def describe(name: str, functions: Mapping[str, NamedFunction] | None = None) -> Help | None:
    lower = name.lower()
    if lower in CLOCKS:
        return Help(lower, f"{lower}()", f"The {CLOCKS[lower]} at which the run started, in UTC.")
    if lower in _callable_names():
        return Help(lower, _usage(FUNCTIONS[lower], lower), FUNCTIONS[lower].help)
    if lower in spark_functions.ALL - spark_functions.GENERATORS:
        return Help(lower, f"{lower}(...)", "A function of Spark SQL that only Spark computes.")
    for own, function in (functions or {}).items():
        if own.lower() == lower:
            return Help(own, f"{own}({', '.join(function.arguments)})", function.description or function.expression)
    return None


@cache
def _callable_names() -> frozenset[str]:
    return frozenset(filter(str.isidentifier, FUNCTIONS)) - _SYNTAX


def _usage(function: Function, name: str) -> str:
    words = (f"{p.name}..." if p.variadic else f"[{p.name}]" if p.optional else p.name for p in function.parameters)
    return f"{name}({', '.join(words)})"


def example(function: Function) -> str:
    """Over EXAMPLE_COLUMNS."""
    if function.example:
        return function.example.replace("{}", function.name)
    required = [parameter for parameter in function.parameters if not parameter.optional]
    call = f"{function.name}({', '.join(_BY_NAME.get(p.name) or _BY_TYPE.get(p.accepts, 'n') for p in required)})"
    return call + " OVER (ORDER BY day)" * (function.kind == "window")


def engines_for(text: str) -> list[Dialect]:
    """Those that compute an example themselves."""
    env = Environment(lambda parts: (Column(parts[0], parse_type(EXAMPLE_COLUMNS[parts[0]])), parts[1:]))
    expr, able = resolve(text, env, aggregates=True, windows=True), []
    for dialect in ENGINES:
        renderer = Renderer(dialect, lambda column: exp.column(column.name))
        try:
            (renderer.condition if str(expr.type) == "boolean" else renderer.value)(expr)
        except Refusal:
            continue
        able.append(dialect)
    return able


def support_matrix() -> str:
    columns = ", ".join(f"`{name}` {type}".replace("<", "&lt;") for name, type in EXAMPLE_COLUMNS.items())
    versions = ", ".join(f"{dialect} {'.'.join(map(str, dialect.version))}" for dialect in ENGINES)
    lines = [
        "# Functions",
        "",
        "Spark computes all of these, and every other function of Spark SQL. A mark means that the engine computes the",
        "example itself. Other argument types, collations and versions can differ: `workbench explain` gives the",
        "reason for each refusal. [expressions.md](expressions.md) has the rules and the limits.",
        "",
        f"The examples use the columns {columns}. The engines are {versions}.",
        "",
        "`python -m planner.expressions.manual > docs/functions.md` writes this page from the catalogue.",
    ]
    functions = [function for name, function in FUNCTIONS.items() if name == function.name and ":" not in name]
    for family, members in groupby(sorted(functions, key=lambda f: f.family), lambda f: f.family):
        header = ["Function", "Gives", "Example", *map(str, ENGINES)]
        lines += ["", f"## {family}", "", _row(header), _row(["---"] * 3 + [":-:"] * len(ENGINES))]
        for function in members:
            able = engines_for(example(function))
            usage = _usage(function, function.name) if function.name in _callable_names() else function.name
            names = ", ".join(f"`{name}`" for name in (usage, *function.aliases))
            marks = ["✓" * (dialect in able) for dialect in ENGINES]
            lines.append(_row([names, function.help.replace("<", "&lt;"), f"`{example(function)}`", *marks]))
    return "\n".join(lines) + "\n"


def _row(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    print(support_matrix(), end="")
