"""Every step has fields, a check for validation, and something that it does. This module holds their base."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from planner.applicability import RARE, When
from planner.definition import Definition, InputName, OneOrMore, holds
from planner.diagnostics import FieldPath
from planner.durations import Duration
from planner.operators.base import texts_in
from planner.types import DataType
from workbench.jobs.pipelines.rules import EndRule
from workbench.jobs.pipelines.templates import dotted_names_in

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.frame import RunFrame
    from workbench.jobs.pipelines.running.task import Task

Condition = Literal[
    "success", "failure", "always", "changed",
    "SUCCESS", "SKIPPED", "CANCELED", "ERROR", "TIMEOUT", "INVALID", "REJECTED",
]  # fmt: skip
Concurrency = Annotated[int, Field(ge=1, le=256)]
Outputs = Mapping[str, DataType]  # A type is VOID if only the run can tell it.


class Step(Definition):
    type: str
    description: Annotated[str | None, RARE] = None
    """A note for whoever reads the pipeline."""
    after: OneOrMore[InputName] = ()
    """The steps that it follows; a decision's way is `NAME.true`. Without any, it follows Start."""
    when: Annotated[OneOrMore[Condition], Field(min_length=1)] = ("success",)
    """How they must have ended: a condition, or a list of them."""
    may_fail: bool = False
    """Its failure does not fail the pipeline."""
    retries: Annotated[int, Field(ge=0, le=1000)] = 0
    """How many more times to try it after a failure."""
    retry_delay: Annotated[Duration, When("retries")] = timedelta(0)
    """The wait before the first retry."""
    backoff: Annotated[float, Field(ge=1, le=10), When("retries")] = 1
    """Each wait is this many times the one before, up to an hour."""
    timeout: Duration | None = None
    """Stops an attempt that takes longer."""
    contexts: Annotated[OneOrMore[str], RARE] = ()
    """Runs only in these contexts."""
    except_contexts: Annotated[OneOrMore[str], RARE] = ()
    """Does not run in these contexts."""
    origins: Annotated[OneOrMore[str], RARE] = ()
    """Runs only for these origins, which `--origin` names."""
    except_origins: Annotated[OneOrMore[str], RARE] = ()
    """Does not run for these origins."""
    log: Annotated[Literal["always", "errors", "never"], RARE] = "always"
    """When the history shows the step, with its SQL and output."""

    is_pure: ClassVar[bool] = False  # The step only computes, so a resume may do it again.
    changes_data: ClassVar[bool] = True  # If false, the step passes on whether the steps before it changed data.
    takes_slot: ClassVar[bool] = True  # The step counts against the concurrency limit. One that runs others does not.

    @property
    def ports(self) -> tuple[str, ...]:
        return ()

    @property
    def links(self) -> list[tuple[FieldPath, str]]:
        return list(texts_in(self.after, ("after",)))

    @property
    def has_effect(self) -> bool:
        """Returns whether it does something that cannot be staged, and so waits for a commit in a held run."""
        return self.changes_data and self.takes_slot

    @property
    def own_names(self) -> Outputs:
        """Returns the values of its own that its texts may read as parameters."""
        return {}

    def texts(self) -> Iterator[tuple[FieldPath, str, str | None]]:
        """Yields each text that can read values, with its field and what that field holds, such as "expression"."""
        data = self.model_dump(by_alias=True, exclude_defaults=True, exclude={"steps", "description", "after", "when"})
        return ((path, text, holds(type(self), path)) for path, text in texts_in(data))

    def dotted_names(self) -> set[str]:
        """Returns the names such as `load.sys.rows` that its fields read, in lower case."""
        texts = ((text, kind == "expression") for _, text, kind in self.texts() if kind != "sql")
        return {name for text, is_expression in texts for name in dotted_names_in(text, is_expression)}

    def applies(self, context: str | None, origin: str) -> bool:
        is_here = (not self.contexts or context in self.contexts) and context not in self.except_contexts
        return is_here and self.is_for(origin)

    def is_for(self, origin: str) -> bool:
        return (not self.origins or origin in self.origins) and origin not in self.except_origins

    def intent(self, frame: RunFrame) -> dict[str, Any]:
        """Returns the fields that a review shows while the step is held."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=set(Step.model_fields))

    def check(self, checker: Checker) -> Outputs:
        """Checks what the fields' types cannot, and returns the step's outputs. It connects to nothing."""
        return {}

    def run(self, task: Task) -> None:
        """Makes one attempt. It fails by raising, and leaves its counts and outputs on the task."""
        raise NotImplementedError


class ContainerStep(Step):
    """A step that holds others."""

    steps: Annotated[dict[str, Any], Field(min_length=1)]
    """The steps inside, by name."""
    mode: Literal["parallel", "sequence"] = "parallel"
    """In a `sequence`, a step without `after` follows the one written above it."""
    end: EndRule = "all_success"
    """When the steps inside count as a success."""

    takes_slot = False

    @property
    def is_sequence(self) -> bool:
        return self.mode == "sequence"


class InvalidStep(Step):
    """A step whose fields are wrong. It keeps its place, so that the rest can be checked and drawn."""

    data: dict[str, Any] = {}

    @property
    def ports(self) -> tuple[str, ...]:
        return DECISION_PORTS if self.type == "decision" else ()


DECISION_PORTS = ("true", "false", "error")


class PureStep(Step):
    """A step that only looks at values."""

    is_pure = True
    changes_data = False
    takes_slot = False
