"""A forecast gets its facts either from the servers or from the saved schemas."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic
from planner.facts import EntitiesOf, Question, SparkColumnsOf, SystemOf, TableOf
from planner.flow import Flow
from planner.incremental.origin import OriginOf
from planner.operators.questions import CodeIn, FlowNamed, WritersOf
from planner.writes.ownership import CommentOf, made_by
from workbench.jobs.forecast.implied_flows import Ends, listed_loads
from workbench.jobs.forecast.saved_schemas import SavedSchemas
from workbench.plugin.registry import Connectors
from workbench.project import OpenProject
from workbench.runtime.execution.first_page import first_page_runtime
from workbench.runtime.execution.runtime import Options, Runtime

if TYPE_CHECKING:
    from workbench.jobs.copy.definition import Loader

Fetch = Callable[[Sequence[Question[Any]]], list[Any]]  # A question that fails is answered by a diagnostic.

NOT_SAVED = Diagnostic("only the server can tell this, so what follows it is not checked offline")


class LiveAnswers:
    """It asks the servers. With `recording`, it also notes there what an offline forecast will need."""

    is_live = True

    def __init__(self, workspace: OpenProject, context: str | None, recording: SavedSchemas | None = None) -> None:
        self._workspace, self._context, self._recording = workspace, context, recording

    @contextmanager
    def for_flow(self, flow: Flow, options: Options) -> Iterator[Fetch]:
        runtime = self._workspace.runtime(self._context)
        with first_page_runtime(runtime, self._workspace, flow, options) as quick:
            yield self._recorded(quick.facts(options).outcomes)

    def fetcher(self) -> Fetch:
        return self._recorded(self._workspace.runtime(self._context).facts(Options()).outcomes)

    def loads(self, loader: Loader) -> list[Ends]:
        loads = listed_loads(self._workspace, self._context, loader)
        if self._recording:
            self._recording.add_loads(loader, loads)
        return loads

    def _recorded(self, fetch: Fetch) -> Fetch:
        if not (saved := self._recording):
            return fetch

        def recording(questions: Sequence[Question[Any]]) -> list[Any]:
            answers = fetch(questions)
            for question, answer in zip(questions, answers, strict=True):
                saved.add(question, answer)
                if isinstance(question, SystemOf) and getattr(answer, "dialect", None):
                    recording([OriginOf(question.connection), EntitiesOf(question.connection)])
            return answers

        return recording


class SavedAnswers:
    """It connects to nothing, and so looks up no connection's secret."""

    is_live = False

    def __init__(self, workspace: OpenProject, saved: SavedSchemas) -> None:
        self._saved = saved
        self._local = Runtime(Connectors({}, workspace.root), workspace.root, workspace)

    @contextmanager
    def for_flow(self, flow: Flow, options: Options) -> Iterator[Fetch]:
        yield lambda questions: [self._answer(question, flow.name, options) for question in questions]

    def fetcher(self) -> Fetch:
        return lambda questions: [self._answer(question, "", Options()) for question in questions]

    def loads(self, loader: Loader) -> list[Ends]:
        return self._saved.loads(loader)

    def _answer(self, question: Question[Any], flow: str, options: Options) -> Any:
        match question:
            case SystemOf() | OriginOf() | EntitiesOf() | TableOf():
                return self._saved.answer(question)
            case FlowNamed() | CodeIn() | WritersOf() | SparkColumnsOf():
                return self._local.facts(options).outcomes([question])[0]
            case CommentOf():  # The run checks whether the flow has made its table.
                return made_by(flow)
        return NOT_SAVED


Answers = LiveAnswers | SavedAnswers


def answers_for(workspace: OpenProject, context: str | None, offline: bool) -> Answers:
    return SavedAnswers(workspace, SavedSchemas.read(workspace.root)) if offline else LiveAnswers(workspace, context)
