"""This module declares a comparison's settings."""

from typing import Annotated

from pydantic import Field

from planner.applicability import RARE
from planner.definition import ColumnName, ConnectionName, Definition, ExpressionText, NamePattern, OneOrMore
from planner.formats import FileFormat


class Comparison(Definition):
    """Compares the columns and rows of many tables or files."""

    source: ConnectionName
    """The connection that holds the originals."""
    entities: Annotated[OneOrMore[NamePattern], Field(min_length=1)]
    """Tables or files, as names or patterns: `[orders, "sales.*"]`."""
    exclude: OneOrMore[NamePattern] = ()
    """Leaves out those that match."""
    format: Annotated[FileFormat | None, RARE] = None
    """How the source's files are read."""
    target: ConnectionName
    """The connection that holds the copies."""
    to: str = "$0"
    """Each copy's name. `$0` is the source's, without schema or ending, and `$1` is what a wildcard matched."""
    target_format: Annotated[FileFormat | None, RARE] = None
    """How the target's files are read."""
    key: OneOrMore[ColumnName] = ()
    """What tells rows apart. By default it is the source's primary key, or else the target's."""
    drop: OneOrMore[NamePattern] = ()
    """Columns that are not compared."""
    condition: ExpressionText | None = None
    """Compares only the rows, on both sides, for which this is true."""
    examples: Annotated[int, Field(ge=0, le=10_000), RARE] = 5
    """How many rows to show of each kind of difference, for each table."""
    parallel: Annotated[int, Field(ge=1, le=64), RARE] = 4
    """How many tables are compared at a time."""
