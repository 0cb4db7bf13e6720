"""This module runs each step of a graph as soon as those that it follows have ended, if its links allow."""

from __future__ import annotations

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from queue import SimpleQueue

from workbench.base.events import Finished
from workbench.base.threads import thread_pool
from workbench.jobs.pipelines.graph import StepLink
from workbench.jobs.pipelines.review import REVIEW, review_of
from workbench.jobs.pipelines.rules import LinkState, fails_the_run, is_when_met, passed_on
from workbench.jobs.pipelines.running.admission import Admission, NotRun
from workbench.jobs.pipelines.running.attempts import run_with_retries
from workbench.jobs.pipelines.running.frame import RunFrame
from workbench.jobs.pipelines.running.outcome import GraphOutcome, common_status, unfinished_status
from workbench.jobs.pipelines.steps.base import Step
from workbench.jobs.pipelines.steps.pure import MergeStep
from workbench.runtime.history import Status, StepRecord

MAX_THREADS = 256


def run_graph(frame: RunFrame) -> GraphOutcome:
    return _Runner(frame).run()


class _Runner:
    def __init__(self, frame: RunFrame) -> None:
        self.frame, self.graph = frame, frame.graph
        self.chosen = _chosen(frame)
        self.links = {
            name: [link for link in links if link.step in self.chosen] for name, links in self.graph.links.items()
        }
        self.open = {name: len({link.step for link in links}) for name, links in self.links.items()}
        self.ready = deque(name for name, count in self.open.items() if not count or name not in self.chosen)
        self.taken = set(self.ready)
        self.working: dict[Future[StepRecord], str] = {}
        self.done: SimpleQueue[Future[StepRecord]] = SimpleQueue()
        self.signals: dict[str, LinkState] = {}
        self.records: dict[str, StepRecord] = {}

    def run(self) -> GraphOutcome:
        # A step that holds others, or waits, needs a thread but no slot.
        unslotted = sum(
            not (step.takes_slot or step.is_pure) or bool(step.retries) for step in self.graph.steps.values()
        )
        with thread_pool(min(self.frame.slots.size + unslotted, MAX_THREADS), "step") as pool:
            try:
                while self.ready or self.working:
                    if self.ready:
                        self._take(self.ready.popleft(), pool)
                    else:
                        future = self.done.get()
                        self._ended(self.working.pop(future), future.result(), fresh=True)
            except BaseException:
                self.frame.cancellation.cancel()
                raise
        return self._outcome()

    def _take(self, name: str, pool: ThreadPoolExecutor) -> None:
        if name not in self.chosen:
            self._pass_over(name, NotRun(Status.SKIPPED, LinkState(Status.SKIPPED)), left_out=True)
            return
        admission = self._admission(name)
        match admission.decide():
            case NotRun() as passed:
                self._pass_over(name, passed)
            case StepRecord() as earlier:
                self._report_finished(name, earlier)
                self._ended(name, earlier, passed_on(admission.arrivals).fresh and not earlier.status.failed)
            case None:
                frame = replace(self.frame, start=passed_on(admission.arrivals), handling=admission.handles_failure)
                if admission.step.is_pure or not (self.ready or self.working):
                    self._ended(name, run_with_retries(frame, name), fresh=True)
                else:
                    self.working[future := pool.submit(run_with_retries, frame, name)] = name
                    future.add_done_callback(self.done.put)

    def _admission(self, name: str) -> Admission:
        if not self.links[name]:
            return Admission(self.frame, name, [self.frame.start], forced=bool(self.graph.links[name]))
        arrivals = [
            self._through(link, self.graph.steps[name]) for link in self.links[name] if link.step in self.signals
        ]
        return Admission(self.frame, name, arrivals)

    def _through(self, link: StepLink, follower: Step) -> LinkState:
        signal, record = self.signals[link.step], self.records[link.step]
        if link.port is None or signal.status.suspended or signal.status in (Status.SKIPPED, Status.CANCELED):
            return signal
        taken = "error" if record.status.failed else record.port
        if link.port == taken:  # The way `error` is open both to a plain link and to one that asks for a failure.
            opened = replace(signal, status=Status.SUCCESS)
            return opened if is_when_met(follower.when, [opened]) else signal
        has_way = any(StepLink(link.step, taken) in self.links[name] for name in self.graph.followers[link.step])
        return replace(signal, status=Status.SKIPPED, closed=True, blocked=taken == "error" and not has_way)

    def _pass_over(self, name: str, passed: NotRun, **memo: bool) -> None:
        key, type = self.frame.prefix + name, self.graph.steps[name].type
        earlier = self.frame.run.steps.get(key) or StepRecord(name=key, type=type)
        record = StepRecord(name=key, type=type, status=passed.status, attempts=earlier.attempts, memo=dict(memo))
        is_put_off = passed.status is not Status.SKIPPED or passed.signal.blocked
        if is_put_off:  # The step may yet run, and must then go on from where it was.
            record.child, record.memo = earlier.child, earlier.memo
        if passed.status is Status.HELD:
            record.memo = record.memo | {REVIEW: review_of(self.frame, name)}
        has_done = earlier.status is Status.SUCCESS and passed.status not in (Status.PAUSED, Status.HELD)
        is_held = earlier.status is Status.HELD and passed.status not in (Status.REJECTED, Status.HELD)
        if not (is_put_off and (is_held or (has_done and not self.graph.steps[name].is_pure))):
            self.frame.run.outputs.pop(key, None)
            self.frame.run.save(record)
        self._report_finished(name, record)
        self._settle(name, record, passed.signal)

    def _report_finished(self, name: str, record: StepRecord) -> None:
        rows = record.counts.get("rows") or None
        self.frame.run.execution.listener(Finished((*self.frame.path, name), record.status, rows))

    def _ended(self, name: str, record: StepRecord, fresh: bool) -> None:
        has_own = self.graph.steps[name].changes_data
        changed = record.changed if has_own else passed_on(self._admission(name).arrivals).changed
        self._settle(name, record, LinkState(record.status, changed, fresh=fresh))

    def _settle(self, name: str, record: StepRecord, signal: LinkState) -> None:
        self.records[name], self.signals[name] = record, signal
        for follower in self.graph.followers[name] if name in self.chosen else ():
            self.open[follower] -= 1
            if follower not in self.taken and (not self.open[follower] or self._is_met_early(follower)):
                self.taken.add(follower)
                self.ready.append(follower)

    def _is_met_early(self, name: str) -> bool:
        step = self.graph.steps[name]
        if not (isinstance(step, MergeStep) and step.condition.startswith("any")):
            return False
        admission = self._admission(name)
        return admission.is_met and not any(signal.status.suspended for signal in admission.arrivals)

    def _outcome(self) -> GraphOutcome:
        ended = ((self.records[name], step.may_fail) for name, step in self.graph.steps.items())
        ran = [(record, may_fail) for record, may_fail in ended if record.status is not Status.SKIPPED]
        records = [record for record, _ in ran]
        if status := unfinished_status([record.status for record in records]):
            return GraphOutcome(status, records)
        causes = [record for record, may_fail in ran if fails_the_run(self.graph.end, record.status, may_fail)]
        return GraphOutcome(
            common_status(cause.status for cause in causes) if causes else Status.SUCCESS, records, causes
        )


def _chosen(frame: RunFrame) -> set[str]:
    """Returns the steps of this graph that `--only` and `--from` leave in. Both name steps from the top."""
    options = frame.run.record.options

    def named(key: str) -> list[str]:
        inside = (each.removeprefix(frame.address) for each in options.get(key) or () if each.startswith(frame.address))
        return [name for each in inside if (name := each.partition("/")[0]) in frame.graph.steps]

    return {*named("only"), *frame.graph.onwards(named("start"))} or set(frame.graph.steps)
