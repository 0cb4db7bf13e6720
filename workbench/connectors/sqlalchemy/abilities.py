"""This module finds which ways of writing work on a server, by trying them on small tables of its own."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlglot import exp

from planner.columns.column import Column
from planner.expressions.nodes import Ref
from planner.facts import Table
from planner.probing.dialect import Verdict, VerdictOn
from planner.sql.dialect import Refusal
from planner.sql.expressions.render import Renderer, to_sql
from planner.types import INT, STRING
from planner.writes import sql, tables
from planner.writes.load import Load
from planner.writes.sql import Tree
from workbench.base.errors import RunError
from workbench.connectors.sqlalchemy.dialect import writes as ways
from workbench.connectors.sqlalchemy.dialect.writes import STAGING, WAYS, PortableWrites
from workbench.connectors.sqlalchemy.session import SqlAlchemySession
from workbench.plugin.connector import DatabaseError

_COLUMNS = {name: Column(name, INT) for name in ("k", "v")}
_ROWS = [(1, 10), (2, 20)]
_LEFTOVER_SECONDS = 7 * 86_400


def find_abilities(session: SqlAlchemySession, schema: str | None) -> dict[str, Verdict]:
    _drop_leftovers(session)
    trials, verdicts = _Trials(session, (schema,) if schema else ()), {}
    with trials.table(fills=True) as source:
        for ability, trial in trials.over(source).items():
            reasons = []
            for choice in range(len(WAYS[ability])):
                assumed = session.dialect.hoping(lambda signature: session.dialect.verdicts[VerdictOn(signature)])
                assumed.verdicts.answers[VerdictOn(ability)] = Verdict(choice)
                try:
                    trial(PortableWrites(assumed))
                except DatabaseError as error:
                    reasons.append(error.diagnostics[0].message)
                    session.rollback()
                else:
                    break
            verdicts[ability] = (
                Verdict(None, reasons[-1]) if len(reasons) == len(WAYS[ability]) else Verdict(len(reasons))
            )
    session.ping()  # The errors of a server that has gone away prove nothing.
    return verdicts


def _drop_leftovers(session: SqlAlchemySession) -> None:
    """The name of a staging table begins with the time at which it was made. A killed run leaves it behind."""
    with session.inspecting() as inspector:
        names = [name for name in inspector.get_table_names() if name.startswith(STAGING)]
    for name in names:
        with suppress(ValueError, DatabaseError):
            if time.time() - int(name.removeprefix(STAGING)[:8], 16) > _LEFTOVER_SECONDS:
                session.execute(f"DROP TABLE {session.quote(name)}")


class _Trials:
    def __init__(self, session: SqlAlchemySession, schema: tuple[str, ...]) -> None:
        self._session, self._schema = session, schema
        self._source: tuple[str, ...] = ()

    def over(self, source: tuple[str, ...]) -> dict[str, Callable[[PortableWrites], None]]:
        """Returns the trial of each ability, which raises if it fails. `source` is a table that holds the rows."""
        self._source = source
        return {
            ways.TEMPORARY: self._temporary,
            ways.KEYS: self._keys,
            ways.COUNTS: self._counts,
            ways.ROLLBACK: self._rollback,
            ways.UPDATE: self._update,
            ways.DELETE: self._delete,
            ways.RENAME: self._rename,
            ways.COMMENT: self._comment,
            ways.INDEXES: self._index,
        }

    @contextmanager
    def table(self, fills: bool = False, key: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
        path, writes = self._new_path(), self._session.dialect.writes
        columns = tuple(map(self._session.dialect.types.created, _COLUMNS.values()))
        self._run(tables.create_if_missing(Table(path, columns, primary_key=key), writes))
        try:
            if fills:
                self._fill(path)
            yield path
        finally:
            self._session.rollback()
            with suppress(DatabaseError):  # It may have been renamed.
                self._run(writes.drop(path))

    def _new_path(self) -> tuple[str, ...]:
        return (*self._schema, f"{STAGING}{int(time.time()):x}{secrets.token_hex(4)}")

    def _run(self, statement: Tree) -> int:
        return self._session.execute(to_sql(statement, self._session.dialect))

    def _fill(self, path: tuple[str, ...]) -> int:
        return self._run(sql.insert(path, _COLUMNS, exp.values(_ROWS)))

    def _expect(self, path: tuple[str, ...], rows: list[tuple[int, int]], fault: str = "it leaves other rows") -> None:
        if sorted(self._session.fetch(f"SELECT * FROM {self._session.quote(*path)}")) != rows:
            raise DatabaseError(fault)

    def _matches(self, path: tuple[str, ...]) -> tuple[Tree, Tree]:
        """Returns the source, and a condition that pairs its row 2 with row 1 of a table."""
        return sql.table(self._source, "new"), (sql.column(path[-1], "k") + 1).eq(sql.column("new", "k"))

    def _temporary(self, writes: PortableWrites) -> None:
        """A statement of a load may read its staging table twice."""
        [name] = path = self._new_path()[-1:]
        self._run(writes.create_temporary(name, _COLUMNS))
        self._fill(path)
        self._session.fetch(f"SELECT 1 FROM {self._session.quote(name)} a, {self._session.quote(name)} b")
        self._run(sql.delete(path, sql.column(name, "k").eq(1)))
        self._expect(path, _ROWS[1:])

    def _keys(self, writes: PortableWrites) -> None:
        with self.table(fills=True, key=("k",)) as path:
            with suppress(DatabaseError):
                self._fill(path)
            self._expect(path, _ROWS, "it lets rows repeat a key")

    def _counts(self, writes: PortableWrites) -> None:
        with self.table() as path:
            if self._run(sql.insert(path, _COLUMNS, sql.select([exp.Star()], sql.table(self._source)))) != len(_ROWS):
                raise DatabaseError("its driver does not count them")

    def _rollback(self, writes: PortableWrites) -> None:
        with self.table() as path:
            self._session.begin_at(writes.way(ways.ROLLBACK))
            self._fill(path)
            self._session.rollback()
            self._expect(path, [], "it keeps the rows of a transaction that is rolled back")

    def _update(self, writes: PortableWrites) -> None:
        with self.table(fills=True) as path:
            source, on = self._matches(path)
            is_changed = writes.is_distinct(sql.column(path[-1], "v"), sql.column("new", "v"))
            self._run(writes.update_from(path, {"v": sql.column("new", "v")}, source, on, is_changed, None))
            self._expect(path, [(1, 20), (2, 20)])

    def _delete(self, writes: PortableWrites) -> None:
        with self.table(fills=True) as path:
            self._run(sql.delete(path, sql.negated(writes.has_match(*self._matches(path), False))))
            self._expect(path, _ROWS[:1])

    def _rename(self, writes: PortableWrites) -> None:
        with self.table() as path:
            self._run(writes.rename(path, renamed := self._new_path()))
            self._run(writes.drop(renamed))

    def _comment(self, writes: PortableWrites) -> None:
        for statement in writes.commenting(self._source, "A trial."):
            self._run(statement)

    def _index(self, writes: PortableWrites) -> None:
        [name], columns = self._new_path()[-1:], {"k": Column("k", STRING)}
        self._run(self._session.dialect.writes.command("CREATE TABLE", writes.staging_schema(name, columns)))
        self._run(tables.index(name, columns, writes))


def require_abilities(writes: PortableWrites, load: Load, needs_rollback: bool) -> None:
    """Refuses a load before anything is staged."""
    if needs_rollback and writes.sink.guarantee != "none" and writes.way(ways.ROLLBACK) is None:
        message = f"{writes.dialect} cannot roll back here, so a failed run could leave a part of its changes"
        fix = "Make a new table the flow's only target, or accept the risk with `guarantee: none` on the connection."
        raise RunError(message, fix)
    if load.mode not in ("merge", "scd2"):
        return
    for ability in () if load.is_new else (ways.UPDATE, ways.DELETE):
        writes.required(ability)
    for column in (field.target for field in load.fields if field.target.type == STRING):
        try:
            Renderer(writes.dialect, lambda each: sql.column("", each.name)).key(Ref(column.scanned()))
        except Refusal as refusal:
            message = f"the mode {load.mode} must compare the column '{column.name}' exactly, and {refusal.reason}"
            raise RunError(message, "Exclude the column, or use the mode overwrite.") from None
