"""This module builds the flow that takes a batch of a load feed's files to its table."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from planner.diagnostics import Diagnostic, Problem, suggest
from planner.facts import Entity, Table
from planner.flow import Flow
from planner.formats import REJECT_COLUMNS, FileFormat, Reading
from planner.operators.target import TargetOperator
from planner.relations import Write
from planner.templates import FLOW_SYNTAX
from planner.types import STRING, DataType, Kind, parse_type
from workbench.base.errors import RunError, raise_errors
from workbench.formats.schema import naming_file
from workbench.jobs.feeds.runner import LOCATION, TABLE, FeedRunner
from workbench.plugin.files import StoredFile


@dataclass(frozen=True, slots=True)
class InspectedFile:
    """A file that has been looked at. Files of one kind can share a flow without affecting each other."""

    file: StoredFile
    kind: Hashable
    rows: int | None = None
    schema: tuple[tuple[str, DataType], ...] = ()
    has_rejects: bool = False


class FlowBuilder:
    """A builder of flows that load many files at a time straight into the table."""

    is_ordered = False

    def __init__(self, load: FeedRunner) -> None:
        self.load, self.feed = load, load.feed

    @cached_property
    def table(self) -> Table | None:
        return self.load.database.describe(Entity(self.feed.table.connection, self.feed.table.entity))

    @property
    def keeps_rows(self) -> bool:
        """Returns whether the rows of one file are meant to be in the table still when the next file comes."""
        return not self.feed.drained

    @property
    def only_appends(self) -> bool:
        return self.keeps_rows

    def check(self) -> None:
        place, database = self.feed.table, self.load.database
        if self.table is None and not self.feed.create:
            fix = f"{suggest(place.entity or '', database.entities(), 'tables')} `create: true` creates it."
            raise self._error(f"'{place.connection}' has no table '{place.entity}'", fix, TABLE, "entity")
        _ = self._own_types

    def inspect(self, file: StoredFile) -> InspectedFile:
        """Raises for a file that cannot be read."""
        feed = self.feed
        with naming_file(file.path):
            format = (feed.format or FileFormat()).of_file(file.path, self.load.folder.format)
        is_untyped = not (format.type and format.plugin.has_types)  # An archive has no type until it is opened.
        schema = self._table_types if is_untyped else self._own_types
        reading = Reading(feed.format, tuple(feed.columns), schema, inherits=True)
        columns, rows, error = self.load.folder.summary(file, reading)
        if error and feed.max_rejects is None:
            raise RunError(*error)
        return InspectedFile(file, file if error else (columns, is_untyped), rows, schema, bool(error))

    def flow(self, batch: Sequence[InspectedFile]) -> Flow:
        source = self._source(batch) | self.load.written("columns", "file_name_column", "row_number_column")
        source["schema"] = {FLOW_SYNTAX.escape(name): str(type) for name, type in batch[0].schema}
        operators = {LOCATION: source, TABLE: self._target(LOCATION)}
        if batch[0].has_rejects:
            source["max_rejects"] = self.feed.max_rejects
            operators["rejects"] = self._target(f"{LOCATION}.rejected") | {
                "entity": rejects_table(self.feed.table.entity or ""),
                "columns": [{"include": list(REJECT_COLUMNS)}],
                "map": [],
                "on_drift": {},
                "create": True,
            }
        return self.load.flow(operators)

    def _source(self, batch: Sequence[InspectedFile]) -> dict[str, Any]:
        files = [FLOW_SYNTAX.escape(inspected.file.path) for inspected in batch]
        return {"type": "source", **self.feed.location.model_dump(), "files": files, **self.load.written("format")}

    def _target(self, input: str) -> dict[str, Any]:
        place = self.feed.table.model_dump(exclude_none=True)
        given = self.load.written("map", "create", "on_drift")
        return {"type": "target", "input": input, **place, "mode": "append", **given}

    @cached_property
    def _own_types(self) -> tuple[tuple[str, DataType], ...]:
        types = []
        for name, text in self.feed.schema_.items():
            try:
                types.append((name, parse_type(text)))
            except Problem as problem:
                raise self._error(problem.diagnostic.message, problem.diagnostic.fix, "schema", name) from None
        return tuple(types)

    @cached_property
    def _table_types(self) -> tuple[tuple[str, DataType], ...]:
        """Text is read as the table would have it. A table that the feed creates may widen, so only text counts."""
        columns = self.table.columns if self.table and not self.feed.map else ()
        plain = (
            each
            for each in columns
            if each.type.is_numeric or each.type.is_temporal or each.type.kind is Kind.BOOLEAN or each.type == STRING
        )
        types = {
            each.name.casefold(): (each.name, each.type)
            for each in plain
            if each.type == STRING or not self.feed.create
        }
        for added in filter(None, (self.feed.file_name_column, self.feed.row_number_column)):
            types.pop(added.casefold(), None)
        return tuple((types | {name.casefold(): (name, type) for name, type in self._own_types}).values())

    def _error(self, message: str, fix: str | None, *field: str) -> Exception:
        return self.load.document.error(Diagnostic(message, fix, field=field))


class UserFlowBuilder(FlowBuilder):
    """A builder that runs the user's flow on one file at a time, in name order, since it may merge or aggregate."""

    is_ordered = True

    @property
    def keeps_rows(self) -> bool:
        emptied = (each.drained or (each.mode == "overwrite" and not each.where) for each in self._own_targets)
        return super().keeps_rows and not any(emptied)

    @property
    def only_appends(self) -> bool:
        return self.keeps_rows and all(each.mode == "append" for each in self._own_targets)

    @cached_property
    def _own_targets(self) -> list[TargetOperator]:
        """Returns the flow's targets that write the feed's table."""
        operators = self.load.workspace.flow(self.feed.flow or "").operators.values()
        return [
            each for each in operators if isinstance(each, TargetOperator) and each.entity == self.feed.table.entity
        ]

    def check(self) -> None:
        if self._input_source and self._output:
            super().check()

    def inspect(self, file: StoredFile) -> InspectedFile:
        return InspectedFile(file, kind=file)

    def flow(self, batch: Sequence[InspectedFile]) -> Flow:
        operators = dict(self._operators)
        operators[self._input_source] = operators[self._input_source] | self._source(batch)
        if self._output:
            operators[TABLE] = self._target(self._output)
        flow = self.load.flow(operators, **{key: value for key, value in self._data.items() if key != "operators"})
        self._refuse_other_connections(flow)
        return flow

    @cached_property
    def _data(self) -> dict[str, Any]:
        workspace, name = self.load.workspace, self.feed.flow or ""
        if name not in workspace.names("flow"):
            raise self._error(f"there is no flow '{name}'", suggest(name, workspace.names("flow"), "flows"), "flow")
        with workspace.locating(name):
            raise_errors(workspace.flow(name).diagnostics)
        return workspace.document(name).data

    @property
    def _operators(self) -> dict[str, dict[str, Any]]:
        return dict(self._data.get("operators") or {})

    @cached_property
    def _input_source(self) -> str:
        """Returns the flow's source on the feed's connection. Of several, it is the one with the feed's entity."""
        location = self.feed.location
        sources = {name: each for name, each in self._operators.items() if each.get("type") == "source"}
        near = [name for name, each in sources.items() if each.get("connection") == location.connection]
        names = [name for name in near if sources[name].get("entity") == location.entity] or near or list(sources)
        if len(names) != 1:
            fix = f"Give just one of its sources the connection {location.connection} and the entity {location.entity}."
            raise self._error(f"it is unclear which source of '{self.feed.flow}' takes the files", fix, "flow")
        return names[0]

    @cached_property
    def _output(self) -> str | None:
        """Returns the operator whose rows go to the table, unless the flow writes that table itself."""
        operators, flow = self._operators, self.load.workspace.flow(self.feed.flow or "")
        if self._own_targets:
            return None
        outputs = (
            f"{name}.{port}".rstrip(".")
            for name, each in flow.operators.items()
            if each.type != "target"
            for port in each.ports or ("",)
        )
        ends = [link for link in outputs if not flow.readers(link) and not link.endswith(".rejected")]
        if len(ends) != 1 or TABLE in operators:
            fix = f"Give it a target for {self.feed.table.entity}, or one last operator whose rows go there."
            raise self._error(f"it is unclear which rows of '{self.feed.flow}' are to be loaded", fix, "flow")
        return ends[0]

    def _refuse_other_connections(self, flow: Flow) -> None:
        """Only what commits together with the ledger happens exactly once."""
        load, own = self.load, self.feed.table.connection
        if all(getattr(each, "connection", own) == own for each in flow.operators.values() if each.type == "target"):
            return
        lowered = load.runtime.lower_flow(flow, load.workspace.options(flow, context=load.context))
        for root in lowered.roots:
            if isinstance(root, Write) and root.load.connection != own and not root.load.holds_rejects:
                fix = f"Write only to {own}; rejected rows may go anywhere."
                raise self._error(f"'{root.operator}' writes to another connection than the feed's table", fix, "flow")


def rejects_table(entity: str) -> str:
    return f"{entity[:-1]}_rejects{entity[-1]}" if entity.endswith(('"', "`")) else f"{entity}_rejects"
