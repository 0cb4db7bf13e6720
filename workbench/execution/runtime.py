"""The one road that a flow takes: lower it, plan it, and run, measure or preview the plan."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4

from planner.diagnostics import Diagnostic, Problem
from planner.facts import Facts, Question, SparkColumnsOf
from planner.flow import Flow
from planner.lowering import Bindings, Lowered, lower
from planner.operators.questions import RowsIn
from planner.placement.stages import NeedsSpark
from planner.plan import Plan
from planner.planning import plan
from planner.relations import Relation, Result, Write, nodes, select
from planner.settings import EngineSettings
from workbench.cancellation import Cancellation
from workbench.errors import Canceled, DefinitionError, RunError, raise_errors
from workbench.events import Finished, Listener, Message, Path, Started, ignore
from workbench.execution.executor import Engines, Executor
from workbench.execution.facts import Inquiry, Knowledge
from workbench.execution.java import HOW_TO_GET_JAVA, find_java
from workbench.execution.results import FlowResult, Measure, Preview
from workbench.writing.options import WriteOptions

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

    from workbench.connectors.registry import Connectors
    from workbench.execution.samples import Samples

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Options:
    parameters: Mapping[str, Any] = field(default_factory=dict)
    context: str | None = None
    engine: EngineSettings = field(default_factory=EngineSettings)
    pushdown: bool = True
    functions: Mapping[str, Any] = field(default_factory=dict)


class Runtime:
    """Shares connections, facts, samples and engines between all that a process does. Safe across threads."""

    def __init__(self, connectors: Connectors, root: FilePath, flows: Callable[[str], Flow]) -> None:
        self.connectors, self.root = connectors, root
        self._knowledge = Knowledge(connectors, flows)
        self._lock = threading.Lock()
        self._duckdb: duckdb.DuckDBPyConnection | None = None
        self._samples: Samples | None = None

    def close(self) -> None:
        self.forget()
        self.connectors.close()
        with self._lock:
            if self._duckdb:
                self._duckdb.close()
            self._duckdb = None

    def forget(self) -> None:
        """Drops the cached facts and samples."""
        self._knowledge.forget()
        self._samples = None

    def answer(self, work: Callable[[Facts], Answer], options: Options | None = None) -> Answer:
        """Calls a function of the facts until it has all that it needs."""
        return self._inquiry(options or Options(), Cancellation()).answer(work)

    def analyse(self, flow: Flow, options: Options, only: str | None = None, refresh: bool = False) -> Lowered:
        """What is wrong with the flow is in the result's diagnostics."""
        return self._lower(flow, options, self._inquiry(options, Cancellation(), refresh), only)

    def plan(self, flow: Flow, options: Options, refresh: bool = True, partial: bool = False) -> Plan:
        """With `partial`, plans whatever is right in an unfinished flow, from the cached facts."""
        inquiry = self._inquiry(options, Cancellation(), refresh and not partial)
        lowered = self._lower(flow, options, inquiry)
        if not partial:
            return self._place(_roots(lowered), options, inquiry, flow, lowered)
        try:
            return self._place([*lowered.roots, *_loose_ends(lowered)], options, inquiry, flow, lowered)
        except DefinitionError:
            return Plan((), (), (), "none")

    def measure(self, plan: Plan, options: Options, cancellation: Cancellation) -> dict[str, Measure]:
        """Computes every stage and writes nothing."""
        with Executor(plan, self._engines(options), cancellation) as executor:
            executor.wait()
            for _, stage in plan.results:
                with executor.rows(stage) as batches:
                    sum(map(len, batches))
        return executor.measures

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
        path, started = path or (flow.name,), time.perf_counter()
        listener(Started(path, "flow", flow.name))
        try:
            result = self._run(
                flow, options, run_id or uuid4().hex, listener, cancellation or Cancellation(), path, writing
            )
        except BaseException as error:
            stopped = isinstance(error, Canceled | KeyboardInterrupt)
            status = "CANCELED" if stopped else "INVALID" if isinstance(error, DefinitionError) else "ERROR"
            listener(Finished(path, status, error=str(error)))
            raise
        result.seconds = time.perf_counter() - started
        listener(Finished(path, result.status, result.rows_written))
        return result

    def preview(
        self, flow: Flow, options: Options, at: str, rows: int = 100, cancellation: Cancellation | None = None
    ) -> Preview:
        from workbench.execution.previews import preview
        from workbench.execution.samples import Samples

        cancellation = cancellation or Cancellation()
        inquiry = self._inquiry(options, cancellation)
        lowered = self._lower(flow, options, inquiry, at)
        raise_errors(lowered.diagnostics)
        if self._samples is None:
            self._samples = Samples(self._cursor)

        def fetch(relation: Relation) -> pa.Table:
            return self._fetch(relation, options, inquiry, cancellation, checks_sources=False)

        return preview(lowered.outputs[at], rows, self._samples, fetch, inquiry.facts)

    def _run(
        self,
        flow: Flow,
        options: Options,
        run_id: str,
        listener: Listener,
        cancellation: Cancellation,
        path: Path,
        writing: WriteOptions | None,
    ) -> FlowResult:
        from workbench.execution.drift import Drift
        from workbench.execution.running import write
        from workbench.workspace.layout import state_folder
        from workbench.writing import Writer

        inquiry = self._inquiry(options, cancellation, refresh=True)
        lowered = self._lower(flow, options, inquiry)
        try:
            roots = _roots(lowered)
        except DefinitionError as error:
            raise _as_failure(error, inquiry) from None
        result = FlowResult(run_id, self._place(roots, options, inquiry, flow, lowered))
        drift = Drift(self.root, flow.name, options.context, roots)
        for change in drift.changes:
            result.notes.append(change)
            listener(Message(path, change, "drift"))
        sole, state = len(roots) == 1, state_folder(self.root)
        try:
            with Writer(self.connectors, run_id, state, cancellation, listener, path, sole, writing) as writer:
                write(result, self._engines(options), writer, cancellation, listener, path)
        finally:
            self._knowledge.forget_tables()
            self._samples = None
        drift.remember()
        return result

    def _inquiry(self, options: Options, cancellation: Cancellation, refresh: bool = False) -> Inquiry:
        def others(question: Question[Any]) -> Any:
            if isinstance(question, RowsIn):
                own = self._inquiry(options, cancellation)
                table = self._fetch(question.relation, options, own, cancellation)
                return tuple(zip(*(column.to_pylist() for column in table.columns), strict=True))
            assert isinstance(question, SparkColumnsOf)
            if options.engine.use == "duckdb" or not find_java():
                raise Problem("only Spark can compute this", _how_to_get_spark(options))
            from workbench.execution.spark.queries import result_columns

            try:
                return result_columns(question, options.engine.spark)
            except RunError as error:
                raise Problem(error.diagnostics[0].message, error.diagnostics[0].fix) from None

        return self._knowledge.inquiry(others, cancellation, refresh)

    def _lower(self, flow: Flow, options: Options, inquiry: Inquiry, only: str | None = None) -> Lowered:
        bindings = Bindings(
            options.parameters, context=options.context, pushdown=options.pushdown, functions=options.functions
        )
        while (lowered := lower(flow, inquiry.facts, bindings, only)).needs:
            inquiry.fetch(lowered.needs)
        return lowered

    def _place(
        self,
        roots: Sequence[Relation],
        options: Options,
        inquiry: Inquiry,
        flow: Flow | None = None,
        lowered: Lowered | None = None,
    ) -> Plan:
        upstream = {name: list(flow.upstream(name)) for name in lowered.operators} if flow and lowered else None
        has_java = find_java() is not None
        try:
            return inquiry.answer(lambda facts: plan(roots, facts, options.engine, has_java, upstream))
        except NeedsSpark as problem:
            fix = " ".join(
                filter(
                    None, (problem.diagnostic.fix and f"Write {problem.diagnostic.fix}.", _how_to_get_spark(options))
                )
            )
            raise DefinitionError(replace(problem.diagnostic, fix=fix)) from None
        except Problem as problem:
            raise DefinitionError(problem.diagnostic) from None

    def _fetch(
        self,
        relation: Relation,
        options: Options,
        inquiry: Inquiry,
        cancellation: Cancellation,
        checks_sources: bool = True,
    ) -> pa.Table:
        plan = self._place([Result(select(relation, relation.columns))], options, inquiry)
        engines = replace(self._engines(options), checks_sources=checks_sources)
        with Executor(plan, engines, cancellation) as executor, executor.rows(plan.results[0][1]) as batches:
            return batches.read_all()

    def _engines(self, options: Options) -> Engines:
        return Engines(self.connectors, self._cursor, options.engine.spark, self.root)

    def _cursor(self) -> duckdb.DuckDBPyConnection:
        from workbench.connectors.duckdb import connect_embedded

        with self._lock:
            self._duckdb = self._duckdb or connect_embedded()
            return self._duckdb.cursor()


def _roots(lowered: Lowered) -> Sequence[Relation]:
    raise_errors(lowered.diagnostics)
    if not any(isinstance(root, Write) for root in lowered.roots):
        raise DefinitionError(Diagnostic("the flow has no target", "Add an operator of type target."))
    return lowered.roots


def _loose_ends(lowered: Lowered) -> list[Relation]:
    outputs = list(lowered.outputs.values())
    read = {child for node in nodes(*lowered.roots, *(each.relation for each in outputs)) for child in node.inputs}
    return [Result(select(each.relation, each.scope.columns)) for each in outputs if each.relation not in read]


def _as_failure(error: DefinitionError, inquiry: Inquiry) -> DefinitionError | RunError:
    """A sound flow whose server is down or whose file is bad has failed, and may be tried again."""
    failed = {each.diagnostics[0].message for each in inquiry.failures if isinstance(each, RunError)}
    if not all(diagnostic.message in failed for diagnostic in error.diagnostics):
        return error
    failure = RunError("")
    failure.diagnostics = error.diagnostics
    return failure


def _how_to_get_spark(options: Options) -> str:
    if options.engine.use == "duckdb":
        return "It needs Spark, which the engine `duckdb` never starts: use `auto`."
    return f"It needs Spark, and Spark needs Java. {HOW_TO_GET_JAVA}"
