"""This module fetches the facts that the planner asks for, in parallel, and caches them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from planner.cdc.model import JournalOf
from planner.diagnostics import Problem
from planner.facts import EntitiesOf, Facts, Missing, Question, RowsOf, SparkColumnsOf, SystemOf
from planner.operators.questions import CodeIn, FlowNamed, WritersOf
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, WorkbenchError
from workbench.base.threads import in_background, result_of
from workbench.runtime.execution.flows import FlowCatalog, writers_of

if TYPE_CHECKING:
    from workbench.plugin.registry import Connectors

Result = TypeVar("Result")
Answerer = Callable[[Question[Any]], Any]

_AT_ONCE = 8


class MetadataCache:
    """A cache of the answers to the planner's questions. No lock is held while an answer is fetched."""

    def __init__(self, connectors: Connectors, flows: FlowCatalog) -> None:
        self._connectors, self._flows = connectors, flows
        self._answers: dict[Question[Any], Future[Any]] = {}
        self._lock = threading.Lock()

    def forget(self) -> None:
        """Drops every answer but Spark's types, which cost a JVM and cannot change."""
        with self._lock:
            self._answers = {q: answer for q, answer in self._answers.items() if isinstance(q, SparkColumnsOf)}

    def session(self, others: Answerer, cancellation: Cancellation, refresh: bool = False) -> MetadataSession:
        """Starts a session, in which `others` answers what may need an engine. `refresh` fetches cached facts again."""
        metadata = MetadataSession(lambda question: self._future(question, others, refresh), cancellation)
        if not refresh:  # Cached answers are given at once, since each round of questions costs a pass over the flow.
            with self._lock:
                settled = [each for each in self._answers.items() if each[1].done() and not each[1].exception()]
            metadata.facts.answers |= {q: answer.result() for q, answer in settled if not isinstance(q, FlowNamed)}
        return metadata

    def _future(self, question: Question[Any], others: Answerer, refresh: bool) -> Future[Any]:
        with self._lock:
            known = self._answers.get(question)
            failure = known.exception() if known and known.done() else None
            is_stale = refresh and (failure is not None or not isinstance(question, SparkColumnsOf))
            if known is None or is_stale or isinstance(question, FlowNamed) or isinstance(failure, Canceled):
                known = self._answers[question] = in_background(self._fetch, question, others)
            return known

    def _fetch(self, question: Question[Any], others: Answerer) -> Any:
        match question:
            case SystemOf():
                return self._connectors[question.connection].system()
            case EntitiesOf():
                return tuple(self._connectors[question.connection].entities())
            case RowsOf():
                try:
                    return self._connectors.database(question.connection).estimate(question.sql)
                except WorkbenchError:  # A plan can do without an estimate, and the query will report its own error.
                    return None
            case FlowNamed():
                return self._flows.flow(question.name)
            case CodeIn():
                path = self._flows.file(question.path)
                return path.read_bytes() if path.is_file() else None
            case WritersOf():
                return writers_of(question, self._flows)
            case JournalOf():
                from workbench.runtime.cdc import Journals
                from workbench.runtime.cdc.change_source import JournalChangeSource

                return JournalChangeSource(Journals(self._connectors, question.connection), question).changes()
        return others(question)


class MetadataSession:
    """The facts that one plan is made from. A fact does not change once the session has fetched it."""

    def __init__(self, ask: Callable[[Question[Any]], Future[Any]], cancellation: Cancellation) -> None:
        self.facts = Facts()
        self.on_demand = Facts(self.facts.answers, self.fetch)  # These fetch a missing answer at once.
        self.failures: list[WorkbenchError] = []
        self._ask, self._cancellation = ask, cancellation

    def fetch(self, questions: Iterable[Question[Any]]) -> None:
        wanted = [question for question in dict.fromkeys(questions) if question not in self.facts.answers]
        for start in range(0, len(wanted), _AT_ONCE):
            for question, future in [(each, self._ask(each)) for each in wanted[start : start + _AT_ONCE]]:
                try:
                    self.facts.answers[question] = result_of(future, self._cancellation)
                except Canceled:
                    raise
                except WorkbenchError as error:
                    self.failures.append(error)
                    self.facts.answers[question] = error.diagnostics[0]
                except Problem as problem:
                    self.facts.answers[question] = problem.diagnostic

    def answer(self, work: Callable[[Facts], Result]) -> Result:
        while True:
            try:
                return work(self.facts)
            except Missing as missing:
                self.fetch(missing.questions)
