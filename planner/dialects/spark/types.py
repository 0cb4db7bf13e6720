"""Spark's types are the planner's own."""

from planner.columns.column import NativeType
from planner.sql.meanings import Meaning
from planner.sql.native_types import NativeTypes
from planner.types import DataType


class SparkTypes(NativeTypes):
    def holds(self, type: DataType) -> bool:
        return True

    def meaning(self, native: NativeType) -> Meaning | None:
        return Meaning(native.name)

    def part(self, native: NativeType, name: str | None = None) -> NativeType | None:
        return native
