"""This module spells Oracle's types and constants."""

from datetime import date, datetime

from sqlglot import exp

from planner.sql.dialect import Refusal
from planner.sql.expressions.templates import Tree
from planner.sql.literals import INTEGERS, Literals, iso_text, number
from planner.sql.native_types import function
from planner.types import DataType, Kind


class OracleLiterals(Literals):
    type_names = {kind: f"NUMBER({digits})" for kind, digits in zip(INTEGERS, (3, 5, 10, 19), strict=True)}
    type_names |= {Kind.DECIMAL: "NUMBER", Kind.DOUBLE: "BINARY_DOUBLE", Kind.STRING: "VARCHAR2(4000)"}
    type_names |= {Kind.DATE: "DATE", Kind.TIMESTAMP_NTZ: "TIMESTAMP(6)", Kind.TIMESTAMP: "TIMESTAMP(6) WITH TIME ZONE"}

    def casts_result(self, type: DataType) -> bool:
        return False

    def null(self, type: DataType, loose: bool) -> Tree:
        return exp.Null() if loose else super().null(type, loose)

    def boolean(self, value: bool) -> Tree:
        return exp.EQ(this=number("1"), expression=number(str(int(value))))

    def text(self, value: str) -> Tree:
        tree = super().text(value)
        if not 0 < len(value.encode()) <= 4000:
            raise Refusal("its strings end at 4000 bytes" if value else "it reads the empty string as null")
        return tree

    def binary(self, value: bytes) -> Tree:
        raise Refusal("it reads empty bytes as null")

    def exact(self, text: str, type: DataType, loose: bool) -> Tree:
        return number(text)

    def floating(self, text: str, type: DataType) -> Tree:
        return self.cast(number(text), type)

    def moment(self, value: date, type: DataType) -> Tree:
        if type.kind is Kind.TIMESTAMP:
            text = iso_text(value, "microseconds") + " +00:00"
            return function("to_timestamp_tz", text, "YYYY-MM-DD HH24:MI:SS.FF6 TZH:TZM")
        if isinstance(value, datetime):
            return function("to_timestamp", iso_text(value, "microseconds"), "YYYY-MM-DD HH24:MI:SS.FF6")
        return function("to_date", iso_text(value), "YYYY-MM-DD")
