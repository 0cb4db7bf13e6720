"""Looking at, moving and forgetting how far a flow's incremental sources have got."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, cast

from planner.diagnostics import Diagnostic, suggest
from planner.incremental.checkpoints import stream_name, target_names
from planner.incremental.new_rows import watermark_for
from planner.incremental.state import EPOCH, HEAD, MICROSECOND, Watermark, rows_stream
from planner.operators.source import SourceOperator
from planner.operators.target import TargetOperator
from planner.writes.load import Entry
from workbench.errors import DefinitionError, raise_errors
from workbench.writing.ledger import Ledger

if TYPE_CHECKING:
    from planner.lowering import Lowered
    from workbench.workspace.workspace import Workspace


@dataclass(frozen=True)
class State:
    """Of one source, in the ledger of one connection that its rows go to."""

    operator: str
    connection: str
    column: str
    highest: datetime | int | None = None  # of the values taken
    reads_from: datetime | int | None = None  # None: the next run reads everything
    remembered: int = 0  # rows from there on that have been taken
    changed: datetime | None = None


@dataclass(frozen=True)
class _Source:
    operator: str
    connection: str
    stream: str
    head: Watermark  # that a run would write now
    ledger: Ledger

    def state(self) -> State:
        progress = self.ledger.progress(self.stream)
        if (head := progress.watermark) is None:
            return State(self.operator, self.connection, self.head.column)
        highest = head.floor - 1 if head.is_set and head.floor is not None else progress.highest
        values = [
            EPOCH + at * MICROSECOND if head.is_time and at is not None else at
            for at in (highest, progress.floor(self.head.lookback))
        ]
        changed = datetime.fromisoformat(head.at)
        return State(self.operator, self.connection, head.column, values[0], values[1], progress.remembered, changed)


def show(workspace: Workspace, flow: str, operator: str | None = None, **run: Any) -> list[State]:
    """`run` takes a run's `parameters` and `context`, which decide whose state is meant."""
    return [source.state() for source in _sources(workspace, flow, operator, **run)]


def move(workspace: Workspace, flow: str, value: str, operator: str | None = None, **run: Any) -> list[State]:
    """Counts the rows up to and including `value` as taken, and no others."""
    sources = _sources(workspace, flow, operator, **run)
    if len(names := sorted({source.operator for source in sources})) > 1:
        raise DefinitionError(Diagnostic(f"'{flow}' has several incremental sources", f"Name one: {', '.join(names)}."))
    for source in sources:
        head = replace(source.head, floor=_position(value, source.head) + 1, is_set=True)
        source.ledger.record([Entry(source.stream, HEAD, head.text)], [source.stream, rows_stream(source.stream)])
    _record_logic(workspace, flow, **run)
    return [source.state() for source in sources]


def accept(workspace: Workspace, flow: str, **run: Any) -> None:
    """Lets an edited flow go on with the new rows, and leaves the stored rows as they are."""
    if not (lowered := _record_logic(workspace, flow, **run)).logic:
        with workspace.locating(flow):
            raise_errors(lowered.diagnostics)


def _record_logic(
    workspace: Workspace, name: str, parameters: Mapping[str, Any] | None = None, context: str | None = None
) -> Lowered:
    flow, runtime = workspace.flow(name), workspace.runtime(context)
    lowered = runtime.analyse(flow, workspace.options(flow, parameters, context), refresh=True)
    for entry in lowered.logic:
        Ledger(runtime.connectors[cast(str, entry.connection)]).record([entry])
    return lowered


def reset(workspace: Workspace, flow: str, operator: str | None = None, **run: Any) -> list[State]:
    sources = _sources(workspace, flow, operator, **run)
    for source in sources:
        source.ledger.forget(source.stream, rows_stream(source.stream))
    return [source.state() for source in sources]


def _sources(
    workspace: Workspace,
    name: str,
    operator: str | None,
    parameters: Mapping[str, Any] | None = None,
    context: str | None = None,
) -> list[_Source]:
    """From the definitions and the sources alone, since a flow whose state no longer suits it does not plan."""
    flow, runtime = workspace.flow(name), workspace.runtime(context)
    options = workspace.options(flow, parameters, context)
    operators = runtime.analyse(flow, options, refresh=True).operators
    found = {key: each for key, each in operators.items() if isinstance(each, SourceOperator) and each.incremental}
    if not found or operator not in (None, *found):
        fix = suggest(operator or "", found, "incremental sources")
        raise DefinitionError(Diagnostic(f"'{name}' has no incremental source {operator or ''}".strip(), fix))
    sources = []
    for key, source in found.items():
        if operator not in (None, key) or not source.incremental:
            continue
        lowered = runtime.analyse(flow, options, only=key)
        with workspace.locating(name):
            raise_errors(lowered.diagnostics)
        rows = lowered.outputs[key]
        stream = stream_name(flow.name, key, options.context, rows.relation, source.query, lowered.parameters)
        head = watermark_for(source.incremental, rows.scope, datetime.now(UTC))
        targets = (operators.get(target) for target in target_names(flow, key))
        connections = dict.fromkeys(target.connection for target in targets if isinstance(target, TargetOperator))
        sources += [_Source(key, each, stream, head, Ledger(runtime.connectors[each])) for each in connections]
    return sources


def _position(text: str, head: Watermark) -> int:
    try:
        if not head.is_time:
            return int(text)
        moment = datetime.fromisoformat(text.strip())
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // MICROSECOND
    except ValueError:
        fix = "Write it as 2024-01-31 or '2024-01-31 23:59:59'." if head.is_time else "Write a whole number."
        raise DefinitionError(Diagnostic(f"'{text}' is no value of '{head.column}'", fix)) from None
