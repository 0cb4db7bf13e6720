"""This module captures the changes of a PostgreSQL table with triggers."""

from planner.cdc.gaps import TableState
from planner.diagnostics import Diagnostic
from planner.facts import Table
from workbench.plugin.connector import DatabaseError, Session
from workbench.plugin.sql.triggers import Row, TriggerCapture, digest_rows


class PostgresTriggers(TriggerCapture):
    """A catalog row's `xmin` is the transaction that last changed it, so it also shows a change that was undone."""

    id_declaration = "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY"
    events = ("row", "truncate")

    @classmethod
    def obstacles(cls, session: Session) -> list[Diagnostic]:
        [(user, may_create, may_add)] = session.fetch("""
            SELECT current_user::text,
                   bool_or(has_schema_privilege(relnamespace, 'CREATE')) AND NOT pg_is_in_recovery(),
                   bool_or(pg_has_role(relowner, 'USAGE'))
            FROM pg_class WHERE relkind IN ('r', 'p') AND oid >= 16384 AND relpersistence <> 't'""")
        if may_add is False:
            return [Diagnostic(f"{user} owns no table, and so may add no triggers", "Connect as the tables' owner.")]
        fix = "Grant it CREATE on their schema, on a server that is no standby."
        return [Diagnostic(f"{user} may not create a journal beside the tables", fix)] if may_create is False else []

    def create_triggers(self, table: Table) -> list[str]:
        old, new, moved = self.log_row("OLD"), self.log_row("NEW"), self.any_key("OLD.{0}::text <> NEW.{0}::text")
        body = f"""BEGIN
            IF TG_OP = 'TRUNCATE' THEN {self.log_row("stored", f"FROM {self.table} AS stored")}
            ELSIF TG_OP = 'DELETE' THEN {old}
            ELSIF TG_OP = 'UPDATE' AND ({moved}) THEN {old} {new}
            ELSE {new}
            END IF;
            RETURN NULL;
        END"""
        # The function runs with its owner's rights, so that the table's writers need none on the log.
        rights = "SECURITY DEFINER SET search_path = pg_catalog, pg_temp"
        row, truncate = map(self.name, self.trigger_names)
        call = f"EXECUTE FUNCTION {self.log}()"
        return [
            f"CREATE FUNCTION {self.log}() RETURNS trigger LANGUAGE plpgsql {rights} AS {self.text(body)}",
            f"REVOKE ALL ON FUNCTION {self.log}() FROM PUBLIC",
            f"CREATE TRIGGER {row} AFTER INSERT OR UPDATE OR DELETE ON {self.table} FOR EACH ROW {call}",
            f"CREATE TRIGGER {truncate} BEFORE TRUNCATE ON {self.table} {call}",
            self.enable_always(),
        ]

    def drop_triggers(self) -> list[str]:
        return [f"DROP FUNCTION IF EXISTS {self.log}() CASCADE"]

    def enable_always(self) -> str:
        """Returns the statement that makes the triggers fire for a replica's writes too."""
        enabled = (f"ENABLE ALWAYS TRIGGER {self.name(trigger)}" for trigger in self.trigger_names)
        return f"ALTER TABLE {self.table} {', '.join(enabled)}"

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
            blind_spot = f"{self.captured.name} has a child table or a foreign partition, whose changes fire no trigger"
        elif self.is_outdated():
            blind_spot = (
                f"the triggers on {self.captured.name} do not fire for replicas until `workbench journal start` is run"
            )
        # A trigger sees the truncation of the table itself. An empty `storage` would mean that it is not known.
        storage = {oid: "" if is_root else file for oid, kind, _, file, is_root, _ in members if kind == "r" or is_root}
        triggers = {"" if is_root else oid: version or "" for oid, _, _, _, is_root, version in members}
        return TableState(digest_rows(columns), self.key_digest(columns), triggers, storage, blind_spot=blind_spot)

    def is_capturing(self) -> bool:
        return super().is_capturing() and all(firing in "OA" for _, firing in self.existing_triggers())

    def is_outdated(self) -> bool:
        """`ENABLE TRIGGER` turns a trigger on for ordinary sessions only."""
        return any(firing == "O" for _, firing in self.existing_triggers())

    def restore_triggers(self) -> None:
        if not self.is_outdated():
            return
        self.session.execute("SAVEPOINT rearm")
        try:
            self.session.execute("SET LOCAL lock_timeout = '200ms'")  # The table's writers queue behind this lock.
            self.session.execute(self.enable_always())
            self.session.execute("SET LOCAL lock_timeout TO DEFAULT")
        except DatabaseError:  # The table is busy or another role's, and stays a blind spot for now.
            self.session.execute("ROLLBACK TO rearm")

    def rows_of(self, partition: str) -> str:
        """A partition is read through its table, because a right to read the table does not extend to it."""
        [(bounds,)] = self.session.fetch(f"SELECT pg_get_partition_constraintdef({int(partition)})")
        return f"FROM {self.table} WHERE tableoid = {int(partition)} AND {bounds or 'TRUE'}"

    def existing_triggers(self) -> list[Row]:
        return self.session.fetch(f"""{self._members} SELECT tgname::text, tgenabled::text
            FROM members c JOIN pg_trigger ON {self._ours}""")

    @property
    def _oid(self) -> str:
        return f"to_regclass({self.text(self.table)})::oid"

    @property
    def _members(self) -> str:
        """Returns a WITH clause for the table, and its partitions and child tables at any depth."""
        children = "SELECT inhrelid FROM pg_inherits JOIN members ON inhparent = members.oid"
        return f"WITH RECURSIVE members (oid) AS (SELECT {self._oid} UNION {children})"

    @property
    def _ours(self) -> str:
        return f"tgrelid = c.oid AND tgname IN ({', '.join(map(self.text, self.trigger_names))})"
