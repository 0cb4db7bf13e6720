"""Looks in a database's catalog for the changes to a journalled table that fire no trigger."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from planner.cdc.gaps import Gap, TableState, find_gap, triggers_were_off
from planner.cdc.statements import Capture
from workbench.plugin.connector import DatabaseError, Session

Row = tuple[Any, ...]


class Inspector:
    """This class stands for any database, and a subclass for each engine reads its catalog."""

    def __init__(self, session: Session, capture: Capture) -> None:
        self.session, self.capture = session, capture
        self.name = capture.watched.name

    def state(self) -> TableState:
        raise NotImplementedError

    def triggers(self) -> list[Row]:
        """The journal's triggers that exist, each with its name first."""
        raise NotImplementedError

    def is_capturing(self) -> bool:
        return set(self.capture.triggers) <= {name for name, *_ in self.triggers()}

    def is_outdated(self) -> bool:
        """Whether starting the journal again would give the table better triggers."""
        return False

    def cascade(self) -> str | None:
        """A foreign key that changes the table without firing its triggers, as a clause for the user."""
        return None

    def rearm(self) -> None:
        """Restores a setting of the triggers that was lost, if that can be done at once."""

    def rows_of(self, partition: str) -> str:
        """The FROM clause that gives the rows of a key of `TableState.storage`."""
        raise NotImplementedError

    def gap(self, before: TableState, now: TableState, window: int) -> Gap | None:
        """`before` is the state when `window` was made."""
        if (gap := find_gap(self.name, before, now)) and gap.missed_deletes:
            return gap
        # Every row that arrives after a truncation is in the journal, so one row that is not rules a truncation out.
        is_in_doubt = before.has_rows or bool(before.storage and not now.storage)
        if is_in_doubt and not self.session.fetch(self.capture.select_unchanged_row(window)):
            return Gap(f"{self.name} may have been truncated")
        return gap

    def _key(self, columns: Iterable[Row]) -> str:
        return _digest(column for column in columns if column[0] in self.capture.watched.key)


class PostgresInspector(Inspector):
    """A catalog row's `xmin` is the transaction that last changed it, so it also shows a change that was undone."""

    def state(self) -> TableState:
        columns = self.session.fetch(f"""
            SELECT attname::text, a.xmin::text, (SELECT array_agg(enumlabel::text ORDER BY e.oid) FROM pg_enum e
                WHERE enumtypid IN (t.oid, t.typelem, t.typbasetype))
            FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid WHERE attrelid = {self._oid} AND attnum > 0""")
        members = self.session.fetch(f"""{self._members}
            SELECT c.oid::text, relkind::text, relispartition, relfilenode::text, c.oid = {self._oid},
                (SELECT string_agg(g.oid || ':' || g.xmin, ' ' ORDER BY g.oid) FROM pg_trigger g WHERE {self._ours})
            FROM members JOIN pg_class c USING (oid)""")
        blind_spot = None
        if any(kind == "f" or not (is_root or is_partition) for _, kind, is_partition, _, is_root, _ in members):
            blind_spot = f"{self.name} has a child table or a foreign partition, whose changes fire no trigger"
        elif self.is_outdated():
            blind_spot = f"the triggers on {self.name} do not fire for replicas until `workbench journal start` is run"
        # A trigger sees the truncation of the table itself. An empty `storage` would mean that it is not known.
        storage = {oid: "" if is_root else file for oid, kind, _, file, is_root, _ in members if kind == "r" or is_root}
        triggers = {"" if is_root else oid: version or "" for oid, _, _, _, is_root, version in members}
        return TableState(_digest(columns), self._key(columns), triggers, storage, blind_spot=blind_spot)

    def is_capturing(self) -> bool:
        return super().is_capturing() and all(firing in "OA" for _, firing in self.triggers())

    def is_outdated(self) -> bool:
        """`ENABLE TRIGGER` turns a trigger on for ordinary sessions only."""
        return any(firing == "O" for _, firing in self.triggers())

    def rearm(self) -> None:
        if not self.is_outdated():
            return
        self.session.execute("SAVEPOINT rearm")
        try:
            self.session.execute("SET LOCAL lock_timeout = '200ms'")  # the table's writers queue behind this lock
            self.session.execute(self.capture.enable_always())
            self.session.execute("SET LOCAL lock_timeout TO DEFAULT")
        except DatabaseError:  # the table is busy or another role's, and stays a blind spot for now
            self.session.execute("ROLLBACK TO rearm")

    def rows_of(self, partition: str) -> str:
        """They are read through the table, because a right to read it does not extend to its partitions."""
        [(bounds,)] = self.session.fetch(f"SELECT pg_get_partition_constraintdef({int(partition)})")
        return f"FROM {self.capture.table} WHERE tableoid = {int(partition)} AND {bounds or 'TRUE'}"

    def triggers(self) -> list[Row]:
        return self.session.fetch(f"""{self._members} SELECT tgname::text, tgenabled::text
            FROM members c JOIN pg_trigger ON {self._ours}""")

    @property
    def _oid(self) -> str:
        return f"to_regclass({self.capture.text(self.capture.table)})::oid"

    @property
    def _members(self) -> str:
        """The table, and its partitions and child tables at any depth."""
        children = "SELECT inhrelid FROM pg_inherits JOIN members ON inhparent = members.oid"
        return f"WITH RECURSIVE members (oid) AS (SELECT {self._oid} UNION {children})"

    @property
    def _ours(self) -> str:
        return f"tgrelid = c.oid AND tgname IN ({', '.join(map(self.capture.text, self.capture.triggers))})"


class MySqlInspector(Inspector):
    def state(self) -> TableState:
        columns = self._about("columns", "column_name, column_type, collation_name, generation_expression")
        parts = self._about("partitions", "partition_name, subpartition_name, create_time")
        is_partitioned = any(name for name, _, _ in parts)
        # Any ALTER TABLE renews this time, even one that drops a column and adds it again. So does a new partition.
        altered = [] if is_partitioned else parts
        storage = self._innodb_ids([(subpartition or name or "") for name, subpartition, _ in parts])
        blind_spot = self.cascade()
        if is_partitioned and not storage:
            blind_spot = f"changes to the partitions of {self.name} can be ruled out only with the PROCESS right"
        has_rows = not storage and bool(self.session.fetch(f"SELECT 1 FROM {self.capture.table} LIMIT 1"))
        triggers = {"": _digest(self.triggers())}
        return TableState(_digest([*columns, *altered]), self._key(columns), triggers, storage, has_rows, blind_spot)

    def rows_of(self, partition: str) -> str:
        return f"FROM {self.capture.table} PARTITION ({self.capture.name(partition)})"

    def cascade(self) -> str | None:
        rules = self._about("referential_constraints", "constraint_name, update_rule, delete_rule", "constraint_schema")
        names = sorted(name for name, *both in rules if not {"RESTRICT", "NO ACTION"}.issuperset(both))
        return f"the foreign key {names[0]} changes {self.name} without firing triggers" if names else None

    def triggers(self) -> list[Row]:
        found = self._about("triggers", "trigger_name, created", "event_object_schema", "event_object_table")
        return [each for each in found if each[0] in self.capture.triggers]

    def _innodb_ids(self, partitions: list[str]) -> dict[str, str]:
        """InnoDB gives a table or partition a new id when it is truncated. Reading the ids takes the PROCESS right."""
        view = "innodb_sys_tables" if "mariadb" in self.capture.dialect.traits else "innodb_tables"
        name = "/".join(self.capture.watched.path)
        is_own = f"name = {self.capture.text(name)} OR LEFT(name, {len(name) + 1}) = {self.capture.text(name + '#')}"
        ids = {}
        with suppress(DatabaseError):
            for found, id in self.session.fetch(f"SELECT name, table_id FROM information_schema.{view} WHERE {is_own}"):
                if found.startswith(name):
                    ids[found.removeprefix(name).rpartition("#")[2].lower()] = str(id)
        return ids if ids.keys() == {each.lower() for each in partitions} else {}

    def _about(self, view: str, columns: str, schema: str = "table_schema", table: str = "table_name") -> list[Row]:
        own_schema, own_table = map(self.capture.text, self.capture.watched.path)
        own = f"{schema} = {own_schema} AND {table} = {own_table}"
        return self.session.fetch(f"SELECT {columns} FROM information_schema.{view} WHERE {own}")


class SqliteInspector(Inspector):
    def state(self) -> TableState:
        [(version,)] = self.session.fetch("SELECT schema_version FROM pragma_schema_version")
        objects = self.session.fetch("SELECT name, sql FROM sqlite_master")
        columns = _digest(each for each in objects if each[0] == self.capture.watched.path[-1])
        triggers = {"": _digest((name, number) for name, _, number in self.triggers())}
        state = TableState(columns, triggers=triggers, schema=_digest(objects), schema_version=version)
        blind_spot = f"the triggers on {self.name} miss a unique index until `workbench journal start` is run"
        return replace(state, blind_spot=blind_spot) if self.is_outdated() else state

    def gap(self, before: TableState, now: TableState, window: int) -> Gap | None:
        """Making something anew takes two changes. VACUUM, which also numbers the triggers anew, counts as one."""
        if now.schema_version - before.schema_version in (0, 1):
            return super().gap(replace(before, triggers={}), now, window)
        if (gap := super().gap(before, now, window)) or before.schema != now.schema:
            return gap
        [(last,)] = self.session.fetch("SELECT max(rowid) FROM sqlite_master")
        if any(number == last for _, _, number in self.triggers()):  # the last objects get their old numbers again
            return triggers_were_off(self.name)
        return Gap(f"the definition of {self.name} may have been changed and changed back", missed_deletes=False)

    def is_outdated(self) -> bool:
        """REPLACE removes the rows that clash in any unique index, and the triggers know only the earlier indexes."""
        keys: dict[str, list[str]] = {}
        for index, column in self.session.fetch(f"""
            SELECT list.name, info.name FROM pragma_index_list({self._table}) list, pragma_index_info(list.name) info
            WHERE list."unique" AND NOT list.partial ORDER BY info.seqno"""):
            keys.setdefault(index, []).append(column)
        bodies = " ".join(body for _, body, _ in self.triggers())
        return any(f"WHERE {self.capture.clash(key)};" not in bodies for key in keys.values() if all(key))

    def triggers(self) -> list[Row]:
        own = f"type = 'trigger' AND tbl_name = {self._table} AND name GLOB '{self.capture.watched.log[-1]}_*'"
        return self.session.fetch(f"SELECT name, sql, rowid FROM sqlite_master WHERE {own}")

    @property
    def _table(self) -> str:
        return self.capture.text(self.capture.watched.path[-1])


def inspector(session: Session, capture: Capture) -> Inspector:
    kinds = {"postgres": PostgresInspector, "mysql": MySqlInspector, "sqlite": SqliteInspector}
    return kinds[capture.dialect.name](session, capture)


def _digest(rows: Iterable[Row]) -> str:
    return hashlib.blake2b(repr(sorted(map(repr, rows))).encode(), digest_size=8).hexdigest()
