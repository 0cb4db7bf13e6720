"""This module sends the start and end of a flow's run as OpenLineage events, through that project's own client."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import InputDataset, Job, OutputDataset, Run, RunEvent, RunState
from openlineage.client.facet_v2 import (
    column_lineage_dataset,
    error_message_run,
    output_statistics_output_dataset,
    parent_run,
    schema_dataset,
    tags_run,
)
from openlineage.client.uuid import generate_new_uuid

from planner.facts import Entity, TableOf
from planner.flow import Flow
from planner.incremental.origin import OriginOf
from planner.lineage.targets import TargetLineage, trace_target
from planner.lowering import lower
from planner.sql.identifiers import split_name
from planner.types import DataType
from workbench.base import secrets
from workbench.base.errors import Canceled
from workbench.base.log import warn
from workbench.reporting.settings import OpenLineage
from workbench.runtime.history.recording import message_of

if TYPE_CHECKING:
    from workbench.runtime.execution.runtime import Options, Runtime
    from workbench.runtime.results import Counts

PRODUCER = "urn:flow-workbench"


class LineageEvents:
    """No event that fails changes the run's outcome. Its reason goes to the log."""

    def __init__(self, settings: OpenLineage, root: Path, runtime: Runtime, flow: Flow, options: Options) -> None:
        self._settings, self._root, self._runtime, self._flow, self._options = settings, root, runtime, flow, options
        self._targets: dict[str, tuple[tuple[str, str], TargetLineage]] = {}
        self._id, self._facts = str(generate_new_uuid()), runtime.facts(options)

    @contextmanager
    def around(self, run: str) -> Iterator[dict[str, Counts]]:
        """The block puts each target's counts into the mapping that it gets."""
        counts: dict[str, Counts] = {}
        self._emit(RunState.START, run, counts)
        try:
            yield counts
        except BaseException as error:
            state = RunState.ABORT if isinstance(error, Canceled | KeyboardInterrupt) else RunState.FAIL
            self._emit(state, run, {}, error)
            raise
        self._emit(RunState.COMPLETE, run, counts)

    def _emit(
        self, state: RunState, run: str, counts: Mapping[str, Counts], error: BaseException | None = None
    ) -> None:
        try:
            if state is RunState.START:
                self._trace()
            read = {place: types for _, each in self._targets.values() for place, types in each.sources.items()}
            event = RunEvent(
                eventType=state,
                eventTime=datetime.now(UTC).isoformat(),
                producer=PRODUCER,
                run=Run(self._id, _run_facets(run, error)),
                job=Job(self._namespace, self._flow.name),
                inputs=[
                    InputDataset(*self._name(*place), facets={"schema": _schema(types)})
                    for place, types in read.items()
                ],
                outputs=[self._output(*each, counts.get(operator)) for operator, each in self._targets.items()],
            )
            self._client().emit(event)
        except Exception as failure:  # The client's transports raise whatever their libraries do.
            warn(f"the OpenLineage event {state.value} was not sent: {message_of(failure)}", run)

    @property
    def _namespace(self) -> str:
        return self._settings.namespace or os.environ.get("OPENLINEAGE_NAMESPACE") or self._root.name

    def _client(self) -> OpenLineageClient:
        if not self._settings.url:
            return OpenLineageClient()
        transport: dict[str, Any] = {"type": "http", "url": secrets.expand(self._settings.url, self._root, "url")}
        if key := self._settings.api_key:
            transport["auth"] = {
                "type": "api_key",
                "apiKey": secrets.expand(key, self._root, "api_key", is_secret=True),
            }
        return OpenLineageClient(config={"transport": transport | {"retry": {"total": 1}}})

    def _trace(self) -> None:
        facts = self._facts
        for write in lower(self._flow, facts, replace(self._options.bindings(), columns_only=True)).full_writes:
            place = write.load.connection, write.load.entity
            self._targets[write.operator] = place, trace_target(write, self._flow, facts)

    def _name(self, connection: str, entity: str) -> tuple[str, str]:
        """Returns the namespace and name by OpenLineage's conventions, so that other tools' datasets match."""
        origin, kind = self._facts[OriginOf(connection)], self._runtime.connectors.settings[connection].type
        place = origin.database.partition(":")[2]  # Only a system without a server's address is known by this.
        if not self._runtime.connectors[connection].system().dialect:
            if (url := urlsplit(place)).netloc:
                return f"{url.scheme}://{url.netloc}", secrets.redact(f"{url.path}/{entity}".lstrip("/"))
            return "file", (self._root / place / entity).resolve().as_posix()
        stored = self._facts[TableOf(Entity(connection, entity))]
        *qualifiers, table = stored.path if stored else split_name(entity)
        schema = qualifiers[-1] if qualifiers else origin.schema
        if not origin.address:
            return f"{kind}://{(self._root / place).resolve().as_posix()}", table
        return f"{kind}://{origin.address}", ".".join(filter(None, (origin.database, schema, table)))

    def _output(self, place: tuple[str, str], lineage: TargetLineage, counts: Counts | None) -> OutputDataset:
        fields = {
            name: column_lineage_dataset.Fields(
                [column_lineage_dataset.InputField(*self._name(*each[:2]), each.name) for each in sorted(origins)]
            )
            for name, origins in lineage.origins.items()
        }
        traced = column_lineage_dataset.ColumnLineageDatasetFacet(fields=fields)
        written = output_statistics_output_dataset.OutputStatisticsOutputDatasetFacet
        statistics: dict[str, Any] = {"outputStatistics": written(rowCount=counts.rows)} if counts else {}
        facets: dict[str, Any] = {"schema": _schema(lineage.types), "columnLineage": traced}
        return OutputDataset(*self._name(*place), facets=facets, outputFacets=statistics)


def _schema(types: Mapping[str, DataType]) -> Any:
    fields = [schema_dataset.SchemaDatasetFacetFields(name, str(type)) for name, type in types.items()]
    return schema_dataset.SchemaDatasetFacet(fields=fields)


def _run_facets(run: str, error: BaseException | None) -> dict[str, Any]:
    facets: dict[str, Any] = {"tags": tags_run.TagsRunFacet([tags_run.TagsRunFacetFields("workbench_run", run)])}
    if len(parent := os.environ.get("OPENLINEAGE_PARENT_ID", "").rsplit("/", 2)) == 3:
        facets["parent"] = parent_run.ParentRunFacet(parent_run.Run(parent[2]), parent_run.Job(parent[0], parent[1]))
    if error:
        facets["errorMessage"] = error_message_run.ErrorMessageRunFacet(message_of(error), "python")
    return facets
