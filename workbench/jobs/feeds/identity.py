"""This module finds a feed's record in its target's ledger, also after the feed was renamed.

A record is a stream that keeps the name under which it began. An index says which feed continues each stream, and
what it reads and writes. A feed that is not in the index takes over the stream of one that is gone and did the same.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count, product

from planner.sql.expressions.render import to_sql
from planner.writes import sql
from planner.writes.ledger import stream_key
from planner.writes.load import LedgerEntry
from workbench.base.cancellation import Cancellation
from workbench.plugin.connector import Database
from workbench.runtime.writing.ledger import Ledger, LedgerConflict, TableLedger

_INDEX = "feeds"
_MOST_SEPARATORS = 10  # A name that is worked out from a stream's key has at most this many.


@dataclass
class FeedIdentity:
    ledger: Ledger
    name: str
    feeds: Collection[str]  # These are all the workspace's feeds.
    ending: str  # It ends the name of a stream that begins now.
    source: str  # It identifies what the feed reads.
    target: str  # It names what the feed writes.
    is_target: Callable[[str], bool]  # It tells whether an earlier target of a feed is this one.
    recognises: Callable[[str], bool]  # It tells whether a stream records some of what the feed reads.

    @cached_property
    def stream(self) -> str:
        index = {stream: json.loads(text) for stream, text in self._index.items()}
        # A target that is spelt as this one goes before one that may have been renamed to it.
        listed = sorted(index, key=lambda stream: index[stream]["target"] != self.target)
        own = (stream for stream in listed if index[stream]["feed"] == self.name)
        if found := next((stream for stream in own if self.is_target(index[stream]["target"])), None):
            return found
        if (first := self._named(self.name)) not in index and self.ledger.read(first):
            return first
        gone = (stream for stream in listed if index[stream]["feed"] not in self.feeds)
        orphans = [stream for stream in gone if self.is_target(index[stream]["target"])]
        same = [stream for stream in orphans if index[stream]["source"] == self._source_digest]
        unlisted = (self._named(name) for name in self._names_in_the_ledger() if name not in self.feeds)
        others = [*orphans, *(stream for stream in unlisted if stream not in index)]
        numbered = (self._named(f"{self.name} {number}") if number > 1 else first for number in count(1))
        found = same[0] if same else next(filter(self.recognises, others), None)
        return found or next(stream for stream in numbered if stream not in index)

    def register(self) -> None:
        """Puts the feed into the index, before anything is recorded in its stream."""
        self._record(json.dumps({"feed": self.name, "source": self._source_digest, "target": self.target}))

    def remove(self) -> None:
        self._record(None)

    def _record(self, text: str | None) -> None:
        if text != (previous := self._index.get(self.stream)):
            with suppress(LedgerConflict):  # Another runner of this feed has just done the same.
                self.ledger.record([LedgerEntry(_INDEX, self.stream, text, previous)])
                del self._index

    @cached_property
    def _index(self) -> dict[str, str]:
        return self.ledger.read(_INDEX)

    @property
    def _source_digest(self) -> str:
        return hashlib.sha256(self.source.encode(errors="surrogateescape")).hexdigest()[:24]

    def _named(self, name: str) -> str:
        return f"feed {name} {self.ending}"

    def _names_in_the_ledger(self) -> Iterator[str]:
        """The first release kept no index. A key shows how a stream's name starts, and its digest confirms a guess."""
        for key in self._keys_of_feeds():
            words = key.split("-")[1:-1]
            for length in range(1, min(len(words), _MOST_SEPARATORS + 1) + 1):
                for separators in product("_-", repeat=length - 1):
                    name = "".join(word + sign for word, sign in zip(words, (*separators, ""), strict=False))
                    if stream_key(self._named(name)) == key:
                        yield name

    def _keys_of_feeds(self) -> list[str]:
        database = self.ledger.connector
        if not isinstance(database, Database) or not (ledger := TableLedger(database)).exists:
            return []
        key = sql.column(ledger.sql.path[-1], "stream")
        query = sql.select([key], sql.table(ledger.sql.path), key.like("feed-%")).distinct()
        with database.reader(Cancellation()) as reader:
            return [key for (key,) in reader.fetch(to_sql(query, ledger.dialect))]
