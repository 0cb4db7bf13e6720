"""Moving clock readings between time zones."""

import re

from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import Expr
from planner.functions.entry import Family, call, require
from planner.functions.from_text import from_zone
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import TIMESTAMP, TIMESTAMP_NTZ

define = Family("Dates and times")

_OFFSET = re.compile(r"Z|UTC|GMT|(?:UTC|GMT)?([+-])(0?\d|1[0-7])(?::([0-5]\d))?")
_REGION = re.compile(r"(Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)(/[A-Z][\w-]+)+")


def _shift(site: CallContext) -> Tree | Expr:
    zone, to_local = site.constant("zone"), site.name == "from_utc_timestamp"
    if offset := _OFFSET.fullmatch(zone):
        minutes = (int(offset[2] or 0) * 60 + int(offset[3] or 0)) * (1 if (offset[1] != "-") == to_local else -1)
        return cast(call("timestampadd", literal("MINUTE"), literal(minutes), site["moment"]), TIMESTAMP)
    require(site.on in ("duckdb", "postgres"), "it may not have the rules of named time zones", "an offset, '+01:00'")
    require(_REGION.fullmatch(zone), "it reads this name of a zone in another way", "a name such as 'Europe/Paris'")
    return site.sql("timezone(:zone, timezone('UTC', :moment))" if to_local else from_zone(":moment", ":zone"))


def _typed_convert(*args: Expr) -> Expr:
    source, target, moment = args if len(args) == 3 else (literal("UTC"), *args)
    utc = call("to_utc_timestamp", cast(moment, TIMESTAMP_NTZ), source)
    return cast(call("from_utc_timestamp", utc, target), TIMESTAMP_NTZ)


define(
    "from_utc_timestamp(moment: time, zone: string) -> timestamp",
    "What clocks in the zone show when those in UTC show this.",
    raises=lambda node: not _OFFSET.fullmatch(getattr(node.args[1], "value", None) or ""),
    sql=_shift,
)
define(
    "to_utc_timestamp(moment: time, zone: string) -> timestamp",
    "What clocks in UTC show when those in the zone show this.",
    raises=lambda node: not _OFFSET.fullmatch(getattr(node.args[1], "value", None) or ""),
    sql=_shift,
)
define(
    "convert_timezone(source: any, target: any, moment?: timestamp_ntz) -> timestamp_ntz",
    "A clock reading of one zone as that of another. With two arguments the source is UTC.",
    example="convert_timezone('Asia/Tokyo', 'Europe/Paris', ts)",
    typed=_typed_convert,
)
define("current_timezone() -> string", "Always UTC.", typed=lambda: literal("UTC"))
