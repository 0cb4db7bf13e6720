"""This module writes PostgreSQL's DDL."""

from planner.sql.meanings import Meaning
from planner.sql.native_types import family
from planner.structure.ddl import Ddl, by_meaning
from planner.structure.model import ColumnStructure, Index, TableStructure
from planner.types import TIMESTAMP, TIMESTAMP_NTZ

_TYPES = {Meaning.TIME: "time", Meaning.INTERVAL: "interval", Meaning.BITS: "bit varying", Meaning.ADDRESS: "inet"}


class PostgresDdl(Ddl):
    has_partial_indexes = has_deferral = has_unvalidated = names_enums = True

    def new_uuid(self) -> str | None:
        return "gen_random_uuid()" if self.dialect.version >= (13,) else None

    def declaration(self, column: ColumnStructure) -> str:
        given, native = column.portable, column.portable.native
        if native and family(given) == "number" and native.precision and native.scale is not None:
            return f"numeric({native.precision},{native.scale})"
        if native and given.type in (TIMESTAMP, TIMESTAMP_NTZ) and native.precision in range(6):
            return f"{super().declaration(column)}({native.precision})"
        return by_meaning(column, _TYPES) or super().declaration(column)

    def index_fault(self, table: TableStructure, index: Index) -> str | None:
        is_json = any(table.column(name).declaration == "json" for name in index.columns)
        return "PostgreSQL cannot index a column of the type json" if is_json else None

    def identity(self, table: TableStructure, column: ColumnStructure) -> str:
        assert column.identity
        step = f" (INCREMENT BY {column.identity.step})" * (column.identity.step != 1)
        return f"GENERATED {'ALWAYS' if column.identity.is_always else 'BY DEFAULT'} AS IDENTITY{step}"

    def move_sequence(self, table: TableStructure, column: str, next_value: int) -> list[str]:
        """The bounds of the sequence hold it back, since a full table has no next value."""
        sequence = f"pg_get_serial_sequence({self.text(self.quote(*table.path))}, {self.text(column)})::regclass"
        value = f"LEAST(GREATEST({next_value}, seqmin), seqmax)::bigint"
        return [f"SELECT setval(seqrelid, {value}, false) FROM pg_sequence WHERE seqrelid = {sequence}"]
