"""This module captures the changes of an Oracle table with triggers."""

from planner.cdc.gaps import TableState
from planner.columns.column import NativeType
from planner.diagnostics import Diagnostic
from planner.facts import Table, TableColumn
from workbench.plugin.connector import Session
from workbench.plugin.sql.triggers import Row, TriggerCapture, digest_rows

# These errors say that a name is taken, that a trigger does not exist, and that a table does not.
_IS_TAKEN, _NO_TRIGGER, _NO_TABLE = -955, -4080, -942


class OracleTriggers(TriggerCapture):
    id_declaration = "NUMBER(18) GENERATED ALWAYS AS IDENTITY PRIMARY KEY"
    window_declaration = "NUMBER(18)"
    first_row = "FETCH FIRST 1 ROWS ONLY"

    @classmethod
    def obstacles(cls, session: Session) -> list[Diagnostic]:
        rights = {right.replace(" ANY", "") for (right,) in session.fetch("SELECT privilege FROM session_privs")}
        lacking = [right for right in ("CREATE TABLE", "CREATE SEQUENCE", "CREATE TRIGGER") if right not in rights]
        return [Diagnostic(f"the user lacks the right {right}", "Grant it.") for right in lacking]

    def key_declaration(self, column: TableColumn) -> str:
        assert column.native
        return self.wide_declaration(column.native)

    def wide_declaration(self, native: NativeType) -> str:
        return {"varchar2": "VARCHAR2(4000)", "raw": "RAW(2000)"}.get(native.name, native.declaration)

    def create_log(self, table: Table) -> str:
        return self._unless(_IS_TAKEN, super().create_log(table).replace(" IF NOT EXISTS", "", 1))

    def create_triggers(self, table: Table) -> list[str]:
        moved = self.any_key(":OLD.{0} <> :NEW.{0}")
        on_update = f"IF {moved} THEN {self.log_row(':OLD')} END IF; {self.log_row(':NEW')}"
        return [f"{statement};" for statement in self.row_triggers(on_update, rows=(":NEW", ":OLD"))]

    def drop_triggers(self) -> list[str]:
        return [self._unless(_NO_TRIGGER, f"DROP TRIGGER {self._trigger(event)}") for event in self.events]

    def drop_log(self) -> str:
        return self._unless(_NO_TABLE, f"DROP TABLE {self.log} PURGE")

    def state(self) -> TableState:
        """A truncation gives a table or partition a new data object. Switching a trigger off renews its DDL time."""
        owner, name = map(self.text, self.captured.path)
        columns = self.session.fetch(
            "SELECT column_name, data_type, data_length, data_precision, data_scale FROM all_tab_columns "
            f"WHERE owner = {owner} AND table_name = {name}"
        )
        parts = self.session.fetch(
            f"SELECT subobject_name, object_type, data_object_id FROM all_objects WHERE owner = {owner} "
            f"AND object_name = {name} AND object_type LIKE 'TABLE%' AND data_object_id IS NOT NULL"
        )
        storage = {f"{kind.removeprefix('TABLE').strip()} {part or ''}".strip(): str(id) for part, kind, id in parts}
        return TableState(digest_rows(columns), self.key_digest(columns), {"": digest_rows(self._triggers())}, storage)

    def rows_of(self, partition: str) -> str:
        kind, _, name = partition.partition(" ")
        return f"FROM {self.table} {kind} ({self.name(name)})" if name else f"FROM {self.table}"

    def existing_triggers(self) -> list[Row]:
        return [each for each in self._triggers() if each[1] == "ENABLED"]

    def _triggers(self) -> list[Row]:
        owner, name = map(self.text, self.captured.path)
        found = self.session.fetch(
            "SELECT t.trigger_name, t.status, o.last_ddl_time FROM all_triggers t JOIN all_objects o "
            "ON o.owner = t.owner AND o.object_name = t.trigger_name AND o.object_type = 'TRIGGER' "
            f"WHERE t.table_owner = {owner} AND t.table_name = {name}"
        )
        return [each for each in found if each[0] in self.trigger_names]

    def _unless(self, code: int, statement: str) -> str:
        """Versions before 23 have no IF EXISTS."""
        handler = f"EXCEPTION WHEN OTHERS THEN IF SQLCODE <> {code} THEN RAISE; END IF;"
        return f"BEGIN EXECUTE IMMEDIATE {self.text(statement)}; {handler} END;"
