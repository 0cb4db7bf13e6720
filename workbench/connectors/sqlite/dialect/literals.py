"""This module spells SQLite's types, constants and errors."""

from dataclasses import replace
from datetime import date

from sqlglot import exp

from planner.sql.dialect import Refusal
from planner.sql.expressions.failures import marked
from planner.sql.expressions.render import Renderer
from planner.sql.expressions.templates import Tree
from planner.sql.literals import INTEGERS, AnyCall, Literals, iso_text, number, string
from planner.types import DataType, Kind
from workbench.connectors.sqlite.dialect.types import NUMBER_DIGITS, is_long_decimal


class SqliteLiterals(Literals):
    type_names = dict.fromkeys((*INTEGERS, Kind.BOOLEAN), "INTEGER")
    type_names |= dict.fromkeys((Kind.STRING, Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP), "TEXT")
    type_names |= {Kind.DECIMAL: "REAL", Kind.DOUBLE: "REAL", Kind.BINARY: "BLOB"}

    def type_name(self, type: DataType) -> str:
        if is_long_decimal(type):
            raise Refusal(f"it holds only {NUMBER_DIGITS} digits exactly, and this is a {type}", "a cast to double")
        return "REAL" if type.kind is Kind.DECIMAL else super().type_name(type)

    def casts_result(self, type: DataType) -> bool:
        return type.is_numeric

    def checked(self, renderer: Renderer, call: AnyCall) -> AnyCall:
        """A sum may be a long decimal, since its form adds whole numbers and gives text."""
        super().checked(renderer, replace(call, type=call.args[0].type) if call.function == "sum" else call)
        return call

    def failure(self, reason: str, message: str, type: DataType) -> str:
        """SQLite has no function that raises, but it quotes a bad JSON path in its error."""
        return f"json_extract('0', {marked(message)})"

    def null(self, type: DataType, loose: bool) -> Tree:
        return exp.Null()

    def boolean(self, value: bool) -> Tree:
        return number(str(int(value)))

    def binary(self, value: bytes) -> Tree:
        return exp.HexString(this=value.hex())

    def exact(self, text: str, type: DataType, loose: bool) -> Tree:
        if not type.is_integral and len(text.strip("-0.").replace(".", "")) > NUMBER_DIGITS:
            raise Refusal(f"it holds only {NUMBER_DIGITS} digits exactly")
        return number(text)

    def moment(self, value: date, type: DataType) -> Tree:
        return string(iso_text(value, "microseconds"))
