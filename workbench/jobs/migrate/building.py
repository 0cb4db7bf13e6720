"""This module changes the target's definitions: it makes room, creates bare tables, and completes the filled ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256

from planner.structure.model import Part, Reference
from planner.writes import references
from workbench.base.errors import RunError
from workbench.base.events import Finished, Message, Started
from workbench.jobs.compare.results import TableComparison
from workbench.jobs.migrate.ends import PATH, End
from workbench.jobs.migrate.records import Record, Records
from workbench.jobs.migrate.tables import MigratingTable, working_on
from workbench.plugin.connector import DatabaseError, Session

_REPLACE = "`--replace` drops what the target has under these names. `--exclude` leaves a table out."


@dataclass
class Builder:
    target: End
    records: Records
    replaces: bool

    def is_to_drop(self, table: MigratingTable, compare: Callable[[MigratingTable], TableComparison]) -> bool | None:
        """Decides on a table that the target has. Returns None if it holds rows that are not the migration's."""
        assert table.stored
        record = self.records.of(table.path)
        record = record if record and record.source == table.original.path else None
        is_unfinished = record is not None and record.stage != "done"
        is_outdated = record is None or record.definition != self._definition(table)
        if self.replaces:
            return True
        is_own = is_unfinished and record is not None and record.definition != ""
        table.is_foreign = is_outdated and not is_own
        if not self.target.has_rows(table.stored):
            return is_own and is_outdated
        if record is None or record.stage == "created":
            return None
        found = compare(table)
        if found.is_equal and not (is_own and is_outdated):
            table.is_level, table.outcome.rows = True, found.target_rows
            return False
        return True if is_own and record.checksum in (None, found.checksum) else None

    def make_room(self, tables: Sequence[MigratingTable], verdicts: Sequence[bool | None]) -> None:
        """Drops the tables that must be made anew, and the unfinished ones that refer to them."""
        if filled := [table.name for table, verdict in zip(tables, verdicts, strict=True) if verdict is None]:
            raise RunError(f"{self.target.name} has other rows in {', '.join(map(repr, filled))}", _REPLACE)
        by_path = {table.stored.path: table for table in tables if table.stored}
        doomed = [table for table, verdict in zip(tables, verdicts, strict=True) if verdict]
        for table in doomed:  # The list grows by the children.
            for key in table.stored.referenced_by if table.stored else ():
                child = by_path.get(key.root or key.path)
                record = child and self.records.of(child.path)
                if child and child not in doomed and record and record.stage != "done" and not child.is_foreign:
                    doomed.append(child)
                elif child not in doomed:
                    message = f"'{table.name}' cannot be made anew, because '{key.path[-1]}' refers to it"
                    raise RunError(message, "Migrate the two together with `--replace`, or drop that foreign key.")
        if doomed:
            stored = [table.stored for table in doomed if table.stored]
            waves = references.waves(stored, references.parents_of(stored))
            with self.target.changing([table.name for table in doomed]) as session:
                self._run(
                    session, self.target.ddl.drop([each.path for w in waves for group in w for each in group][::-1])
                )
        for table in doomed:
            table.stored, table.is_level, table.is_foreign = None, False, False

    def create(self, tables: Sequence[MigratingTable], preparations: Sequence[str]) -> None:
        """`preparations` create the schemas and types."""
        self.records.save({table.path: self._new_record(table) for table in tables if not table.is_level})
        with self.target.changing(()) as session:
            self._run(session, preparations)
            for table in (table for table in tables if not table.stored):
                with working_on([table]):
                    self._create(session, table)

    def index(self, table: MigratingTable) -> None:
        """Adds the keys, indexes and checks that the table lacks, and moves its sequences on."""
        with self._completing(table, "indexes") as (session, present):
            ddl = self.target.ddl
            for part in ddl.later_parts(table.structure):
                if ddl.label(part) not in present:
                    self._add(session, table, part)
            self._run(session, [*ddl.sequence_moves(table.structure), ddl.analyse(table.path)])

    def link(self, table: MigratingTable, keys: Sequence[Reference]) -> None:
        with self._completing(table, "foreign keys") as (session, present):
            for key in keys:
                if self.target.ddl.label(key) not in present:
                    self._add(session, table, key)

    @contextmanager
    def _completing(self, table: MigratingTable, title: str) -> Iterator[tuple[Session, set[str]]]:
        """Yields a session, and the labels of the parts that an earlier attempt has added."""
        path, status = (*PATH, table.name, title), "ERROR"
        self.target.listener(Started(path, "stage"))
        try:
            with self.target.changing([table.name]) as session:
                assert table.stored
                found = self.target.catalog.describe(session, table.stored)
                parts = found.parts if found else ()
                yield session, set(map(self.target.ddl.label, parts))
            status = "SUCCESS"
        finally:
            self.target.listener(Finished(path, status))

    def _add(self, session: Session, table: MigratingTable, part: Part) -> None:
        """A part that the rows break holds back no other."""
        with working_on([table]):
            try:
                self._run(session, [self.target.ddl.add_part(table.structure, part)])
            except DatabaseError as error:
                message = f"the {self.target.ddl.label(part)} could not be added: {error.diagnostics[0].message}"
                fix = f", or leave it out with `--without {part.name}`" if part.name else ""
                raise RunError(message, f"Mend the source and migrate again{fix}.") from None

    def _create(self, session: Session, table: MigratingTable) -> None:
        try:
            session.begin()
            self._run(session, self.target.ddl.create(table.structure))
            session.commit()
        except DatabaseError as error:
            session.rollback()
            fix = "`--dry-run` shows the statement, and `--type TABLE.COLUMN=TYPE` gives a column another type."
            raise RunError(f"the table could not be created: {error.diagnostics[0].message}", fix) from None

    def _run(self, session: Session, statements: Sequence[str]) -> None:
        for statement in statements:
            self.target.listener(Message(PATH, statement, "sql"))
            session.execute(statement)

    def _new_record(self, table: MigratingTable) -> Record:
        return Record(source=table.original.path, definition="" if table.is_foreign else self._definition(table))

    def _definition(self, table: MigratingTable) -> str:
        return sha256("\n".join(self.target.ddl.create(table.structure)).encode()).hexdigest()[:16]
