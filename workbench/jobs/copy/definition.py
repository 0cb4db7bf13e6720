"""This module declares a data loader's settings, and builds its flow for each table or group of files."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, ValidationError

from planner.applicability import RARE, When
from planner.columns.rules import ColumnRule
from planner.definition import (
    ColumnName,
    ConnectionName,
    Definition,
    ExpressionText,
    NamePattern,
    OneOrMore,
    WritableName,
    diagnose,
)
from planner.diagnostics import Diagnostic
from planner.formats import FileFormat
from planner.operators.expression import Bulk
from planner.operators.target import OnDrift
from planner.writes.load import Mode
from workbench.base.errors import DefinitionError

Job = TypeVar("Job", bound=Definition)

_OF_THE_TARGET = ("mode", "missing", "allow_empty", "on_drift")


class Loader(Definition):
    """Copies many tables or groups of files, side by side."""

    source: ConnectionName
    """The connection to read from."""
    entities: Annotated[OneOrMore[NamePattern], Field(min_length=1)]
    """Tables or files, as names or patterns: `[orders, "sales.*"]`."""
    exclude: OneOrMore[NamePattern] = ()
    """Leaves out those that match."""
    format: Annotated[FileFormat | None, RARE] = None
    """How the source's files are read."""
    target: WritableName
    """The connection to write to."""
    to: str = "$0"
    """Each target's name. `$0` is the source's, without schema or ending, and `$1` is what a wildcard matched.
    Files that get one name are loaded together."""
    target_format: Annotated[FileFormat | None, RARE] = None
    """How files are written, where `to` has no ending. The default is Parquet."""
    mode: Mode
    """How each target is written."""
    key: Annotated[OneOrMore[ColumnName], When("mode", "merge", "scd2")] = ()
    """For `merge` and `scd2`. By default it is each source table's primary key, or else its target's."""
    missing: Annotated[Literal["keep", "delete", "mark"], When("mode", "merge", "scd2")] = "keep"
    """What happens to stored rows that the source lacks."""
    incremental: ColumnName | None = None
    """A column that rises when a row is added or changed. Each run then copies only what is new."""
    create: bool = True
    """Creates the tables that are missing."""
    on_drift: Annotated[OnDrift, RARE] = OnDrift()
    """What happens when a source's columns are not its target's."""
    allow_empty: Annotated[bool, RARE] = False
    """Lets an empty source empty its target."""
    condition: ExpressionText | None = None
    """Copies only the rows for which this is true."""
    columns: Annotated[OneOrMore[ColumnRule], RARE] = ()
    """Column rules for every source. The other fields see the names that they give."""
    bulk: Annotated[OneOrMore[Bulk], RARE] = ()
    """Expressions for groups of columns, such as `{type: string, expression: trim(_)}`."""
    derive: Annotated[dict[str, ExpressionText], RARE] = {}
    """Columns to add or replace."""
    parallel: Annotated[int, Field(ge=1, le=64), RARE] = 4
    """How many loads run at a time."""

    def flow(self, source: dict[str, Any], target: dict[str, Any]) -> dict[str, Any]:
        """Returns the flow of one load. `source` and `target` are the fields that differ from load to load."""
        given = self.model_dump(include=set(Loader.model_fields), by_alias=True, exclude_defaults=True)

        def part(*keys: str) -> dict[str, Any]:
            return {key: given[key] for key in keys if key in given}

        increment = {"incremental": {"column": self.incremental}} if self.incremental else {}
        steps = {
            "source": {"connection": self.source, **source, **part("format", "columns"), **increment},
            "filter": part("condition"),
            "expression": part("bulk", "derive"),
            "target": {"connection": self.target, "create": self.create, **part(*_OF_THE_TARGET), **target},
        }
        operators: dict[str, Any] = {}
        for type, fields in steps.items():
            if fields:
                operators[type] = {"type": type, **({"input": [*operators][-1]} if operators else {}), **fields}
        return {"operators": operators}


def between(model: type[Job], source: str, target: str, verb: str, **fields: Any) -> Job:
    """Returns the settings of a job whose ends are written as `shop:orders,items` and as `mart` or `mart:raw_$0`."""
    (connection, _, names), (destination, _, to) = source.partition(":"), target.partition(":")
    if not names:
        raise DefinitionError(Diagnostic(f"'{source}' names nothing to {verb}", f"For all, write '{connection}:*'."))
    entities = tuple(name.strip() for name in names.split(","))
    try:
        return model(**{"source": connection, "entities": entities, "target": destination, "to": to or "$0", **fields})
    except ValidationError as error:
        raise DefinitionError(*diagnose(error, model)) from None
