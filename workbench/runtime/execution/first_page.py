"""This module lets a flow be checked and explained from the first page of each source, as all may take hours."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from planner.flow import Flow
from planner.operators.source import SourceOperator
from workbench.base.errors import WorkbenchError
from workbench.plugin.connector import Connector, Paged
from workbench.plugin.registry import Connectors
from workbench.runtime.execution.flows import FlowCatalog
from workbench.runtime.execution.runtime import Options, Runtime


@contextmanager
def first_page_runtime(runtime: Runtime, flows: FlowCatalog, flow: Flow, options: Options) -> Iterator[Runtime]:
    """Yields a runtime for planning only. A flow with errors gets all pages, as it may need a later page's column."""
    connectors = _FirstPages(runtime.connectors)
    if not any(map(connectors.is_paged, _connections(flow, options))):
        yield runtime
        return
    with closing(Runtime(connectors, runtime.root, flows)) as quick:
        lowered = quick.lower_flow(flow, options)
        errors = [each for each in lowered.diagnostics if each.severity == "error" and each not in lowered.unbound]
        yield runtime if errors else quick


def _connections(flow: Flow, options: Options) -> Iterator[str]:
    """Yields the connections that the flow may read. Looking up any other might ask a keyring for its secret."""
    yield from (operator.connection for operator in flow.operators.values() if isinstance(operator, SourceOperator))
    for name, parameter in flow.parameters.items():
        if parameter.type == "connection":
            yield str(options.parameters.get(name, parameter.default))
    yield from (str(template.get("connection")) for template in flow.templates.values())


class _FirstPages(Connectors):
    """Connectors that read one page of each paged source. The others are borrowed, and are not closed here."""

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
