"""This module shows what the held steps without rows would do: SQL, checks, programs and calls."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Problem
from planner.operators.base import texts_in
from workbench.base import secrets
from workbench.jobs.pipelines.running.requests import is_credential
from workbench.jobs.pipelines.templates import BOUND_NAME, references
from workbench.runtime.history import History, Status

if TYPE_CHECKING:
    from workbench.jobs.pipelines.running.frame import RunFrame

REVIEW = "review"  # A held step keeps its review under this key of its memo.


@dataclass(frozen=True)
class HeldStep:
    step: str
    type: str
    fields: dict[str, Any]  # These are the step's fields as they are written.
    values: dict[str, str | None]  # These are the values of the names in those fields.

    @property
    def lines(self) -> list[str]:
        written = (
            f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
            for key, value in self.fields.items()
        )
        values = (f"{name} = {'NULL' if text is None else text}" for name, text in self.values.items())
        return [line for entry in (*written, *values) for line in entry.splitlines()]


def held_steps(history: History, run: str) -> list[HeldStep]:
    return [
        HeldStep(name, step.type, step.memo[REVIEW]["fields"], step.memo[REVIEW]["values"])
        for name, _, step in history.steps_below(run)
        if step.status is Status.HELD and REVIEW in step.memo
    ]


def review_of(frame: RunFrame, name: str) -> dict[str, Any]:
    """Returns what a review shows of a step. The `digest` tells whether the step has been edited since."""
    fields = frame.graph.steps[name].intent(frame)
    values = dict(item for _, text in texts_in(fields) for item in _values(text, frame))
    return {"fields": _masked(fields), "values": values, "digest": sha256(repr(fields).encode()).hexdigest()}


def _values(text: str, frame: RunFrame) -> Iterator[tuple[str, str | None]]:
    for reference in references(text):
        with suppress(Problem):  # An output of a step inside this one has no value yet.
            if reference.name:
                yield reference.name, reference.value(frame).stored()[1]
    yield from (
        (name, frame.parameters[name].stored()[1]) for name in BOUND_NAME.findall(text) if name in frame.parameters
    )


def _masked(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _masked(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner, key) for inner in value]
    if not isinstance(value, str):
        return value
    return "***" if is_credential(key) and not references(value) else secrets.redact(secrets.hide_in_url(value))
