"""SQLite stores integers, doubles, text and blobs. A column's declared type says what they stand for.

Inside a query a boolean is 0 or 1, a date is `YYYY-MM-DD`, a timestamp is `YYYY-MM-DD HH:MM:SS.ffffff` in UTC, a
decimal of up to 15 digits is a number rounded to its scale, and a longer one is text with all its places.
"""

from dataclasses import replace
from functools import reduce

from sqlglot import exp

from planner import types
from planner.columns.column import NativeType
from planner.facts import TableColumn
from planner.sql.meanings import Meaning, TypeTrait
from planner.sql.native_types import (
    FLAT_KINDS,
    AnyColumn,
    NativeTypes,
    cast,
    decimal_or_text,
    family,
    function,
    split_declaration,
)
from planner.types import STRING, DataType, Kind

NUMBER_DIGITS = 15  # A double keeps this many digits.

_TYPES = {
    "bool": types.BOOLEAN,
    "boolean": types.BOOLEAN,
    "int4": types.INT,
    "date": types.DATE,
    "timestamptz": types.TIMESTAMP,
    "timestamp with time zone": types.TIMESTAMP,
    "timestamp without time zone": types.TIMESTAMP_NTZ,
    **dict.fromkeys(("timestamp", "datetime", "datetime2", "smalldatetime"), types.TIMESTAMP_NTZ),
    **dict.fromkeys(("numeric", "decimal", "number", "money"), types.DOUBLE),
    **dict.fromkeys(("interval", "point"), STRING),  # These are not integers, though their names hold "int".
    **dict.fromkeys(("binary", "varbinary", "bytea"), types.BINARY),
}
_BY_WORD = {
    "int": types.BIGINT,
    **dict.fromkeys(("char", "clob", "text"), STRING),
    "blob": types.BINARY,
    **dict.fromkeys(("real", "floa", "doub"), types.DOUBLE),
}
_WIDEST_DECIMAL = "DECIMAL_TEXT(1000,500)"
_UNTYPED = ("", "any")
_DECIMALS = ("numeric", "decimal", "number", "decimal_text", "decimal_blob")


class SqliteTypes(NativeTypes):
    held = FLAT_KINDS
    common_traits = frozenset({TypeTrait.LOOSELY_TYPED})
    declarations = {
        Kind.VOID: "TEXT",
        Kind.BOOLEAN: "BOOLEAN",
        Kind.TINYINT: "INT4",
        Kind.SMALLINT: "INT4",
        Kind.INT: "INT4",
        Kind.BIGINT: "BIGINT",
        Kind.FLOAT: "REAL",
        Kind.DOUBLE: "REAL",
        Kind.STRING: "TEXT",
        Kind.BINARY: "BLOB",
        Kind.DATE: "DATE",
        Kind.TIMESTAMP_NTZ: "DATETIME",
        Kind.TIMESTAMP: "TIMESTAMPTZ",
        Kind.MONTH_INTERVAL: "INT4",
        Kind.DAY_INTERVAL: "BIGINT",
    }

    def parse(self, declaration: str) -> tuple[DataType, NativeType]:
        name, arguments = split_declaration(declaration)
        native = NativeType(self.dialect.name, name, declaration, exact_text=True)
        if name in _DECIMALS and arguments and arguments[0] > 0:
            precision, scale = (*arguments, 0)[:2]
            return decimal_or_text(precision, scale), replace(native, precision=precision, scale=scale)
        by_word = (type for word, type in _BY_WORD.items() if word in name)
        return _TYPES.get(name) or next(by_word, STRING), native

    def annotated(self, native: NativeType) -> NativeType:
        """A column that is declared as a time or a uuid holds whatever text it was given, and compares it as text."""
        meaning = Meaning.NUMBER if native.name in _DECIMALS and native.precision else None
        as_number = () if native.name == "decimal_text" else (TypeTrait.MAY_HAVE_EXPONENT, TypeTrait.UNPADDED)
        return replace(native, meaning=meaning, traits=self.common_traits.union(as_number))

    def read(self, ref: exp.Expression, column: AnyColumn) -> exp.Expression:
        native, type = self.own(column), column.type
        if native is None:
            return ref
        if is_timestamp(type):
            return _timestamp(ref)
        if is_long_decimal(type):
            return _long_decimal(ref, type.scale)
        if type.kind is Kind.DECIMAL and type.scale:
            return function("ROUND", ref, type.scale)
        if type == types.DOUBLE and not _has_word(native, "real", "floa", "doub"):
            return cast(ref, "REAL")
        if type == STRING and not _is_text(native):
            return cast(ref, "TEXT")
        return ref

    def misfit(self, ref: exp.Expression, column: AnyColumn) -> exp.Expression:
        """Returns a test of whether a stored value that is not null is no value of the column's type."""
        type, storage = column.type, function("TYPEOF", ref)
        is_number = storage.isin("integer", "real")
        fits: list[exp.Expr]
        if type == types.BOOLEAN:
            fits = [storage.eq("integer"), ref.isin(0, 1)]
        elif type.is_integral:
            fits = [storage.eq("integer"), *([ref.between(-(2**31), 2**31 - 1)] if type == types.INT else [])]
        elif type.is_floating:
            fits = [is_number, ref.eq(cast(ref.copy(), "REAL"))]
        elif type.kind is Kind.DECIMAL:
            # Arithmetic leaves noise in a double's last digits, which is no part of the decimal.
            as_read = function("ROUND", ref, type.scale)
            same = exp.or_(ref.eq(as_read), function("PRINTF", "%.15g", ref).eq(function("PRINTF", "%.15g", as_read)))
            number = exp.and_(is_number, function("ABS", ref * 1.0) < 10.0 ** (type.precision - type.scale), same)
            digits = exp.and_(storage.eq("text"), function("TRIM", ref, "-.0123456789").eq(""))
            fits = [exp.or_(number, digits) if is_long_decimal(type) else number]
        elif type == types.DATE:
            fits = [function("DATE", ref, "+0 days").eq(ref)]  # The modifier turns February 30 into March 1.
        elif is_timestamp(type):
            fits = [
                function("DATE", function("SUBSTR", ref, 1, 10), "+0 days").eq(function("SUBSTR", ref, 1, 10)),
                function("TYPEOF", _timestamp(ref)).eq("text"),
                function("LENGTH", function("RTRIM", _fraction(ref), "0")) <= 7,
            ]
        elif type == STRING:  # A double becomes text of only 15 digits.
            fits = [
                exp.or_(
                    storage.isin("text", "integer"), exp.and_(is_number, ref.eq(cast(cast(ref.copy(), "TEXT"), "REAL")))
                )
            ]
        else:
            fits = [storage.eq("blob")]
        return exp.case().when(exp.and_(*fits), exp.false()).else_(storage.neq("null"))

    def restore(self, value: exp.Expression, target: TableColumn) -> exp.Expression:
        native = self.own(target)
        if is_timestamp(target.type):
            return function("REPLACE", value, ".000000", "")
        if native and target.type == STRING and native.name not in _UNTYPED and not _is_text(native):
            number = cast(value.copy(), "NUMERIC")  # Such a column makes this number of any text that reads as one.
            is_altered = exp.and_(number.eq(value), _joined(number, "").neq(_joined(value, "")))
            return function("IIF", is_altered, _fault(f"column '{target.name}' would make a number of ", value), value)
        if native is None or not is_long_decimal(target.type) or _has_word(native, "text"):
            return value
        digits = function("RTRIM", function("RTRIM", value, "0"), ".") if target.type.scale else value
        is_number = exp.or_(
            function("LENGTH", function("LTRIM", function("REPLACE", digits, ".", ""), "-")) <= NUMBER_DIGITS,
            cast(cast(digits.copy(), "INTEGER"), "TEXT").eq(digits),
        )
        too_long = _fault(f"column '{target.name}' keeps {NUMBER_DIGITS} digits, too few for ", value)
        otherwise = value if _has_word(native, "blob") else too_long
        stored = exp.case().when(is_number, cast(digits.copy(), "NUMERIC"))
        return stored.when(function("TYPEOF", value).neq("null"), otherwise)

    def taking(self, target: TableColumn, source: AnyColumn) -> TableColumn:
        if target.native is None or not is_open(target.native) or not self.holds(source.type):
            return target
        takes = source.type.is_numeric or (target.native.name in _UNTYPED and source.type.kind is not Kind.VOID)
        return replace(target, type=source.type) if takes else target

    def staging_declaration(self, column: AnyColumn) -> str:
        return "TEXT" if is_timestamp(column.type) or is_long_decimal(column.type) else self.declaration(column.type)

    def column_declaration(self, column: AnyColumn, key: bool) -> str:
        if not (column.native and family(column) == "number"):
            return self.declaration(column.type)
        # A type with TEXT in its name keeps every digit. The rest of the name tells later flows that it is a number.
        precision, scale = column.native.precision, column.native.scale
        is_declared = precision and scale is not None and 0 <= scale <= precision and precision > types.MAX_PRECISION
        return f"DECIMAL_TEXT({precision},{scale})" if is_declared else _WIDEST_DECIMAL

    def declaration(self, type: DataType) -> str:
        if type.kind is Kind.DECIMAL:
            # A type with BLOB in its name keeps what it is given: numbers where they are exact, and otherwise text.
            return f"{'DECIMAL_BLOB' if is_long_decimal(type) else 'DECIMAL'}({type.precision},{type.scale})"
        return "TEXT" if type.is_nested else super().declaration(type)


def is_open(native: NativeType) -> bool:
    """Tells whether the declaration leaves the type to the values."""
    return native.name in (*_UNTYPED, "num", "numeric", "decimal", "number") and native.precision is None


def is_timestamp(type: DataType) -> bool:
    return type.kind in (Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ)


def is_long_decimal(type: DataType) -> bool:
    return type.kind is Kind.DECIMAL and type.precision > NUMBER_DIGITS


def _is_text(native: NativeType) -> bool:
    return _has_word(native, "char", "clob", "text")


def _has_word(native: NativeType, *words: str) -> bool:
    return any(word in native.name for word in words)


def _joined(*parts: exp.Expression | str) -> exp.Expression:
    trees = (exp.convert(part, copy=True) for part in parts)
    return exp.Paren(this=reduce(lambda left, right: exp.DPipe(this=left, expression=right), trees))


def _fault(message: str, value: exp.Expression) -> exp.Expression:
    """SQLite has no function that raises, but it quotes a bad JSON path in its error. `reason_in` finds the marks."""
    return function("JSON_EXTRACT", "{}", _joined(f"~~{message}", value, "~~"))


def _zone(ref: exp.Expression) -> exp.Expression:
    return function("LTRIM", function("SUBSTR", ref, 20), ".0123456789")


def _fraction(ref: exp.Expression) -> exp.Expression:
    """Returns the fraction of a second, with its point. SQLite's own functions stop at milliseconds."""
    tail = function("SUBSTR", ref, 20)
    length = function("LENGTH", tail) - function("LENGTH", _zone(ref))
    return function("IIF", function("SUBSTR", ref, 20, 1).eq("."), function("SUBSTR", ref, 20, length), ".")


def _timestamp(ref: exp.Expression) -> exp.Expression:
    has_fraction = function("SUBSTR", ref, 20, 1).eq(".")
    seconds = function("DATETIME", _joined(function("SUBSTR", ref, 1, 19), _zone(ref)))
    digits = function("SUBSTR", ref, 20, function("LENGTH", ref) - 19 - function("LENGTH", _zone(ref)))
    exact = _joined(seconds, function("SUBSTR", _joined(digits, "000000"), 1, 7))
    return function("IIF", has_fraction, exact, _joined(function("DATETIME", ref), ".000000"))


def _long_decimal(ref: exp.Expression, scale: int) -> exp.Expression:
    storage = exp.case(function("TYPEOF", ref))
    if not scale:
        return storage.when(exp.convert("real"), function("PRINTF", "%.0f", ref)).else_(cast(ref, "TEXT"))
    whole_digits = function("LENGTH", function("LTRIM", cast(ref.copy(), "INTEGER"), "-0"))
    places = function("MAX", 1, function("MIN", scale, exp.convert(NUMBER_DIGITS) - whole_digits))
    real = _joined(function("PRINTF", "%.*f", places, ref), function("SUBSTR", "0" * scale, places + 1))
    return (
        storage.when(exp.convert("real"), real).when(exp.convert("integer"), _joined(ref, "." + "0" * scale)).else_(ref)
    )
