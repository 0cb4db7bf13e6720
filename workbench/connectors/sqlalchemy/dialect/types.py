"""This module reads a column's declaration with sqlglot. A type that it does not list here is carried as text."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from sqlglot import exp
from sqlglot.errors import SqlglotError

from planner import types
from planner.columns.column import NativeType
from planner.facts import TableColumn
from planner.sql.dialect import Refusal
from planner.sql.meanings import Meaning, TypeTrait
from planner.sql.native_types import (
    FLAT_KINDS,
    AnyColumn,
    NativeTypes,
    cast,
    decimal_or_text,
    text_length,
    unsigned,
)
from planner.types import STRING, DataType, Kind
from workbench.connectors.sqlalchemy.dialect import SqlAlchemyDialect
from workbench.connectors.sqlalchemy.dialect.literals import with_digits
from workbench.connectors.sqlalchemy.dialect.spellings import COLLATE, PLAIN_TEXT, RAW_JSON, type_signature

SAMPLED = "sampled"  # A query's column has this name where the driver does not tell its type.

_TEXTS = ("varchar", "nvarchar", "text", "tinytext", "mediumtext", "longtext", "char", "nchar", "bpchar")
_PADDED = ("char", "nchar", "bpchar")
_NESTED = ("array", "map", "struct", "nested", "object", "variant")
_TYPES = {
    **dict.fromkeys(("tinyint", "utinyint", "smallint"), types.SMALLINT),
    **dict.fromkeys(("usmallint", "mediumint", "umediumint", "int"), types.INT),
    **dict.fromkeys(("uint", "bigint"), types.BIGINT),
    "ubigint": types.decimal(20),
    **dict.fromkeys(("float", "double"), types.DOUBLE),  # FLOAT has 4 bytes in some systems, and 8 in others.
    "boolean": types.BOOLEAN,
    **dict.fromkeys(("binary", "varbinary", "blob", "tinyblob", "mediumblob", "longblob", "image"), types.BINARY),
    **dict.fromkeys(("date", "date32"), types.DATE),
}
_MOMENTS = ("timestamp", "timestampntz", "timestamptz", "timestampltz", "datetime", "datetime2", "datetime64")
_STANDARD_NAMES = {
    Kind.VOID: "TEXT",
    Kind.FLOAT: "DOUBLE",
    Kind.STRING: "TEXT",
    Kind.BINARY: "BLOB",
    Kind.DECIMAL: "DECIMAL",
    Kind.TIMESTAMP_NTZ: "TIMESTAMP(6)",
    Kind.TIMESTAMP: "TIMESTAMPTZ(6)",
    Kind.MONTH_INTERVAL: "INT",
    Kind.DAY_INTERVAL: "BIGINT",
}
_KEY_LENGTH = 255
_LONGEST_VARCHAR = 4000


@dataclass(frozen=True)
class DeclaredTypes(NativeTypes):
    dialect: SqlAlchemyDialect

    held = FLAT_KINDS
    name_limit = 63
    open_numbers = ("numeric", "decimal")
    meanings = {
        **dict.fromkeys((*_TEXTS, SAMPLED)),
        **dict.fromkeys(("json", "jsonb", *_NESTED), Meaning.JSON_TEXT),
        **dict.fromkeys(("enum", "enum8", "enum16"), Meaning.LABEL),
        **dict.fromkeys(_MOMENTS, Meaning.CANONICAL),
        "decimal": Meaning.NUMBER,
        "uuid": Meaning.UUID,
        "time": Meaning.TIME,
    }
    traits = {TypeTrait.PADDED: _PADDED}
    bounds = {"tinyint": (-128, 127), "mediumint": (-(2**23), 2**23 - 1)}
    bounds |= {
        f"u{size}int": unsigned(bits)
        for size, bits in (("tiny", 8), ("small", 16), ("medium", 24), ("", 32), ("big", 64))
    }

    def parse(self, declaration: str) -> tuple[DataType, NativeType]:
        name, numbers = _parsed(declaration, self.dialect.sqlglot)
        native, first = NativeType(self.dialect.name, name, declaration), next(iter(numbers), None)
        if name in _TEXTS or _TYPES.get(name) == types.BINARY:
            return _TYPES.get(name, STRING), replace(native, length=first if "text" not in name else None)
        if name in ("decimal", "bigdecimal") and first:
            scale = numbers[1] if numbers[1:] else 0
            return decimal_or_text(first, scale), replace(native, name="decimal", precision=first, scale=scale)
        if name in _MOMENTS:
            # A system whose instants have no type of their own shows them in the session's zone, as clock readings.
            has_instants = self.declaration(types.TIMESTAMP) != self.declaration(types.TIMESTAMP_NTZ)
            is_zoned = has_instants and ((name.endswith("tz") and name != "timestampntz") or "'" in declaration)
            digits = self.dialect.system.second_digits if first is None else first
            moment = types.TIMESTAMP if is_zoned else types.TIMESTAMP_NTZ
            return STRING if (digits or 0) > 6 else moment, replace(native, precision=digits)
        if name in ("int", "smallint", "tinyint") and self.declaration(types.INT) == self.declaration(types.BIGINT):
            return types.BIGINT, replace(native, name="bigint")
        if name == "bit" and self.declaration(types.BOOLEAN) == declaration.upper():
            return types.BOOLEAN, replace(native, name="boolean")
        return _TYPES.get(name, STRING), native

    def is_read_as_text(self, native: NativeType) -> bool:
        """Tells whether the server gives a column of the Spark type string as text. Other values are printed here."""
        if native.name in (SAMPLED, *_NESTED) or not self.computes(STRING):
            return False
        return native.name not in ("json", "jsonb") or not self.dialect.has(RAW_JSON)

    def doubt_about(self, native: NativeType, type: DataType) -> str | None:
        """Returns why the probes do not speak for a column."""
        if native.name == SAMPLED or (type == STRING and not self.is_read_as_text(native)):
            return f"the type {native.declaration} is not one that the probes cover"
        if type == STRING and not (native.exact_text or self.dialect.has(COLLATE)):
            return "a column's collation is not known to compare text as Spark does"
        return None

    def read(self, ref: exp.Expression, column: AnyColumn) -> exp.Expression:
        """A column is cast to the type that was probed, unless it has that type or a narrower one of its kind."""
        native, type = self.own(column), column.type
        if native is None or native.name == SAMPLED:
            return ref
        if type == STRING:
            if not self.is_read_as_text(native) or (native.name in _TEXTS and native.name not in _PADDED):
                return ref
            return self.unpadded(self.as_text(ref)) if native.name in _PADDED else self.as_text(ref)
        if type.kind in (Kind.BOOLEAN, Kind.BINARY) or not self.computes(type):
            return ref
        probed = self.dialect.literals.type_name(type)
        is_alike = self._is_like(native, probed) or self._is_like(native, self.declaration(type))
        return ref if is_alike else cast(ref, probed)

    def as_text(self, value: exp.Expression) -> exp.Expression:
        name = self.dialect.literals.type_name(STRING)
        return value if isinstance(value, exp.Cast) and value.to.args.get("kind") == name else cast(value, name)

    def restore(self, value: exp.Expression, target: TableColumn) -> exp.Expression:
        """A system that must be told to read text as another type can also cast to that type."""
        native = self.own(target)
        if native is None or target.type != STRING or native.name in (*_TEXTS, "enum") or self.dialect.system.is_file:
            return value
        if native.name in ("json", "variant", "object") and self.dialect.sqlglot:
            parsed = exp.ParseJSON(this=value)
            return parsed if parsed.sql(self.dialect.sqlglot) != value.sql(self.dialect.sqlglot) else value
        return cast(value, _bare(native.declaration))

    def alters(self, value: exp.Expression, source: AnyColumn, target: TableColumn) -> exp.Expression | None:
        """No declaration tells all limits, such as a type's first year or its character set, so the server is asked."""
        native, staged = self.own(target), self.declaration(target.type)
        if (
            native is None
            or self._is_like(native, staged)
            or self.dialect.system.is_file
            or not self.computes(target.type)
        ):
            return None
        is_limited_text = native.name in ("varchar", "char", "text") and staged.upper().startswith("NVARCHAR")
        is_limited_time = target.type.is_temporal and not (
            native.name.startswith("timestamp") and native.precision is not None
        )
        if not (is_limited_text or is_limited_time or target.type.is_floating):
            return None
        stored = self.dialect.literals.cast(cast(value.copy(), _bare(native.declaration)), target.type)
        return exp.And(this=stored.neq(value.copy()), expression=value.eq(value.copy()))  # NaN may differ from itself.

    def created(self, column: AnyColumn, key: bool = False) -> TableColumn:
        """Without any collation to name, a new column compares as constants do."""
        made = super().created(column, key)
        is_exact = made.type == STRING and self.dialect.has(PLAIN_TEXT) and not self.dialect.has(COLLATE)
        return replace(made, native=replace(made.native, exact_text=True)) if made.native and is_exact else made

    def staging_declaration(self, column: AnyColumn) -> str:
        return self._collated(self.declaration(column.type), column.type)

    def column_declaration(self, column: AnyColumn, key: bool) -> str:
        declaration = self._sized(column, key)
        return self._collated(declaration, column.type) if key else declaration

    def _collated(self, declaration: str, type: DataType) -> str:
        """A load groups its rows by their keys, which the default collation may take for equal."""
        has_collation = type == STRING and self.dialect.has(COLLATE)
        return f"{declaration} COLLATE {self.dialect.collation.binary}" if has_collation else declaration

    def _sized(self, column: AnyColumn, key: bool) -> str:
        length, text = text_length(column) or (_KEY_LENGTH if key else None), self.declaration(STRING)
        # A system that limits no text is given no limit. The others cannot index text of any length.
        if (
            column.type == STRING
            and length
            and length <= _LONGEST_VARCHAR
            and Kind.STRING in self.dialect.system.declarations
        ):
            return f"{'NVARCHAR' if text.startswith('N') else 'VARCHAR'}({length})"
        return self.declaration(column.type)

    def declaration(self, type: DataType) -> str:
        kind = Kind.STRING if type.is_nested or type.kind is Kind.VOID else type.kind
        kind = Kind.INT if kind in (Kind.TINYINT, Kind.SMALLINT) else kind  # Some table formats have none narrower.
        name = self.dialect.system.declarations.get(kind)
        return with_digits(name or _translated(_STANDARD_NAMES.get(kind, kind.value), self.dialect.sqlglot), type)

    def computes(self, type: DataType) -> bool:
        """Tells whether the server has a type that has passed the probe of this one."""
        with suppress(Refusal):
            return self.dialect.has(type_signature(type))
        return False

    def _is_like(self, native: NativeType, declaration: str) -> bool:
        own, other = (
            (_parsed(each, self.dialect.sqlglot), re.findall("'.*'", each))
            for each in (native.declaration, declaration)
        )
        return own == other  # A quoted argument is a time zone.


def _bare(declaration: str) -> str:
    return re.split(r" (?:COLLATE|CHARACTER SET|ZEROFILL)\b", declaration)[0]


@cache
def _parsed(declaration: str, dialect: str) -> tuple[str, tuple[int, ...]]:
    """Returns a type's name in sqlglot, and the numbers in its brackets."""
    bare = _bare(declaration)
    try:
        type = exp.DataType.build(bare, dialect=dialect or None)
    except (SqlglotError, ValueError):
        return bare.partition("(")[0].lower(), ()
    while type.this == exp.DType.LOWCARDINALITY:
        type = type.expressions[0]
    name = type.this.value.lower() if isinstance(type.this, exp.DType) else bare.lower()
    return name, tuple(int(each.name) for each in type.expressions if each.name.isdigit())


@cache
def _translated(name: str, dialect: str) -> str:
    definition = exp.ColumnDef(this=exp.to_identifier("c"), kind=exp.DataType.build(name, dialect="duckdb"))
    return definition.sql(dialect).removeprefix("c ").replace("(18, 3)", "")
