"""This module spells Spark's types and constants."""

import re
from datetime import timedelta
from decimal import Decimal

from planner.expressions.nodes import Literal
from planner.sql.expressions.templates import Tree
from planner.sql.literals import Literals, number, string
from planner.sql.native_types import function
from planner.types import DataType, Kind


class SparkLiterals(Literals):
    type_names = {kind: kind.upper() for kind in Kind}
    has_nan = True

    def type_name(self, type: DataType) -> str:
        return str(type) if type.is_nested else str(type).upper()

    def short_circuit(self, operator: str) -> str:
        """Spark's optimizer would turn a plain CASE back into AND."""
        return f"coalesce({super().short_circuit(operator)}, FALSE)"

    def constant(self, literal: Literal, loose: bool = False) -> Tree:
        if not isinstance(literal.value, timedelta):
            return super().constant(literal, loose)
        seconds = Decimal(literal.value // timedelta(microseconds=1)).scaleb(-6)
        return function("make_dt_interval", 0, 0, 0, number(f"{seconds:f}"))

    def text(self, value: str) -> Tree:
        """Spark would replace ${name} with a setting, even inside a string, so the text is split there."""
        parts = re.split(r"(?<=\$)(?=\{)", value)
        return function("concat", *parts) if len(parts) > 1 else string(value)

    def binary(self, value: bytes) -> Tree:
        return function("unhex", value.hex())
