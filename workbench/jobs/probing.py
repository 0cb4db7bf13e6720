"""This module reports what a connection computes itself, and why it does not compute the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from planner.expressions.nodes import Expr
from planner.functions import FUNCTIONS
from planner.probing.probes import probes
from planner.probing.probes.shapes import SHAPES
from planner.probing.probes.table import resolved
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.render import Renderer
from planner.sql.queries.builder import QueryBuilder
from planner.types import BOOLEAN
from workbench.base.errors import RunError
from workbench.plugin.connector import Connector
from workbench.plugin.probing.connector import ProbedConnector
from workbench.project.support_matrix import example, resolved_example


@dataclass(frozen=True)
class Finding:
    name: str  # This is a function, or `queries` for the relational shapes.
    signature: str
    pushed: bool
    reason: str = ""


def probe_connection(connector: Connector, name: str) -> list[Finding]:
    """Probes everything afresh. A built-in dialect is not probed, since the tests have met its servers."""
    if (dialect := connector.system().dialect) is None:
        raise RunError(f"'{name}' is not a database, so it computes nothing", "Name a database's connection.")
    if isinstance(connector, ProbedConnector):
        connector.verdicts.forget()
        list(_findings(hopeful := connector.verdicts.dialect.hoping()))
        connector.verdicts.dialect.verdicts.require(*hopeful.verdicts.answers)
    return sorted(_findings(dialect), key=lambda each: (each.name == "queries", each.name, each.signature))


def _findings(dialect: Dialect) -> Iterator[Finding]:
    def render(expr: Expr) -> None:
        renderer = Renderer(dialect, lambda column: exp.column(column.name))
        (renderer.condition if expr.type == BOOLEAN else renderer.value)(expr)

    probed = set()
    for signature, [first, *_] in probes().items():
        is_shape = first.text in SHAPES
        probed.add(name := "queries" if is_shape else signature.partition("(")[0])
        try:
            QueryBuilder(dialect).query(SHAPES[first.text][1]()) if is_shape else render(resolved(first.text))
            yield Finding(name, signature, True)
        except Refusal as refusal:
            yield Finding(name, signature, False, refusal.reason.split(": ", 1)[-1])
    for name, function in FUNCTIONS.items():
        if name == function.name and ":" not in name and name not in probed:
            try:
                render(resolved_example(example(function)))
                yield Finding(name, example(function), True)
            except Refusal as refusal:
                yield Finding(name, example(function), False, refusal.reason.split(": ", 1)[-1])
