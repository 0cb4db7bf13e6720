"""This module checks that a load feed's table still holds what was loaded, and empties the table."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from sqlglot import exp

from planner.facts import Entity, Table
from planner.incremental.ledger.last_rows import PREFIX, check_last_rows
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.writes import sql
from planner.writes.load import LedgerEntry
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.events import ignore
from workbench.jobs.feeds.flow_builder import rejects_table
from workbench.jobs.feeds.receipts import FileReceipts
from workbench.jobs.feeds.runner import TABLE
from workbench.plugin.connector import Database, DatabaseError

if TYPE_CHECKING:
    from workbench.jobs.feeds.loading import LoadFeed


@dataclass(frozen=True)
class FeedTarget:
    load: LoadFeed

    @property
    def name(self) -> str:
        return self.load.feed.table.entity or ""

    @property
    def stream(self) -> str:
        """The ledger keeps some of the rows that were loaded last here."""
        return f"last rows of {self.load.identity.stream}"

    def is_known_as(self, name: str) -> bool:
        """Returns whether a name that the feed had before means this table, which may have been renamed since."""
        if name == self.name:
            return True
        old, new = self._described(name), self._described(self.name)
        return new is not None and (old.path == new.path if old else self._has_rows(new))

    def checks(self) -> list[LedgerEntry]:
        """Returns the entry that makes a load stop if the rows that were loaded last are gone."""
        return [check_last_rows(self.stream, self.name, self._fix)] if self.load.builder.keeps_rows else []

    def prepare(self, receipts: FileReceipts) -> None:
        """Records the rows to look for under the table's present name. Without any, the table must not be empty."""
        known, item = self.load.ledger.read(self.stream), PREFIX + self.name
        if known and not self.load.builder.keeps_rows:
            self.load.ledger.forget(self.stream)
        elif known and item not in known:
            self.load.ledger.record([LedgerEntry(self.stream, item, min(known.values()))], [self.stream])
        elif not known and self.load.builder.only_appends:
            had_rows = any(receipt.rows for _, receipt in receipts.items())
            if had_rows and not ((table := self._described(self.name)) and self._has_rows(table)):
                raise self._emptied()

    def check_rows_remain(self, cancellation: Cancellation) -> None:
        """Checks the table after a run that loaded nothing. A table that is merged into must at least have a row."""
        builder = self.load.builder
        if not (builder.keeps_rows and self.load.ledger.read(self.stream)):
            return
        if not (table := self._described(self.name)) or not (builder.only_appends or self._has_rows(table)):
            raise self._emptied()
        if builder.only_appends:
            self._write_nothing([self.name], {"mode": "append"}, self.checks(), cancellation)

    def purge(self, entries: Sequence[LedgerEntry]) -> None:
        """Empties the table and its rejects in the transaction that records the entries."""
        names = [self.name, *([rejects_table(self.name)] if self.load.feed.max_rejects else [])]
        if names := list(filter(self._described, names)):
            self._write_nothing(names, {"mode": "overwrite", "allow_empty": "true"}, entries, Cancellation())

    def _write_nothing(
        self, names: Sequence[str], how: dict[str, Any], entries: Sequence[LedgerEntry], cancellation: Cancellation
    ) -> None:
        load, operators = self.load, dict[str, Any]()
        for key, name in zip((TABLE, "rejects"), names, strict=False):
            table = {"connection": load.feed.table.connection, "entity": name}
            operators[f"{key}_rows"] = {"type": "source", **table}
            operators[f"{key}_none"] = {"type": "filter", "input": f"{key}_rows", "condition": "false"}
            drift = {"added": "ignore"}  # The database may compute some of the columns.
            operators[key] = {"type": "target", "input": f"{key}_none", **table, **how, "on_drift": drift}
        load.execute(load.flow(operators), entries, ignore, cancellation, (load.name,))

    @property
    def _fix(self) -> str:
        again = ", once they are back from the archive" if self.load.feed.archive else ""
        return f"`workbench feed reset {self.load.name} --purge` empties it and loads all files again{again}."

    def _emptied(self) -> RunError:
        drained = "If another job takes the rows away, give the feed `drained: true`."
        return RunError(f"'{self.name}' has lost the rows that were loaded: it is empty", f"{self._fix} {drained}")

    def _described(self, name: str) -> Table | None:
        return self.load.database.describe(Entity(self.load.feed.table.connection, name))

    def _has_rows(self, table: Table) -> bool:
        if not isinstance(database := self.load.database, Database):
            return table.rows != 0
        query = sql.select([exp.convert(1)], sql.table(table.path)).limit(1)
        with suppress(DatabaseError), database.reader(Cancellation()) as reader:
            return bool(reader.fetch(to_sql(query, cast(Dialect, database.system().dialect))))
        return True  # The user may be allowed only to insert.
