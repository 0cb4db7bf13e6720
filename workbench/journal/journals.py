"""The journals of one database. What is known of them is in its ledger, and changes along with their tables."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast

from planner.diagnostics import Diagnostic, Problem, suggest
from planner.dialects.native.names import Path, spell_name
from planner.engines import Engine
from planner.facts import Entity, Table
from planner.journal.model import Journal, Subscriber, Watched, journal_named
from planner.journal.statements import CHOSEN, ENGINES, Capture, select_changes
from planner.writes.load import Entry
from workbench.cancellation import Cancellation
from workbench.connectors.base import Session
from workbench.connectors.registry import Connectors
from workbench.errors import DefinitionError, RunError
from workbench.writing.ledger import Ledger, TableLedger

_STREAM = "journals"


@dataclass(frozen=True)
class Standing:
    journal: str
    is_set: bool
    tables: tuple[str, ...]
    is_capturing: bool
    subscriber: str | None = None
    waiting: int | None = None  # changes
    is_locked: bool = False


class Journals:
    """Each method is safe to repeat, and waits for any other that is at work on this database."""

    def __init__(self, connectors: Connectors, connection: str, cancellation: Cancellation | None = None) -> None:
        self.connection = connection
        self.database = connectors.database(connection)
        self.engine = cast(Engine, self.database.system().engine)
        self.cancellation = cancellation or Cancellation()
        if self.engine.name not in ENGINES:
            raise DefinitionError(Diagnostic(f"{self.engine} has no journals", "PostgreSQL, MySQL and SQLite have."))

    def all(self) -> list[Journal]:
        return [Journal.parse(text) for _, text in sorted(Ledger(self.database).read(_STREAM).items())]

    def of_table(self, path: Path) -> Journal | None:
        return _holding(path, self.all())

    def status(self) -> list[Standing]:
        standings = []
        for journal in self.all():
            with self.database.session(self.cancellation) as session:
                captures = self._captures(journal)
                is_capturing = all(_is_capturing(session, capture) for capture in captures)
                names = tuple(spell_name(table.path) for table in journal.tables)
                plain = Standing(journal.name, journal.is_set, names, is_capturing)
                for name, each in sorted(journal.subscribers.items()):
                    counts = (session.fetch(capture.count_after(each.consumed))[0][0] for capture in captures)
                    waiting = sum(counts) if is_capturing else None
                    standings.append(
                        replace(plain, subscriber=name, waiting=waiting, is_locked=each.locked is not None)
                    )
                standings += [] if journal.subscribers else [plain]
        return standings

    def start(self, tables: Sequence[str], set_name: str | None = None) -> list[str]:
        """The names of the journals: one for each table, or that of the consistent set that they join."""
        described = list(map(self._table, tables))
        with self._changing() as (session, journals):
            wanted = [(set_name or spell_name(table.path), table, self._capture(table)) for table in described]
            for name, table, capture in wanted:
                self._check_start(session, journals, name, table, capture, bool(set_name))
            for name, table, capture in wanted:
                journal = journals.get(name) or Journal(name, bool(set_name))
                if not _is_capturing(session, capture):
                    for statement in (
                        capture.create_log(table),
                        *capture.drop_triggers(),
                        *capture.create_triggers(table),
                    ):
                        session.execute(statement)
                    if capture.watched in journal.tables:  # changes have gone unseen
                        again = {key: _new_subscriber(each.consumed, True) for key, each in journal.subscribers.items()}
                        journal = replace(journal, subscribers=again)
                journals[name] = replace(journal, tables=tuple(dict.fromkeys((*journal.tables, capture.watched))))
        return list(dict.fromkeys(name for name, _, _ in wanted))

    def stop(self, name: str) -> None:
        """Removes the triggers, the captured changes and the subscribers."""
        with self._changing() as (session, journals):
            for capture in self._captures(journals.pop(journal_named(name, journals.values()).name)):
                for statement in (*capture.drop_triggers(), capture.drop_log()):
                    session.execute(statement)

    def subscribe(self, name: str, subscribers: Sequence[str], all_rows: bool = False) -> None:
        """They get the changes from now on; with `all_rows`, at first every row. One that subscribes already stays."""
        with self._changing() as (session, journals):
            journal = journal_named(name, journals.values())
            if set(subscribers) - journal.subscribers.keys():
                journal = self._extended(session, journal)
                added = {each: _new_subscriber(journal.window, all_rows) for each in subscribers}
                journals[journal.name] = replace(journal, subscribers={**added, **journal.subscribers})

    def unsubscribe(self, name: str, subscribers: Sequence[str]) -> None:
        with self._changing() as (_, journals):
            journal = journal_named(name, journals.values())
            gone = list(map(journal.subscriber, subscribers))
            kept = {key: each for key, each in journal.subscribers.items() if each not in gone}
            journals[journal.name] = replace(journal, subscribers=kept)

    def extend(self, name: str) -> int:
        """Puts the changes that have committed into a new window, and gives its number."""
        with self._changing() as (session, journals):
            journal = self._extended(session, journal_named(name, journals.values()))
            journals[journal.name] = journal
        return journal.window

    def lock(self, name: str, subscribers: Sequence[str]) -> None:
        """Fixes what they read: the windows so far that they have not consumed."""
        with self._changing() as (_, journals):
            journal = _set_named(name, journals)
            locked = {each: replace(journal.subscriber(each), locked=journal.window) for each in subscribers}
            journals[journal.name] = replace(journal, subscribers={**journal.subscribers, **locked})

    def unlock(self, name: str, subscribers: Sequence[str]) -> None:
        """Counts what they had locked as consumed."""
        with self._changing() as (_, journals):
            journal = _set_named(name, journals)
            found = {key: journal.subscriber(key) for key in subscribers}
            done = {key: Subscriber(each.token, each.locked) for key, each in found.items() if each.locked is not None}
            journals[journal.name] = replace(journal, subscribers={**journal.subscribers, **done})

    def purge(self, name: str) -> int:
        """Deletes the changes that every subscriber has consumed, and gives their number."""
        with self._changing() as (session, journals):
            return self._purge(session, journal_named(name, journals.values()))

    def consume(self, name: str, token: str, window: int) -> None:
        """Notes that a subscription's targets have all up to a window, and purges."""
        with self._changing() as (session, journals):
            journal = journal_named(name, journals.values())
            behind = (
                key for key, each in journal.subscribers.items() if each.token == token and each.consumed < window
            )
            moved = dict.fromkeys(behind, Subscriber(token, window))
            journals[journal.name] = replace(journal, subscribers={**journal.subscribers, **moved})
            self._purge(session, journals[journal.name])

    @contextmanager
    def _changing(self) -> Iterator[tuple[Session, dict[str, Journal]]]:
        """A transaction, and the journals by name. They are stored as the block leaves them."""
        ledger = TableLedger(self.database)
        with self.database.session(self.cancellation) as session:
            ledger.prepare(session, [_STREAM])
            if self.engine.name == "mysql":  # which would otherwise lock the changes that it only reads
                session.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
                session.execute("SET autocommit = 0")  # or what follows a CREATE would be in no transaction
            session.begin()
            ledger.record(session, ())  # which creates a ledger that is not there yet
            before = ledger.read(session, _STREAM)
            journals = {name: Journal.parse(text) for name, text in before.items()}
            try:
                yield session, journals
            except Problem as problem:
                raise DefinitionError(problem.diagnostic) from None
            after = {name: journal.text for name, journal in journals.items()}
            changed = [name for name in {*before, *after} if before.get(name) != after.get(name)]
            ledger.record(session, [Entry(_STREAM, name, after.get(name), before.get(name)) for name in changed])
            session.commit()

    def _extended(self, session: Session, journal: Journal) -> Journal:
        captures, window = self._captures(journal), journal.window + 1
        for capture in captures:
            if not _is_capturing(session, capture):
                message = (
                    f"the triggers on {spell_name(capture.watched.path)} are gone, so changes may have been missed"
                )
                raise RunError(message, "Start the journal again; its subscribers then read every row once.")
        session.keep(CHOSEN, select_changes(captures, None))
        for place, capture in enumerate(captures):
            session.execute(capture.put_chosen_in_window(place, window))
        return replace(journal, window=window)

    def _purge(self, session: Session, journal: Journal) -> int:
        captures = self._captures(journal)
        up_to = min((each.consumed for each in journal.subscribers.values()), default=journal.window)
        session.keep(CHOSEN, select_changes(captures, up_to))
        return sum(session.execute(capture.delete_chosen(place)) for place, capture in enumerate(captures))

    def _table(self, name: str) -> Table:
        if (table := self.database.describe(Entity(self.connection, name))) is None:
            problem = f"'{self.connection}' has no table '{name}'", suggest(name, self.database.entities(), "tables")
        elif not table.primary_key:
            problem = f"'{name}' has no primary key", "A journal tells rows apart by it."
        else:
            return table
        raise DefinitionError(Diagnostic(*problem))

    def _check_start(
        self, session: Session, journals: dict[str, Journal], name: str, table: Table, capture: Capture, is_set: bool
    ) -> None:
        spelt, held = spell_name(table.path), _holding(table.path, list(journals.values()))
        if held and (held.name != name or capture.watched not in held.tables):
            raise Problem(f"{spelt} is in the journal '{held.name}' already", "Stop that one first.")
        if name in journals and journals[name].is_set != is_set:
            raise Problem(f"there is a journal '{name}' already", "Give the set another name.")
        if (query := capture.select_silent_changers()) and (keys := session.fetch(query)):
            message = f"the foreign key {keys[0][0]} changes {spelt} without firing triggers, so changes would be lost"
            raise Problem(message, "Make it RESTRICT, or load the table with `missing: delete`.")

    def _capture(self, table: Table) -> Capture:
        return Capture(Watched(table.path, table.primary_key), self.engine)

    def _captures(self, journal: Journal) -> list[Capture]:
        return [Capture(watched, self.engine) for watched in journal.tables]


def _holding(path: Path, journals: Sequence[Journal]) -> Journal | None:
    return next((journal for journal in journals if any(table.path == path for table in journal.tables)), None)


def _set_named(name: str, journals: dict[str, Journal]) -> Journal:
    if not (journal := journal_named(name, journals.values())).is_set:
        raise Problem(f"'{name}' is not a consistent set", "A run that reads it moves its subscriber on by itself.")
    return journal


def _is_capturing(session: Session, capture: Capture) -> bool:
    return set(capture.triggers) <= {name for (name,) in session.fetch(capture.select_triggers())}


def _new_subscriber(consumed: int, wants_all_rows: bool) -> Subscriber:
    return Subscriber(secrets.token_hex(8), consumed, wants_all_rows=wants_all_rows)
