"""This module spells DuckDB's types, constants and errors."""

from sqlglot import exp

from planner.sql.expressions.templates import Tree
from planner.sql.literals import INTEGERS, Literals, count_digits, number, string
from planner.sql.native_types import function
from planner.types import DataType, Kind


class DuckDbLiterals(Literals):
    type_names = {kind: kind.upper() for kind in (*INTEGERS, Kind.BOOLEAN, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE)}
    type_names |= {Kind.STRING: "TEXT", Kind.BINARY: "BLOB"}
    type_names |= {Kind.DATE: "DATE", Kind.TIMESTAMP_NTZ: "TIMESTAMP", Kind.TIMESTAMP: "TIMESTAMPTZ"}
    has_nan = True

    def type_name(self, type: DataType) -> str:
        if not type.is_nested:
            return super().type_name(type)
        parts = [self.type_name(child) for child in type.children]
        if type.names:
            labels = [exp.to_identifier(label, quoted=True).sql(self.dialect.sqlglot) for label in type.names]
            parts = [f"{label} {part}" for label, part in zip(labels, parts, strict=True)]
        return f"{parts[0]}[]" if type.kind is Kind.ARRAY else f"{type.kind.upper()}({', '.join(parts)})"

    def failure(self, reason: str, message: str, type: DataType) -> str:
        return f"error('{message}')"

    def binary(self, value: bytes) -> Tree:
        return function("unhex", value.hex())

    def exact(self, text: str, type: DataType, loose: bool) -> Tree:
        if count_digits(text) >= 38:  # Its parser would read a double.
            return self.cast(string(text), type)
        if type.scale and not loose and text.lstrip("-").startswith("0."):  # It would count the zero as a digit.
            return self.cast(number(text), type)
        return super().exact(text, type, loose)
