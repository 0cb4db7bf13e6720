"""This module defines Spark SQL's data types, which every value has wherever it is computed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from planner.diagnostics import Problem, suggest

MAX_PRECISION = 38
MAX_NESTING = 100


class Kind(StrEnum):
    VOID = "void"
    BOOLEAN = "boolean"
    TINYINT = "tinyint"
    SMALLINT = "smallint"
    INT = "int"
    BIGINT = "bigint"
    DECIMAL = "decimal"
    FLOAT = "float"
    DOUBLE = "double"
    STRING = "string"
    BINARY = "binary"
    DATE = "date"
    TIMESTAMP_NTZ = "timestamp_ntz"  # It is a reading of a clock.
    TIMESTAMP = "timestamp"  # It is an instant.
    MONTH_INTERVAL = "interval year to month"
    DAY_INTERVAL = "interval day to second"
    ARRAY = "array"
    MAP = "map"
    STRUCT = "struct"


@dataclass(frozen=True, slots=True)
class DataType:
    kind: Kind
    precision: int = 0
    scale: int = 0
    children: tuple["DataType", ...] = ()  # These are an array's element, a map's key and value, or a struct's fields.
    names: tuple[str, ...] = ()  # These are the names of a struct's fields.

    @property
    def is_integral(self) -> bool:
        return self.kind in (Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT)

    @property
    def is_floating(self) -> bool:
        return self.kind in (Kind.FLOAT, Kind.DOUBLE)

    @property
    def is_numeric(self) -> bool:
        return self.is_integral or self.is_floating or self.kind is Kind.DECIMAL

    @property
    def is_temporal(self) -> bool:
        return self.kind in (Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP)

    @property
    def is_nested(self) -> bool:
        return self.kind in (Kind.ARRAY, Kind.MAP, Kind.STRUCT)

    def __str__(self) -> str:
        match self.kind:
            case Kind.DECIMAL:
                return f"decimal({self.precision},{self.scale})"
            case Kind.ARRAY | Kind.MAP:
                return f"{self.kind}<{','.join(map(str, self.children))}>"
            case Kind.STRUCT:
                fields = (f"{quoted(name)}:{child}" for name, child in zip(self.names, self.children, strict=True))
                return f"struct<{','.join(fields)}>"
        return self.kind.value


INTEGER_BITS = {Kind.TINYINT: 8, Kind.SMALLINT: 16, Kind.INT: 32, Kind.BIGINT: 64}

VOID = DataType(Kind.VOID)
BOOLEAN = DataType(Kind.BOOLEAN)
TINYINT = DataType(Kind.TINYINT)
SMALLINT = DataType(Kind.SMALLINT)
INT = DataType(Kind.INT)
BIGINT = DataType(Kind.BIGINT)
FLOAT = DataType(Kind.FLOAT)
DOUBLE = DataType(Kind.DOUBLE)
STRING = DataType(Kind.STRING)
BINARY = DataType(Kind.BINARY)
DATE = DataType(Kind.DATE)
TIMESTAMP_NTZ = DataType(Kind.TIMESTAMP_NTZ)
TIMESTAMP = DataType(Kind.TIMESTAMP)
MONTH_INTERVAL = DataType(Kind.MONTH_INTERVAL)
DAY_INTERVAL = DataType(Kind.DAY_INTERVAL)


def integer_range(type: DataType) -> tuple[int, int]:
    limit = 1 << (INTEGER_BITS[type.kind] - 1)
    return -limit, limit - 1


def decimal(precision: int, scale: int = 0) -> DataType:
    return DataType(Kind.DECIMAL, precision, scale)


def array(element: DataType) -> DataType:
    return DataType(Kind.ARRAY, children=(element,))


def element_type(type: DataType) -> DataType:
    """Returns the type of an array's elements, or any other type as it is."""
    return type.children[0] if type.kind is Kind.ARRAY else type


def map_of(key: DataType, value: DataType) -> DataType:
    return DataType(Kind.MAP, children=(key, value))


def struct(fields: dict[str, DataType]) -> DataType:
    return DataType(Kind.STRUCT, children=tuple(fields.values()), names=tuple(fields))


_SPELLINGS = {kind.value: kind for kind in Kind} | {
    "bool": Kind.BOOLEAN,
    "byte": Kind.TINYINT,
    "short": Kind.SMALLINT,
    "integer": Kind.INT,
    "long": Kind.BIGINT,
    "dec": Kind.DECIMAL,
    "numeric": Kind.DECIMAL,
    "real": Kind.FLOAT,
    "char": Kind.STRING,
    "character": Kind.STRING,
    "varchar": Kind.STRING,
    "text": Kind.STRING,
    "timestamp_ltz": Kind.TIMESTAMP,
}
_NAME = re.compile(
    r"\s*(interval(?:\s+[a-z]+)+|\w+)\s*(?:\(\s*(\d{1,10})\s*(?:,\s*(\d{1,10})\s*)?\)|<(.*)>)?\s*", re.I | re.S
)
_FIELD = re.compile(r"\s*(?:`((?:[^`]|``)*)`|([^\s:]+))\s*:?(.*)", re.S)


def parse_type(text: str) -> DataType:
    """Reads a type as Spark spells it, such as `decimal(12,2)` or `array<struct<id:int>>`."""
    found = _NAME.fullmatch(text)
    name = (found[1] if found else text).lower()
    if name.startswith("interval"):
        return MONTH_INTERVAL if "year" in name or "month" in name else DAY_INTERVAL
    if not found or name not in _SPELLINGS:
        raise Problem(f"'{text.strip()}' is not a type", suggest(name, Kind, "types"))
    kind, parts = _SPELLINGS[name], list(_split_at_commas(found[4] or ""))
    match kind, parts:
        case Kind.DECIMAL, []:
            precision, scale = int(found[2] or 10), int(found[3] or 0)
            if not (1 <= precision <= MAX_PRECISION and scale <= precision):
                raise Problem(f"'{text}' is out of range", "A decimal has 1 to 38 digits, its scale included.")
            return decimal(precision, scale)
        case (Kind.ARRAY, [_]) | (Kind.MAP, [_, _]):
            return DataType(kind, children=tuple(map(parse_type, parts)))
        case Kind.STRUCT, [_, *_]:
            fields = filter(None, map(_FIELD.fullmatch, parts))
            return struct({field[2] or field[1].replace("``", "`"): parse_type(field[3]) for field in fields})
        case _, [] if not DataType(kind).is_nested:
            return DataType(kind)
    raise Problem(f"'{text}' is not a whole type", "Write array<int>, map<string,int> or struct<id:int,name:string>.")


def _split_at_commas(text: str) -> Iterator[str]:
    depth = start = 0
    for mark in re.finditer(r"`[^`]*`|[<(,)>]", text):
        depth += (mark[0] in ("<", "(")) - (mark[0] in (">", ")"))
        if depth >= MAX_NESTING:
            raise Problem(f"a type may be nested at most {MAX_NESTING} deep")
        if mark[0] == "," and depth == 0:
            yield text[start : mark.start()]
            start = mark.end()
    if text:
        yield text[start:]


# An expression reads these words as a constant or as syntax where a name should stand.
_RESERVED = """
    all alter and any as between case create cross current_date current_timestamp current_user distinct drop else except
    false fetch for from glob grant having ilike inner insert intersect into join lateral like localtimestamp minus not
    notnull null on or outer partitioned_by qualify regexp returning revoke rlike rollback select serdeproperties
    session_user tablesample then true uncache union using values when where with xor
"""
_PLAIN_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_RESERVED_WORDS = frozenset(_RESERVED.split())


def quoted(name: str) -> str:
    """Returns a name as an expression must spell it."""
    is_plain = _PLAIN_NAME.fullmatch(name) and name.lower() not in _RESERVED_WORDS
    return name if is_plain else "`" + name.replace("`", "``") + "`"
