"""This module captures the changes of a MySQL or MariaDB table with triggers."""

import re
from contextlib import suppress

from planner.cdc.gaps import TableState
from planner.cdc.model import ID, WINDOW
from planner.cdc.statements import CHOSEN
from planner.columns.column import NativeType
from planner.diagnostics import Diagnostic
from planner.facts import Table
from workbench.base.errors import RunError
from workbench.plugin.connector import DatabaseError, Session
from workbench.plugin.sql.triggers import Row, TriggerCapture, digest_rows

_NEEDS_SUPER = "1419"
_TRUST = "Set the server's log_bin_trust_function_creators to 1, or get that right."


class MySqlTriggers(TriggerCapture):
    id_declaration = "bigint AUTO_INCREMENT PRIMARY KEY"
    log_options = " ENGINE = InnoDB"

    @classmethod
    def prepare(cls, session: Session) -> None:
        # At the default level, MySQL would lock the changes that a statement only reads.
        session.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
        session.execute("SET autocommit = 0")  # Otherwise the statements after a CREATE would be in no transaction.

    @classmethod
    def obstacles(cls, session: Session) -> list[Diagnostic]:
        grants = " ".join(grant for (grant,) in session.fetch("SHOW GRANTS"))
        [(is_strict, user)] = session.fetch(
            "SELECT @@log_bin AND NOT @@log_bin_trust_function_creators, CURRENT_USER()"
        )
        if not re.search(r"\b(TRIGGER|ALL PRIVILEGES)\b", grants):
            fix = "Grant it, and the rights to create and change tables, on the database."
            return [Diagnostic(f"{user} lacks the right TRIGGER", fix)]
        if is_strict and not re.search(r"\bSUPER\b|ALL PRIVILEGES ON \*\.\*", grants):
            return [Diagnostic(f"the server keeps a binary log, so {user} needs the right SUPER for triggers", _TRUST)]
        return []

    def install(self, table: Table) -> None:
        try:
            super().install(table)
        except DatabaseError as error:
            if error.code != _NEEDS_SUPER:
                raise
            message = f"{self.dialect} keeps a binary log, so creating triggers takes the SUPER right"
            raise RunError(message, _TRUST) from None

    def create_triggers(self, table: Table) -> list[str]:
        """Compares keys as bytes, because a collation may find two keys equal that a target tells apart."""
        moved = self.any_key("CAST(OLD.{0} AS BINARY) <> CAST(NEW.{0} AS BINARY)")
        return self.row_triggers(f"IF {moved} THEN {self.log_row('OLD')} END IF; {self.log_row('NEW')}")

    def wide_declaration(self, native: NativeType) -> str:
        return f"{super().wide_declaration(native)}{f' COLLATE {native.collation}' if native.collation else ''} NULL"

    def put_chosen_in_window(self, place: int, window: int) -> str:
        return f"UPDATE {self._join_chosen(place)} SET log.{WINDOW} = {window:d}"

    def delete_chosen(self, place: int) -> str:
        return f"DELETE log FROM {self._join_chosen(place)}"

    def _join_chosen(self, place: int) -> str:
        """Finds the changes by primary key alone, because a scan would wait for the rows of open transactions."""
        log = f"{self.log} AS log FORCE INDEX (PRIMARY)"
        return f"{CHOSEN} AS chosen STRAIGHT_JOIN {log} ON log.{ID} = chosen.{ID} AND chosen.place = {place:d}"

    def state(self) -> TableState:
        columns = self._information("columns", "column_name, column_type, collation_name, generation_expression")
        parts = self._information("partitions", "partition_name, subpartition_name, create_time")
        is_partitioned = any(name for name, _, _ in parts)
        # Any ALTER TABLE renews this time, even one that drops a column and adds it again. So does a new partition.
        altered = [] if is_partitioned else parts
        storage = self._innodb_ids([(subpartition or name or "") for name, subpartition, _ in parts])
        blind_spot = self.cascading_key()
        if is_partitioned and not storage:
            blind_spot = (
                f"changes to the partitions of {self.captured.name} can be ruled out only with the PROCESS right"
            )
        has_rows = not storage and bool(self.session.fetch(f"SELECT 1 FROM {self.table} LIMIT 1"))
        triggers = {"": digest_rows(self.existing_triggers())}
        return TableState(
            digest_rows([*columns, *altered]), self.key_digest(columns), triggers, storage, has_rows, blind_spot
        )

    def rows_of(self, partition: str) -> str:
        return f"FROM {self.table} PARTITION ({self.name(partition)})"

    def cascading_key(self) -> str | None:
        rules = self._information(
            "referential_constraints", "constraint_name, update_rule, delete_rule", "constraint_schema"
        )
        names = sorted(name for name, *both in rules if not {"RESTRICT", "NO ACTION"}.issuperset(both))
        return f"the foreign key {names[0]} changes {self.captured.name} without firing triggers" if names else None

    def existing_triggers(self) -> list[Row]:
        found = self._information("triggers", "trigger_name, created", "event_object_schema", "event_object_table")
        return [each for each in found if each[0] in self.trigger_names]

    def _innodb_ids(self, partitions: list[str]) -> dict[str, str]:
        """InnoDB gives a table or partition a new id when it is truncated. Reading the ids takes the PROCESS right."""
        view = "innodb_sys_tables" if "mariadb" in self.dialect.traits else "innodb_tables"
        name = "/".join(self.captured.path)
        is_own = f"name = {self.text(name)} OR LEFT(name, {len(name) + 1}) = {self.text(name + '#')}"
        ids = {}
        with suppress(DatabaseError):
            for found, id in self.session.fetch(f"SELECT name, table_id FROM information_schema.{view} WHERE {is_own}"):
                if found.startswith(name):
                    ids[found.removeprefix(name).rpartition("#")[2].lower()] = str(id)
        return ids if ids.keys() == {each.lower() for each in partitions} else {}

    def _information(
        self, view: str, columns: str, schema: str = "table_schema", table: str = "table_name"
    ) -> list[Row]:
        own_schema, own_table = map(self.text, self.captured.path)
        own = f"{schema} = {own_schema} AND {table} = {own_table}"
        return self.session.fetch(f"SELECT {columns} FROM information_schema.{view} WHERE {own}")
