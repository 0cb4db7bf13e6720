"""This module notes what each event of the binary log means for the watched tables."""

import re
import zlib
from collections.abc import Iterator, Sequence

import pyarrow as pa

from workbench.connectors.mysql.log.rows import RowReader, read_count
from workbench.connectors.mysql.log.stream import HEADER
from workbench.connectors.mysql.log.values import Unreadable
from workbench.plugin.cdc import WatchedTable
from workbench.plugin.changed_keys import UNREADABLE, ChangedKeys

_QUERY, _LOAD_QUERY, _TABLE_MAP, _INCIDENT, _PARTIAL_UPDATE, _PACKED_TRANSACTION, _PACKED_QUERY = (
    2,
    18,
    19,
    26,
    39,
    40,
    165,
)
# Each type of row event says whether a row has an image before and after, and whether the event has extra data.
_INSERT, _UPDATE, _DELETE = (False, True), (True, True), (True, False)
_ROWS = {
    first + at: (*images, first in (30, 169))
    for first in (23, 30, 166, 169)
    for at, images in enumerate((_INSERT, _UPDATE, _DELETE))
}
_FIRST_PACKED_ROWS = 166
_BYTES_AT_ONCE = 4 << 20
_FAULTS = (Unreadable, IndexError, ValueError, StopIteration, OverflowError)

_COMMENTS = re.compile(r"/\*(?!M?!).*?\*/|/\*M?!\d*|^\s*(?:#|-- )[^\n]*", re.S | re.M)
_HARMLESS = re.compile(
    r"\s*(?:$|(?:BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|XA|ANALYZE|OPTIMIZE|FLUSH|GRANT|REVOKE)\b"
    r"|(?:CREATE|DROP|ALTER)\s+(?:OR\s+REPLACE\s+)?(?:INDEX|TRIGGER|TEMPORARY|USER|ROLE|DEFINER|ALGORITHM)\b)",
    re.I,
)
_CHANGES_ROWS = re.compile(r"\s*(?:INSERT|UPDATE|DELETE|REPLACE|LOAD|SELECT|DO|WITH)\b", re.I)
_CREATES = re.compile(r"\s*CREATE\s+(?:OR\s+REPLACE\s+)?TABLE\s(?:`[^`]*`|[^(`])*", re.I)
_XA = re.compile(r"XA (END|COMMIT) (\S+)(?!.*ONE PHASE)", re.I)


class Decoder:
    def __init__(self, tables: Sequence[WatchedTable], keys: ChangedKeys, ignores_case: bool) -> None:
        self._tables, self._keys = tables, keys
        self._fold = str.lower if ignores_case else str
        self._by_name = {tuple(map(self._fold, table.path)): table for table in tables}
        self._by_description: dict[bytes, RowReader | None] = {}
        self._by_id: dict[bytes, RowReader | None] = {}
        self._prepared: set[str] = set()
        self._unflushed = 0
        self.has_new_tables = False

    def take(self, event: bytes) -> None:
        kind = event[4]
        if kind in _ROWS or kind == _PARTIAL_UPDATE:
            if reader := self._by_id[event[HEADER : HEADER + 6]]:
                self._take_rows(reader, event, kind)
        elif kind == _TABLE_MAP:
            if (description := event[HEADER + 8 :]) not in self._by_description:
                self._by_description[description] = self._reader(description)
            self._by_id[event[HEADER : HEADER + 6]] = self._by_description[description]
        elif kind in (_QUERY, _LOAD_QUERY, _PACKED_QUERY):
            if not event.endswith(b"\0BEGIN"):
                self._take_statement(event, kind)
        elif kind == _PACKED_TRANSACTION:
            for each in _unpacked_events(event):
                self.take(each)
        elif kind == _INCIDENT:
            self._add_all("the server has logged that it lost some changes")

    def flush(self) -> None:
        self._unflushed = 0
        for reader in filter(None, self._by_description.values()):
            try:
                reader.flush(self._keys)
            except _FAULTS:
                self._keys.add_whole(reader.table.path, UNREADABLE)

    def _reader(self, description: bytes) -> RowReader | None:
        middle = description[0] + 2
        end = middle + description[middle] + 2
        names = (description[1 : middle - 1], description[middle + 1 : end - 1])
        if table := self._by_name.get(tuple(self._fold(name.decode(errors="replace")) for name in names)):
            try:
                return RowReader(table, description[end:])
            except _FAULTS:
                self._keys.add_whole(table.path, UNREADABLE)
        return None

    def _take_rows(self, reader: RowReader, event: bytes, kind: int) -> None:
        if kind == _PARTIAL_UPDATE or reader.table.path in self._keys.whole:
            return self._keys.add_whole(reader.table.path, UNREADABLE)
        has_before, has_after, has_extra = _ROWS[kind]
        at = HEADER + 8 + (int.from_bytes(event[HEADER + 8 : HEADER + 10], "little") if has_extra else 0)
        try:
            if kind >= _FIRST_PACKED_ROWS:
                count, rows = read_count(event, at)
                rows += (count + 7) // 8 * (has_before + has_after)
                event = event[:rows] + _inflated(event[rows:])
            reader.read(event, at, has_before, has_after)
        except _FAULTS:
            self._keys.add_whole(reader.table.path, UNREADABLE)
        self._unflushed += len(event)
        return self.flush() if self._unflushed > _BYTES_AT_ONCE else None

    def _take_statement(self, event: bytes, kind: int) -> None:
        """A statement that is logged as text has no rows, so each table that it may have changed is read whole."""
        start = (
            HEADER + (26 if kind == _LOAD_QUERY else 13) + int.from_bytes(event[HEADER + 11 : HEADER + 13], "little")
        )
        end = start + event[HEADER + 8]
        schema, raw = self._fold(event[start:end].decode(errors="replace")), event[end + 1 :]
        text = _COMMENTS.sub(" ", (_inflated(raw) if kind == _PACKED_QUERY else raw).decode(errors="replace"))
        if found := _XA.match(text):  # Such a transaction logs its rows when it is prepared, and shows them later.
            if found[1].upper() == "END":
                self._prepared.add(found[2].lower())
            elif found[2].lower() not in self._prepared:
                self._add_all("a transaction that was prepared earlier has committed")
        if _HARMLESS.match(text):
            return
        text = created[0] if (created := _CREATES.match(text)) else text  # What follows may name its parents.
        changes_rows = _CHANGES_ROWS.match(text)
        is_of_schema = re.match(r"\s*(?:DROP|CREATE OR REPLACE)\s+(?:DATABASE|SCHEMA)\b", text, re.I)
        self.has_new_tables |= not changes_rows
        for table in self._tables:
            if self._fold(table.path[0]) != schema and not _mentions(text, table.path[0]):
                continue
            if changes_rows:  # Its triggers and functions may have changed any table.
                self._keys.add_whole(table.path, "a session has logged statements, and not rows")
            elif is_of_schema or _mentions(text, table.path[-1]):
                self._keys.add_whole(table.path, "it was truncated, altered or made anew")

    def _add_all(self, reason: str) -> None:
        for table in self._tables:
            self._keys.add_whole(table.path, reason)


def _mentions(statement: str, name: str) -> bool:
    """Only the plain parts of a name are looked for, since the statement is in its client's character set."""
    if name.isascii() and not set(name) & set('`"'):
        return bool(re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])", statement, re.I))
    return all(part.lower() in statement.lower() for part in re.findall(r"\w+", name, re.ASCII))


def _inflated(data: bytes) -> bytes:
    """MariaDB's first byte says how many bytes count the unpacked length."""
    return zlib.decompress(data[1 + (data[0] & 7) :])


def _unpacked_events(event: bytes) -> Iterator[bytes]:
    """MySQL packs a whole transaction with zstd, behind fields that each have a type and a length."""
    at, fields = HEADER, {}
    while event[at]:
        length, start = read_count(event, at + 1)
        fields[event[at]], at = read_count(event, start)[0], start + length
    payload = pa.BufferReader(event[at + 1 :])
    stream = pa.CompressedInputStream(payload, "zstd") if fields[2] == 0 else payload
    while header := stream.read(HEADER):
        yield header + stream.read(int.from_bytes(header[9:13], "little") - HEADER)
