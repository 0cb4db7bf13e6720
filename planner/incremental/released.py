"""The streams of format 1 of the ledger, which were named after the flow, the operator, the context and the entity.

A flow's first run takes its stream over: it reads the remembered rows in their old spelling once, and removes them.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from planner.expressions.nodes import Literal
from planner.incremental.origin import StateQuestion
from planner.incremental.streams import Doubt, Stream
from planner.incremental.targets import LoadedTarget, LoadedTargets
from planner.parameters import text_of
from planner.relations import Scan
from planner.writes.ledger import readable


@dataclass(frozen=True)
class ReleasedStreamsOf(StateQuestion[Mapping[str, Mapping[str, str]]]):
    """The items of each stream that no run has taken over yet, by the stream's key. Its name is not stored."""

    connection: str


def released_name(run: Stream, scan: Scan, query: str | None, values: Mapping[str, Literal]) -> str:
    if query is None:
        subject = ".".join(scan.table.path[-2:]) or scan.entity.name
    else:
        used = sorted(name for name in values if re.search(rf"(?<!:):{re.escape(name)}\b", query))
        subject = f"a query with {[(name, text_of(values[name])) for name in used]}"
    return f"{_label(run)} from {subject}"


def unclaimed(
    run: Stream, name: str, has_secret: bool, targets: list[LoadedTarget], streams: Mapping[str, Mapping[str, str]]
) -> Doubt | None:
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
            return Doubt(f"an earlier release has loaded '{loaded[0]}' as {shown}", fix)
    return None


def _label(run: Stream) -> str:
    return f"{run.flow}.{run.operator} in {run.context or 'no context'}"
