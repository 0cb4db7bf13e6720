"""Spark's types are the planner's own. A native type with Spark's tag belongs to a computed value."""

from planner.sql.meanings import Meaning
from planner.sql.native_types import NativeTypes
from planner.types import DataType


class SparkTypes(NativeTypes):
    meanings = {meaning.value: meaning for meaning in Meaning}
    unlisted_meaning = None

    def holds(self, type: DataType) -> bool:
        return True
