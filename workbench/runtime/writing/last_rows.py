"""This module checks that a target still holds the rows written last, and records the rows to look for next."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace

from planner.incremental.ledger.last_rows import Key, LastRowsSql, SentinelRow, has_key
from planner.sql.expressions.render import to_sql
from planner.writes.load import LastRowsCheck, LedgerEntry
from workbench.base.errors import RunError
from workbench.plugin.connector import DatabaseError
from workbench.runtime.writing.staging import StagedLoad
from workbench.runtime.writing.value_checks import has_code

_DRAINED_FIX = "If another job takes the rows away, declare the target `drained: true`."


class LostRows(RunError):
    """A target no longer holds the rows that were written last."""


@contextmanager
def checking_last_rows(
    stagings: Sequence[StagedLoad],
    entries: Sequence[LedgerEntry],
    read: Callable[[str, Sequence[str]], Mapping[str, str]],
) -> Iterator[list[LedgerEntry]]:
    """Surrounds the statements that change the targets. Afterwards the list holds the entries to record.

    `read` gives items of a stream, as the transaction sees them.
    """
    targets = [
        _CheckedTarget(staging, entry, entry.check, read(entry.stream, [entry.item]).get(entry.item))
        for entry in entries
        for staging in stagings
        if entry.check and entry.check.entity == staging.target.load.entity
    ]
    for target in targets:
        target.before()
    changes: list[LedgerEntry] = []
    yield changes
    changes += {(entry.stream, entry.item): entry for target in targets if (entry := target.after())}.values()


def sentinel_keys(items: Iterable[str | None]) -> list[Key]:
    """Returns the keys of the rows that a check will look for, from the ledger's items."""
    return [each["key"] for item in items for each in json.loads(item or "[]")]


class _CheckedTarget:
    def __init__(self, staging: StagedLoad, entry: LedgerEntry, check: LastRowsCheck, stored: str | None) -> None:
        self._staging, self._entry, self._check, self._stored = staging, entry, check, stored
        self._load, self._sql = staging.target.load, LastRowsSql(staging.script)
        witnesses = (SentinelRow(**each) for each in json.loads(stored or "[]") if not check.starts_over)
        self._witnesses = [witness for witness in witnesses if self._sql.can_find(witness.key)]
        self._candidates: list[Key] = []
        self._digests_before: list[int | None] = []

    def before(self) -> None:
        pairs = list(zip(self._witnesses, self._digests([each.key for each in self._witnesses]) or (), strict=False))
        if any(each.is_undone(found) for each, found in pairs) and not any(w.is_intact(found) for w, found in pairs):
            example = ", ".join(f"{name} = {text}" for name, text in self._witnesses[0].key.items())
            message = (
                f"'{self._load.entity}' has lost the rows that were written last, such as {example}: "
                "it was emptied, restored or made anew"
            )
            raise LostRows(message, f"{self._check.fix} {_DRAINED_FIX}", self._staging.target.operator)
        self._candidates = self._sample()
        if has_key(self._load) and not self._load.is_new:
            self._digests_before = self._digests(self._candidates) or []

    def after(self) -> LedgerEntry | None:
        witnesses = self._written() or self._surviving()
        value = json.dumps([asdict(witness) for witness in witnesses]) if witnesses else None
        return replace(self._entry, value=value, previous=self._stored, check=None) if value != self._stored else None

    def _written(self) -> list[SentinelRow]:
        """Returns the candidates that the load has inserted or changed."""
        is_trusted = self._load.is_new or (self._witnesses and not has_key(self._load))
        if is_trusted and not self._load.merge.deleted:
            return [SentinelRow(key) for key in self._candidates]
        # A first load reads its rows back, since a trigger may alter them, and a user may be allowed only to insert.
        digests = self._digests(self._candidates) or ()
        rows = zip(self._candidates, self._digests_before or [None] * len(digests), digests, strict=False)
        return [
            SentinelRow(key) if before is None else SentinelRow(key, before, after)
            for key, before, after in rows
            if after not in (None, before)
        ]

    def _surviving(self) -> list[SentinelRow]:
        """Returns the earlier witnesses, apart from those that this load has itself deleted or changed."""
        if not any(self._staging.target.row_counts[count] for count in ("updates", "deletes")):
            return self._witnesses
        digests = self._digests([each.key for each in self._witnesses]) or ()
        pairs = zip(self._witnesses, digests, strict=False)
        return [each if each.is_intact(found) else SentinelRow(each.key) for each, found in pairs if found is not None]

    def _sample(self) -> list[Key]:
        staging, columns = self._staging, [field.column for field in self._sql.fields]
        keys: list[Key] = []
        for query in self._sql.samples() if staging.is_checked and staging.target.row_counts["rows"] else ():
            rows = staging.session.read(to_sql(query, staging.dialect), staging.script.staged(columns)).read_all()
            for values in zip(*(column.to_pylist() for column in rows.columns), strict=True):
                if (key := self._sql.key(values)) not in keys and self._sql.can_find(key):
                    keys.append(key)
        return keys

    def _digests(self, keys: Sequence[Key]) -> list[int | None] | None:
        """Returns each key's digest, or None for a key that is not stored. An unreadable target gives just None."""
        if not keys:
            return []
        staging, query, sums = self._staging, self._sql.lookup(keys), Counter[int]()
        has_privileges = not staging.writes.has_one_writer
        with staging.target.error_context():
            if has_privileges:
                staging.session.execute("SAVEPOINT workbench_last_rows")
            try:
                rows = staging.session.fetch(
                    to_sql(query if has_key(self._load) else query.distinct(), staging.dialect)
                )
            except DatabaseError as error:
                if not has_code(error, staging.writes.denied_codes):
                    raise
                staging.session.execute("ROLLBACK TO SAVEPOINT workbench_last_rows")
                return None
        for number, checksum in rows:
            sums[int(number)] += int(checksum)
        return [sums.get(number) for number in range(len(keys))]
