"""This module spells PostgreSQL's types, constants and errors."""

from dataclasses import replace

from planner.expressions.nodes import Call, Expr, Ref
from planner.sql.dialect import Refusal
from planner.sql.expressions.failures import marked
from planner.sql.expressions.open_numbers import is_open
from planner.sql.expressions.render import Renderer
from planner.sql.expressions.templates import Tree
from planner.sql.literals import INTEGERS, AnyCall, Literals, string, types_computed
from planner.sql.native_types import function
from planner.types import STRING, DataType, Kind, element_type

_NEVER_ROUND = frozenset({"=", "<=>", "<", "<=", ">", ">=", "in", "isnull", "isnotnull", "count"})
_IN_ANY_ENCODING = ("=", "<=>", "in", "case", "coalesce")


class PostgresLiterals(Literals):
    type_names = {kind: kind.upper() for kind in (*INTEGERS, Kind.BOOLEAN, Kind.DECIMAL)} | {Kind.TINYINT: "SMALLINT"}
    type_names |= {Kind.FLOAT: "REAL", Kind.DOUBLE: "DOUBLE PRECISION", Kind.STRING: "TEXT", Kind.BINARY: "BYTEA"}
    type_names |= {Kind.DATE: "DATE", Kind.TIMESTAMP_NTZ: "TIMESTAMP", Kind.TIMESTAMP: "TIMESTAMPTZ"}
    has_nan = True

    def type_name(self, type: DataType) -> str:
        is_flat_array = type.kind is Kind.ARRAY and not type.children[0].is_nested
        return self.type_name(type.children[0]) + "[]" if is_flat_array else super().type_name(type)

    def checked(self, renderer: Renderer, call: AnyCall) -> AnyCall:
        super().checked(renderer, call)
        needs_utf8 = call.function not in _IN_ANY_ENCODING and STRING in types_computed(call)
        if needs_utf8 and "utf8" not in self.dialect.traits:
            raise Refusal("its encoding is not UTF-8")
        if call.function in _NEVER_ROUND:
            return call
        return replace(call, args=tuple(_with_planned_places(renderer, call, arg) for arg in call.args))

    def failure(self, reason: str, message: str, type: DataType) -> str:
        """The clock keeps PostgreSQL's planner from evaluating the cast ahead of the rows."""
        return f"CAST(CAST(CAST({marked(message)} || clock_timestamp() AS INT) AS TEXT) AS {self.type_name(type)})"

    def text(self, value: str) -> Tree:
        tree = super().text(value)
        if "utf8" not in self.dialect.traits and not value.isascii():
            raise Refusal("its encoding is not UTF-8")
        return tree

    def binary(self, value: bytes) -> Tree:
        return function("decode", value.hex(), "hex")

    def exact(self, text: str, type: DataType, loose: bool) -> Tree:
        return super().exact(text, type, loose or type.scale > 0)

    def floating(self, text: str, type: DataType) -> Tree:
        return self.cast(string(text), type)


def _with_planned_places(renderer: Renderer, call: AnyCall, argument: Expr) -> Expr:
    """Returns the argument such that a `numeric` with no precision raises where it has more places than planned."""
    if not (isinstance(argument, Ref) and is_open(argument.column)):
        return argument
    places = element_type(argument.type).scale
    cast = renderer.context(Call("cast", (argument,), argument.type))
    if call.function == "round" and call.type.scale < places:  # It rounds on purpose, so its form must not check.
        return cast.expr(cast.tree(argument), argument.type)
    is_longer = (
        f"EXISTS (SELECT FROM UNNEST(:it) AS elements (x) WHERE x <> ROUND(x, {places}))"
        if argument.type.is_nested
        else f"SCALE(:it) > {places} AND :it <> ROUND(:it, {places})"
    )
    failure = f"FAIL('a value has over {places} decimal places; declare more under `schema` for the column ', :name)"
    tree = cast.sql(f"CASE WHEN {is_longer} THEN {failure} ELSE :it END", it=argument, name=argument.column.name)
    return cast.expr(tree, argument.type)
