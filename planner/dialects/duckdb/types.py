"""This module describes DuckDB's types, which are spelt as its catalogue spells them."""

import re
from dataclasses import replace

from sqlglot import exp

from planner import types
from planner.columns.column import NativeType
from planner.facts import TableColumn
from planner.sql.meanings import CLOCK_WITH_OFFSET, Meaning, TypeTrait
from planner.sql.native_types import AnyColumn, NativeTypes, cast, family, function, split_declaration, unsigned
from planner.types import STRING, DataType, Kind

_TYPES = {
    "boolean": types.BOOLEAN,
    "tinyint": types.TINYINT,
    "utinyint": types.SMALLINT,
    "smallint": types.SMALLINT,
    "usmallint": types.INT,
    "integer": types.INT,
    "uinteger": types.BIGINT,
    "bigint": types.BIGINT,
    "ubigint": types.decimal(20),
    "hugeint": types.decimal(38),
    "uhugeint": types.decimal(38),
    "float": types.FLOAT,
    "double": types.DOUBLE,
    "blob": types.BINARY,
    "date": types.DATE,
    "timestamp_s": types.TIMESTAMP_NTZ,
    "timestamp_ms": types.TIMESTAMP_NTZ,
    "timestamp": types.TIMESTAMP_NTZ,
    "timestamp_ns": types.TIMESTAMP_NTZ,
    "timestamp with time zone": types.TIMESTAMP,
}
_SECOND_DIGITS = {"timestamp_s": 0, "timestamp_ms": 3, "timestamp_ns": 9}
# The types that are carried as text keep this many digits after the point.
_PLACES = {"time": 6, "time with time zone": 6, "time_ns": 9, "interval": 6, "bignum": 0}
_LIST = re.compile(r"(.*)\[\d*\]", re.S)
_QUOTED = r""""(?:[^"]|"")*"|'(?:[^']|'')*'"""


class DuckDbTypes(NativeTypes):
    meanings = {
        "varchar": None,
        "bignum": Meaning.NUMBER,
        **dict.fromkeys(("time", "time_ns"), Meaning.TIME),
        "interval": Meaning.INTERVAL,
        "uuid": Meaning.UUID,
        "bit": Meaning.BITS,
        "enum": Meaning.LABEL,
        "json": Meaning.JSON_TEXT,
        **dict.fromkeys(("time with time zone", "timestamp_ns"), Meaning.CANONICAL),
    }
    traits = {TypeTrait.TIME_OF_DAY: ("time", "time_ns"), TypeTrait.UNPADDED: ("bignum",)}
    common_traits = frozenset({TypeTrait.INFINITE_TIMES})
    bounds = {"utinyint": unsigned(8), "usmallint": unsigned(16), "uinteger": unsigned(32), "ubigint": unsigned(64)}
    declarations = {
        Kind.VOID: "integer",
        Kind.INT: "integer",
        Kind.STRING: "varchar",
        Kind.BINARY: "blob",
        Kind.TIMESTAMP_NTZ: "timestamp",
        Kind.TIMESTAMP: "timestamp with time zone",
        Kind.MONTH_INTERVAL: "interval",
        Kind.DAY_INTERVAL: "interval",
    }

    def holds(self, type: DataType) -> bool:
        return True

    def parse(self, declaration: str) -> tuple[DataType, NativeType]:
        name, arguments = split_declaration(declaration)
        native = NativeType(self.dialect.name, name, declaration, exact_text=True)
        if element := _LIST.fullmatch(declaration):
            return types.array(self._nested(element[1])), replace(native, name="list")
        if name == "map":
            return types.map_of(*map(self._nested, _arguments(declaration))), native
        if name == "struct":
            named = {name: self._nested(field) for name, field in _fields(declaration).items()}
            return types.struct(named) if named else STRING, native
        if name == "decimal":
            return types.decimal(*arguments), replace(native, precision=arguments[0], scale=arguments[1])
        if name in _PLACES:
            return STRING, replace(native, precision=_PLACES[name])
        type = _TYPES.get(name, STRING)
        is_timestamp = type in (types.TIMESTAMP, types.TIMESTAMP_NTZ)
        return type, replace(native, precision=_SECOND_DIGITS.get(name, 6)) if is_timestamp else native

    def annotated(self, native: NativeType) -> NativeType:
        native, parts = super().annotated(native), {}
        if element := _LIST.fullmatch(native.declaration):
            parts = {"": element[1]}
        elif native.name == "map":
            parts = {"": _arguments(native.declaration)[1]}
        elif native.name == "struct":
            parts = _fields(native.declaration)
        elif native.name == "time with time zone":
            return replace(native, pattern=CLOCK_WITH_OFFSET)
        elif native.name == "interval":  # It would ignore whatever follows the time.
            return replace(native, loss=":[0-9.]+ *[^ 0-9.:]")
        return replace(native, parts=tuple((name.casefold(), self.describe(own)[1]) for name, own in parts.items()))

    def read(self, ref: exp.Expression, column: AnyColumn) -> exp.Expression:
        native, wanted = self.own(column), self.declaration(column.type)
        if native is None:
            return ref
        if native.name == "timestamp_ns":
            finer = function("EPOCH_NS", ref) % 1000
            refusal = function("ERROR", f"column '{column.name}' holds nanoseconds; a timestamp ends at microseconds")
            return exp.case().when(finer.neq(0), refusal).else_(cast(ref, wanted))
        if column.type == STRING and not native.exact_text:
            return exp.Paren(this=exp.Collate(this=cast(ref, wanted), expression=exp.var('"binary"')))
        return ref if _plain(native.declaration) == _plain(wanted) else cast(ref, wanted)

    def restore(self, value: exp.Expression, target: TableColumn) -> exp.Expression:
        native = self.own(target)
        if native is None or _plain(native.declaration) == _plain(self.declaration(target.type)):
            return value
        return cast(value, native.declaration)

    def alters(self, value: exp.Expression, source: AnyColumn, target: TableColumn) -> exp.Expression | None:
        native, given = self.own(target), self.own(source)
        if not native or (given and given.declaration == native.declaration) or source.type != target.type:
            return None
        is_unknown = target.type == STRING and native.meaning in (Meaning.OPAQUE, Meaning.BITS)
        stored = self.restore(value.copy(), target)
        if stored == value or not (is_unknown or target.type.is_nested):
            return None
        return exp.NullSafeNEQ(this=cast(stored, self.declaration(target.type)), expression=value.copy())

    def column_declaration(self, column: AnyColumn, key: bool) -> str:
        if native := self.own(column):
            return native.declaration
        if (given := column.native) and family(column) == "number" and given.scale == 0 and given.fitting == STRING:
            return "bignum"
        return kind if (kind := family(column)) and kind != "number" else self.declaration(column.type)

    def declaration(self, type: DataType) -> str:
        children = list(map(self.declaration, type.children))
        match type.kind:
            case Kind.ARRAY:
                return f"{children[0]}[]"
            case Kind.MAP:
                return f"map({', '.join(children)})"
            case Kind.STRUCT:
                names = (name.replace('"', '""') for name in type.names)
                fields = (f'"{name}" {child}' for name, child in zip(names, children, strict=True))
                return f"struct({', '.join(fields)})"
        return super().declaration(type)

    def _nested(self, declaration: str) -> DataType:
        return STRING if declaration.lower() == "timestamp_ns" else self.parse(declaration)[0]


def _plain(declaration: str) -> str:
    return declaration.lower().replace('"', "")


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name.startswith('"') else name


def _fields(struct: str) -> dict[str, str]:
    fields = (re.fullmatch(rf"({_QUOTED}|\S+) (.+)", field, re.S) for field in _arguments(struct))
    return {_unquoted(field[1]): field[2] for field in fields if field}


def _arguments(declaration: str) -> list[str]:
    text = declaration.partition("(")[2][:-1]
    parts, depth, start = [], 0, 0
    for mark in re.finditer(rf"{_QUOTED}|[(,)]", text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "," and depth == 0:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]
