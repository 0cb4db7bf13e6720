"""This module declares a migration's settings."""

from typing import Annotated

from pydantic import Field

from planner.definition import ConnectionName, Definition, NamePattern, OneOrMore, WritableName


class Migration(Definition):
    """Creates tables with their structure in another database, loads them from one snapshot, and compares them."""

    source: ConnectionName
    """The database to read from."""
    entities: Annotated[OneOrMore[NamePattern], Field(min_length=1)]
    """Tables, as names or patterns: `[orders, "sales.*"]`."""
    exclude: OneOrMore[NamePattern] = ()
    """Leaves out those that match."""
    target: WritableName
    """The database to write to."""
    to: str = "$0"
    """Each new table's name. `$0` is the source's, without schema, and `$1` is what a wildcard matched."""
    types: dict[str, Annotated[str, Field(min_length=1)]] = {}
    """The target's own type for each pattern of `table.column`, in place of the closest one."""
    without: OneOrMore[NamePattern] = ()
    """Leaves out the indexes and constraints with these names."""
    replace: bool = False
    """Drops the tables that the target has already, with their rows."""
    compare: bool = True
    """Compares each table with the snapshot once it is loaded."""
    parallel: Annotated[int, Field(ge=1, le=64)] = 4
    """How many tables are worked on at a time."""
    dry_run: bool = False
    """Only returns the statements, and changes nothing."""
