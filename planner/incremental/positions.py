"""This module turns the cursor, or incremental column, into positions: an id itself, or microseconds since 1970."""

from datetime import UTC, datetime, timedelta

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.durations import parse_duration
from planner.expressions.build import call, cast, literal
from planner.expressions.logic import any_of
from planner.expressions.nodes import Expr, Literal, Ref
from planner.sql.meanings import Meaning
from planner.sql.native_types import meaning_of
from planner.types import BIGINT, STRING, TIMESTAMP, Kind

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
_DAY = timedelta(days=1) // MICROSECOND
_EARLIEST = -62_135_510_400_000_000  # This is the second day of the year 1.
_DEFAULT_NUMBERS = 10_000


def is_time(cursor: Column) -> bool:
    return cursor.type.is_temporal or cursor.type == STRING


def position_of(cursor: Column) -> Expr:
    if meaning_of(cursor) not in (None, Meaning.CANONICAL):  # Its text would be read as a date.
        fix = "An incremental source goes by a time, a date or a whole number. Declare such a type under `schema`."
        raise Problem(f"'{cursor.name}' is {cursor.native.declaration if cursor.native else cursor.type}", fix)
    if is_time(cursor):
        return call("unix_micros", cast(Ref(cursor), TIMESTAMP))
    if cursor.type.is_integral or cursor.type.kind is Kind.DECIMAL:
        return cast(Ref(cursor), BIGINT)
    raise Problem(
        f"'{cursor.name}' is {cursor.type}", "An incremental source goes by a time, a date or a whole number."
    )


def microseconds(moment: datetime) -> int:
    """A time without a zone is taken as UTC."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // MICROSECOND


def lookback_of(text: str | None, cursor: Column) -> int:
    field = ("incremental", "lookback")
    if not is_time(cursor):
        if text is not None and not (text.isascii() and text.isdigit()):
            message = f"'{cursor.name}' is a number, and '{text}' is not"
            raise Problem(message, "Say how many numbers to look back.", field=field)
        return _DEFAULT_NUMBERS if text is None else int(text)
    try:
        span = parse_duration(text or "1h") // MICROSECOND
    except ValueError as error:
        raise Problem(str(error), field=field) from None
    return -(-span // _DAY) * _DAY if cursor.type.kind is Kind.DATE else span


def compared(cursor: Column, operator: str, position: int) -> Expr:
    """Compares the column with a position in the column's own type, so that its index serves."""
    value: Expr = Ref(cursor)
    if not is_time(cursor):
        return call(operator, value if cursor.type.scale == 0 else position_of(cursor), literal(position, BIGINT))
    moment = EPOCH + max(position, _EARLIEST) * MICROSECOND
    if cursor.type.kind is Kind.DATE:
        day = (moment + (_DAY - 1) * MICROSECOND if operator in (">=", "<") else moment).date()
        return call(operator, value, Literal(day, cursor.type))
    if cursor.type.kind is Kind.TIMESTAMP_NTZ:
        return call(operator, value, Literal(moment.replace(tzinfo=None), cursor.type))
    return call(operator, cast(value, TIMESTAMP), Literal(moment, TIMESTAMP))


def or_null(cursor: Column, condition: Expr) -> Expr:
    """A row without a value is read by every run, and taken once."""
    return any_of([condition, *([call("isnull", Ref(cursor))] if cursor.nullable else [])])
