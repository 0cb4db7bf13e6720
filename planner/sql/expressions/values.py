"""How each engine names Spark's types and spells constants of them."""

import math
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from sqlglot import exp

from planner.expressions.nodes import Literal
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, INT, DataType, Kind

SQLITE_DIGITS = 15  # SQLite keeps a decimal as a double, which holds this many digits exactly
MYSQL_SCALE = 30

_INTEGERS = (Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT)
_TYPE_NAMES: dict[str, dict[Kind, str]] = {
    "spark": {kind: kind.upper() for kind in Kind},
    "duckdb": {kind: kind.upper() for kind in (*_INTEGERS, Kind.BOOLEAN, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE)}
    | {Kind.STRING: "TEXT", Kind.BINARY: "BLOB", Kind.DATE: "DATE"}
    | {Kind.TIMESTAMP_NTZ: "TIMESTAMP", Kind.TIMESTAMP: "TIMESTAMPTZ"},
    "postgres": {kind: kind.upper() for kind in (*_INTEGERS, Kind.BOOLEAN, Kind.DECIMAL, Kind.DATE)}
    | {Kind.TINYINT: "SMALLINT", Kind.FLOAT: "REAL", Kind.DOUBLE: "DOUBLE PRECISION"}
    | {Kind.STRING: "TEXT", Kind.BINARY: "BYTEA", Kind.TIMESTAMP_NTZ: "TIMESTAMP", Kind.TIMESTAMP: "TIMESTAMPTZ"},
    "mysql": dict.fromkeys((*_INTEGERS, Kind.BOOLEAN), "SIGNED")
    | dict.fromkeys((Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP), "DATETIME(6)")
    | {Kind.DECIMAL: "DECIMAL", Kind.DOUBLE: "DOUBLE", Kind.STRING: "CHAR", Kind.BINARY: "BINARY", Kind.DATE: "DATE"},
    "sqlite": dict.fromkeys((*_INTEGERS, Kind.BOOLEAN), "INTEGER")
    | dict.fromkeys((Kind.STRING, Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP), "TEXT")
    | {Kind.DECIMAL: "REAL", Kind.DOUBLE: "REAL", Kind.BINARY: "BLOB"},
    "oracle": {Kind.TINYINT: "NUMBER(3)", Kind.SMALLINT: "NUMBER(5)", Kind.INT: "NUMBER(10)", Kind.BIGINT: "NUMBER(19)"}
    | {Kind.DECIMAL: "NUMBER", Kind.DOUBLE: "BINARY_DOUBLE", Kind.STRING: "VARCHAR2(4000)"}
    | {Kind.DATE: "DATE", Kind.TIMESTAMP_NTZ: "TIMESTAMP(6)"},
}


def type_name(type: DataType, dialect: Dialect) -> str:
    """Refuses a type in which the engine cannot compute as Spark does."""
    name = dialect.name
    if name == "spark":
        return str(type) if type.is_nested else str(type).upper()
    if type.kind is Kind.ARRAY and (name == "duckdb" or (name == "postgres" and not type.children[0].is_nested)):
        return type_name(type.children[0], dialect) + "[]"
    if type.is_nested and name == "duckdb":
        parts = [type_name(child, dialect) for child in type.children]
        if type.names:
            labels = [exp.to_identifier(label, quoted=True).sql(name) for label in type.names]
            parts = [f"{label} {part}" for label, part in zip(labels, parts, strict=True)]
        return f"{type.kind.upper()}({', '.join(parts)})"
    if type.kind not in _TYPE_NAMES[name]:
        raise Refusal(f"it has no type that behaves as Spark's {type}")
    if type.kind is not Kind.DECIMAL:
        return _TYPE_NAMES[name][type.kind]
    if name == "sqlite" and type.precision > SQLITE_DIGITS:
        raise Refusal(f"it holds only {SQLITE_DIGITS} digits exactly, and this is a {type}", "a cast to double")
    if name == "mysql" and type.scale > MYSQL_SCALE:
        raise Refusal(f"it keeps only {MYSQL_SCALE} decimal places, and this is a {type}")
    return "REAL" if name == "sqlite" else f"{_TYPE_NAMES[name][type.kind]}({type.precision}, {type.scale})"


def typed(tree: Tree, type: DataType, dialect: Dialect, lenient: bool = False) -> Tree:
    """The engine's own CAST, whatever it does."""
    to = exp.DataType(this=exp.DType.USERDEFINED, kind=type_name(type, dialect))
    if lenient:
        return exp.TryCast(this=tree, to=to, safe=True)
    already = isinstance(tree, exp.Cast) and tree.to.args.get("kind") == to.args["kind"]
    return tree if already else exp.Cast(this=tree, to=to)


def constant(literal: Literal, dialect: Dialect, loose: bool = False) -> Tree:
    """With `loose`, an exact number may have any exact type."""
    value, type, name = literal.value, literal.type, dialect.name
    if value is None:
        untyped = type.kind is Kind.VOID or name == "sqlite" or (name == "oracle" and loose)
        return exp.Null() if untyped else typed(exp.Null(), type, dialect)
    if isinstance(value, bool):
        return _truth(value, dialect)
    if isinstance(value, str):
        return _text(value, dialect)
    if isinstance(value, bytes):
        return _bytes(value, dialect)
    if isinstance(value, timedelta):
        type_name(type, dialect)
        seconds = Decimal(value // timedelta(microseconds=1)).scaleb(-6)
        return _call("make_dt_interval", *map(_number, ("0", "0", "0", f"{seconds:f}")))
    if type.is_floating:
        return _floating(float(value), type, dialect)
    if type.is_numeric:
        return _exact(value, type, dialect, loose)
    return _moment(literal, dialect)


def _truth(value: bool, dialect: Dialect) -> Tree:
    if dialect.name == "oracle":
        return exp.EQ(this=_number("1"), expression=_number(str(int(value))))
    return _number(str(int(value))) if dialect.name == "sqlite" else exp.Boolean(this=value)


def _call(name: str, *args: Tree) -> Tree:
    return exp.Anonymous(this=name, expressions=list(args))


def _string(text: str) -> Tree:
    return exp.Literal(this=text, is_string=True)


def _number(text: str) -> Tree:
    digits = exp.Literal(this=text.removeprefix("-"), is_string=False)
    return exp.Neg(this=digits) if text.startswith("-") else digits


def _text(value: str, dialect: Dialect) -> Tree:
    if dialect.name == "spark":  # which would replace ${name} with a setting, even inside a string
        parts = re.split(r"(?<=\$)(?=\{)", value)
        return _call("concat", *map(_string, parts)) if len(parts) > 1 else _string(value)
    if "\0" in value:
        raise Refusal("its SQL cannot hold the character NUL")
    if dialect.name == "oracle" and not 0 < len(value.encode()) <= 4000:
        raise Refusal("it reads the empty string as null" if not value else "its strings end at 4000 bytes")
    if dialect.name == "postgres" and "utf8" not in dialect.traits and not value.isascii():
        raise Refusal("its encoding is not UTF-8")
    return _string(value)


def _bytes(value: bytes, dialect: Dialect) -> Tree:
    digits = _string(value.hex())
    match dialect.name:
        case "postgres":
            return _call("decode", digits, _string("hex"))
        case "sqlite":
            return exp.HexString(this=value.hex())
        case "oracle":
            raise Refusal("it reads empty bytes as null")
    return _call("unhex", digits)


def _floating(value: float, type: DataType, dialect: Dialect) -> Tree:
    type_name(type, dialect)
    if not math.isfinite(value) and dialect.name in ("mysql", "sqlite", "oracle"):
        raise Refusal("it has no NaN or infinity")
    text = repr(value).replace("inf", "Infinity").replace("nan", "NaN")
    if dialect.name == "oracle":
        return typed(_number(text), type, dialect)
    if dialect.name == "postgres" or type.kind is Kind.FLOAT or not math.isfinite(value) or text == "-0.0":
        return typed(_string(text), type, dialect)
    return _number(text if "e" in text else text + "e0")


def _exact(value: int | Decimal, type: DataType, dialect: Dialect, loose: bool) -> Tree:
    text = f"{value:.{type.scale}f}" if isinstance(value, Decimal) else str(value)
    digits = len(text.lstrip("-0.").replace(".", ""))
    if dialect.name == "sqlite" and not type.is_integral:
        if len(text.strip("-0.").replace(".", "")) > SQLITE_DIGITS:
            raise Refusal(f"it holds only {SQLITE_DIGITS} digits exactly")
        return _number(text)
    if dialect.name == "duckdb" and digits >= 38:  # its parser would read a double
        return typed(_string(text), type, dialect)
    if type.is_integral:
        plain = type == (INT if abs(int(value)) < 2**31 else BIGINT) and value != -(2**63)
    else:
        plain = type.scale > 0 and (dialect.name == "postgres" or type.precision == max(digits, type.scale))
        plain = plain and (dialect.name != "duckdb" or int(value) != 0)
    bare = plain or loose or dialect.name in ("sqlite", "oracle") or (dialect.name == "mysql" and type.is_integral)
    return _number(text) if bare else typed(_number(text), type, dialect)


def _moment(literal: Literal, dialect: Dialect) -> Tree:
    value, name = literal.value, dialect.name
    if isinstance(value, datetime):
        clock = value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
        text = clock.isoformat(" ", "microseconds" if name in ("sqlite", "oracle") else "auto")
        pattern, reader = "YYYY-MM-DD HH24:MI:SS.FF6", "to_timestamp"
    else:
        text, pattern, reader = value.isoformat(), "YYYY-MM-DD", "to_date"
    type_name(literal.type, dialect)
    if name == "oracle":
        return _call(reader, _string(text), _string(pattern))
    return _string(text) if name == "sqlite" else typed(_string(text), literal.type, dialect)
