"""This module writes the conditions that a grid's keys stand for. A value is always a constant, and never code."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.carried.tracing import meaning
from planner.expressions.nodes import Ref
from planner.parameters import text_of
from planner.sql.meanings import Meaning
from planner.templates import FLOW_SYNTAX
from planner.types import DataType, Kind, quoted

# The other types that are carried as text have no order of their own, or no constants, so they go by their text.
_ORDERED = (None, Meaning.NUMBER, Meaning.TIME, Meaning.INTERVAL, Meaning.UUID, Meaning.BITS)
_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|-?inf", re.ASCII | re.I)


@dataclass(frozen=True)
class Condition:
    text: str  # This is the expression, as a flow's file holds it.
    label: str  # The screen shows this shorter form.
    sought: str = ""  # A search looks for this text.


def name_of(column: Column) -> str:
    return FLOW_SYNTAX.escape(quoted(column.name))


def comparable(column: Column) -> str:
    """Returns the expression by which the column is compared, sorted and grouped."""
    if column.type.is_nested:
        fix = "Search it with /, or write a condition on one of its parts."
        raise Problem(f"'{column.name}' holds nested values, which are not compared as a whole", fix)
    return name_of(column) if meaning(Ref(column)) in _ORDERED else f"cast({name_of(column)} AS string)"


def constant(value: Any, type: DataType) -> str:
    """Returns the constant that equals exactly this value of a column."""
    match value:
        case str() if type.is_temporal:  # Python has no date in this year.
            return f"{type.kind.upper()} {_text(value)}"
        case str():
            return _text(value)
        case bytes():
            return f"X'{value.hex()}'"
        case float() if type.kind is Kind.FLOAT or not math.isfinite(value):
            return f"{type}('{repr(value).replace('inf', 'Infinity').replace('nan', 'NaN')}')"
        case float():
            return repr(value) if "e" in repr(value) else f"{value!r}e0"
        case datetime():
            clock = value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
            return f"{type.kind.upper()} '{clock}'"
        case timedelta():
            return f"INTERVAL {value // timedelta(microseconds=1)} MICROSECONDS"
    if type.kind is Kind.MONTH_INTERVAL:
        return f"INTERVAL {getattr(value, 'months', value)} MONTHS"
    return f"DATE '{value}'" if type.kind is Kind.DATE else text_of(value)


def equal_to(column: Column, value: Any) -> Condition:
    if value is None:
        return Condition(f"{name_of(column)} IS NULL", f"{column.name} is null")
    return Condition(f"{comparable(column)} = {constant(value, column.type)}", f"{column.name} = {_shown(value)}")


def other_than(column: Column, value: Any) -> Condition:
    """Returns the condition that drops one value. Unlike `<>`, it keeps the rows in which the column is null."""
    if value is None:
        return Condition(f"{name_of(column)} IS NOT NULL", f"{column.name} is not null")
    text = f"{comparable(column)} IS DISTINCT FROM {constant(value, column.type)}"
    return Condition(text, f"{column.name} ≠ {_shown(value)}")


def opposite(condition: Condition) -> Condition:
    """Returns the condition that keeps exactly the other rows, those for which this one is null included."""
    return Condition(f"NOT coalesce({condition.text}, false)", f"not ({condition.label})")


def containing(columns: Sequence[Column], sought: str) -> Condition:
    """Returns the condition that one of the columns shows the text, in any letter case."""
    tests = [test for column in columns for test in _searches(name_of(column), column.type, sought)]
    return Condition(" OR ".join(tests) or "false", f"has {_shown(sought)}", sought)


def _searches(value: str, type: DataType, sought: str) -> Iterator[str]:
    """Yields the tests of one value. A type whose text cannot hold what is sought has none, which spares its cast."""
    is_digits = re.fullmatch(r"[-.\d]+" if type.is_numeric else r"[-.:\d ]+", sought, re.ASCII)
    match type.kind:
        case Kind.STRING if sought.lower() == sought.upper():
            yield f"contains({value}, {_text(sought)})"
        case Kind.STRING:
            pattern = re.sub(r"[\\%_]", r"\\\g<0>", sought)
            yield f"{value} ILIKE {_text(f'%{pattern}%')}"
        case Kind.FLOAT | Kind.DOUBLE if _NUMBER.fullmatch(sought):
            # Engines spell these numbers in different ways, so they are found by value.
            yield f"{value} = {constant(float(sought), type)}"
        case Kind.BOOLEAN if sought.lower() in ("true", "false"):
            yield f"{value} = {sought.lower()}"
        case Kind.BINARY if re.fullmatch(r"[\da-f]+", sought, re.ASCII | re.I):
            yield f"contains(hex({value}), '{sought.upper()}')"
        case Kind.STRUCT:
            for name, child in zip(type.names, type.children, strict=True):
                yield from _searches(f"{value}.{FLOW_SYNTAX.escape(quoted(name))}", child, sought)
        case Kind.ARRAY:
            yield from _element_searches(value, type.children[0], sought)
        case Kind.MAP:
            for part, child in zip(("map_keys", "map_values"), type.children, strict=True):
                yield from _element_searches(f"{part}({value})", child, sought)
        case _ if is_digits and not type.is_floating and (type.is_numeric or type.is_temporal):
            yield f"contains(cast({value} AS string), '{sought}')"


def _element_searches(array: str, element: DataType, sought: str) -> Iterator[str]:
    """Yields the tests of an array's elements. Only Spark casts an array to text, so that is not how it is done."""
    if element.kind is Kind.STRING:
        yield from _searches(f"array_join({array}, '\\n')", element, sought)
    elif element.is_numeric and re.fullmatch(r"-?\d{1,18}(\.\d{1,18})?", sought, re.ASCII):
        yield f"array_contains({array}, {constant(float(sought), element) if element.is_floating else sought})"
    elif element.kind is Kind.STRUCT:
        for name, child in zip(element.names, element.children, strict=True):
            yield from _element_searches(f"{array}.{FLOW_SYNTAX.escape(quoted(name))}", child, sought)


def _text(value: str) -> str:
    def escaped(char: str) -> str:
        return _ESCAPES.get(char) or (char if char.isprintable() or ord(char) > 0xFFFF else f"\\u{ord(char):04x}")

    return FLOW_SYNTAX.escape(f"'{''.join(map(escaped, value))}'")


def _shown(value: Any) -> str:
    text = text_of(value)
    text = text if len(text) <= 30 else f"{text[:29]}…"
    return f"'{text}'" if isinstance(value, str) else text
