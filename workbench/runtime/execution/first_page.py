"""Checks and explains a flow from the first page of each REST source, since all pages may take hours."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from planner.flow import Flow
from planner.operators.source import SourceOperator
from workbench.base.errors import WorkbenchError
from workbench.plugin.connector import Connector, Paged
from workbench.plugin.registry import Connectors
from workbench.runtime.execution.flows import Flows
from workbench.runtime.execution.runtime import Options, Runtime


@contextmanager
def glancing(runtime: Runtime, flows: Flows, flow: Flow, options: Options) -> Iterator[Runtime]:
    """A runtime to plan with, never to run. A flow that looks wrong may need a later page's column, and gets all."""
    connectors = _FirstPages(runtime.connectors)
    if not any(map(connectors.is_paged, _connections(flow, options))):
        yield runtime
        return
    with closing(Runtime(connectors, runtime.root, flows)) as quick:
        lowered = quick.analyse(flow, options)
        errors = [each for each in lowered.diagnostics if each.severity == "error" and each not in lowered.unbound]
        yield runtime if errors else quick


def _connections(flow: Flow, options: Options) -> Iterator[str]:
    """Those that the flow names, or may be given. Looking any other up might ask a keyring for its secret."""
    yield from (operator.connection for operator in flow.operators.values() if isinstance(operator, SourceOperator))
    for name, parameter in flow.parameters.items():
        if parameter.type == "connection":
            yield str(options.parameters.get(name, parameter.default))
    yield from (str(template.get("connection")) for template in flow.templates.values())


class _FirstPages(Connectors):
    """Borrows all connectors but those of REST services, and closes only its own."""

    def __init__(self, shared: Connectors) -> None:
        super().__init__(shared.settings, shared.root)
        self._shared = shared

    def is_paged(self, name: str) -> bool:
        with suppress(WorkbenchError):  # A connection that cannot be opened matters only to a flow that uses it.
            return isinstance(self._shared[name], Paged)
        return False

    def __getitem__(self, name: str) -> Connector:
        if not isinstance(connector := self._shared[name], Paged):
            return connector
        with self._lock:
            return self._open.setdefault(name, connector.first_page())
