"""This module adds to an engine's error, which knows only its query, the operators that it may come from."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from planner.diagnostics import Diagnostic
from planner.expressions.properties import can_raise
from planner.plan import Stage
from planner.relations import Opaque, Scan, nodes
from workbench.base.errors import Canceled, WorkbenchError
from workbench.plugin.connector import DatabaseError


@contextmanager
def operator_errors(*operators: str) -> Iterator[None]:
    """Attributes to these operators each error of the block that names no operator yet."""
    try:
        yield
    except WorkbenchError as error:
        if operators and not isinstance(error, Canceled):
            error.diagnostics = tuple(
                each if each.operator else _attributed(each, operators) for each in error.diagnostics
            )
        raise


@contextmanager
def stage_errors(stage: Stage) -> Iterator[None]:
    try:
        yield
    except WorkbenchError:
        sources = dict.fromkeys(node.operator for node in nodes(stage.relation) if isinstance(node, Scan))
        opaque = [stage.finish.operator] if isinstance(stage.finish, Opaque) else []
        with operator_errors(*(opaque or _raising(stage) or sources or stage.operators)):
            raise


@contextmanager
def write_errors(stages: Mapping[str, Stage]) -> Iterator[None]:
    """Adds the operators that may have failed to the error of a target, whose statement ran their stage's query."""
    try:
        yield
    except DatabaseError as error:
        found = error.diagnostics[0]
        stage = stages.get(found.operator or "")
        if stage and (others := [name for name in _raising(stage) if name != found.operator]):
            error.diagnostics = (replace(found, message=f"{found.message} (while computing {', '.join(others)})"),)
        raise


def _raising(stage: Stage) -> list[str]:
    raising = (node for node in nodes(stage.relation) if node.operator and any(map(can_raise, node.expressions)))
    return list(dict.fromkeys(node.operator for node in raising))


def _attributed(diagnostic: Diagnostic, operators: Sequence[str]) -> Diagnostic:
    among = f" (in one of: {', '.join(operators)})" if len(operators) > 1 else ""
    return replace(diagnostic, operator=operators[0], message=diagnostic.message + among)
