"""One target table of a history: its rows, and what the oracle remembers about it between runs."""

from dataclasses import replace

from tests.acceptance.loads.oracle import Expectation, Loaded, show


class Target:
    def __init__(self, name, database, tell):
        self.name, self.database, self.tell = name, database, tell
        self.origins = {}
        self.recent = []  # the rows that were written last
        # Each value of the flow's parameter has a mark of its own, so these go by that value.
        self.loaded = {}
        self.taken = {}  # how many of the source's changes
        self.has_written = set()

    def rows(self):
        return self.database.read(self.name)[1] if self.name in self.database.tables() else []

    def expectation(self, flow, snapshot, changes):
        changed = set(changes[self.taken.get(flow.wanted, 0) : snapshot.changes])
        return Expectation(flow, snapshot, self.loaded.get(flow.wanted), changed, self.origins)

    def remember(self, met, before, after):
        wanted = met.flow.wanted
        self.loaded[wanted], self.taken[wanted] = Loaded(met.flow, met.now), met.now.changes
        self.origins = met.origins_after(after)
        if written := [row for row in after if row not in before]:
            self.has_written.add(wanted)
            self.recent = written

    def accept(self, flow, columns):
        """The user has chosen that the stored rows stay as the earlier logic made them."""
        for wanted, last in self.loaded.items():
            self.loaded[wanted] = Loaded(flow.asking_for(wanted), replace(last.snapshot, columns=columns))

    def start_again(self, wanted):
        self.loaded.pop(wanted, None)

    def lose(self, statement):
        self._execute(f"{statement} {self.name}")
        for wanted in self.has_written:
            self.start_again(wanted)
        self.origins, self.recent, self.has_written = {}, [], set()

    def erase_an_old_row(self, key):
        old = [row for row in self.rows() if row not in self.recent]
        if self.recent and len(old) > 2:
            row = min(old, key=show)
            self._execute(f"DELETE FROM {self.name} WHERE {' AND '.join(f'{name} = {row[name]!r}' for name in key)}")

    def _execute(self, sql):
        self.tell(f"on the target: {sql}")
        self.database.execute(sql)
