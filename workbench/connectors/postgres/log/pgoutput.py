"""This module takes the keys of changed rows from pgoutput's messages. It skips all other values by their lengths."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from planner.columns.column import Column
from planner.types import STRING
from workbench.connectors.postgres import rows
from workbench.connectors.postgres.log.stream import HEADER
from workbench.plugin.cdc import WatchedTable
from workbench.plugin.changed_keys import UNREADABLE, ChangedKeys
from workbench.plugin.sql import text

_KEEPALIVE, _BEGIN, _COMMIT, _RELATION, _TRUNCATE, _INSERT, _UPDATE, _DELETE = b"kBCRTIUD"
_NEW, _TEXT, _NULL = b"Ntn"
_NUMBER, _LSN = struct.Struct(">I").unpack_from, struct.Struct(">Q").unpack_from
_MESSAGES_AT_ONCE = 100_000
_IDS = 1 << 32  # Transactions' ids wrap around here.


@dataclass(frozen=True)
class Visibility:
    """Which transactions a snapshot shows. One is written to the log a moment before others can see it."""

    next: int
    running: frozenset[int]

    @classmethod
    def parse(cls, snapshot: str) -> "Visibility":
        _, next, running = snapshot.split(":")
        return cls(int(next) % _IDS, frozenset(int(each) % _IDS for each in running.split(",") if each))

    def shows(self, id: int) -> bool:
        return 0 < (self.next - id) % _IDS < _IDS // 2 and id not in self.running


@dataclass
class _Relation:
    table: WatchedTable
    places: list[int]  # These are the positions of the noted columns, if the log has them all.
    width: int
    values: list[bytes | None] = field(default_factory=list)


class Decoder:
    def __init__(self, tables: Mapping[int, WatchedTable], keys: ChangedKeys, position: int) -> None:
        """`tables` has the watched tables by their oids."""
        self._tables, self._keys = tables, keys
        self._relations: dict[bytes, _Relation] = {}
        self._reached = position
        self.settled = position  # The latest snapshot shows every transaction that ends here or before.
        self.unseen: list[int] = []  # It does not show these, although they have been read.

    def read(self, messages: Iterator[bytes], bound: int, snapshot: Visibility) -> None:
        """Reads whole transactions, at least up to the bound. The snapshot must show all that were read before."""
        self.unseen, self.settled = [], self._reached
        if self._reached >= bound:
            return
        relations, is_open = self._relations, False
        for number, message in enumerate(messages, 1):
            kind = _KEEPALIVE if message[0] == _KEEPALIVE else message[HEADER]
            if kind in (_INSERT, _UPDATE, _DELETE):
                if relation := relations.get(message[HEADER + 1 : HEADER + 5]):
                    self._note_row(relation, message, kind)
            elif kind == _BEGIN:
                is_open = True
                if not snapshot.shows(id := _NUMBER(message, HEADER + 17)[0]):
                    if not self.unseen:
                        self._flush()
                        self._keys.carry_from_here()
                    self.unseen.append(id)
            elif kind == _COMMIT or (kind == _KEEPALIVE and not is_open):
                is_open = False
                self._reached = max(self._reached, _LSN(message, HEADER + 10 if kind == _COMMIT else 1)[0])
                if not self.unseen:
                    self.settled = self._reached
                if self._reached >= bound:
                    break
            elif kind == _RELATION:
                self._describe(message)
            elif kind == _TRUNCATE:
                for at in range(HEADER + 6, len(message), 4):
                    if table := self._tables.get(_NUMBER(message, at)[0]):
                        self._keys.add_whole(table.path, "it was truncated")
            if not number % _MESSAGES_AT_ONCE:
                self._flush()
        self._flush()

    def _note_row(self, relation: _Relation, message: bytes, kind: int) -> None:
        """An update has the old row first, if its key has changed or is stored out of line."""
        places, values, at = relation.places, relation.values, HEADER + 5
        if not places:
            return self._keys.add_whole(relation.table.path, UNREADABLE)
        old: list[bytes | None] = []
        if kind == _UPDATE and message[at] != _NEW:
            old, at = _values(message, at + 3, relation.width, [None] * relation.width)
            values += (old[place] for place in places)
        elif places == [0] and message[at + 3] == _TEXT:  # Most tables have their key first.
            return values.append(message[at + 8 : at + 8 + _NUMBER(message, at + 4)[0]])
        width = max(places) + 1
        found, _ = _values(message, at + 3, width, old or [None] * width)
        values += (found[place] for place in places)
        return None

    def _describe(self, message: bytes) -> None:
        oid = message[HEADER + 1 : HEADER + 5]
        if not (table := self._tables.get(_NUMBER(oid)[0])):
            return
        at = message.index(0, message.index(0, HEADER + 5) + 1) + 4  # The columns follow two names and two numbers.
        identity, width = {}, 0
        while at < len(message):
            end = message.index(0, at + 1)
            if message[at]:  # Only the columns of the replica identity are logged for an old row.
                identity[message[at + 1 : end].decode()] = width
            at, width = end + 9, width + 1
        places = [identity.get(column.name, -1) for column in table.noted]
        if oid in self._relations:
            self._flush()
        self._relations[oid] = _Relation(table, [] if -1 in places else places, width)

    def _flush(self) -> None:
        for relation in self._relations.values():
            if relation.values:
                self._keys.add_texts(relation.table, relation.values, _parse)
                relation.values.clear()


def _values(message: bytes, at: int, count: int, unchanged: list[bytes | None]) -> tuple[list[bytes | None], int]:
    """Returns a row's first values, and where they end. A large value that an update has left alone is not logged."""
    found: list[bytes | None] = []
    for place in range(count):
        if message[at] == _TEXT:
            end = at + 5 + _NUMBER(message, at + 1)[0]
            found.append(message[at + 5 : end])
            at = end
        else:
            found.append(None if message[at] == _NULL else unchanged[place])
            at += 1
    return found, at


def _parse(values: pa.Array, column: Column) -> pa.Array:
    import pyarrow.compute as pc

    texts = text.parse(values, column, STRING)
    if column.native and column.native.name == "char":  # A query gives it without its padding.
        return pc.ascii_rtrim(texts, " ")
    return text.convert_or_refuse(lambda part: rows.decode(part, column, column.type), texts, column)
