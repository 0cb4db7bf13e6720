"""This module handles parameters: typed values in expressions and SQL (`:name`), and text elsewhere (`${name}`)."""

import re
import struct
from collections.abc import Mapping
from datetime import UTC, date, datetime, time
from decimal import Context, Decimal, Inexact, InvalidOperation
from typing import Any, Self

from pydantic import model_validator

from planner.definition import Definition, TypeName
from planner.diagnostics import Problem, suggest
from planner.expressions.nodes import Literal
from planner.templates import FLOW_SYNTAX, Placeholder
from planner.types import STRING, DataType, Kind, integer_range, parse_type

_TEXT_TYPES = ("connection", "entity", "file", "condition")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_EXAMPLES = {
    Kind.BOOLEAN: "true or false",
    Kind.DATE: "a date as 2024-01-31",
    Kind.TIMESTAMP_NTZ: "a time as 2024-01-31 08:30:00, without a zone",
    Kind.TIMESTAMP: "a time as 2024-01-31 08:30:00+01:00; without a zone it is UTC",
}


class Parameter(Definition):
    type: TypeName = "string"
    """A Spark type such as `date` or `decimal(9,2)`; or `connection`, `entity`, `file` or `condition`."""
    default: str | None = None
    """Its value where a run gives none. Without a default, every run must give one."""
    description: str | None = None
    """What it is for."""
    secret: bool = False
    """Keeps its value out of the history."""

    @model_validator(mode="before")
    @classmethod
    def _default_as_text(cls, data: Any) -> Any:
        if isinstance(data, Mapping) and isinstance(data.get("default"), bool | int | float | Decimal | date):
            return {**data, "default": text_of(data["default"])}
        if isinstance(data, str) and data:
            raise ValueError(f"a parameter is declared as {{type: TYPE, default: {data}}}")
        return data or {}

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        try:
            if self.data_type.is_nested or "interval" in self.data_type.kind:
                raise Problem(f"a parameter cannot be of type {self.data_type}", "Pass a string, and convert it.")
            self.literal(self.default)
        except Problem as problem:
            raise ValueError(str(problem).rstrip(".")) from None
        return self

    @property
    def data_type(self) -> DataType:
        return STRING if self.type in _TEXT_TYPES else parse_type(self.type)

    def literal(self, value: Any) -> Literal:
        return typed(value, self.data_type, self.secret)


def typed(value: Any, type: DataType, secret: bool = False) -> Literal:
    """Converts text, a Python value or a Literal to a value of a type, which must hold it exactly."""
    value = value.value if isinstance(value, Literal) else value
    try:
        return Literal(None if value is None else _convert(text_of(value), type), type)
    except (ValueError, ArithmeticError, KeyError):
        shown = "the secret" if secret else f"'{text_of(value)}'"
        fix = f"Write {_EXAMPLES[type.kind]}." if type.kind in _EXAMPLES else None
        raise Problem(f"{shown} is not a value of type {type}", fix) from None


def bind_one(name: str, parameter: Parameter, given: Mapping[str, Any]) -> Literal:
    try:
        if name not in given and parameter.default is None:
            raise Problem(f"the parameter '{name}' has no value", f"Pass -p {name}=VALUE, or give it a default.")
        return parameter.literal(given.get(name, parameter.default))
    except Problem as problem:
        raise problem.within("parameters", name) from None


def refuse_unknown(name: str, declared: Mapping[str, Any]) -> None:
    if name not in declared:
        fix = suggest(name, declared, "parameters") if declared else "Declare it under `parameters`."
        if name.startswith("env."):
            fix = "The environment is read in workbench.yaml. Declare a parameter, and set it in a context or with -p."
        raise Problem(f"there is no parameter '{name}'", fix)


def interpolate(text: str, values: Mapping[str, Literal], is_url: bool = False) -> str:
    """Fills in each `${name}`. In a URL, a value that does not begin it stays one part of it."""

    def value(placeholder: Placeholder) -> str:
        refuse_unknown(placeholder.name, values)
        if (found := values[placeholder.name].value) is None:
            raise Problem(f"the parameter '{placeholder.name}' is null, so it cannot stand in text")
        before = text[: placeholder.start]
        return _part_of_url(text_of(found), in_query="?" in before) if is_url and before else text_of(found)

    return FLOW_SYNTAX.fill(text, value)


def _part_of_url(text: str, in_query: bool) -> str:
    """Encodes what would have a meaning there. The client encodes the rest."""
    return re.sub(r"[%#&+;]" if in_query else r"[%#?/]|\A\.(?=\.?\Z)", lambda sign: f"%{ord(sign[0]):X}", text)


def text_of(value: Any) -> str:
    match value:
        case Literal():
            return text_of(value.value)
        case bool():
            return str(value).lower()
        case Decimal():
            return format(value, "f")
        case bytes():
            return value.hex()
    return str(value)


def _convert(text: str, type: DataType) -> Any:
    if type.kind is Kind.STRING:
        return text
    text = text.strip()
    if type.is_temporal and re.search(r"[.,]\d{6}0*[1-9]", text):  # Python would drop the nanoseconds.
        raise ValueError(text)
    match type.kind:
        case Kind.BOOLEAN:
            return _TRUTH[text.lower()]
        case Kind.BINARY:
            return bytes.fromhex(text)
        case Kind.DOUBLE:
            return float(text)
        case Kind.FLOAT:
            return struct.unpack("f", struct.pack("f", float(text)))[0]
        case Kind.DECIMAL:
            return _exact(text, type.precision, type.scale)
        case _ if type.is_integral:
            (low, high), whole = integer_range(type), int(_exact(text, 19, 0))
            if low <= whole <= high:
                return whole
        case Kind.DATE if (moment := datetime.fromisoformat(text)).timetz() == time():
            return moment.date()
        case Kind.TIMESTAMP_NTZ if (moment := datetime.fromisoformat(text)).tzinfo is None:
            return moment
        case Kind.TIMESTAMP:
            moment = datetime.fromisoformat(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    raise ValueError(text)


def _exact(text: str, precision: int, scale: int) -> Decimal:
    if not (value := Decimal(text)).is_finite():
        raise ValueError(text)
    digits = Context(prec=precision, traps=[Inexact, InvalidOperation])
    return value.quantize(Decimal(1).scaleb(-scale), context=digits)
