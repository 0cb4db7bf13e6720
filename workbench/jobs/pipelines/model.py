"""This module parses a pipeline's file. Parsing never fails: what is wrong becomes diagnostics."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from pydantic import field_validator

from planner.definition import Definition, ExpressionText, salvaged, validated
from planner.diagnostics import Diagnostic, FieldPath, suggest
from planner.durations import Duration
from planner.operators.base import texts_in
from planner.parameters import Parameter
from workbench.jobs.pipelines.graph import StepGraph, StepLink
from workbench.jobs.pipelines.late import Late, with_stand_ins
from workbench.jobs.pipelines.rules import EndRule
from workbench.jobs.pipelines.steps import STEPS
from workbench.jobs.pipelines.steps.base import Concurrency, ContainerStep, InvalidStep, Step
from workbench.jobs.pipelines.templates import dotted_names_in

MAX_STEPS = 10_000
ON_FAILURE = "on_failure"


class Variable(Parameter):
    """A value that steps can change."""

    default: str | None = None
    """Its value when a run begins. Without one it is null."""
    stored: bool = False
    """Keeps its value from one run to the next, for each context."""


class PipelineFile(Definition):
    description: str | None = None
    """What the pipeline is for."""
    parameters: dict[str, Parameter] = {}
    """Values that a run may set, by name. Children that declare the same name receive them."""
    variables: dict[str, Variable] = {}
    """Values that `variable` steps change, by name."""
    steps: dict[str, Any] = {}
    """The steps, by name and in any order."""
    end: EndRule = "all_success"
    """When the run counts as a success, judging every step that ran."""
    on_failure: dict[str, Any] = {}
    """A step, or several in a list or by name, to run once the pipeline has failed."""
    outputs: dict[str, ExpressionText] = {}
    """Values for the pipeline that calls this one, computed at the end."""
    concurrency: Concurrency | None = None
    """How many steps may work at once. The default is four."""
    timeout: Duration | None = None
    """Stops a run that takes longer."""
    overlap: Literal["wait", "skip", "allow"] = "wait"
    """What a run does while another run of this pipeline is under way in the same context."""
    layout: Any = None
    """Positions on the canvas."""

    @field_validator("on_failure", mode="before")
    @classmethod
    def _from_one_step(cls, data: Any) -> Any:
        if isinstance(data, list):
            return {f"handler_{number}": step for number, step in enumerate(data, 1)}
        return {"handler": data} if isinstance(data, Mapping) and isinstance(data.get("type"), str) else data


@dataclass(frozen=True, eq=False)
class Pipeline:
    name: str
    file: PipelineFile
    graph: StepGraph
    on_failure: StepGraph
    late: Late  # These are the templates in the file's own fields.
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def steps(self) -> Mapping[str, Step]:
        return self.graph.steps

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return self.file.parameters

    def walk(self) -> list[tuple[str, Step]]:
        return [*self.graph.walk(), *self.on_failure.walk(f"{ON_FAILURE}/")]

    def reads(self, step: str, output: str) -> bool:
        """Returns whether any field reads this output of a step of this name, in whichever group."""
        return any(f".{name}".endswith(f".{step}.{output}".casefold()) for name in self._dotted_names)

    @cached_property
    def _dotted_names(self) -> set[str]:
        outputs = (name for text in self.file.outputs.values() for name in dotted_names_in(text, True))
        return {*outputs, *self.graph.dotted_names(), *self.on_failure.dotted_names()}


def parse_pipeline(name: str, data: Any) -> Pipeline:
    problems: list[Diagnostic] = []
    file, late = _parse_file(data or {}, problems)
    graph = _parse_graph(file.steps, ("steps",), problems, file.end)
    pipeline = Pipeline(name, file, graph, _parse_graph(file.on_failure, (ON_FAILURE,), problems), late)
    if not graph.steps and not problems:
        problems.append(Diagnostic("a pipeline needs at least one step", "Add one under `steps`.", field=("steps",)))
    if ON_FAILURE in graph.inner and file.on_failure:
        problems.append(
            Diagnostic("this name is taken by the pipeline's own `on_failure`", field=("steps", ON_FAILURE))
        )
    if len(pipeline.walk()) > MAX_STEPS:
        problems.append(Diagnostic(f"a pipeline may have at most {MAX_STEPS:,} steps", "Use a loop.", field=("steps",)))
    return replace(pipeline, diagnostics=tuple(map(placed, problems)))


def placed(problem: Diagnostic) -> Diagnostic:
    """Turns a path from the top of the file into a step and the path below it."""
    match problem.field:
        case ("steps", str(step), *below) if problem.operator is None:
            return replace(problem, operator=step, field=tuple(below))
    return problem


def _parse_step(data: Any, at: FieldPath, problems: list[Diagnostic]) -> tuple[Step, Late]:
    if not isinstance(data, Mapping):
        problems.append(Diagnostic("a step is a mapping", "Start with `type: flow`, for one.", field=at))
        return InvalidStep(type=""), {}
    kind = str(data.get("type") or "")
    if kind not in STEPS:
        message = f"unknown step type '{kind}'" if kind else "'type' is missing"
        problems.append(Diagnostic(message, suggest(kind, STEPS, "types"), field=(*at, "type")))
    else:
        given, late = with_stand_ins(STEPS[kind], data)
        if step := validated(STEPS[kind], given, problems, *at):
            return step, late
    after = tuple(text for _, text in texts_in(data.get("after")))
    return InvalidStep(type=kind, after=after, data={str(key): value for key, value in data.items()}), {}


def _parse_file(data: Any, problems: list[Diagnostic]) -> tuple[PipelineFile, Late]:
    if not isinstance(data, Mapping):
        problems.append(Diagnostic("a pipeline is a mapping", "Start with `steps:`."))
        return PipelineFile(), {}
    given, late = with_stand_ins(PipelineFile, data)
    return salvaged(PipelineFile, given, problems), late


def _parse_graph(
    entries: Mapping[str, Any],
    at: FieldPath,
    problems: list[Diagnostic],
    end: EndRule = "all_success",
    sequence: bool = False,
) -> StepGraph:
    parsed = {name: _parse_step(entry, (*at, name), problems) for name, entry in entries.items()}
    steps = {name: step for name, (step, _) in parsed.items()}
    links: dict[str, tuple[StepLink, ...]] = {}
    spellings: dict[str, str] = {}
    previous: tuple[StepLink, ...] = ()
    for name, step in steps.items():
        if not re.fullmatch(r"\w[\w-]*", name) or name.isdecimal() or name.casefold() == "sys":
            fix = "Use letters, digits and underscores."
            problems.append(Diagnostic(f"'{name}' cannot name a step", fix, field=(*at, name)))
        elif (first := spellings.setdefault(name.casefold(), name)) != name:
            problems.append(Diagnostic(f"'{first}' and '{name}' differ only in case", field=(*at, name)))
        found = (_link(text, steps, (*at, name, *field), problems) for field, text in step.links)
        links[name] = tuple(filter(None, found)) if step.after else previous
        previous = (StepLink(name),) if sequence else ()
    inner = {
        name: _parse_graph(step.steps, (*at, name, "steps"), problems, step.end, step.is_sequence)
        for name, step in steps.items()
        if isinstance(step, ContainerStep)
    }
    graph = StepGraph(steps, links, inner, end, {name: late for name, (_, late) in parsed.items()})
    if circle := graph.cycle:
        message = f"these steps wait for each other, in a cycle: {' -> '.join(circle)}"
        problems.append(Diagnostic(message, "To loop, use a `repeat` step.", field=(*at, circle[0], "after")))
    return graph


def _link(text: str, steps: Mapping[str, Step], at: FieldPath, problems: list[Diagnostic]) -> StepLink | None:
    name, dot, port = text.partition(".")
    if name not in steps:
        problems.append(
            Diagnostic(f"there is no step '{name}' beside this one", suggest(name, steps, "steps"), field=at)
        )
        return None
    if dot and port.lower() not in steps[name].ports:
        fix = suggest(port, steps[name].ports, "ports") if steps[name].ports else f"Write {name}, and use `when`."
        problems.append(Diagnostic(f"'{name}' has no port '{port}'", fix, field=at))
    return StepLink(name, port.lower() or None)
