"""This module holds the steps of a pipeline, group or loop, and the links between them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from planner.graphs import reachable
from workbench.jobs.pipelines.late import Late
from workbench.jobs.pipelines.rules import EndRule
from workbench.jobs.pipelines.steps.base import Step
from workbench.jobs.pipelines.templates import dotted_names_in


class StepLink(NamedTuple):
    step: str
    port: str | None = None


@dataclass(frozen=True, eq=False)
class StepGraph:
    steps: Mapping[str, Step] = field(default_factory=dict)
    links: Mapping[str, tuple[StepLink, ...]] = field(default_factory=dict)  # These lead into each step.
    inner: Mapping[str, StepGraph] = field(default_factory=dict)  # Each group and loop has a graph of its own.
    end: EndRule = "all_success"
    late: Mapping[str, Late] = field(default_factory=dict)

    def upstream(self, name: str) -> list[str]:
        return list(dict.fromkeys(link.step for link in self.links[name]))

    @cached_property
    def followers(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {name: [] for name in self.steps}
        for name in self.steps:
            for earlier in self.upstream(name):
                found[earlier].append(name)
        return found

    @cached_property
    def cycle(self) -> list[str]:
        """Returns steps that wait for each other, if there are any."""
        try:
            self._sorter().prepare()
        except CycleError as error:
            return list(error.args[1])
        return []

    @cached_property
    def order(self) -> list[str]:
        """Returns each step after those that it follows, unless there is a cycle."""
        return list(self.steps if self.cycle else self._sorter().static_order())

    def precedes(self, earlier: str, later: str) -> bool:
        return earlier != later and later in self.onwards([earlier])

    def onwards(self, names: Iterable[str]) -> list[str]:
        """Returns these steps and all that follow them."""
        return reachable(names, self.followers.__getitem__)

    def walk(self, prefix: str = "") -> Iterator[tuple[str, Step]]:
        """Yields every step at any depth, with its address, such as `group/step`."""
        for name, step in self.steps.items():
            yield prefix + name, step
            if name in self.inner:
                yield from self.inner[name].walk(f"{prefix}{name}/")

    def dotted_names(self) -> Iterator[str]:
        """Yields the dotted names that its steps read, at any depth."""
        for name, step in self.steps.items():
            yield from step.dotted_names()
            yield from (found for text in self.late[name].values() for found in dotted_names_in(text, False))
        for inner in self.inner.values():
            yield from inner.dotted_names()

    def _sorter(self) -> TopologicalSorter[str]:
        return TopologicalSorter({name: self.upstream(name) for name in self.steps})
