"""This module declares the fields of a feed's file."""

import os
from collections.abc import Mapping
from datetime import timedelta
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from planner.applicability import RARE, Unless, When, unmet
from planner.columns.mapping import MapRule
from planner.columns.rules import ColumnRule
from planner.definition import (
    ColumnName,
    ConnectionName,
    DatabaseName,
    Definition,
    EntityName,
    FlowName,
    FolderName,
    NamePattern,
    OneOrMore,
    SqlText,
    TypeName,
)
from planner.durations import Duration
from planner.formats import FileFormat
from planner.operators.rejects import RejectLimit
from planner.operators.target import OnDrift
from workbench.jobs.copy.definition import Loader

_OF_THE_SOURCE = ("schema_", "file_name_column", "row_number_column", "max_rejects")
_LOAD, _EXPORT = When("type", "load"), When("type", "export")
_AnyCase = BeforeValidator(lambda text: text.lower() if isinstance(text, str) else text)


def _in_minutes(value: Any) -> Any:
    return f"{value}m" if str(value).replace(".", "", 1).isdigit() else value


def _not_zero(interval: timedelta) -> timedelta:
    if not interval:
        raise ValueError("an interval is longer than 0")
    return interval


Interval = Annotated[Duration, BeforeValidator(_in_minutes), AfterValidator(_not_zero)]


class Location(Definition):
    connection: FolderName
    """A files connection."""
    entity: EntityName = Field(min_length=1)
    """For a load, a pattern of files or a folder. For an export, a folder."""


class FeedTable(Definition):
    connection: DatabaseName
    """A database connection."""
    entity: EntityName | None = None
    """The table."""
    query: SqlText | None = None
    """For an export, in place of `entity`: a query in the database's own SQL."""

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if bool(self.entity) == bool(self.query):
            raise ValueError("give `entity` or `query`, not both" if self.query else "'entity' is missing")
        return self


class Feed(Definition):
    """Loads new files into a table, or exports new rows into files, each once."""

    fixed_while_started: ClassVar[set[str]] = {"type", "location", "table", "key_column"}

    type: Annotated[Literal["load", "export"], _AnyCase]
    """`load` takes files into the table; `export` writes the table's rows to files."""
    description: Annotated[str | None, RARE] = None
    """What the feed is for."""
    location: Location
    """Where the files are, or go."""
    table: FeedTable
    """Where the rows go, or come from."""
    format: FileFormat | None = None
    """Of the files. A load goes by each file's ending unless told."""
    interval: Interval = timedelta(minutes=15)
    """From one run of a started feed to the next. A bare number is minutes."""
    priority: Annotated[Literal["low", "medium", "high"], _AnyCase, RARE] = "medium"
    """How many batches of files load at once: one, four, or one for each core."""
    columns: Annotated[OneOrMore[ColumnRule], Unless("flow"), RARE] = ()
    """Column rules, applied to each file or to the exported rows."""
    schema_: Annotated[dict[str, TypeName], _LOAD, Unless("flow"), RARE] = Field({}, alias="schema")
    """Load: the types of the files' columns. The default is the table's."""
    file_name_column: Annotated[str | None, _LOAD, Unless("flow"), RARE] = None
    """Load: adds a column of this name, with each row's file."""
    row_number_column: Annotated[str | None, _LOAD, Unless("flow"), RARE] = None
    """Load: adds a column of this name, with each row's number in its file."""
    map: Annotated[OneOrMore[MapRule], _LOAD, RARE] = ()
    """Load: which of a file's columns fills which of the table's. By default they pair by name."""
    create: Annotated[bool, _LOAD] = False
    """Load: creates the table if it is missing, and adds new columns to it."""
    on_drift: Annotated[OnDrift, _LOAD, RARE] = OnDrift()
    """Load: what happens when the files' columns are not the table's."""
    drained: Annotated[bool, _LOAD, RARE] = False
    """Load: another job removes the table's rows, so a run does not check that those loaded last are still there."""
    max_rejects: Annotated[RejectLimit | None, _LOAD, Unless("flow")] = None
    """Load: how many unreadable rows of a file go to the table NAME_rejects before the file fails."""
    flow: Annotated[FlowName | None, _LOAD] = None
    """Load: a flow that each file passes through, in place of what its source of files names."""
    archive: Annotated[str | None, _LOAD] = None
    """Load: a folder of the same connection to which loaded files are moved."""
    on_change: Annotated[Literal["load", "fail", "ignore"] | None, _LOAD, RARE] = None
    """Load: what a new content under a loaded file's name does. The default is `load` with `archive`, else `fail`."""
    settle: Annotated[Duration | None, _LOAD, RARE] = None
    """Load: how long a file must have been left alone. The default is `1s` on disk, and `5s` on a server."""
    key_column: Annotated[ColumnName | None, _EXPORT] = None
    """Export: a time, date or whole number that tells new rows. Without one, each run exports all rows."""
    lookback: Annotated[str | None, _EXPORT, RARE] = None
    """Export: how late a row may commit and still be exported. The default is `1h`."""
    partition_by: Annotated[OneOrMore[ColumnName], _EXPORT] = ()
    """Export: a subfolder for each value of these columns."""

    @model_validator(mode="before")
    @classmethod
    def _query_beside_the_table(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "query" not in data or not isinstance(data.get("table") or {}, dict):
            return data
        query = data["query"] if isinstance(data["query"], dict) else {"query": data["query"]}
        rest = {key: value for key, value in data.items() if key != "query"}
        return rest | {"table": (data.get("table") or {}) | query}

    @model_validator(mode="after")
    def _suits_its_type(self) -> Self:
        for name, needed in unmet(self, When):
            raise ValueError(f"`{name}` is for {needed.patterns[0]} feeds")
        if self.type == "load" and self.table.query:
            raise ValueError("a load needs a table's `entity`; a `query` is for export feeds")
        if self.type == "export" and not (self.format and self.format.type):
            raise ValueError("an export needs a `format`: csv, json, jsonl, parquet or xml")
        if self.flow and (own := self.model_fields_set & {"columns", *_OF_THE_SOURCE}):
            raise ValueError(f"with a `flow`, `{own.pop().rstrip('_')}` belongs to that flow's source")
        return self

    @property
    def loads_changes(self) -> bool:
        return self.on_change == "load" if self.on_change else self.archive is not None

    @property
    def parallelism(self) -> int:
        return {"low": 1, "medium": 4, "high": min(max(os.cpu_count() or 1, 4), 64)}[self.priority]


class ReplicatedTables(Definition):
    connection: DatabaseName
    """The database to read."""
    tables: Annotated[OneOrMore[NamePattern], Field(min_length=1)] = ("*",)
    """Names or patterns: `[orders, "sales.*"]`. A new table that matches joins in."""
    exclude: OneOrMore[NamePattern] = ()
    """Leaves out those that match."""


class ReplicaTarget(Definition):
    connection: ConnectionName
    """A connection that can merge."""
    entity: str = Field("$0", min_length=1)
    """Each target's name. `$0` is the source's, without its schema, and `$1` is what a wildcard matched."""
    replace: bool = False
    """Lets the feed take over a table that has other rows, which it then changes or deletes."""


class Replication(Definition):
    """Keeps tables equal to those of another database."""

    fixed_while_started: ClassVar[set[str]] = {"type", "to"}

    type: Annotated[Literal["replicate"], _AnyCase]
    """`replicate` copies the tables once, and then their changes."""
    description: Annotated[str | None, RARE] = None
    """What the feed is for."""
    source: ReplicatedTables = Field(alias="from")
    """The tables to replicate."""
    to: ReplicaTarget
    """Where they go."""
    capture: Literal["auto", "log", "triggers", "compare"] = "auto"
    """How changes are found. `auto` takes the first of the others that the source safely allows."""
    interval: Interval = timedelta(minutes=1)
    """How often a started feed compares the tables that nothing watches, and tries again after a failure."""

    @property
    def loader(self) -> Loader:
        """Returns the copy that pairs the same tables."""
        tables = {"entities": self.source.tables, "exclude": self.source.exclude, "to": self.to.entity}
        ends = {"source": self.source.connection, "target": self.to.connection}
        return Loader.model_validate({**ends, **tables, "mode": "append"})


AnyFeed = Feed | Replication


def feed_model(data: Mapping[str, Any]) -> type[AnyFeed]:
    return Replication if str(data.get("type")).lower() == "replicate" else Feed
