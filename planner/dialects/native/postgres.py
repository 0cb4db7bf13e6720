"""PostgreSQL's types, spelt as its `format_type` spells them."""

from dataclasses import replace

from sqlglot import exp

from planner import types
from planner.columns.column import NativeType
from planner.dialects.native.base import (
    OPEN_DECIMAL,
    AnyColumn,
    NativeTypes,
    cast,
    decimal_or_text,
    family,
    function,
    split_declaration,
    text_length,
)
from planner.facts import TableColumn
from planner.types import STRING, DataType, Kind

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
# Every database has these. An enum or an extension's type may be missing where a table is created.
_BUILT_IN = {
    *_TYPES,
    *_SHORT_NAMES.values(),
    *("text", "uuid", "json", "jsonb", "xml", "interval", "bit", "inet", "cidr", "macaddr", "macaddr8", "tsvector"),
    *("tsquery", "int4range", "int8range", "numrange", "daterange", "tsrange", "tstzrange"),
    *("point", "line", "lseg", "box", "path", "polygon", "circle"),
}


class PostgresTypes(NativeTypes):
    name_limit = 63
    open_numbers = ("numeric", "numeric[]")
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
        return super().holds(_element(type))

    def describe(self, declaration: str) -> tuple[DataType, NativeType]:
        if declaration.endswith(" domain[]"):
            type, native = self.describe(declaration.removesuffix(" domain[]") + "[]")
            return type, replace(native, name="domain[]")
        if declaration.endswith("[]"):
            element, native = self.describe(declaration.removesuffix("[]"))
            return types.array(element), replace(native, name=f"{native.name}[]", declaration=declaration)
        name, arguments = split_declaration(declaration)
        name = "interval" if name.startswith("interval ") else _SHORT_NAMES.get(name, name)
        native = NativeType("postgres", name, declaration, exact_text=True)
        match name, arguments:
            case "numeric", [precision, scale]:
                return decimal_or_text(precision, scale), replace(native, precision=precision, scale=scale)
            case "varchar" | "char", [length]:
                native = replace(native, length=length)
            case "timestamp" | "timestamptz" | "time" | "timetz" | "interval", _:
                native = replace(native, precision=arguments[0] if arguments else 6)
        return _TYPES.get(name, STRING), native

    def read(self, ref: exp.Expression, column: AnyColumn) -> exp.Expression:
        native = self.own(column)
        if native and native.name == "inet":
            return function("ABBREV", ref)  # a cast would add /32 to each address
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

    def staging_declaration(self, column: AnyColumn) -> str:
        native = self.own(column)
        if native and native.declaration == "numeric" and column.type.kind is Kind.DECIMAL:
            return "numeric"
        return self.declaration(column.type)

    def column_declaration(self, column: AnyColumn, key: bool) -> str:
        native = self.own(column)
        if native and native.name.removesuffix("[]") in _BUILT_IN:
            return "jsonb" if key and native.name == "json" else native.declaration
        match family(column):
            case "uuid":
                return "uuid"
            case "json":
                return "jsonb" if key or (column.native and column.native.engine == "mysql") else "json"
            case "number":
                return "numeric"
        return f"varchar({length})" if (length := text_length(column)) else self.declaration(column.type)

    def declaration(self, type: DataType) -> str:
        if type.kind is Kind.DECIMAL:
            return f"numeric({type.precision},{type.scale})"
        if type.is_nested:
            return f"{self.declaration(type.children[0])}[]" if self.holds(type) else "jsonb"
        return super().declaration(type)


def _element(type: DataType) -> DataType:
    return type.children[0] if type.kind is Kind.ARRAY else type


def _only_travels_as_text(column: AnyColumn) -> bool:
    is_text = column.native is None or column.native.name in ("text", "varchar", "text[]")
    return _element(column.type) == STRING and not is_text
