"""This module describes PostgreSQL's types, which are spelt as its `format_type` spells them."""

from dataclasses import replace

from sqlglot import exp

from planner import types
from planner.columns.column import NativeType
from planner.facts import TableColumn
from planner.sql.meanings import CLOCK, CLOCK_WITH_OFFSET, Meaning, TypeTrait, has_trait
from planner.sql.native_types import (
    FLAT_KINDS,
    OPEN_DECIMAL,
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
from planner.types import STRING, DataType, Kind, element_type

_SHORT_NAMES = {
    "character varying": "varchar",
    "character": "char",
    "bpchar": "char",
    "bit varying": "varbit",
    "timestamp without time zone": "timestamp",
    "timestamp with time zone": "timestamptz",
    "time without time zone": "time",
    "time with time zone": "timetz",
}
_TYPES = {
    "boolean": types.BOOLEAN,
    "smallint": types.SMALLINT,
    "integer": types.INT,
    "bigint": types.BIGINT,
    "oid": types.BIGINT,
    "numeric": OPEN_DECIMAL,
    "money": types.decimal(19, 2),
    "real": types.FLOAT,
    "double precision": types.DOUBLE,
    "bytea": types.BINARY,
    "date": types.DATE,
    "timestamp": types.TIMESTAMP_NTZ,
    "timestamptz": types.TIMESTAMP,
}
_SHAPES = ("point", "line", "lseg", "box", "path", "polygon", "circle")
_RANGES = ("range", "multirange")
# Every database has these. An enum or an extension's type may be missing where a table is created.
_BUILT_IN = {
    *_TYPES,
    *_SHORT_NAMES.values(),
    *("text", "uuid", "json", "jsonb", "xml", "interval", "bit", "inet", "cidr", "macaddr", "macaddr8", "tsvector"),
    *("tsquery", "int4range", "int8range", "numrange", "daterange", "tsrange", "tstzrange"),
    *_SHAPES,
}
_MEANINGS: dict[str, Meaning | None] = {
    **dict.fromkeys(("text", "varchar", "char", '"char"', "name", "citext", "domain")),
    "numeric": Meaning.NUMBER,
    "time": Meaning.TIME,
    "interval": Meaning.INTERVAL,
    "uuid": Meaning.UUID,
    "jsonb": Meaning.JSON,
    "json": Meaning.JSON_TEXT,
    **dict.fromkeys(("bit", "varbit"), Meaning.BITS),
    **dict.fromkeys(("inet", "cidr"), Meaning.ADDRESS),
    **dict.fromkeys(("timetz", "macaddr", "macaddr8", "tsvector", "tsquery", "pg_lsn", "hstore"), Meaning.CANONICAL),
    **{f"{of}{kind}": Meaning.CANONICAL for of in ("int4", "int8", "date", "ts", "tstz") for kind in _RANGES},
    **dict.fromkeys(
        ("numrange", "nummultirange", "xml", "jsonpath", "geometry", "geography", "vector"), Meaning.OPAQUE
    ),
    **dict.fromkeys(_SHAPES, Meaning.OPAQUE),
}
_UNCOMMON = (Meaning.CANONICAL, Meaning.OPAQUE)
# These read a value in several spellings, and keep it. What they could drop is looked for before it gets here.
_PARSED = {"text", "varchar", "char", "numeric", "time", "timetz", "interval", "uuid", "json", "jsonb", "xml", "inet"}
_PARSED |= {"cidr", "macaddr", "geometry", "geography", *(name for name in _MEANINGS if name.endswith(_RANGES))}
_PATTERNS = {
    "time": f"-?{CLOCK}(?: ?[AaPp][Mm])?",
    "timetz": CLOCK_WITH_OFFSET,
    "macaddr": "(?:[0-9A-Fa-f]{2}[-:.]?){6}",  # It would make up the digits that are missing.
}
# The ranges of dates and times drop, or make up, what these patterns find.
_RANGE_LOSSES = {
    "date": r":|now|today|tomorrow|yesterday",
    "ts": r"[.][0-9]{6}0*[1-9]|:[0-9.]+ ?[-+A-Za-z]|now|today|tomorrow|yesterday",
    "tstz": r"[.][0-9]{6}0*[1-9]|now|today|tomorrow|yesterday",
}
_LOSSES = {of + kind: loss for of, loss in _RANGE_LOSSES.items() for kind in _RANGES}


class PostgresTypes(NativeTypes):
    held = FLAT_KINDS
    name_limit = 63
    meanings = _MEANINGS
    unlisted_meaning = Meaning.LABEL  # The types that users define are nearly all enums.
    open_numbers = ("numeric", "numeric[]")
    traits = {
        TypeTrait.BINARY_JSON: ("jsonb",),
        TypeTrait.HOLDS_NAN: ("numeric",),
        TypeTrait.PADDED: ("char",),
        TypeTrait.TIME_OF_DAY: ("time",),
    }
    common_traits = frozenset({TypeTrait.FIXED_PLACES, TypeTrait.INFINITE_TIMES})
    bounds = {"oid": unsigned(32)}
    declarations = {
        Kind.VOID: "text",
        Kind.TINYINT: "smallint",
        Kind.INT: "integer",
        Kind.FLOAT: "real",
        Kind.DOUBLE: "double precision",
        Kind.STRING: "text",
        Kind.BINARY: "bytea",
        Kind.TIMESTAMP_NTZ: "timestamp",
        Kind.TIMESTAMP: "timestamptz",
        Kind.MONTH_INTERVAL: "interval",
        Kind.DAY_INTERVAL: "interval",
    }

    def holds(self, type: DataType) -> bool:
        return super().holds(element_type(type))

    def parse(self, declaration: str) -> tuple[DataType, NativeType]:
        if declaration.endswith(" domain[]"):
            type, native = self.parse(declaration.removesuffix(" domain[]") + "[]")
            return type, replace(native, name="domain[]")
        if declaration.endswith("[]"):
            element, native = self.parse(declaration.removesuffix("[]"))
            return types.array(element), replace(native, name=f"{native.name}[]", declaration=declaration)
        name, arguments = split_declaration(declaration)
        name = "interval" if name.startswith("interval ") else _SHORT_NAMES.get(name, name)
        native = NativeType(self.dialect.name, name, declaration, exact_text=True)
        match name, arguments:
            case "numeric", [precision, scale]:
                return decimal_or_text(precision, scale), replace(native, precision=precision, scale=scale)
            case "varchar" | "char", [length]:
                native = replace(native, length=length)
            case "timestamp" | "timestamptz" | "time" | "timetz" | "interval", _:
                native = replace(native, precision=arguments[0] if arguments else 6)
        return _TYPES.get(name, STRING), native

    def annotated(self, native: NativeType) -> NativeType:
        native = replace(super().annotated(native), pattern=_PATTERNS.get(native.name), loss=_LOSSES.get(native.name))
        if native.declaration in self.open_numbers:
            native = replace(native, traits=native.traits | {TypeTrait.OPEN_SCALE})
        elif native.scale is not None:
            native = replace(native, traits=native.traits | {TypeTrait.ROUNDS_PLACES})
        element = native.declaration.removesuffix("[]")
        return native if element == native.declaration else replace(native, parts=(("", self.describe(element)[1]),))

    def read(self, ref: exp.Expression, column: AnyColumn) -> exp.Expression:
        native = self.own(column)
        if native and native.name == "inet":
            return function("ABBREV", ref)  # A cast would add /32 to each address.
        if native and (native.name.removesuffix("[]") in ("money", "oid", "domain") or _only_travels_as_text(column)):
            return cast(ref, self.declaration(column.type))
        return ref

    def restore(self, value: exp.Expression, target: TableColumn) -> exp.Expression:
        native = self.own(target)
        if not native or not _only_travels_as_text(target):
            return value
        # A cast to a length cuts in silence, where the assignment that follows refuses.
        match native.name.removesuffix("[]"):
            case "char" | "varchar":
                return value
            case "domain" if native.length:
                return value
            case "bit" | "varbit":
                return cast(value, "varbit[]" if target.type.is_nested else "varbit")
        return cast(value, native.declaration)

    def alters(self, value: exp.Expression, source: AnyColumn, target: TableColumn) -> exp.Expression | None:
        native, given = self.own(target), source.native
        if not native or (given and given.declaration == native.declaration):
            return None
        if source.type.is_nested and not target.type.is_nested:  # It arrives as JSON.
            value = cast(function("TO_JSON", value), "text") if self.holds(source.type) else value
        elif not self.holds(source.type):
            return None
        element, suffix = native.part(), "[]" * target.type.is_nested
        assert element is not None
        text = cast(value.copy(), f"text{suffix}")
        # A single value's digits are checked wherever the rows are. An array's, and an interval's units, are not.
        is_limited = (
            element.precision is not None and "(" in element.declaration and element_type(target.type).scale == 0
        )
        if (suffix and is_limited) or element.declaration.startswith("interval "):
            return cast(value.copy(), native.declaration).neq(cast(value.copy(), element.name + suffix))
        if element_type(target.type) != STRING or (source.type.is_nested and not suffix and element.name in _PARSED):
            return None
        stored = cast(cast(value.copy(), native.declaration), f"text{suffix}")
        if element.name == "jsonb" and not has_trait(given, TypeTrait.BINARY_JSON):
            return drops_keys(cast(text, "text"), cast(stored, "text"))
        # One kind of range would be read as another, and '[1,5]' is not the same among integers.
        own = self.own(source)
        is_another = own and own.name != native.name and own.meaning and native.meaning in _UNCOMMON
        if element.name in _PARSED and not (suffix and element.length) and not is_another:
            return None
        return _unspaced(stored).neq(_unspaced(text)) if native.meaning is Meaning.OPAQUE else stored.neq(text)

    def staging_declaration(self, column: AnyColumn) -> str:
        native = self.own(column)
        if native and native.declaration == "numeric" and column.type.kind is Kind.DECIMAL:
            return "numeric"
        # A nested value that arrives as JSON waits as text, which can be cast to, and compared with, any target.
        return "text" if column.type.is_nested and not self.holds(column.type) else self.declaration(column.type)

    def column_declaration(self, column: AnyColumn, key: bool) -> str:
        native = self.own(column)
        if native and native.name.removesuffix("[]") in _BUILT_IN:
            return "jsonb" if key and native.name == "json" else native.declaration
        match family(column):
            case "uuid":
                return "uuid"
            case "json":
                return "jsonb" if key or has_trait(column.native, TypeTrait.BINARY_JSON) else "json"
            case "number":
                return "numeric"
        return f"varchar({length})" if (length := text_length(column)) else self.declaration(column.type)

    def declaration(self, type: DataType) -> str:
        if type.kind is Kind.DECIMAL:
            return f"numeric({type.precision},{type.scale})"
        if type.is_nested:
            return f"{self.declaration(type.children[0])}[]" if self.holds(type) else "jsonb"
        return super().declaration(type)


def _unspaced(text: exp.Expression) -> exp.Expression:
    return function("REPLACE", cast(text, "text"), " ", "")


def _only_travels_as_text(column: AnyColumn) -> bool:
    is_text = column.native is None or column.native.name in ("text", "varchar", "text[]")
    return element_type(column.type) == STRING and not is_text
