"""This module writes the DDL of MySQL and MariaDB."""

import re
from collections.abc import Sequence
from typing import cast

from planner.facts import TableColumn
from planner.sql.identifiers import Path
from planner.sql.meanings import Meaning
from planner.sql.native_types import family, text_length
from planner.structure.ddl import Ddl, by_meaning
from planner.structure.model import ColumnStructure, Index, TableStructure
from planner.types import BINARY, DATE, STRING, TIMESTAMP, TIMESTAMP_NTZ, DataType, Kind
from workbench.connectors.mysql.dialect.types import MySqlTypes

_KEY_BYTES, _ROW_BYTES, _CHARACTER_BYTES = 3072, 65_000, 4
_OTHER_BYTES = 32  # No number, time or pointer to a long text takes more.
_PREFIX = 255
_TYPES = {Meaning.TIME: "time(6)"}
_OF_ONE_KIND = re.compile(r"0900|uca1400|nopad")  # Only MySQL, or only MariaDB, has these collations.
_LONG = re.compile(r"(tiny|medium|long)?(text|blob)|json")


class MySqlDdl(Ddl):
    name_bytes = 64
    actions = ("NO ACTION", "RESTRICT", "CASCADE", "SET NULL")
    inline = frozenset({"primary key"})  # The rows are stored in its order.
    local_names = frozenset({"index"})
    length_function = "CHAR_LENGTH"

    def declarations(self, table: TableStructure) -> dict[str, str]:
        """A key takes no text of unknown length, and a row's VARCHARs share a limit, so the longest become texts."""
        found, rooms = super().declarations(table), _key_rooms(table)
        lengths = {}
        for column in (each for each in table.columns if not self.dialect.types.own(each.column)):
            length, is_long = text_length(column.portable), bool(_LONG.match(found[column.name]))
            if column.name in rooms and column.portable.type == BINARY:
                found[column.name] = f"varbinary({rooms[column.name]})"
            elif (column.name in rooms and is_long) or (length and (is_long or found[column.name].startswith("var"))):
                lengths[column.name] = min(length or _KEY_BYTES, rooms.get(column.name, _ROW_BYTES))
        room = (_ROW_BYTES - _OTHER_BYTES * len(table.columns)) // _CHARACTER_BYTES
        for name in sorted(lengths, key=lambda name: (name not in rooms, lengths[name])):
            room -= lengths[name]
            found[name] = self._text(f"varchar({lengths[name]})" if room >= 0 or name in rooms else "longtext")
        return found

    def declaration(self, column: ColumnStructure) -> str:
        given, native = column.portable, column.portable.native
        if family(given) == "json" or (given.type.is_nested and _suits_json(given.type)):
            return "json"
        if own := self.dialect.types.own(column.column):
            return self._of_the_other_kind(own.declaration, own.collation)
        if column.enum and not given.type.is_nested and all(label == label.rstrip() for label in column.enum.labels):
            return self._text(self.enum(column.enum.labels).replace("ENUM ", "enum"))
        if native and given.type in (TIMESTAMP, TIMESTAMP_NTZ) and native.precision in range(6):
            return f"datetime({native.precision})"
        return by_meaning(column, _TYPES) or super().declaration(column)

    def _of_the_other_kind(self, declaration: str, collation: str | None) -> str:
        """Returns a type of MariaDB's for MySQL, or the other way round."""
        if length := {"uuid": 36, "inet4": 15, "inet6": 45}.get(declaration):
            return self._text(f"varchar({length})")
        if collation and _OF_ONE_KIND.search(collation):
            if not collation.endswith("_ci"):
                return self._text(declaration)
            collation = "utf8mb4_unicode_520_ci" if "mariadb" in self.dialect.traits else "utf8mb4_0900_ai_ci"
        return f"{declaration} collate {collation}" if collation else declaration

    def identity_fault(self, table: TableStructure, column: ColumnStructure) -> str | None:
        if next(each for each in table.columns if each.identity).name != column.name:
            return f"{self.dialect} numbers only one column of a table"
        if column.identity and column.identity.step != 1:
            return f"{self.dialect} counts only in steps of one"
        return None if "int" in column.declaration else "it is no integer"

    def index_fault(self, table: TableStructure, index: Index) -> str | None:
        if any(table.column(name).declaration == "json" for name in index.columns):
            return f"{self.dialect} cannot index a column of the type json"
        return f"{self.dialect} indexes at most 16 columns together" if len(index.parts) > 16 else None

    def check_fault(self, table: TableStructure, columns: Sequence[str]) -> str | None:
        acting = (key for key in table.references if {key.on_delete, key.on_update} & {"CASCADE", "SET NULL"})
        changed = {name for key in acting for name in key.columns} | {c.name for c in table.columns if c.identity}
        fault = f"{self.dialect} checks no column that it numbers, or that a foreign key's action changes"
        return fault if changed.intersection(columns) else None

    def new_uuid(self) -> str:
        return "(UUID())"

    def now(self, column: TableColumn) -> str:
        digits = column.native and column.native.precision
        return "(CURRENT_DATE)" if column.type == DATE else f"CURRENT_TIMESTAMP{f'({digits})' if digits else ''}"

    def as_default(self, constant: str, column: TableColumn) -> str:
        return f"({constant})" if column.native and _LONG.match(column.native.name) else constant

    def definitions(self, table: TableStructure) -> list[str]:
        """A numbered column must begin an index from the start."""
        numbered = [each.name for each in table.columns if each.identity and (each.name,) != table.primary_key[:1]]
        return [*super().definitions(table), *(f"KEY `workbench_numbering` ({self.quote(name)})" for name in numbered)]

    def column(self, table: TableStructure, column: ColumnStructure) -> str:
        comment = f" COMMENT {self.text(column.comment[:1024])}" if column.comment else ""
        return super().column(table, column) + comment

    def table_options(self, table: TableStructure) -> str:
        return f"{table.options} COMMENT {self.text(table.comment[:2048])}".strip() if table.comment else table.options

    def comments(self, table: TableStructure) -> list[str]:
        return []

    def identity(self, table: TableStructure, column: ColumnStructure) -> str:
        return "AUTO_INCREMENT"

    def move_sequence(self, table: TableStructure, column: str, next_value: int) -> list[str]:
        return [f"ALTER TABLE {self.quote(*table.path)} AUTO_INCREMENT = {max(next_value, 1)}"]

    def key(self, table: TableStructure, index: Index) -> str:
        room, parts = min(_PREFIX, _room(table, index.columns)), []
        sizes = [_size(table.column(name)) for name in index.columns]
        for part, size in zip(index.parts, sizes, strict=False):
            is_cut = (
                sum(sizes) > _KEY_BYTES and size > room * _CHARACTER_BYTES and not (index.is_unique or index.method)
            )
            prefix = part.prefix or (room if is_cut else None)
            parts.append(
                self.quote(part.column or "") + (f"({prefix})" if prefix else "") + " DESC" * part.is_descending
            )
        body = index.own.text if index.own else f"({', '.join(parts)})"
        if index.kind == "primary key":
            return f"PRIMARY KEY {body}"
        return f"{'UNIQUE' if index.is_unique else index.method.upper()} KEY {self.quote(index.name)} {body}".lstrip()

    def add_index(self, table: TableStructure, index: Index) -> str:
        return self.add(table, self.key(table, index))

    def analyse(self, path: Path) -> str:
        return f"ANALYZE TABLE {self.quote(*path)}"

    def drop(self, paths: Sequence[Path]) -> list[str]:
        return ["SET foreign_key_checks = 0", *super().drop(paths), "SET foreign_key_checks = 1"]

    def _text(self, declaration: str) -> str:
        return f"{declaration} collate {cast(MySqlTypes, self.dialect.types).exact_collation}"


def _key_rooms(table: TableStructure) -> dict[str, int]:
    """Returns the most characters that each column of a unique or foreign key may have."""
    keys = [index.columns for index in table.indexes if index.is_unique and index.is_plain]
    rooms: dict[str, int] = {}
    for key in (*keys, *(reference.columns for reference in table.references)):
        rooms |= {name: min(_room(table, key), rooms.get(name, _KEY_BYTES)) for name in key}
    return rooms


def _room(table: TableStructure, key: Sequence[str]) -> int:
    """Returns the characters that are left for each long column of a key, once the short ones have theirs."""
    left, sizes = _KEY_BYTES, sorted(_size(table.column(name)) for name in key)
    while len(sizes) > 1 and sizes[0] * len(sizes) <= left:
        left -= sizes.pop(0)
    return left // max(len(sizes), 1) // _CHARACTER_BYTES


def _size(column: ColumnStructure) -> int:
    given = column.portable
    if given.type not in (STRING, BINARY) and not given.type.is_nested:
        return _OTHER_BYTES
    if column.enum or family(given) == "uuid":
        return 36 * _CHARACTER_BYTES
    return ((given.native and given.native.length) or _KEY_BYTES) * _CHARACTER_BYTES


def _suits_json(type: DataType) -> bool:
    """Tells whether the JSON type keeps every such value. It would round a decimal to a double."""
    return all(map(_suits_json, type.children)) and type.kind not in (Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE)
