"""One seed's history: a flow, changes to everything around it, and runs whose targets the oracle checks."""

import json
import random
import re
import shlex
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

from tests.acceptance.loads import running
from tests.acceptance.loads.flows import random_flow
from tests.acceptance.loads.oracle import is_unchanged, show
from tests.acceptance.loads.sources import ADDED, ADDED_DEFAULT, Sources
from tests.acceptance.loads.targets import Target

ROUNDS = 4
_OTHER_VALUE = {1: 2, 2: 1, "eu": "us", "us": "eu"}  # of a flow's parameter
_REMEDIES = re.compile(r"`workbench ((?:state (?:reset|accept)|journal (?:resync|start))[^`]*)`")


class Refused(Exception):
    """The flow is one that may be refused, and it was."""


class History:
    def __init__(self, seed, project, workspaces, databases):
        self.seed, self.project, self.workspaces, self.databases = seed, project, workspaces, databases
        self.chance = chance = random.Random(seed)
        self.story, self.counts, self.needless = [], Counter(), []
        engines = sorted({name.partition("_")[0] for name in databases})
        self.source = f"{chance.choice(engines)}_shop"
        self.target = self.source if chance.random() < 0.4 else f"{chance.choice(engines)}_mart"
        self.flow = replace(random_flow(chance), name=f"load_{seed}")
        self.sources = Sources(databases[self.source], self.flow, chance, self.story.append)
        self.journalled = [table for table, reading in self.flow.readings.items() if reading.kind == "journal"]
        self._committing = threading.Lock()
        self.targets = [Target(name, databases[self.target], self.story.append) for name in self.flow.targets]
        # What has happened since the last run, by the parameter's value, that may cause a stop or a full read.
        self.excuses = {wanted: {"first run"} for wanted in (None, *_OTHER_VALUE)}

    def play(self):
        """Raises an AssertionError that tells the whole history at the first difference."""
        for name in {self.source, self.target}:
            self.databases[name].clear()
        self.sources.create()
        if self.journalled:
            self._command("journal", "start", self.source, *self.journalled, "--subscriber", "mart", "--all-rows")
        self.sources.changes.clear()
        self._save("the flow")
        try:
            for round in range(ROUNDS):
                for _ in range(self.chance.choice([0, 1, 2, 3, 4]) if round else self.chance.randrange(2)):
                    self._something_happens()
                if round == ROUNDS - 1:
                    self.sources.commit()
                self._run_somehow()
        except Refused:
            self.counts["refused flows"] += 1
        finally:
            self.sources.commit()
            self._path.unlink()

    # What happens between runs.

    def _something_happens(self):
        events = {
            self.sources.change: 60,
            self._change_late: 10,
            self.sources.commit: 4,
            self._skip_ids: 5 * (self.flow.readings["orders"].kind == "id"),
            self._change_definition: 5,
            self._change_unseen: 6 * ("orders" in self.journalled and self.flow.mode != "append"),
            self._edit: 6,
            self._rename: 4,
            self._ask_for_other_rows: 25 * bool(self.flow.parameters),
            self._lose_target: 3,
            self._erase_an_old_row: 2,
        }
        self.sources.tick()
        self.chance.choices(list(events), list(events.values()))[0]()

    def _change_late(self):
        with self.sources.late():
            self.sources.change()

    def _skip_ids(self):
        """Only a transaction that began after the first mark is promised more than the look-back."""
        if self.flow.parameters or not self.targets[0].loaded:
            return
        self.sources.commit()
        with self.sources.late():
            self.sources.insert("orders")
        self.sources.skip_ids()

    def _change_definition(self):
        self.sources.commit()
        columns = self.sources.snapshot().columns["orders"]
        widen = "ALTER amount TYPE bigint" if self.sources.database.is_postgres else "MODIFY amount bigint NOT NULL"
        changes = [widen] + [f"ADD {ADDED} int DEFAULT {ADDED_DEFAULT}"] * 2 * (ADDED not in columns)
        changes += ["DROP spare"] * ("spare" in columns and ADDED not in columns and self.flow.mode == "merge")
        if "spare" not in columns:  # one column that goes and one that comes look like a rename
            changes = [widen]
        change = self.chance.choice(changes)
        self.sources.execute(f"ALTER TABLE orders {change}")
        self._excuse("definition")

    def _change_unseen(self):
        """Changes the orders in a way that fires no trigger for their rows."""
        sources = self.sources
        sources.commit()
        self._excuse("gap")
        if self.chance.random() < 0.5 or not sources.database.is_postgres:
            sources.truncate("orders")
            sources.insert("orders")
        elif self.chance.random() < 0.4:
            sources.execute("ALTER TABLE orders ALTER amount TYPE bigint USING amount + 1")
            self._excuse("definition")
        else:
            sources.execute("ALTER TABLE orders DISABLE TRIGGER ALL")
            self.chance.choice([sources.insert, sources.update, sources.delete])("orders")
            sources.execute("ALTER TABLE orders ENABLE TRIGGER ALL")

    def _edit(self):
        self.flow = self.flow.edited(self.chance)
        self._save("the flow is edited")
        self._excuse("edit")

    def _rename(self):
        self._path.unlink()
        field = self.chance.choice(["name", "prefix", "source"])
        self.flow = replace(self.flow, **{field: getattr(self.flow, field) + "x"})
        self._save(f"renamed: {field} {getattr(self.flow, field)}", in_full=False)

    def _ask_for_other_rows(self):
        self.flow = self.flow.asking_for(_OTHER_VALUE[self.flow.wanted])

    def _lose_target(self):
        if (target := self.chance.choice(self.targets)).rows():
            target.lose(self.chance.choice(["TRUNCATE", "DELETE FROM", "DROP TABLE"]))
            self._excuse("lost")

    def _erase_an_old_row(self):
        """Some targets are pruned on purpose, which must not stop their loads."""
        if self.flow.mode != "scd2" and not (self.flow.parameters or self.flow.latest_by):
            self.targets[0].erase_an_old_row(self.flow.key)

    def _excuse(self, reason):
        for scope in self.excuses:
            self.excuses[scope].add(reason)

    # Runs.

    def _run_somehow(self):
        ways = {
            self._run_plainly: 80,
            self._run_twice: 6,
            self._cut_off: 6,
            self._kill: 0.5,
            self._hold: 2,
            self._run_beside_a_writer: 7,
        }
        if not self.chance.choices(list(ways), list(ways.values()))[0]():
            self._run_plainly()

    def _run_plainly(self):
        for _ in range(4):
            if self._attempt("run", lambda: [running.run(self.workspaces[0], self.flow)]):
                return True
        return self._fail("the run still stops after its messages were followed")

    def _run_twice(self):
        event = self.chance.randrange(6)
        return self._attempt(
            f"two runs, from event {event}", lambda: running.run_twice(self.workspaces, self.flow, event)
        )

    def _cut_off(self):
        def cut():
            for name in victims:
                self.databases[name].cut_other_connections()

        self.sources.commit()
        event, victims = self.chance.randrange(7), self.chance.choice([[self.source], [self.target]])
        title = f"run whose connections to {victims[0]} are cut at event {event}"
        listener = running.at_event(event, cut)
        self._attempt(title, lambda: [running.run(self.workspaces[0], self.flow, listener)], is_killed=True)
        for workspace in self.workspaces:
            workspace.close()

    def _kill(self):
        event = self.chance.randrange(7)
        title = f"run that is killed at event {event}"
        self._attempt(title, lambda: [running.run_and_die(self.project.root, self.flow, event)], is_killed=True)

    def _hold(self):
        self.sources.commit()
        return self._attempt(
            "run, held and committed", lambda: [running.hold(self.project, self.workspaces[0], self.flow)]
        )

    def _run_beside_a_writer(self):
        """The open transaction commits in the middle of the run."""
        self._change_late()
        self._change_late()
        event = self.chance.randrange(4)
        listener = running.at_event(event, self._commit_meanwhile)
        self._attempt(
            f"run, with a commit at event {event}", lambda: [running.run(self.workspaces[0], self.flow, listener)]
        )

    def _attempt(self, title, act, is_killed=False):
        """Returns whether the run succeeded with nothing changing under it."""
        self.story.append(f"{title} {self.flow.parameters or ''}")
        self.counts["runs"] += 1
        before, snapshots, was_open = self._stored(), [self.sources.snapshot()], self.sources.is_open
        with self._giving_way():
            outcomes = act()
        if was_open and not self.sources.is_open:
            snapshots.append(self.sources.snapshot())
        after, errors = self._stored(), [each.error for each in outcomes if each.error]
        self.story += [f"  -> {each.error or '; '.join(('SUCCESS', *each.notes))}" for each in outcomes]
        is_changed = not all(map(is_unchanged, before, after))
        if len(errors) < len(outcomes) or (is_killed and is_changed):
            self._check(before, after, snapshots)
            self._count_full_read(outcomes)
            self.excuses[self.flow.wanted] = set()
            if errors and not is_killed:
                self._count_needless("stops", errors[0])
            return len(snapshots) == 1
        if is_changed:
            self._fail("a run that failed has changed a target", before, after)
        if not is_killed:
            self._after_stop(errors[0])
        return False

    def _check(self, before, after, snapshots):
        """A run during which a transaction commits may see the source before that, or after it."""
        self.counts["compared"] += 1
        for target, old, new in zip(self.targets, before, after, strict=True):
            flow = self.flow.targets[target.name]
            expectations = [target.expectation(flow, snapshot, self.sources.changes) for snapshot in snapshots]
            if flow.mode == "append" and self.journalled and len(snapshots) > 1:
                # The commit may count as after the run though its rows' earlier versions can no longer be read.
                late = self.sources.changes[snapshots[0].changes : snapshots[1].changes]
                expectations.append(replace(expectations[0], overtaken=frozenset(late)))
            differences = [each.differences(old, new) for each in expectations]
            if all(differences):
                self._fail(f"in {target.name}, " + "\n".join(differences[-1]), before, after)
            target.remember(expectations[differences.index([])], old, new)

    def _count_full_read(self, outcomes):
        if note := next(filter(None, (each.read_all_rows for each in outcomes)), None):
            self.counts["full reads"] += 1
            if self.flow.is_provable and not self.excuses[self.flow.wanted]:
                self._count_needless("full reads", note)

    def _after_stop(self, message):
        """Does one of the things that the message offers."""
        commands = _REMEDIES.findall(message)
        if self.flow.may_be_refused and not commands and not self.counts["compared"]:
            raise Refused
        self.counts["stops"] += 1
        excuses = self.excuses[self.flow.wanted]
        cannot_be_levelled = self.flow.mode in ("append", "scd2") or self.sources.has_purged
        if not ("lost" in excuses or (excuses & {"edit", "definition"} and cannot_be_levelled)):
            self._count_needless("stops", message)
        if not commands:
            self._fail("the run stops, and names no command to go on with")
        self.sources.commit()
        words = shlex.split(self.chance.choice(commands))
        if len(words) == 2:
            words += [self.flow.name, *(f"-p{name}={value}" for name, value in self.flow.parameters.items())]
        self._command(*words)
        for target in self.targets:
            if words[1] == "accept":
                target.accept(self.flow.targets[target.name], self.sources.snapshot().columns)
            else:
                target.start_again(self.flow.wanted)

    # Helpers.

    @contextmanager
    def _giving_way(self):
        """The open transaction commits if the run waits for it, as some of MySQL's statements do."""
        ended = threading.Event()

        def watch():
            while not ended.wait(0.05) and self.sources.is_open:
                if self.sources.database.is_slow_in_the_way():
                    self._commit_meanwhile()

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            watcher.join()

    def _commit_meanwhile(self):
        with self._committing:
            self.sources.commit()

    @property
    def _path(self):
        return self.project.root / "flows" / f"{self.flow.name}.yaml"

    def _save(self, title, in_full=True):
        document = self.flow.document(self.source, self.target)
        self.project.write(self._path, document)
        lines = [f"  {name}: {json.dumps(fields)}" for name, fields in document["operators"].items()]
        self.story += [title, *lines * in_full]

    def _stored(self):
        return [target.rows() for target in self.targets]

    def _command(self, *words):
        self.story.append(f"workbench {shlex.join(words)}")
        if (called := self.project.cli(*words)).status:
            self._fail(f"the command fails: {called.err}")

    def _count_needless(self, kind, message):
        self.counts[f"needless {kind}"] += 1
        self.needless.append(f"seed {self.seed}, needless {kind[:-1]}: {message}")

    def _fail(self, complaint, before=(), after=()):
        lines = [f"seed {self.seed}: {complaint}", "", *self.story]
        for when, tables in (("before", before), ("after", after)):
            for target, rows in zip(self.targets, tables, strict=False):
                lines += [f"{target.name} {when} the run", *sorted(f"  {show(row)}" for row in rows)]
        raise AssertionError("\n".join(lines))
