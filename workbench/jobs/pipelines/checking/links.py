"""This module finds the steps that no run can reach."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from planner.diagnostics import Diagnostic, FieldPath, suggest
from workbench.jobs.pipelines.graph import StepGraph
from workbench.jobs.pipelines.steps.base import Step

_ON_SUCCESS = {"success", "SUCCESS", "changed"}

# This says how each earlier step must end for a step to run: by a port, in success or in failure.
Ways = dict[str, str]


def link_problems(graph: StepGraph, at: FieldPath, contexts: Collection[str]) -> Iterator[Diagnostic]:
    ways: dict[str, Ways] = {}
    forks = {link.step for name, step in graph.steps.items() if _is_handler(step) for link in graph.links[name]}
    for name in graph.order:
        for problem in (*_of_links(graph, name, ways, forks), *_of_contexts(graph.steps[name], contexts)):
            yield replace(problem, field=(*at, name, *problem.field))
        if name in graph.inner:
            yield from link_problems(graph.inner[name], (*at, name, "steps"), contexts)


def _is_handler(step: Step) -> bool:
    return {*_ON_SUCCESS, "always", "SKIPPED"}.isdisjoint(step.when)


def _of_links(graph: StepGraph, name: str, ways: dict[str, Ways], forks: Collection[str]) -> Iterator[Diagnostic]:
    step, links = graph.steps[name], graph.links[name]
    own = ways[name] = {}
    if not (step.after or links) and {*_ON_SUCCESS, "always"}.isdisjoint(step.when):
        yield _unreachable("it follows Start, which never fails", "Add `after`.", "when")
    elif links and _is_handler(step) and all(graph.steps[link.step].type == "merge" for link in links):
        fix = "Follow a merge whose condition is any_failed, without `when`."
        yield replace(_unreachable("a merge is met or skipped, but never fails", fix, "when"), severity="warning")
    elif links and _is_handler(step) and all(link.port in ("true", "false") for link in links):
        problem = _unreachable("a decision's way is taken or not, but never fails", "Remove `when`.", "when")
        yield replace(problem, severity="warning")
    elif len(links) == 1 and _is_handler(step) and not links[0].port:
        own |= ways.get(links[0].step, {}) | {links[0].step: "failure"}
    for link in links if _ON_SUCCESS.issuperset(step.when) and step.type != "merge" else ():
        if graph.steps[link.step].ports and not link.port:
            yield Diagnostic(f"'{link.step}' is a decision", f"Name its way, as {link.step}.true.", field=("after",))
        direct = {link.step: link.port or "success"} if link.port or link.step in forks else {}
        for fork, way in (ways.get(link.step, {}) | direct).items():
            if (other := own.setdefault(fork, way)) == way:
                continue
            fix = "Join the ways with a merge step."
            if "failure" not in (way, other):
                yield _unreachable(f"it needs both {fork}.{other} and {fork}.{way}", fix, "after")
            elif "error" not in (way, other):
                problem = _unreachable(f"it needs '{fork}' both to succeed and to fail", fix, "after")
                yield replace(problem, severity="warning")


def _of_contexts(step: Step, known: Collection[str]) -> Iterator[Diagnostic]:
    for key in ("contexts", "except_contexts"):
        for context in getattr(step, key):
            if context not in known:
                yield Diagnostic(f"there is no context '{context}'", suggest(context, known, "contexts"), field=(key,))
    for key in ("contexts", "origins"):
        if getattr(step, key) and {*getattr(step, key)} <= {*getattr(step, f"except_{key}")}:
            yield _unreachable(f"`except_{key}` rules out all of its {key}", None, key)


def _unreachable(reason: str, fix: str | None, key: str) -> Diagnostic:
    return Diagnostic(f"this step is unreachable: {reason}", fix, field=(key,))
