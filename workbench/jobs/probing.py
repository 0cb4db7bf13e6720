"""This module reports what a connection computes itself, and why it does not compute the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlglot import exp

from planner.expressions.nodes import Expr
from planner.functions import FUNCTIONS
from planner.probing.probes import probes
from planner.probing.probes.shapes import SHAPES
from planner.probing.probes.table import resolved
from planner.relations import Relation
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
    probed = set()
    for signature, listed in probes().items():
        probed.add(name := "queries" if listed[0].text in SHAPES else signature.partition("(")[0])
        subjects = (SHAPES[each.text][1]() if each.text in SHAPES else resolved(each.text) for each in listed)
        yield _finding(name, signature, subjects, dialect)
    for name, function in FUNCTIONS.items():
        if name == function.name and ":" not in name and name not in probed:
            yield _finding(name, example(function), [resolved_example(example(function))], dialect)


def _finding(name: str, signature: str, subjects: Iterable[Expr | Relation], dialect: Dialect) -> Finding:
    """A subject may be refused for its constants alone, so one that is taken is enough."""
    renderer, reason = Renderer(dialect, lambda column: exp.column(column.name)), ""
    for subject in subjects:
        try:
            if isinstance(subject, Relation):
                QueryBuilder(dialect).query(subject)
            else:
                (renderer.condition if subject.type == BOOLEAN else renderer.value)(subject)
        except Refusal as refusal:
            reason = refusal.reason.split(": ", 1)[-1]
        else:
            return Finding(name, signature, True)
    return Finding(name, signature, False, reason)
