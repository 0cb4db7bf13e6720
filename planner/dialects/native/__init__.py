"""How each engine's own types become Spark's, and back."""

from planner.columns.column import NativeType
from planner.sql.dialect import Dialect
from planner.sql.identifiers import split_name
from planner.sql.meanings import Meaning
from planner.sql.native_types import AnyColumn, NativeTypes
from planner.types import STRING

__all__ = ["Meaning", "NativeTypes", "meaning_of", "part_of", "split_name"]


def _named(name: str) -> Dialect:
    from workbench.plugin.discovery import dialect_named

    return dialect_named(name)


def meaning_of(column: AnyColumn) -> Meaning | None:
    """Returns what a column that is carried as text stands for, or None for any other column."""
    native = column.native
    return _named(native.engine).types.meaning(native) if native and column.type == STRING else None


def part_of(native: NativeType | None, name: str | None = None) -> NativeType | None:
    """Returns the type of an array's elements, of a map's values, or of a struct's field of that name."""
    return native and _named(native.engine).types.part(native, name)
