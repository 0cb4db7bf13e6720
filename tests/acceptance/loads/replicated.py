"""A busy source, and a model in plain Python of what its replica may hold.

Each writer owns some rows of every table, and counts its transactions in the table `clocks`. So a replica is right if,
for each writer, it has exactly the rows that the model had after the transaction which the replica's clock names.
"""

import random
import threading
import time
from collections import Counter
from contextlib import closing

TABLES = {
    "clocks": "writer int PRIMARY KEY, step int",
    "accounts": "writer int, id int PRIMARY KEY, balance bigint, story text",
    "entries": """writer int, account int, code varchar(9), amount int, PRIMARY KEY (code, account),
        FOREIGN KEY (account) REFERENCES accounts (id) ON DELETE CASCADE ON UPDATE CASCADE""",
    "notes": "writer int, n int, words varchar(9)",
}
WRITERS, _IDS, _CODES = 3, 40, ("a", "b", "it's", "é", "x\\y")


class Writer(threading.Thread):
    def __init__(self, source, number, seed):
        super().__init__(daemon=True)
        self.source, self.number, self.random = source, number, random.Random(f"{seed} {number}")
        self.states = {0: ({}, {}, Counter())}  # These are the accounts, entries and notes after each transaction.
        self.committed, self.failure, self.ending = 0, None, threading.Event()

    def rows(self, step):
        accounts, entries, notes = self.states[step]
        tables = {
            "clocks": [(step,)],
            "accounts": [(id, *values) for id, values in accounts.items()],
            "entries": [(*key, amount) for key, amount in entries.items()],
            "notes": notes.elements(),
        }
        return {name: Counter((self.number, *row) for row in rows) for name, rows in tables.items()}

    def run(self):
        try:
            with closing(self.source.connect()) as connection:
                self.cursor = connection.cursor()
                if self.source.engine == "mysql":  # Otherwise the writers' gap locks would deadlock.
                    self._do("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
                while not self.ending.wait(0.1 if self.source.kind == "sqlite" else 0.02):
                    self._transact()
        except Exception as error:
            self.failure = error

    def _transact(self):
        state, step = tuple(table.copy() for table in self.states[self.committed]), self.committed + 1
        self._do("BEGIN IMMEDIATE" if self.source.kind == "sqlite" else "BEGIN")
        for _ in range(self.random.randint(1, 6)):
            self._change(*state)
        self._do("UPDATE clocks SET step = ? WHERE writer = ?", step, self.number)
        if self.random.random() < 0.05 and self.source.kind != "sqlite":
            time.sleep(self.random.random() / 2)  # Others that began later now commit earlier.
        if self.random.random() < 0.1:
            self._do("ROLLBACK")
            return
        self.states[step] = state
        self._do("COMMIT")
        self.committed = step

    def _change(self, accounts, entries, notes):
        choice, me, amount = self.random.choice, self.number, self.random.randrange(1000)
        id, other = (self.random.randrange(_IDS) * WRITERS + me for _ in range(2))
        code, own = choice(_CODES), [key for key in entries if key[0] == id]
        match choice(("update", "update", "move", "delete", "entry", "entry", "entry", "note")):
            case "note":
                note = (amount % 5, code)
                if notes[note] and amount % 2:
                    self._do("DELETE FROM notes WHERE writer = ? AND n = ? AND words = ?", me, *note)
                    del notes[note]
                else:
                    self._do("INSERT INTO notes VALUES (?, ?, ?)", me, *note)
                    notes[note] += 1
            case _ if id not in accounts:
                accounts[id] = amount, choice((None, "", "short", self.random.randbytes(3000).hex()))
                self._do("INSERT INTO accounts VALUES (?, ?, ?, ?)", me, id, *accounts[id])
            case "update":
                accounts[id] = amount, accounts[id][1]
                self._do("UPDATE accounts SET balance = ? WHERE id = ?", amount, id)
            case "move" if other not in accounts:
                accounts[other] = accounts.pop(id)
                entries.update({(other, key[1]): entries.pop(key) for key in own})
                self._do("UPDATE accounts SET id = ? WHERE id = ?", other, id)
            case "delete":
                del accounts[id]
                for key in own:
                    del entries[key]
                self._do("DELETE FROM accounts WHERE id = ?", id)
            case "entry" if (id, code) in entries:
                del entries[id, code]
                self._do("DELETE FROM entries WHERE account = ? AND code = ?", id, code)
            case "entry":
                entries[id, code] = amount
                self._do("INSERT INTO entries VALUES (?, ?, ?, ?)", me, id, code, amount)

    def _do(self, statement, *values):
        self.cursor.execute(statement.replace("?", self.source.marker), values or ())


class BusySource:
    def __init__(self, source, seed):
        self.source, self.writers = source, [Writer(source, number, seed) for number in range(WRITERS)]
        self.steps = [0] * WRITERS  # The replica has been seen to have these.
        for name, columns in TABLES.items():
            source.execute(f"CREATE TABLE {name} ({columns})")
        # Without an index, MySQL's writers would lock each other's notes, and deadlock.
        source.execute("CREATE INDEX by_writer ON notes (writer, n, words)")
        source.insert("clocks", enumerate(self.steps))

    def __enter__(self):
        for writer in self.writers:
            writer.start()
        return self

    def __exit__(self, *_):
        for writer in self.writers:
            writer.ending.set()
        for writer in self.writers:
            writer.join()
        for failure in filter(None, (writer.failure for writer in self.writers)):
            raise failure

    @property
    def committed(self):
        return [writer.committed for writer in self.writers]

    def check(self, target, at_least=None):
        """The replica has whole transactions only, has not gone back, and has those that `at_least` counts."""
        with closing(target.connect()) as connection:
            cursor, found = connection.cursor(), {}
            # A server may still be finishing the commit of a killed run.
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if target.kind == "postgres" else "BEGIN")
            for name in TABLES:
                cursor.execute(f"SELECT * FROM {name}")
                found[name] = Counter(map(tuple, cursor.fetchall()))
        steps = [step for _, step in sorted(found["clocks"])]
        states = [writer.rows(step) for writer, step in zip(self.writers, steps, strict=True)]
        for name in TABLES:
            expected = sum((state[name] for state in states), Counter())
            assert (name, found[name] - expected, expected - found[name]) == (name, Counter(), Counter())
        for earlier in (self.steps, at_least or self.steps):
            assert all(now >= then for now, then in zip(steps, earlier, strict=True)), (steps, earlier)
        self.steps = steps
