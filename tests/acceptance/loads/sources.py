"""The source tables of one history, and random changes to them. All of it goes through the drivers alone."""

from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from tests.acceptance.loads.flows import IDS, ORIGIN, STAMPS

ADDED, ADDED_DEFAULT = "extra", 7  # the column that the orders may gain

_ORDER = {
    "customer_id": ("int", [1, 2, 3, 4, None]),
    "region": ("varchar(9) NOT NULL", ["eu", "eu", "eu", "us", "us", "EU"]),
    "day": ("int NOT NULL", [1, 1, 2]),
    "amount": ("int NOT NULL", range(1, 40)),
}
_COLUMNS = {
    "orders": _ORDER,
    "archive": _ORDER,
    "lines": {"order_id": ("int NOT NULL", None), "quantity": ("int NOT NULL", range(1, 9))},
    "customers": {"tier": ("int NOT NULL", [1, 2])},
}
_MEASURES = {"orders": "amount", "archive": "amount", "lines": "quantity"}
_LATEST_COMMIT = timedelta(minutes=55)  # the default look-back is an hour


class Database:
    """A scratch database, with one connection for ordinary statements and one for a transaction that stays open."""

    def __init__(self, scratch):
        self.scratch, self.is_postgres = scratch, scratch.engine == "postgres"
        self.prompt, self.slow = scratch.connect(), scratch.connect()
        if self.is_postgres:  # a prepared `SELECT *` fails once its table has other columns
            self.prompt.prepare_threshold = self.slow.prepare_threshold = None
        own = "SELECT pg_backend_pid()" if self.is_postgres else "SELECT connection_id()"
        self._own = [self.rows(own, connection)[0][0] for connection in (self.prompt, self.slow)]

    def close(self):
        self.prompt.close()
        self.slow.close()

    def execute(self, sql, connection=None):
        cursor = (connection or self.prompt).cursor()
        cursor.execute(sql if self.is_postgres else sql.replace('"', "`"))
        return cursor

    def rows(self, sql, connection=None):
        return list(self.execute(sql, connection).fetchall())

    def read(self, table):
        """The names of a table's columns, and its rows as dicts."""
        cursor = self.execute(f'SELECT * FROM "{table}"')
        names = [column[0] for column in cursor.description]
        return names, [dict(zip(names, map(_plain, row), strict=True)) for row in cursor.fetchall()]

    def tables(self):
        query = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'" if self.is_postgres else "SHOW TABLES"
        return [name for (name,) in self.rows(query)]

    def clear(self):
        self.execute("ROLLBACK", self.slow)
        if names := self.tables():
            self.execute(f"""DROP TABLE {", ".join(f'"{name}"' for name in names)}""")

    def cut_other_connections(self):
        if self.is_postgres:
            others = (
                f"datname = current_database() AND backend_type = 'client backend' AND pid <> ALL(ARRAY{self._own})"
            )
            self.rows(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")
            return
        for (id,) in self.rows("SELECT id FROM information_schema.processlist WHERE db = database()"):
            if id not in self._own:
                try:
                    self.execute(f"KILL {id}")
                except self.prompt.OperationalError:
                    continue  # it has just left

    def is_slow_in_the_way(self):
        """Whether another connection waits for the open transaction."""
        if self.is_postgres:
            return bool(self.rows(f"SELECT 1 FROM pg_stat_activity WHERE {self._own[1]} = ANY(pg_blocking_pids(pid))"))
        waiting = "object_schema = database() AND lock_status = 'WAITING'"
        return bool(self.rows(f"SELECT 1 FROM performance_schema.data_locks WHERE {waiting}"))


@dataclass(frozen=True)
class Snapshot:
    """The committed rows of the source tables at one moment."""

    columns: dict  # the names, by table
    tables: dict  # the rows by their ids, by table
    changes: int  # how many entries `Sources.changes` had

    def rows(self, table):
        """A row from before a change of definition is given the present columns."""
        return [
            {name: row.get(name, ADDED_DEFAULT) for name in self.columns[table]} | {ORIGIN: frozenset({(table, id)})}
            for id, row in self.tables[table].items()
        ]


class Sources:
    def __init__(self, database, flow, chance, tell):
        self.database, self.readings, self.chance, self.tell = database, flow.readings, chance, tell
        self._unstamped = 0 if flow.latest_by else 0.04  # the share of rows that are inserted without a time
        self.clock = datetime(2024, 3, 1)
        self.changes = []  # the (table, id) of each committed change that the table's reading can show
        self.has_purged = False
        self.has_sequences = chance.random() < 0.6
        self._last_ids = dict.fromkeys(self.readings, 0)
        self._written = {table: {} for table in self.readings}  # each row's stamp, by its id
        self._opened = None  # when the open transaction began
        self._held = []  # its changes
        self._is_late = False

    def create(self):
        chance, is_postgres = self.chance, self.database.is_postgres
        id = ("serial" if is_postgres else "int AUTO_INCREMENT") if self.has_sequences else "int"
        stamp = chance.choice(["timestamp", "timestamptz"] if is_postgres else ["datetime", "datetime(6)"])
        for table in self.readings:
            columns = [
                f"{IDS[table]} {id} PRIMARY KEY",
                *(f"{name} {each[0]}" for name, each in _COLUMNS[table].items()),
            ]
            columns += [f"{STAMPS[table]} {stamp}"] if table in STAMPS else []
            columns += ["spare int DEFAULT 0"] if table == "orders" else []
            self.execute(f'CREATE TABLE "{table}" ({", ".join(columns)})')
        for table in self.readings:
            for _ in range(2):
                self.insert(table, 1 if table == "customers" else chance.choice([0, 2, 3, 4]))
                self.tick()

    def snapshot(self):
        read = {table: self.database.read(table) for table in self.readings}
        tables = {table: {row[IDS[table]]: row for row in rows} for table, (_, rows) in read.items()}
        return Snapshot({table: names for table, (names, _) in read.items()}, tables, len(self.changes))

    def execute(self, sql):
        self.tell(f"{'in the open transaction: ' * self._is_late}{sql}")
        self.database.execute(sql, self.database.slow if self._is_late else None)

    def tick(self):
        self.clock += timedelta(seconds=self.chance.choice([0, 0, 1, 1, 1200, 3 * 3600]))
        if self._opened and self.clock - self._opened > _LATEST_COMMIT:
            self.commit()

    def change(self):
        """Makes one change of a kind that the table's reading allows."""
        table = self.chance.choice(["orders", *self.readings])
        kinds = [self.insert] * 4 + [self.update] * 5 * (self.readings[table].kind != "id")
        self.chance.choice(kinds + [self.delete] * (3 if self.readings[table].kind == "journal" else 1))(table)

    def insert(self, table, count=None):
        rows = []
        for _ in range(self.chance.choice([1, 1, 2]) if count is None else count):
            values = {name: self._value(table, name) for name in _COLUMNS[table]}
            row = {IDS[table]: (id := self._next_id(table)), **values}
            self._written[table][id] = stamp = None if self.chance.random() < self._unstamped else self.clock
            rows.append(row | ({STAMPS[table]: stamp} if table in STAMPS else {}))
            self._note(table, id)
        if rows:
            values = ", ".join(f"({', '.join(map(_literal, row.values()))})" for row in rows)
            self.execute(f'INSERT INTO "{table}" ({", ".join(rows[0])}) VALUES {values}')

    def update(self, table):
        if (id := self._some_id(table)) is None:
            return
        free = [name for name in _COLUMNS[table] if name not in self.readings[table].fixed]
        values = {name: _literal(self._value(table, name)) for name in free if self.chance.random() < 0.5}
        if table in STAMPS:
            values[STAMPS[table]] = _literal(self.clock)
            if self._written[table][id] == self.clock:  # only a new value then tells this version from the last
                values[_MEASURES[table]] = f"{_MEASURES[table]} + 1"
        self._written[table][id] = self.clock
        self._note(table, id)
        if self.readings[table].kind == "journal" and self.chance.random() < 0.15:
            values[IDS[table]] = moved = self._next_id(table)
            self._written[table][moved] = self._written[table].pop(id)
            self._note(table, moved)
        if values:
            assignments = ", ".join(f"{name} = {value}" for name, value in values.items())
            self.execute(f'UPDATE "{table}" SET {assignments} WHERE {IDS[table]} = {id}')

    def delete(self, table):
        if (id := self._some_id(table)) is not None:
            self._forget(table, id)
            self.execute(f'DELETE FROM "{table}" WHERE {IDS[table]} = {id}')

    def truncate(self, table):
        for id in list(self._written[table]):
            self._forget(table, id)
        self.execute(f'TRUNCATE "{table}"')

    def skip_ids(self):
        """Stands for a large insert, which takes the ids far past those of an open transaction."""
        self._last_ids["orders"] += 20_000
        self.insert("orders")

    @property
    def is_open(self):
        return self._opened is not None

    @contextmanager
    def late(self):
        """The block's changes are made in a transaction that stays open."""
        if not self.is_open:
            self.database.execute("BEGIN", self.database.slow)
            self._opened = self.clock
        self._is_late = True
        yield
        self._is_late = False

    def commit(self):
        if self.is_open:
            self.tell("the open transaction commits")
            self.database.execute("COMMIT", self.database.slow)
            self.changes += [(table, id) for table, id, is_visible in self._held if is_visible]
            self._opened, self._held = None, []

    def _forget(self, table, id):
        del self._written[table][id]
        kind = self.readings[table].kind
        self.has_purged |= kind in ("time", "id")
        self._note(table, id, is_visible=kind == "journal")

    def _note(self, table, id, is_visible=True):
        is_visible &= self.readings[table].kind != "whole"
        if self._is_late:
            self._held.append((table, id, is_visible))
        elif is_visible:
            self.changes.append((table, id))

    def _next_id(self, table):
        self._last_ids[table] += 1
        if self.has_sequences and self.database.is_postgres:
            self.database.execute(f"SELECT setval('{table}_{IDS[table]}_seq', {self._last_ids[table]})")
        return self._last_ids[table]

    def _some_id(self, table):
        locked = {id for held, id, _ in self._held if held == table}
        return self.chance.choice(sorted(self._written[table].keys() - locked) or [None])

    def _value(self, table, name):
        """A line may come before its order."""
        return self.chance.choice(_COLUMNS[table][name][1] or [*self._written["orders"], self._last_ids["orders"] + 1])


def _literal(value):
    return "NULL" if value is None else str(value) if isinstance(value, int) else f"'{value}'"


def _plain(value):
    if isinstance(value, Decimal | bool) and value == int(value):
        return int(value)
    return value.replace(tzinfo=None) if isinstance(value, datetime) else value
