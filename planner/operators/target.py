from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from planner.applicability import RARE, On, Unless, When, unmet
from planner.columns.mapping import MapRule
from planner.definition import (
    ColumnName,
    Definition,
    EntityName,
    ExpressionText,
    InputName,
    NamePattern,
    OneOrMore,
    WritableName,
)
from planner.formats import FileFormat
from planner.operators.base import Operator, Output
from planner.operators.context import Context

_KEYED = ("merge", "scd2")
_IF_KEYED, _IF_SCD2 = When("mode", *_KEYED), When("mode", "scd2")
_IF_REPLACING = When("mode", "overwrite", *_KEYED)
_IF_LOADING = When("mode", "append", "overwrite", *_KEYED)


class OnDrift(Definition):
    added: Literal["add", "ignore", "fail"] | None = None
    """What a column that the target lacks does. The default is `add` with `create`, and for files."""
    wider: Literal["widen", "fail"] | None = None
    """What a value that needs a wider column does. The default is `widen` with `create`."""
    removed: Literal["set_null", "drop", "fail"] | None = None
    """What a column that nothing fills does. By default it stops only an overwrite that would erase its values."""


class TargetIndex(Definition):
    columns: Annotated[OneOrMore[ColumnName], Field(min_length=1)]
    """The target's columns, in order."""
    unique: bool = False
    """No two rows may have the same values in them."""

    @model_validator(mode="before")
    @classmethod
    def _from_columns(cls, data: Any) -> Any:
        return {"columns": data} if isinstance(data, str | list | tuple) else data


class TargetOperator(Operator):
    """Writes a table or files, wholly or not at all."""

    type: Literal["target"] = "target"
    input: InputName
    """The rows to write."""
    connection: WritableName
    """The connection to write to."""
    entity: EntityName = Field(min_length=1)
    """A table, a file, or a folder of parts, which ends in `/`."""
    mode: Literal["append", "overwrite", "merge", "scd2", "view"]
    """`append` adds, `overwrite` replaces, `merge` updates or inserts by key, `scd2` keeps each version of a key.
    `view` makes a view of the input, which must be computed wholly in that database."""
    key: Annotated[OneOrMore[ColumnName], _IF_REPLACING] = ()
    """The target's columns that identify a row. A merge uses the table's primary key by default."""
    create: Annotated[bool, On("database", "tables")] = False
    """Creates the table if it is missing. Files need no such word."""
    owned: Annotated[bool, On("database", "tables"), RARE] = False
    """The table is this flow's alone, so the run refuses one with rows that the flow did not make.
    An overwrite makes the table anew when its columns are no longer those of the input."""
    indexes: Annotated[OneOrMore[TargetIndex], _IF_LOADING, On("database"), RARE] = ()
    """The table gets those that it lacks: `[day, [region, day], {columns: email, unique: true}]` is three."""
    descriptions: Annotated[dict[str, str], RARE] = {}
    """What each column means, by its name. `workbench docs` shows these."""
    map: Annotated[OneOrMore[MapRule], _IF_LOADING, RARE] = ()
    """Which input column fills which target column. By default they pair by name."""
    on_drift: Annotated[OnDrift, _IF_LOADING, RARE] = OnDrift()
    """What happens when the input outgrows the target."""
    where: Annotated[ExpressionText | None, _IF_REPLACING] = None
    """The stored rows that the input stands for, by the target's columns. A new row outside them fails the run."""
    allow_empty: Annotated[bool, RARE] = False
    """Lets an empty input remove every row."""
    drained: Annotated[bool, RARE] = False
    """Another job removes the rows after each load, so a run does not check that those written last are still there."""
    verify_counts: Annotated[bool, On("database"), RARE] = True
    """Stops the run if row security, a rule or a trigger skips a row that had to change."""
    latest_by: Annotated[OneOrMore[ColumnName], _IF_KEYED] = ()
    """Of the rows with one key, the one with the greatest value here wins."""
    compare_stored: Annotated[bool, _IF_KEYED, RARE] = True
    """Keeps an older row from replacing a stored one. With false, `latest_by` only orders the rows of one input."""
    missing: Annotated[Literal["keep", "delete", "mark"], _IF_KEYED] = "keep"
    """What happens to stored rows that the input lacks. In `scd2`, `delete` ends their current version."""
    delete_when: Annotated[ExpressionText | None, _IF_KEYED] = None
    """An input row for which this is true deletes its key."""
    mark: Annotated[ColumnName | None, When("mode", "merge"), RARE] = None
    """In place of deleting a row, sets this flag or time. With `missing: mark` the default is `is_deleted`."""
    track: Annotated[OneOrMore[NamePattern], _IF_SCD2] = ()
    """The columns whose change begins a version; by default all. The others are updated in place."""
    effective: Annotated[ColumnName | None, _IF_SCD2] = None
    """The input column that says when a version begins. The default is the start of the run."""
    first_valid_from: Annotated[str | None, _IF_SCD2, Unless("effective")] = None
    """When each key's first version begins, such as 1900-01-01, so that earlier facts find it. Not with `effective`."""
    surrogate_key: Annotated[ColumnName | None, _IF_SCD2] = None
    """A column that numbers the versions."""
    valid_from: Annotated[ColumnName, _IF_SCD2, RARE] = "valid_from"
    """The column for a version's beginning."""
    valid_to: Annotated[ColumnName, _IF_SCD2, RARE] = "valid_to"
    """The column for a version's end."""
    is_current: Annotated[ColumnName, _IF_SCD2, RARE] = "is_current"
    """The column that flags the current version."""
    format: Annotated[FileFormat | None, On("files")] = None
    """How files are written, where their ending does not tell."""
    partition_by: Annotated[OneOrMore[ColumnName], On("files", "tables")] = ()
    """A subfolder for each value of these columns."""
    only_partitions: Annotated[bool, When("mode", "overwrite"), When("partition_by")] = False
    """Replaces only the partitions that the input has rows for."""

    applies_rules_itself = True

    @model_validator(mode="after")
    def _suits_the_mode(self) -> Self:
        for name, needed in unmet(self, When):
            if needed.key == "mode":
                raise ValueError(f"`{name}` is for the mode {' or '.join(needed.patterns)}, not {self.mode}")
        if self.mode == "scd2" and not self.key:
            raise ValueError("the mode scd2 needs a `key`: the columns that identify a row")
        if self.mode == "scd2" and self.missing == "mark":
            raise ValueError("scd2 marks no rows; `missing: delete` ends their current version")
        if self.only_partitions and (self.where or not self.partition_by):
            raise ValueError("`only_partitions` needs `partition_by`, and takes the place of `where`")
        if self.on_drift.removed == "drop" and not self.replaces_all:
            raise ValueError("`removed: drop` is for an overwrite of all rows, since other loads keep stored values")
        if self.first_begins and self.effective:
            raise ValueError("`effective` dates every version, so it does not go with `first_valid_from`")
        return self

    @property
    def replaces_all(self) -> bool:
        return self.mode in ("overwrite", "view") and not (self.where or self.only_partitions)

    @property
    def first_begins(self) -> datetime | None:
        if self.first_valid_from is None:
            return None
        try:
            moment = datetime.fromisoformat(self.first_valid_from)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            raise ValueError(f"`first_valid_from` is '{self.first_valid_from}', which is no date or time") from None

    @property
    def mark_name(self) -> str | None:
        return self.mark or ("is_deleted" if self.missing == "mark" else None)

    def lower(self, context: Context) -> Output:
        from planner.targets.lowering import lower_target

        if self.mode == "view":
            from planner.targets.views import lower_view

            return lower_view(self, context, context.shaped(context.input(self.input), self.columns))
        return lower_target(self, context, context.shaped(context.input(self.input), self.columns))
