"""The SQL of Spark."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from planner.sql.dialect import Dialect

if TYPE_CHECKING:
    from planner.functions.forms import Forms
    from planner.sql.capabilities import Capabilities
    from planner.sql.collation import Collation
    from planner.sql.literals import Literals
    from planner.sql.native_types import NativeTypes


class SparkDialect(Dialect):
    name = sqlglot = "spark"
    title = "Spark"

    @cached_property
    def capabilities(self) -> Capabilities:
        from planner.dialects.spark.capabilities import capabilities

        return capabilities(self)

    @cached_property
    def types(self) -> NativeTypes:
        from planner.dialects.spark.types import SparkTypes

        return SparkTypes(self)

    @cached_property
    def literals(self) -> Literals:
        from planner.dialects.spark.literals import SparkLiterals

        return SparkLiterals(self)

    @cached_property
    def collation(self) -> Collation:
        from planner.dialects.spark.collation import SparkCollation

        return SparkCollation(self)

    @cached_property
    def functions(self) -> Forms:
        from planner.dialects.spark.functions import FORMS

        return FORMS


SPARK = SparkDialect((4, 3))
