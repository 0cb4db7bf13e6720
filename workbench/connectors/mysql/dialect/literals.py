"""This module spells the types, constants and errors of MySQL and MariaDB."""

from planner.sql.dialect import Refusal
from planner.sql.expressions.failures import marked
from planner.sql.expressions.templates import Tree
from planner.sql.literals import INTEGERS, Literals
from planner.sql.native_types import function
from planner.types import DataType, Kind

MOST_PLACES = 30


class MySqlLiterals(Literals):
    type_names = {
        **dict.fromkeys((*INTEGERS, Kind.BOOLEAN), "SIGNED"),
        **dict.fromkeys((Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP), "DATETIME(6)"),
        **{kind: kind.upper() for kind in (Kind.DECIMAL, Kind.DOUBLE, Kind.BINARY, Kind.DATE)},
        Kind.STRING: "CHAR",
    }

    def type_name(self, type: DataType) -> str:
        if type.scale > MOST_PLACES:
            raise Refusal(f"it keeps only {MOST_PLACES} decimal places, and this is a {type}")
        return super().type_name(type)

    def failure(self, reason: str, message: str, type: DataType) -> str:
        """The error for an overflow quotes the expression and not its value, so it can carry only the reason."""
        return f"(9223372036854775807 + LENGTH({marked(reason.removesuffix(': '))}))"

    def binary(self, value: bytes) -> Tree:
        return function("unhex", value.hex())

    def exact(self, text: str, type: DataType, loose: bool) -> Tree:
        return super().exact(text, type, loose or type.is_integral)
