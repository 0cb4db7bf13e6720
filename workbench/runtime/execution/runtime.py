"""The one road that a flow takes: lower it, plan it, and run, measure or preview the plan."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, TypeVar
from uuid import uuid4

from planner.facts import Facts
from planner.flow import Flow
from planner.lowering import Lowered
from planner.plan import Plan
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, DefinitionError, raise_errors
from workbench.base.events import Finished, Listener, Path, Started, ignore
from workbench.runtime.execution.executor import Executor
from workbench.runtime.execution.facts import Knowledge
from workbench.runtime.execution.flows import Flows
from workbench.runtime.execution.planning import Options, Planning
from workbench.runtime.execution.results import FlowResult, Measure, Preview
from workbench.runtime.execution.work import Engines
from workbench.runtime.writing.options import WriteOptions

if TYPE_CHECKING:
    import duckdb

    from workbench.plugin.registry import Connectors
    from workbench.runtime.execution.samples import Samples

__all__ = ["Options", "Runtime"]

Answer = TypeVar("Answer")


class Runtime:
    """Shares connections, facts, samples and engines between all that a process does. Safe across threads."""

    def __init__(self, connectors: Connectors, root: FilePath, flows: Flows) -> None:
        self.connectors, self.root = connectors, root
        self._knowledge = Knowledge(connectors, flows)
        self._lock = threading.Lock()
        self._duckdbs: dict[int | None, duckdb.DuckDBPyConnection] = {}  # by their limit on memory
        self._samples: Samples | None = None

    def close(self) -> None:
        self.forget()
        self.connectors.close()
        with self._lock:
            while self._duckdbs:
                self._duckdbs.popitem()[1].close()

    def forget(self) -> None:
        """Drops the cached facts and samples."""
        self._knowledge.forget()
        self._samples = None

    def answer(self, work: Callable[[Facts], Answer], options: Options | None = None) -> Answer:
        """Calls a function of the facts until it has all that it needs."""
        return self._planning(options or Options()).inquiry.answer(work)

    def analyse(self, flow: Flow, options: Options, only: str | None = None, refresh: bool = False) -> Lowered:
        """What is wrong with the flow is in the result's diagnostics."""
        return self._planning(options, refresh=refresh).lower(flow, only)

    def plan(self, flow: Flow, options: Options, refresh: bool = True) -> Plan:
        planning = self._planning(options, refresh=refresh)
        return planning.whole(flow, planning.lower(flow))

    def plan_partly(self, flow: Flow, options: Options, lowered: Lowered) -> Plan:
        """Whatever is right in an unfinished flow, from the cached facts."""
        return self._planning(options).partial(flow, lowered)

    def measure(self, plan: Plan, options: Options, cancellation: Cancellation) -> tuple[Plan, dict[str, Measure]]:
        """Computes every stage and writes nothing. Gives the plan as it ran."""
        with Executor(plan, self._engines(options), cancellation) as executor:
            executor.wait()
            for _, stage in plan.results:
                with executor.rows(stage) as batches:
                    sum(map(len, batches))
        return executor.as_run, executor.work.measures

    def run(
        self,
        flow: Flow,
        options: Options,
        run_id: str | None = None,
        listener: Listener = ignore,
        cancellation: Cancellation | None = None,
        path: Path = (),
        writing: WriteOptions | None = None,
    ) -> FlowResult:
        from workbench.runtime.execution.running import Run

        path, started = path or (flow.name,), time.perf_counter()
        run = Run(run_id or uuid4().hex, flow, options.context, listener, cancellation or Cancellation(), path)
        listener(Started(path, "flow", flow.name))
        try:
            with run.cancellation.governing():
                result = run.carry_out(lambda: self._planning(options, run.cancellation, refresh=True), writing)
        except BaseException as error:
            is_stopped = isinstance(error, Canceled | KeyboardInterrupt)
            status = "CANCELED" if is_stopped else "INVALID" if isinstance(error, DefinitionError) else "ERROR"
            listener(Finished(path, status, error=str(error)))
            raise
        finally:
            self.forget()  # the run may have changed what they describe
        result.seconds = time.perf_counter() - started
        listener(Finished(path, result.status, result.rows_written))
        return result

    def preview(
        self, flow: Flow, options: Options, at: str, rows: int = 100, cancellation: Cancellation | None = None
    ) -> Preview:
        from workbench.runtime.execution.previews import preview
        from workbench.runtime.execution.samples import Samples

        planning = self._planning(options, cancellation, for_samples=True)
        lowered = planning.lower(flow, at)
        raise_errors(lowered.diagnostics)
        samples = self._samples = self._samples or Samples(self._cursor)
        return preview(lowered, at, rows, samples, planning.fetch, planning.inquiry.facts)

    def _planning(
        self,
        options: Options,
        cancellation: Cancellation | None = None,
        refresh: bool = False,
        for_samples: bool = False,
    ) -> Planning:
        engines = self._engines(options, for_samples)
        return Planning(self._knowledge, engines, options, cancellation or Cancellation(), refresh)

    def _engines(self, options: Options, for_samples: bool = False) -> Engines:
        cursor = partial(self._cursor, None if for_samples else options.engine.memory)  # the samples are all in one
        return Engines(self.connectors, cursor, options.engine, self.root, checks_sources=not for_samples)

    def _cursor(self, memory: int | None = None) -> duckdb.DuckDBPyConnection:
        from workbench.plugin.embedded import connect_embedded

        with self._lock:
            if memory not in self._duckdbs:
                self._duckdbs[memory] = connect_embedded(memory)
            return self._duckdbs[memory].cursor()
