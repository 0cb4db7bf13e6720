"""This module migrates the streams of format 1, which were named after the flow, operator, context and entity.

A flow's first run takes its stream over: it reads the remembered rows in their old spelling once, and removes them.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from planner.expressions.nodes import Expr, Literal
from planner.incremental.identity.streams import Ambiguity, Stream
from planner.incremental.ledger.loaded_targets import LoadedTarget, LoadedTargets
from planner.incremental.ledger.target_groups import TargetGroup
from planner.incremental.origin import StateQuestion
from planner.incremental.positions import EPOCH, MICROSECOND, is_time
from planner.incremental.reading.lookback import LookbackWindow
from planner.parameters import text_of
from planner.relations import Scan, scan_of
from planner.writes.ledger import readable, stream_key


@dataclass(frozen=True)
class Format1StreamsOf(StateQuestion[Mapping[str, Mapping[str, str]]]):
    """The items of each stream that no run has taken over yet, by the stream's key. Its name is not stored."""

    connection: str


@dataclass(frozen=True)
class Format1MarkOf(StateQuestion[int | None]):
    """The highest position that any of these streams has taken."""

    connection: str
    keys: tuple[str, ...]


def format_1_name(run: Stream, scan: Scan, query: str | None, values: Mapping[str, Literal]) -> str:
    if query is None:
        subject = ".".join(scan.table.path[-2:]) or scan.entity.name
    else:
        subject = f"a query with {[(name, text_of(values[name])) for name in _used(query, values)]}"
    return f"{_label(run)} from {subject}"


def unclaimed_stream(
    run: Stream, name: str, has_secret: bool, targets: list[LoadedTarget], streams: Mapping[str, Mapping[str, str]]
) -> Ambiguity | None:
    """A stream into the same target may be this flow's own, from before a rename or with another secret.

    `name` is the run's own name in format 1. A key shows only the beginning of a name.
    """
    label, subject = readable(f"{_label(run)} from "), readable(name.removeprefix(f"{_label(run)} from "))
    for key, items in streams.items():
        shown = key.rpartition("-")[0]
        is_own = label.startswith(shown[: len(label)])
        has_subject = not is_own and subject.startswith(shown.partition("-from-")[2][: len(subject)])
        loaded = LoadedTargets.among(items).names
        if (has_subject or (is_own and has_secret)) and any(t.is_called(name) for t in targets for name in loaded):
            fix = "If that was this flow, run it once with the name, the context and the secrets that it had then."
            return Ambiguity(f"an earlier release has loaded '{loaded[0]}' as {shown}", fix)
    return None


def taken_with_other_values(
    window: LookbackWindow, run: Stream, query: str, group: TargetGroup, among: Expr | None
) -> Ambiguity | None:
    """Format 1 had a stream for each set of a query's values, and did not store them. `among` narrows the rows."""
    facts, values, label = window.context.facts, window.context.parameters, readable(f"{_label(run)} from ")
    keys = tuple(
        key
        for key, items in facts[Format1StreamsOf(group.connection)].items()
        if label.startswith(key.rpartition("-")[0][: len(label)])
        and any(each.is_called(name) for each in group.loaded for name in LoadedTargets.among(items).names)
    )
    if not keys:
        return None
    used = _used(query, values)
    if used and set(used) <= window.selection.query.separating & run.choice.values.keys():
        # Other values chose other rows, unless the query has gained a parameter since.
        fewer = (
            {name: values[name] for name in some} for size in range(len(used)) for some in combinations(used, size)
        )
        if not any(stream_key(format_1_name(run, scan_of(window.rows), query, each)) in keys for each in fewer):
            return None
    mark = facts[Format1MarkOf(group.connection, keys)]
    if mark is None or not window.has_rows_up_to(mark, among):
        return None
    shown = EPOCH + mark * MICROSECOND if is_time(window.cursor) else mark
    return Ambiguity(f"an earlier release has taken rows up to {shown}, with other parameters in the query")


def _used(query: str, values: Mapping[str, Literal]) -> list[str]:
    return sorted(name for name in values if re.search(rf"(?<!:):{re.escape(name)}\b", query))


def _label(run: Stream) -> str:
    return f"{run.flow}.{run.operator} in {run.context or 'no context'}"
