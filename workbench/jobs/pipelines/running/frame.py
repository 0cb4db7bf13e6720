"""Where a graph's steps run: at the top of a pipeline, in a group, or in one pass of a loop."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
    prefix: str = ""  # of its steps' records: "regions/2/"
    address: str = ""  # as breakpoints name its steps: from the outermost pipeline, without pass numbers
    outer: RunFrame | None = None
    locals: Mapping[str, Value] = field(default_factory=dict)  # the items of loops
    own: Mapping[str, Value] = field(default_factory=dict)  # the outputs so far of the step that is looking
    attempt: int = 1
    callers: tuple[Path, ...] = ()  # the files of the pipelines that this one runs within
    start: LinkState = START
    retries_failed: bool = True  # False where a held or paused run goes on: what had failed stays so
    handling: bool = False  # it runs because something failed
    transaction: tuple[str, Session] | None = None

    @property
    def root(self) -> Path:
        return self.run.workspace.root

    @property
    def parameters(self) -> Mapping[str, Value]:
        return {**self.run.values, **self.locals}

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
        """Null counts as false, as in a filter."""
        return bool(self.evaluate(condition, BOOLEAN).literal.value)

    def run_steps(self) -> GraphOutcome:
        from workbench.jobs.pipelines.running.runner import run_graph

        return run_graph(self)
