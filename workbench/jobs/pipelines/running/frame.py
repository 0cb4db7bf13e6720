"""A frame is the place where a graph's steps run: the top of a pipeline, a group, or one pass of a loop."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from planner.diagnostics import Problem
from planner.types import BOOLEAN, DataType
from workbench.base import events
from workbench.base.cancellation import Cancellation
from workbench.jobs.pipelines.graph import StepGraph
from workbench.jobs.pipelines.rules import START, LinkState
from workbench.jobs.pipelines.running.limits import Slots
from workbench.jobs.pipelines.running.outcome import GraphOutcome
from workbench.jobs.pipelines.values import Value, find_name

if TYPE_CHECKING:
    from workbench.jobs.pipelines.running.state import RunState
    from workbench.plugin.connector import Session


@dataclass(frozen=True)
class RunFrame:
    run: RunState
    graph: StepGraph
    cancellation: Cancellation
    slots: Slots
    path: events.Path
    prefix: str = ""  # The names of its steps' records start with this, as in "regions/2/".
    # Breakpoints name its steps with this prefix, from the outermost pipeline and without pass numbers.
    address: str = ""
    outer: RunFrame | None = None
    locals: Mapping[str, Value] = field(default_factory=dict)  # These are the items of the enclosing loops.
    own: Mapping[str, Value] = field(default_factory=dict)  # These are the running step's outputs so far.
    attempt: int = 1
    callers: tuple[Path, ...] = ()  # This pipeline runs within the pipelines of these files.
    start: LinkState = START
    retries_failed: bool = True  # This is False when a held or paused run goes on, so that failed steps stay failed.
    handling: bool = False  # Its steps run because something failed.
    transaction: tuple[str, Session] | None = None

    @property
    def root(self) -> Path:
        return self.run.workspace.root

    @property
    def parameters(self) -> Mapping[str, Value]:
        return {**self.run.values, **self.locals}

    def with_locals(self, values: Mapping[str, Value]) -> RunFrame:
        return replace(self, locals={**self.locals, **values})

    def dotted(self, parts: Sequence[str]) -> Value:
        if parts[0].casefold() == "sys":
            own = self.own.get(".".join(parts).upper())
            return own or self.run.system_value(".".join(parts[1:]), self.attempt)
        if not (name := find_name(parts[0], self.graph.steps)):
            if self.outer is None:
                raise Problem(f"there is no step '{parts[0]}'")
            return self.outer.dotted(parts)
        graph, path, rest = self.graph, self.prefix + name, parts[1:]
        while len(rest) > 1 and name in graph.inner and (inside := find_name(rest[0], graph.inner[name].steps)):
            graph, name, path, rest = graph.inner[name], inside, f"{path}/{inside}", rest[1:]
        return self.run.step_value(path, ".".join(rest))

    def evaluate(self, text: str, type: DataType | None = None) -> Value:
        from workbench.jobs.pipelines.expressions import compile_expression, compute

        value = compute(compile_expression(text, self, self.run.workspace, self.run.engine, type), self.cancellation)
        return value.to(type) if type else value

    def holds(self, condition: str) -> bool:
        """Returns whether a condition is true. Null counts as false, as in a filter."""
        return bool(self.evaluate(condition, BOOLEAN).literal.value)

    def run_steps(self) -> GraphOutcome:
        from workbench.jobs.pipelines.running.runner import run_graph

        return run_graph(self)
