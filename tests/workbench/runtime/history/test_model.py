"""Two machines use one store at random, and each answer is compared with a model in plain Python."""

import os
import random
from copy import deepcopy
from datetime import timedelta

import pytest

from workbench.runtime.history import Status, StepRecord, new_run
from workbench.runtime.history.records import now

SEEDS = range(int(os.environ.get("WORKBENCH_TEST_STATES", "1")))
NAMES = ["load", "Load", "load ", "lôad", "load@1", "load@2", "lo%", "lo_d", "{runs}?", "it's \\ 🙂"]
TEXTS = [*NAMES, "", "%s", "two\nlines", "x" * 70_000]


class Model:
    def __init__(self, machines, seed):
        self.machines, self.random = machines, random.Random(seed)
        self.runs, self.steps, self.logs, self.state, self.locks, self.documents = {}, {}, {}, {}, {}, {}

    @property
    def history(self):
        return self.random.choice(self.machines).history

    def some_run(self):
        return self.random.choice(list(self.runs.values())) if self.runs else self.begin()

    def top(self, run):
        return self.top(self.runs[run.parent]) if run.parent else run

    def begin(self):
        pick = self.random.choice
        parent = self.some_run().id if self.runs and pick((True, False)) else None
        started = now() - timedelta(days=pick((1, 40)), microseconds=self.random.randrange(10**10))
        run = new_run("flow", pick(NAMES), parent=parent, started=started, parameters={pick(NAMES): pick(TEXTS)})
        if not parent:
            self.locks[run.id] = self.history.lock(run.id)
            assert self.locks[run.id].acquire()
        self.history.save_run(run)
        self.runs[run.id], self.steps[run.id], self.logs[run.id] = run, {}, []
        return run

    def end(self):
        run = self.some_run()
        run.status = self.random.choice((Status.SUCCESS, Status.ERROR, Status.HELD))
        run.finished, run.error = run.started + timedelta(days=self.random.choice((0, 20))), self.random.choice(TEXTS)
        self.history.save_run(run)

    def kill(self):
        top = self.top(self.some_run())
        if lock := self.locks.pop(top.id, None):
            lock.release()
        self.history.mark_interrupted()
        if top.status is Status.RUNNING:
            for run in (run for run in self.runs.values() if self.top(run) is top):
                for record in (each for each in (run, *self.steps[run.id].values()) if each.status is Status.RUNNING):
                    record.status, record.error = Status.INTERRUPTED, "its process was killed"

    def step(self):
        pick, run = self.random.choice, self.some_run()
        step = StepRecord(name=pick(NAMES), type="sql", hidden=pick((True, False)), memo={"k": pick(TEXTS)})
        step.status = pick((Status.RUNNING, Status.SUCCESS))
        self.history.save_step(run.id, step)
        self.steps[run.id][step.name] = step

    def log(self):
        run, step, text = self.some_run().id, self.random.choice(NAMES), self.random.choice([*TEXTS, "a\0b"])
        if self.random.random() < 0.2:
            self.history.drop_logs(run, step)
            self.logs[run] = [line for line in self.logs[run] if line[0] != step]
        else:
            self.history.log(run, step, "note", text)
            self.logs[run].append((step, text.replace("\0", "\ufffd")))

    def prune(self):
        limit = now() - timedelta(days=30)
        is_kept = lambda run: run.status in (Status.RUNNING, Status.HELD) or (run.finished or run.started) > limit  # noqa: E731
        old = [run for run in self.runs.values() if not is_kept(self.top(run))]
        assert self.history.prune(timedelta(days=30)) == sum(run.parent is None for run in old)
        for run in old:
            del self.runs[run.id]
            assert (self.history.find(run.id), self.history.steps(run.id, True), self.history.logs(run.id)) == (
                None,
                [],
                [],
            )

    def store(self):
        scope, name, value = (self.random.choice(each) for each in (NAMES, NAMES, [*TEXTS, None]))
        self.history.save_state(f"{scope}/x", name, value)
        self.state.setdefault(scope, {})[name] = value

    def rename(self):
        old, new = self.random.sample(NAMES, 2)
        self.history.move_state(f"{old}/", f"{new}/")
        self.state[new] = self.state.get(new, {}) | self.state.pop(old, {})

    def lock(self):
        name = self.random.choice(NAMES[:4])
        lock = self.history.lock(name)
        assert lock.acquire() == (name not in self.locks)
        if self.locks.setdefault(name, lock) is not lock:
            self.locks.pop(name).release()

    def document(self):
        name = self.random.choice(NAMES)
        document = self.history.store.document(f"feeds/{name}.json", 1, "it")
        assert document.read() == self.documents.pop(name, None)
        if self.random.random() < 0.3:
            document.delete()
        else:
            document.write(content := {"text": self.random.choice(TEXTS)})
            self.documents[name] = {"format": 1} | content

    def reopen(self):
        self.random.choice(self.machines).close()

    def compare(self):
        name, status, run = self.random.choice([None, *NAMES]), self.random.choice((None, "RUNNING")), self.some_run()
        newest = sorted(deepcopy(list(self.runs.values())), key=lambda run: run.started, reverse=True)
        named = [
            each for each in newest if (name in (each.name, each.name.partition("@")[0]) if name else not each.parent)
        ]
        assert self.history.runs(name, status, 5) == [each for each in named if status in (None, each.status)][:5]
        assert self.history.run(run.id[:9]) == run
        assert self.history.children(run.id) == [each for each in reversed(newest) if each.parent == run.id]
        assert self.history.steps(run.id) == [step for step in self.steps[run.id].values() if not step.hidden]
        assert [(line.step, line.text) for line in self.history.logs(run.id)] == self.logs[run.id]
        assert self.history.state(f"{name}/x") == self.state.get(name, {})


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("database", ["sqlite", "postgres", "mysql", "mariadb"], indirect=True)
def test_random_use(project, database, seed):
    if database.kind != "sqlite":
        project.connect(ops=database).configure(state={"connection": "ops"})
    model = Model([project.open(), project.open()], seed)
    rare = [model.begin, model.end, model.kill, model.prune, model.rename, model.document, model.lock, model.reopen]
    try:
        for _ in range(200):
            model.random.choice([*rare, *[model.step, model.log, model.store, model.compare] * 2])()
    finally:
        for lock in model.locks.values():
            lock.release()
