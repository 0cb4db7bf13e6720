"""This module takes the keys from one table's row events. It skips all other values by their lengths."""

from workbench.connectors.mysql.log.values import Unreadable, fields_of, speller
from workbench.plugin.cdc import WatchedTable
from workbench.plugin.changed_keys import ChangedKeys

_MOST_LAYOUTS = 10_000
_ABSENT = b"absent"  # A row image need not have all columns. This is told from a value by its identity.

Values = list[bytes | None]
# A step skips some bytes, and then reads a value of some size, or behind a count of that size. It may keep the value.
Step = tuple[int, int, bool, int]
Layout = tuple[Values, list[Step], int]


def read_count(data: bytes, at: int) -> tuple[int, int]:
    """Returns a number of one or more bytes, and where it ends."""
    size = {0xFC: 2, 0xFD: 3, 0xFE: 8}.get(data[at])
    return (int.from_bytes(data[at + 1 : at + 1 + size], "little"), at + 1 + size) if size else (data[at], at + 1)


class RowReader:
    """The log names no columns, so they go by position. A table that was altered meanwhile is read whole anyway."""

    def __init__(self, table: WatchedTable, description: bytes) -> None:
        """`description` is the end of the table's map event, from its number of columns on."""
        count, at = read_count(description, 0)
        _, details = read_count(description, at + count)
        self._fields = fields_of(description[at : at + count], description[details:])
        names = [column.name for column in table.table.columns]
        if count < len(names) or not table.noted:  # The server's hidden columns come last.
            raise Unreadable
        self._slots = {names.index(column.name): slot for slot, column in enumerate(table.noted)}
        self._spellers = [speller(self._fields[place], table.noted[slot]) for place, slot in self._slots.items()]
        self._layouts: dict[tuple[bytes, bytes], Layout] = {}
        self.table = table
        self._present: Values = []
        self._vacated: Values = []

    def read(self, data: bytes, at: int, has_before: bool, has_after: bool) -> None:
        """`at` is where the event's number of columns begins."""
        count, at = read_count(data, at)
        size, is_update = (count + 7) // 8, has_before and has_after
        first, second = data[at : at + size], data[at + size : at + 2 * size] if is_update else b""
        used = (1 << count) - 1  # The server may set the spare bits too.
        first_nulls = ((int.from_bytes(first, "little") & used).bit_count() + 7) // 8
        second_nulls = ((int.from_bytes(second, "little") & used).bit_count() + 7) // 8
        at += 2 * size if is_update else size
        kept = self._vacated if has_before else self._present
        while at < len(data):
            row, at = self._image(data, at, first, first_nulls)
            if is_update:
                after, at = self._image(data, at, second, second_nulls)
                if after == row:
                    self._present += row
                    continue
                after = [old if new is _ABSENT else new for old, new in zip(row, after, strict=True)]
                kept = self._present if after == row else self._vacated
                kept += after
            kept += row
        if at != len(data):
            raise Unreadable

    def flush(self, keys: ChangedKeys) -> None:
        width, taken = len(self._spellers), ((self._present, False), (self._vacated, True))
        self._present, self._vacated = [], []
        for values, is_vacated in taken:
            if any(value is _ABSENT for value in values):
                raise Unreadable
            for slot, spell in enumerate(self._spellers):
                values[slot::width] = [None if value is None else spell(value) for value in values[slot::width]]
            if values:
                keys.add_texts(self.table, values, vacated=is_vacated)

    def _image(self, data: bytes, at: int, columns: bytes, null_bytes: int) -> tuple[Values, int]:
        shape, at = (columns, data[at : at + null_bytes]), at + null_bytes
        blank, steps, rest = self._layouts.get(shape) or self._layout(*shape)
        row = blank.copy()
        for skipped, size, is_counted, slot in steps:
            at += skipped
            if is_counted:
                at, size = at + size, data[at] if size == 1 else int.from_bytes(data[at : at + size], "little")
            if slot >= 0:
                row[slot] = data[at : at + size]
            at += size
        return row, at + rest

    def _layout(self, columns: bytes, nulls: bytes) -> Layout:
        """Works out once for each pattern of nulls where the values lie."""
        has, is_null = int.from_bytes(columns, "little"), int.from_bytes(nulls, "little")
        blank: Values = [_ABSENT] * len(self._slots)
        steps, skipped = list[Step](), 0
        for number, place in enumerate(place for place in range(len(self._fields)) if has >> place & 1):
            field, slot = self._fields[place], self._slots.get(place, -1)
            if slot >= 0:
                blank[slot] = None
            if is_null >> number & 1:
                continue
            if field.is_counted or slot >= 0:
                steps.append((skipped, field.size, field.is_counted, slot))
            skipped = 0 if field.is_counted or slot >= 0 else skipped + field.size
        if len(self._layouts) >= _MOST_LAYOUTS:
            self._layouts.clear()
        self._layouts[columns, nulls] = blank, steps, skipped
        return blank, steps, skipped
