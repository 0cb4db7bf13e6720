"""Runs the steps of one graph: each as soon as those that it follows have ended, if its link allows."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from queue import SimpleQueue

from workbench.events import Finished
from workbench.history import Status, StepRecord
from workbench.pipelines.attempts import perform
from workbench.pipelines.frame import Frame
from workbench.pipelines.graph import Link
from workbench.pipelines.outcome import Verdict, common, unfinished
from workbench.pipelines.rules import Signal, admits, ends_well, merges
from workbench.pipelines.steps.merge import Merge

MAX_THREADS = 256


def run_graph(frame: Frame) -> Verdict:
    return _Runner(frame).run()


class _Runner:
    def __init__(self, frame: Frame) -> None:
        self.frame, self.graph, self.state = frame, frame.graph, frame.run
        self.chosen = _chosen(frame)
        self.links = {
            name: [link for link in links if link.step in self.chosen] for name, links in self.graph.links.items()
        }
        self.open = {name: len({link.step for link in links}) for name, links in self.links.items()}
        self.ready = deque(name for name, count in self.open.items() if not count or name not in self.chosen)
        self.taken = set(self.ready)
        self.signals: dict[str, Signal] = {}
        self.records: dict[str, StepRecord] = {}

    def run(self) -> Verdict:
        # A step that holds others, or waits to retry, needs a thread but no slot.
        idlers = sum(not (step.takes_slot or step.is_pure) or bool(step.retries) for step in self.graph.steps.values())
        ended: SimpleQueue[tuple[str, Future[StepRecord]]] = SimpleQueue()
        working = 0
        with ThreadPoolExecutor(min(self.frame.slots.size + idlers, MAX_THREADS), "step") as pool:
            try:
                while self.ready or working:
                    if not self.ready:
                        name, future = ended.get()
                        working -= 1
                        self._ended(name, future.result(), fresh=True)
                    elif record := self._admit(name := self.ready.popleft()):
                        frame = replace(
                            self.frame, start=_passed_on(self._arrivals(name)), handling=self._handles(name)
                        )
                        if self.graph.steps[name].is_pure or not (self.ready or working):
                            self._ended(name, perform(frame, name, record), fresh=True)
                        else:
                            future = pool.submit(perform, frame, name, record)
                            future.add_done_callback(lambda done, name=name: ended.put((name, done)))  # type: ignore[misc]
                            working += 1
            except BaseException:
                self.frame.cancellation.cancel()
                raise
        return self._verdict()

    def _admit(self, name: str) -> StepRecord | None:
        """The record of a step that is to run now. One that is not has ended when this returns."""
        step, arrivals = self.graph.steps[name], self._arrivals(name)
        earlier = self.state.steps.get(self.frame.prefix + name)
        fresh = any(signal.fresh for signal in arrivals)
        allowed = merges(step.condition, arrivals) if isinstance(step, Merge) else admits(step.when, arrivals)
        allowed = allowed or (not self.links[name] and bool(self.graph.links[name]))  # --only, --from
        if name not in self.chosen:
            self._pass_over(name, Signal(Status.SKIPPED), left_out=True)
        elif any(signal.status.suspended for signal in arrivals):
            self._pass_over(name, Signal(Status.WAITING))
        elif self.frame.cancellation.requested:
            self._pass_over(name, Signal(Status.CANCELED))
        elif not step.applies(self.state.record.context, self.state.origin):
            self._pass_over(name, self._in_absence(name, arrivals, allowed), shown=Status.SKIPPED)
        elif not allowed:
            self._pass_over(name, _skipped(arrivals))
        elif earlier and self._stands(name, earlier, arrivals):
            self._tell(name, earlier)
            self._ended(name, earlier, fresh)
        elif self._pauses(name, earlier):
            self._pass_over(name, Signal(Status.PAUSED))
        elif status := self._held(name, earlier):
            self._pass_over(name, Signal(status, fresh=True))
        else:
            if earlier and earlier.status is Status.SUCCESS and not earlier.memo.get("secret"):
                self.state.undo(earlier.name, "to be run again")
                earlier.child, earlier.memo = None, {}
            return earlier or StepRecord(name=self.frame.prefix + name, type=step.type)
        return None

    def _stands(self, name: str, earlier: StepRecord, arrivals: Sequence[Signal]) -> bool:
        """Whether what the step did before a resume or retry still holds."""
        step = self.graph.steps[name]
        if earlier.status is not Status.SUCCESS:
            return earlier.status.failed and not self.frame.retries_failed
        if earlier.memo.get("secret") and earlier.name not in self.state.outputs and self._may_be_read(name):
            return False  # its secret outputs were never stored
        if step.is_pure:
            return not any(signal.fresh for signal in arrivals)
        return "always" in step.when or not any(signal.status.failed and signal.fresh for signal in arrivals)

    def _may_be_read(self, name: str) -> bool:
        later = (self.state.steps.get(self.frame.prefix + each) for each in self.graph.onwards([name]))
        is_done = all(record and record.status is Status.SUCCESS for record in later)
        return bool(self.frame.outer or self.state.pipeline.file.outputs or not is_done)

    def _pauses(self, name: str, earlier: StepRecord | None) -> bool:
        execution = self.state.execution
        if self.frame.transaction or (earlier and earlier.status in (Status.PAUSED, Status.HELD)):
            return False
        return execution.stepping or self.frame.address + name in execution.breakpoints

    def _held(self, name: str, earlier: StepRecord | None) -> Status | None:
        """A held run must change nothing before its first commit. Only the handlers of failures do not wait."""
        step, execution = self.graph.steps[name], self.state.execution
        if not (self.state.record.options.get("hold") and step.has_effect) or self.frame.transaction:
            return None
        if earlier and earlier.status is Status.HELD:
            return {"commit": None, "reject": Status.REJECTED}.get(execution.ending or "", Status.HELD)
        return None if self._handles(name) or (execution.released and not step.loads_unreviewed) else Status.HELD

    def _handles(self, name: str) -> bool:
        failed = any(signal.failed for signal in self._arrivals(name))
        return self.frame.handling or (failed and "always" not in self.graph.steps[name].when)

    def _in_absence(self, name: str, arrivals: Sequence[Signal], allowed: bool) -> Signal:
        """A step of another context or origin is as if it were not there."""
        if allowed:
            return _passed_on(arrivals)
        on_main_path = {"success", "changed"} & set(self.graph.steps[name].when)
        return arrivals[0] if on_main_path and len(arrivals) == 1 and not arrivals[0].closed else _skipped(arrivals)

    def _arrivals(self, name: str) -> list[Signal]:
        if not self.links[name]:
            return [self.frame.start]
        return [self._through(link) for link in self.links[name] if link.step in self.signals]

    def _through(self, link: Link) -> Signal:
        signal, record = self.signals[link.step], self.records[link.step]
        if link.port is None or signal.status.suspended or signal.status in (Status.SKIPPED, Status.CANCELED):
            return signal
        taken = "error" if record.status.failed else record.port
        if link.port == taken:
            return replace(signal, status=Status.SUCCESS)
        return replace(signal, status=Status.SKIPPED, closed=True, blocked=taken == "error" and not self._handled(link))

    def _handled(self, link: Link) -> bool:
        handlers = self.graph.followers[link.step]
        return any(Link(link.step, "error") in self.graph.links[name] for name in handlers)

    def _pass_over(self, name: str, signal: Signal, shown: Status | None = None, **memo: bool) -> None:
        key, step = self.frame.prefix + name, self.graph.steps[name]
        earlier = self.state.steps.get(key) or StepRecord(name=key, type=step.type)
        status = shown or signal.status
        record = StepRecord(name=key, type=step.type, status=status, attempts=earlier.attempts, memo=dict(memo))
        if status is not Status.SKIPPED:  # it may yet run, and must then go on from where it was
            record.child, record.memo = earlier.child, earlier.memo
        if status not in (Status.WAITING, Status.CANCELED) or earlier.status not in (Status.SUCCESS, Status.HELD):
            self.state.outputs.pop(key, None)
            self.state.save(record)
        self._tell(name, record)
        self._settle(name, record, signal)

    def _tell(self, name: str, record: StepRecord) -> None:
        self.state.execution.listener(
            Finished((*self.frame.path, name), record.status, record.counts.get("rows") or None)
        )

    def _ended(self, name: str, record: StepRecord, fresh: bool) -> None:
        changed = record.changed if self.graph.steps[name].changes_data else _passed_on(self._arrivals(name)).changed
        self._settle(name, record, Signal(record.status, changed, fresh=fresh))

    def _settle(self, name: str, record: StepRecord, signal: Signal) -> None:
        self.records[name], self.signals[name] = record, signal
        for follower in self.graph.followers[name] if name in self.chosen else ():
            self.open[follower] -= 1
            if follower not in self.taken and (not self.open[follower] or self._is_met_early(follower)):
                self.taken.add(follower)
                self.ready.append(follower)

    def _is_met_early(self, name: str) -> bool:
        step = self.graph.steps[name]
        return (
            isinstance(step, Merge)
            and step.condition.startswith("any")
            and merges(step.condition, self._arrivals(name))
        )

    def _verdict(self) -> Verdict:
        ran = {name: self.records[name] for name in self.graph.steps if self.records[name].status is not Status.SKIPPED}
        records = list(ran.values())
        if status := unfinished([record.status for record in records]):
            return Verdict(status, records)
        if ends_well(
            self.graph.end, [(record.status, self.graph.steps[name].may_fail) for name, record in ran.items()]
        ):
            return Verdict(Status.SUCCESS, records)
        if self.graph.end == "all_failed":
            causes = [record for record in records if not record.status.failed]
        else:
            causes = [
                record for name, record in ran.items() if record.status.failed and not self.graph.steps[name].may_fail
            ]
        return Verdict(common(cause.status for cause in causes), records, causes)


def _passed_on(arrivals: Sequence[Signal]) -> Signal:
    changed, fresh = any(signal.changed for signal in arrivals), any(signal.fresh for signal in arrivals)
    return Signal(Status.SUCCESS, changed, fresh=fresh)


def _skipped(arrivals: Sequence[Signal]) -> Signal:
    blocked, fresh = any(signal.failed for signal in arrivals), any(signal.fresh for signal in arrivals)
    return Signal(Status.SKIPPED, blocked=blocked, fresh=fresh)


def _chosen(frame: Frame) -> set[str]:
    """The steps of this graph that `--only` and `--from` leave in. They name steps of the outermost pipeline."""
    options = frame.run.record.options

    def named(key: str) -> list[str]:
        inside = (each.removeprefix(frame.address) for each in options.get(key) or () if each.startswith(frame.address))
        return [name for each in inside if (name := each.partition("/")[0]) in frame.graph.steps]

    return {*named("only"), *frame.graph.onwards(named("start"))} or set(frame.graph.steps)
