"""This module describes the types of MySQL and MariaDB."""

import re
from collections.abc import Collection
from dataclasses import replace

from sqlglot import exp

from planner import types
from planner.columns.column import NativeType
from planner.facts import TableColumn
from planner.sql.meanings import Meaning, TypeTrait, has_trait
from planner.sql.native_types import (
    FLAT_KINDS,
    AnyColumn,
    NativeTypes,
    cast,
    decimal_or_text,
    drops_keys,
    family,
    function,
    split_declaration,
    text_length,
    unsigned,
)
from planner.types import BINARY, STRING, DataType, Kind

_TEXT = ("char", "varchar", "tinytext", "text", "mediumtext", "longtext")
SHAPES: tuple[str, ...] = ("geometry", "geomcollection", "geometrycollection", "point", "linestring", "polygon")
SHAPES += ("multipoint", "multilinestring", "multipolygon")
_BYTES = ("binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob")
_TYPES = {
    "tinyint": types.TINYINT,  # TINYINT(1) is one too, since it may hold 4.
    "tinyint unsigned": types.SMALLINT,
    "smallint": types.SMALLINT,
    "smallint unsigned": types.INT,
    "mediumint": types.INT,
    "mediumint unsigned": types.INT,
    "int": types.INT,
    "int unsigned": types.BIGINT,
    "bigint": types.BIGINT,
    "bigint unsigned": types.decimal(20),
    "year": types.SMALLINT,
    "float": types.FLOAT,
    "float unsigned": types.FLOAT,
    "double": types.DOUBLE,
    "double unsigned": types.DOUBLE,
    "date": types.DATE,
    "datetime": types.TIMESTAMP_NTZ,
    "timestamp": types.TIMESTAMP,
    **dict.fromkeys((*_BYTES, *SHAPES, "vector"), BINARY),
}
_INTEGER_BITS = {"tiny": 8, "small": 16, "medium": 24, "": 32, "big": 64}
_EXACT_COLLATIONS = ("utf8mb4_0900_bin", "utf8mb4_nopad_bin")
_LONGEST_VARCHAR = 1000  # A row's VARCHARs share 16,383 characters.
_LONGEST_KEY = 255  # A key's columns share 768 characters.
_JSON_STRING = r'"(?:[^"\\]++|\\.)*+"'


class MySqlTypes(NativeTypes):
    held = FLAT_KINDS
    meanings = {
        **dict.fromkeys(_TEXT),
        **dict.fromkeys(("decimal", "decimal unsigned"), Meaning.NUMBER),
        **dict.fromkeys(("enum", "set"), Meaning.LABEL),
        **dict.fromkeys(("inet4", "inet6"), Meaning.ADDRESS),
        "time": Meaning.TIME,
        "uuid": Meaning.UUID,
        "json": Meaning.JSON,
    }
    traits = {
        TypeTrait.BINARY_JSON: ("json",),
        TypeTrait.BIT_FIELD: ("bit",),
        TypeTrait.DROPS_BLANKS: ("char",),
        TypeTrait.PADDED: ("char", "binary"),
        TypeTrait.YEAR: ("year",),
    }
    common_traits = frozenset({TypeTrait.FINITE, TypeTrait.FIXED_PLACES})
    bounds = {f"{size}int unsigned": unsigned(bits) for size, bits in _INTEGER_BITS.items()}
    bounds |= {"mediumint": (-(2**23), 2**23 - 1)}
    declarations = {
        Kind.VOID: "tinyint",
        Kind.BOOLEAN: "tinyint(1)",
        Kind.FLOAT: "double",  # The server prints only six digits of a FLOAT.
        Kind.BINARY: "longblob",
        Kind.TIMESTAMP_NTZ: "datetime(6)",
        Kind.TIMESTAMP: "datetime(6)",  # It is kept in UTC, because a TIMESTAMP ends in 2038.
        Kind.MONTH_INTERVAL: "int",
        Kind.DAY_INTERVAL: "bigint",
    }

    @property
    def exact_collation(self) -> str:
        return _EXACT_COLLATIONS["mariadb" in self.dialect.traits]

    @property
    def temporary_key(self) -> tuple[str, ...]:
        return ("workbench_key bigint AUTO_INCREMENT INVISIBLE PRIMARY KEY",) * ("keyed" in self.dialect.traits)

    def temporary_options(self, columns: Collection[AnyColumn]) -> str:
        """InnoDB takes 1,017 columns and 8 KB of a row, of which it counts 41 bytes for each text."""
        sizes = (
            41 if each.type in (STRING, BINARY) or each.type.is_nested else max(8, each.type.precision // 2)
            for each in columns
        )
        return "ENGINE = MyISAM" if sum(sizes) > 7500 else ""

    def name_fault(self, name: str) -> str | None:
        if len(name) > 64:
            return f"is too long for {self.dialect}, which keeps 64 characters"
        if name.endswith(" ") or max(name, default="") > "\uffff":
            return f"ends in a space or has a character such as an emoji, which {self.dialect} does not allow"
        return None

    def parse(self, declaration: str) -> tuple[DataType, NativeType]:
        declaration, collation = declaration.removesuffix(" zerofill"), None
        if not declaration.endswith(")") and " collate " in declaration:
            declaration, _, collation = declaration.rpartition(" collate ")
        name, arguments = split_declaration(declaration)
        native = NativeType(
            self.dialect.name, name, declaration, collation=collation, exact_text=collation in _EXACT_COLLATIONS
        )
        match name.removesuffix(" unsigned"), arguments:
            case "decimal", [precision, scale]:
                return decimal_or_text(precision, scale), replace(native, precision=precision, scale=scale)
            case "float" | "double", [precision, scale]:
                native = replace(native, precision=precision, scale=scale)
            case "bit", [bits]:
                return types.BOOLEAN if bits == 1 else types.BIGINT if bits < 64 else types.decimal(20), native
            case "char" | "varchar" | "binary" | "varbinary", [length]:
                native = replace(native, length=length)
            case "datetime" | "timestamp" | "time", _:
                native = replace(native, precision=arguments[0] if arguments else 0)
        return _TYPES.get(name, STRING), native

    def annotated(self, native: NativeType) -> NativeType:
        native = super().annotated(native)
        if native.name == "bit" and (bits := split_declaration(native.declaration)[1]):
            return replace(native, bounds=unsigned(bits[0]))
        return replace(native, labels=_labels(native)) if native.meaning is Meaning.LABEL else native

    def read(self, ref: exp.Expression, column: AnyColumn) -> exp.Expression:
        native = self.own(column)
        if native is None or native.name in _TEXT:
            return ref
        if column.type == STRING:  # Even an enum is cast, since it would sort by its position.
            return cast(ref, "CHAR")
        if column.type == types.FLOAT or (column.type == types.DOUBLE and native.scale is not None):
            return cast(ref, "DOUBLE")
        if native.name in ("bit", "year"):
            return cast(ref, "SIGNED" if column.type.kind is not Kind.DECIMAL else "UNSIGNED")
        return ref

    def restore(self, value: exp.Expression, target: TableColumn) -> exp.Expression:
        """Casts what has several spellings, so that a merge compares keys by their values."""
        native = self.own(target)
        is_respelt = native and native.meaning in (Meaning.NUMBER, Meaning.TIME, Meaning.UUID, Meaning.ADDRESS)
        if not (native and is_respelt and target.type == STRING):
            return value
        return cast(value, native.declaration.removesuffix(" unsigned"))

    def alters(self, value: exp.Expression, source: AnyColumn, target: TableColumn) -> exp.Expression | None:
        native, given = self.own(target), self.own(source)
        if not native or native.name != "json" or (given and given.name == "json"):
            return None
        has_unique_keys = has_trait(source.native, TypeTrait.BINARY_JSON)
        stored = cast(cast(value.copy(), "JSON"), "CHAR")
        rounds = _rounds_a_number(value)
        return rounds if has_unique_keys else exp.Or(this=drops_keys(value, stored), expression=rounds)

    def column_declaration(self, column: AnyColumn, key: bool) -> str:
        native, length = self.own(column), text_length(column)
        if column.type == STRING:
            if family(column) == "uuid":
                return self._text("char(36)")
            if column.native and not native and family(column) == "number":
                return _widest_decimal(column.native)
            if native and key and native.meaning in (Meaning.NUMBER, Meaning.TIME):
                return native.declaration
            if native and native.name not in _TEXT and not key and native.declaration not in ("enum", "inet4", "inet6"):
                return self._text(native.declaration) if native.name in ("enum", "set") else native.declaration
            if key:
                return self._text(f"varchar({length if length and length <= 768 else _LONGEST_KEY})")
            if length and length <= _LONGEST_VARCHAR:
                return self._text(native.declaration if native else f"varchar({length})")
        elif column.type == BINARY and key and not (native and native.length):
            return f"varbinary({_LONGEST_KEY})"
        elif native and (column.type != BINARY or native.name in _BYTES) and native.name != "bit":
            return native.declaration
        elif column.type == types.FLOAT:
            return "float"
        return self.declaration(column.type)

    def declaration(self, type: DataType) -> str:
        # The JSON type would round long numbers to doubles.
        return self._text("longtext") if type == STRING or type.is_nested else super().declaration(type)

    def _text(self, declaration: str) -> str:
        return f"{declaration} collate {self.exact_collation}"


def _labels(native: NativeType) -> tuple[str, ...]:
    """Returns the labels of an enum or a set, in their order."""
    escapes = {"''": "'", "\\\\": "\\", "\\n": "\n", "\\r": "\r", "\\0": "\0"}
    quoted = re.findall(r"'((?:[^']|'')*)'", native.declaration)
    return tuple(re.sub(r"''|\\[\\nr0]", lambda escape: escapes[escape[0]], label) for label in quoted)


def _widest_decimal(number: NativeType) -> str:
    """Returns the type for another database's wide decimal. Its places give way to the whole digits that were seen."""
    whole_digits, _ = number.sampled_digits or (0, 0)
    places = 0 if number.name == "bignum" else 30 if number.scale is None else number.scale
    return f"decimal(65,{max(0, min(places, 30, 65 - whole_digits))})"


def _rounds_a_number(document: exp.Expression) -> exp.Expression:
    """MySQL's JSON keeps a number that is no 64-bit integer as a double. This compares each one's digits with that."""

    def digits(number: exp.Expression) -> exp.Expression:
        return function("REGEXP_REPLACE", function("REGEXP_REPLACE", number, "[eE].*|[-.]", ""), "^0+|0+$", "")

    outside = function("REGEXP_REPLACE", document, f"{_JSON_STRING}|true|false", "")
    listed = function("REPLACE", function("TRIM", function("REGEXP_REPLACE", outside, "[^-+.0-9eE]+", " ")), " ", '","')
    numbers = function("CONCAT", '["', listed, '"]').sql("mysql", identify=True)
    table = exp.var(f"JSON_TABLE({numbers}, '$[*]' COLUMNS (`number` TEXT PATH '$')) AS `numbers`")
    number = function("NULLIF", exp.column("number", "numbers"), "")
    is_rounded = digits(cast(cast(number, "JSON"), "CHAR")).neq(digits(number))
    rounded = exp.Select(expressions=[function("MAX", is_rounded)], from_=exp.From(this=table))
    may_be_rounded = function("REGEXP_LIKE", document, "[0-9.]{16}|[0-9][eE][-+]?[0-9]{3}")
    return exp.case().when(may_be_rounded, exp.Subquery(this=rounded))
