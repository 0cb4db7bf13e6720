"""This module defines how a dialect spells types, constants, casts and errors."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, ClassVar, TypeVar

from sqlglot import exp

from planner.expressions.nodes import AggregateCall, Call, Literal, WindowCall
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.templates import Tree
from planner.sql.native_types import verbatim
from planner.types import BIGINT, BOOLEAN, INT, STRING, DataType, Kind

if TYPE_CHECKING:
    from planner.sql.expressions.render import Renderer

AnyCall = TypeVar("AnyCall", bound=Call | AggregateCall | WindowCall)
INTEGERS = (Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT)


@dataclass(frozen=True)
class Literals:
    """The spelling of a system's values. It refuses every type that `type_names` does not list."""

    dialect: Dialect

    type_names: ClassVar[Mapping[Kind, str]] = {}  # These are the types in which it computes as Spark does.
    has_nan: ClassVar[bool] = False  # Its floating-point numbers include NaN and infinity.

    def type_name(self, type: DataType) -> str:
        """Returns the name that CAST takes, or refuses a type in which the system does not compute as Spark does."""
        name = self._listed(type)
        return f"{name}({type.precision}, {type.scale})" if type.kind is Kind.DECIMAL else name

    def cast(self, tree: Tree, type: DataType, lenient: bool = False) -> Tree:
        """Returns the system's own CAST, which need not agree with Spark's."""
        to = verbatim(self.type_name(type))
        if lenient:
            return exp.TryCast(this=tree, to=to, safe=True)
        is_cast = isinstance(tree, exp.Cast) and tree.to.args.get("kind") == to.args["kind"]
        return tree if is_cast else exp.Cast(this=tree, to=to)

    def casts_result(self, type: DataType) -> bool:
        """Tells whether a function's result is cast to this planned type, since the system could choose another."""
        return type.is_numeric or type.is_temporal

    def checked(self, renderer: Renderer, call: AnyCall) -> AnyCall:
        """Refuses a call over a type that the system lacks. Returns the call with any checks that its values need."""
        for type in types_computed(call):
            if type.kind not in (Kind.VOID, Kind.BOOLEAN) and (call.function, type.kind) != ("cast", Kind.FLOAT):
                self.type_name(type)
        return call

    def failure(self, reason: str, message: str, type: DataType) -> str:
        """Returns a template of this type that raises an error when a row reaches it.

        The reason and the message are both the inside of a quoted string. The message may also splice in a value.
        """
        raise Refusal("it would not raise the error that Spark raises")

    def short_circuit(self, operator: str) -> str:
        """Returns the template of `:a AND :b` or `:a OR :b` in a WHERE, which computes :b only if it matters."""
        if not self.dialect.capabilities.boolean_values:  # A CASE cannot give a condition there, so it gives a number.
            second = "CASE WHEN :b THEN 1 END" if operator == "AND" else "1 WHEN :b THEN 1"
            return f"CASE WHEN :a THEN {second} END = 1"
        return "CASE WHEN :a THEN :b ELSE FALSE END" if operator == "AND" else "CASE WHEN :a THEN TRUE ELSE :b END"

    def constant(self, literal: Literal, loose: bool = False) -> Tree:
        """Returns the constant in its own type. With `loose`, an exact number may have any exact type."""
        value, type = literal.value, literal.type
        if value is None:
            return exp.Null() if type.kind is Kind.VOID else self.null(type, loose)
        if isinstance(value, bool):
            return self.boolean(value)
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, bytes):
            return self.binary(value)
        if type.is_numeric and not type.is_floating:
            self._listed(type)
            return self.exact(f"{value:.{type.scale}f}" if isinstance(value, Decimal) else str(value), type, loose)
        self.type_name(type)
        if not type.is_floating:
            return self.moment(value, type)
        if not (self.has_nan or math.isfinite(value)):
            raise Refusal("it has no NaN or infinity")
        return self.floating(repr(float(value)).replace("inf", "Infinity").replace("nan", "NaN"), type)

    def null(self, type: DataType, loose: bool) -> Tree:
        return self.cast(exp.Null(), type)

    def boolean(self, value: bool) -> Tree:
        self._listed(BOOLEAN)
        return exp.Boolean(this=value)

    def text(self, value: str) -> Tree:
        self._listed(STRING)
        if "\0" in value:
            raise Refusal("its SQL cannot hold the character NUL")
        return string(value)

    def binary(self, value: bytes) -> Tree:
        raise Refusal("it has no known spelling for bytes")

    def exact(self, text: str, type: DataType, loose: bool) -> Tree:
        """Returns an integer or a decimal, with a cast unless its digits alone give it the type."""
        if type.is_integral:
            is_typed = type == (INT if abs(int(Decimal(text))) < 2**31 else BIGINT) and text != str(-(2**63))
        else:
            is_typed = type.scale > 0 and type.precision == max(count_digits(text), type.scale)
        return number(text) if is_typed or loose else self.cast(number(text), type)

    def floating(self, text: str, type: DataType) -> Tree:
        if type.kind is Kind.FLOAT or text in ("NaN", "Infinity", "-Infinity", "-0.0"):
            return self.cast(string(text), type)
        return number(text if "e" in text else text + "e0")

    def moment(self, value: date, type: DataType) -> Tree:
        return self.cast(string(iso_text(value)), type)

    def _listed(self, type: DataType) -> str:
        if type.kind not in self.type_names:
            raise Refusal(f"it has no type that behaves as Spark's {type}")
        return self.type_names[type.kind]


def types_computed(call: Call | AggregateCall | WindowCall) -> list[DataType]:
    """Returns the types of a call's result and computed arguments, unless the call only looks for nulls."""
    if call.function in ("isnull", "isnotnull", "count"):
        return []
    return list(dict.fromkeys((call.type, *(arg.type for arg in call.args if not isinstance(arg, Literal)))))


def string(text: str) -> Tree:
    return exp.Literal(this=text, is_string=True)


def number(text: str) -> Tree:
    digits = exp.Literal(this=text.removeprefix("-"), is_string=False)
    return exp.Neg(this=digits) if text.startswith("-") else digits


def count_digits(text: str) -> int:
    return len(text.lstrip("-0.").replace(".", ""))


def iso_text(value: date, timespec: str = "auto") -> str:
    """Returns a date or a timestamp as text. An instant is given in UTC, without an offset."""
    if not isinstance(value, datetime):
        return value.isoformat()
    return (value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value).isoformat(" ", timespec)
