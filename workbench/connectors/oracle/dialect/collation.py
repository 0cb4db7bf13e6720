"""Oracle compares text exactly under the settings that each session is given."""

from collections.abc import Sequence
from typing import Any

from planner.expressions.nodes import Expr
from planner.sql.collation import Collation
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree


class OracleCollation(Collation):
    compares_text = places_nulls = True

    def among(self, call: CallContext, key: Expr, values: Sequence[Any]) -> Tree:
        """Oracle stores no empty string, so that key matches nothing."""
        return super().among(call, key, [value for value in values if value != ""])
