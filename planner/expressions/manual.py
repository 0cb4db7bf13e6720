"""This module gives the editor its help on functions, and their completions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from planner.expressions import spark_functions
from planner.expressions.resolve import CLOCKS
from planner.functions import FUNCTIONS, Function

if TYPE_CHECKING:
    from planner.expressions.named import NamedFunction

_SYNTAX = frozenset({"and", "or", "not", "in", "between", "case", "div", "interval", "elapsed", "item", "field"})


@dataclass(frozen=True)
class Help:
    name: str
    usage: str  # An example is "lpad(text, length, [padding])".
    text: str


def completions(prefix: str, functions: Mapping[str, NamedFunction] | None = None) -> list[Help]:
    """Returns the functions that start with the prefix: the workspace's, the catalogue's, then the rest of Spark's."""
    names = [*sorted(functions or {}), *sorted({*callable_names(), *CLOCKS}), *sorted(spark_functions.ALL)]
    found = (describe(name, functions) for name in dict.fromkeys(names) if name.lower().startswith(prefix.lower()))
    return [help for help in found if help]


def describe(name: str, functions: Mapping[str, NamedFunction] | None = None) -> Help | None:
    lower = name.lower()
    if lower in CLOCKS:
        return Help(lower, f"{lower}()", f"The {CLOCKS[lower]} at which the run started, in UTC.")
    if lower in callable_names():
        return Help(lower, usage_of(FUNCTIONS[lower], lower), FUNCTIONS[lower].help)
    if lower in spark_functions.ALL - spark_functions.GENERATORS:
        return Help(lower, f"{lower}(...)", "A function of Spark SQL that only Spark computes.")
    for own, function in (functions or {}).items():
        if own.lower() == lower:
            return Help(own, f"{own}({', '.join(function.arguments)})", function.description or function.expression)
    return None


@cache
def callable_names() -> frozenset[str]:
    return frozenset(filter(str.isidentifier, FUNCTIONS)) - _SYNTAX


def usage_of(function: Function, name: str) -> str:
    words = (f"{p.name}..." if p.variadic else f"[{p.name}]" if p.optional else p.name for p in function.parameters)
    return f"{name}({', '.join(words)})"
