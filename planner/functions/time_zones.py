"""This module defines the functions that move clock readings between time zones."""

import re

from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import Call, Expr
from planner.functions.entry import Family, call
from planner.sql.forms import CallContext, Refusal
from planner.types import TIMESTAMP, TIMESTAMP_NTZ

define = Family("Dates and times")

OFFSET = re.compile(r"Z|UTC|GMT|(?:UTC|GMT)?([+-])(0?\d|1[0-7])(?::([0-5]\d))?")


def _shift(context: CallContext) -> Expr:
    if not (offset := OFFSET.fullmatch(context.constant("zone"))):
        raise Refusal("it may not have the rules of named time zones", "an offset, '+01:00'")
    is_forward = (offset[1] != "-") == (context.name == "from_utc_timestamp")
    minutes = (int(offset[2] or 0) * 60 + int(offset[3] or 0)) * (1 if is_forward else -1)
    return cast(call("timestampadd", literal("MINUTE"), literal(minutes), context["moment"]), TIMESTAMP)


def _is_named_zone(node: Call) -> bool:
    return not OFFSET.fullmatch(getattr(node.args[1], "value", None) or "")


def _typed_convert(*args: Expr) -> Expr:
    source, target, moment = args if len(args) == 3 else (literal("UTC"), *args)
    utc = call("to_utc_timestamp", cast(moment, TIMESTAMP_NTZ), source)
    return cast(call("from_utc_timestamp", utc, target), TIMESTAMP_NTZ)


for _name, _help in {
    "from_utc_timestamp": "What clocks in the zone show when those in UTC show this.",
    "to_utc_timestamp": "What clocks in UTC show when those in the zone show this.",
}.items():
    define(f"{_name}(moment: time, zone: string) -> timestamp", _help, raises=_is_named_zone, rewrite=_shift)
define(
    "convert_timezone(source: any, target: any, moment?: timestamp_ntz) -> timestamp_ntz",
    "A clock reading of one zone as that of another. With two arguments the source is UTC.",
    example="convert_timezone('Asia/Tokyo', 'Europe/Paris', ts)",
    typed=_typed_convert,
)
define("current_timezone() -> string", "Always UTC.", typed=lambda: literal("UTC"))
