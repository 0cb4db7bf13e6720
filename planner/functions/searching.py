"""Finding text in text, and splitting at it."""

from planner.expressions.coercion import literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family, Rewrite, call, require
from planner.functions.like import escaped
from planner.functions.text import LENGTHS
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BOOLEAN

define = Family("Text")


def _locate(site: CallContext) -> Expr:
    if site.known("start") == 1:
        return site.spark("instr(text, part)")
    found = site.spark("instr(substr(text, start), part)")
    return site.spark(
        """CASE WHEN start IS NULL THEN 0 WHEN found IS NULL THEN NULL WHEN start < 1 THEN 0 WHEN part = '' THEN 1
        WHEN found = 0 THEN 0 ELSE found - 1 + start END""",
        found=found,
    )


def _typed_affix(name: str, pattern: str, text: Expr, part: Expr) -> Expr:
    if isinstance(part, Literal) and part.value is not None:  # as LIKE, a prefix uses an index
        return call("like", text, literal(pattern.format(escaped(part.value))))
    return Call(name, (text, part), BOOLEAN)


def _delimiter(site: CallContext) -> str:
    delimiter: str = site.constant("delimiter")
    require(delimiter, "its delimiter is empty")
    overlaps = any(delimiter.startswith(delimiter[at:]) for at in range(1, len(delimiter)))
    from_left = site.name == "split_part" and site.on in ("duckdb", "postgres")
    require(not overlaps or (from_left and (site.known("number") or 0) > 0), "two of its delimiters could overlap")
    return delimiter


def _split_part(site: CallContext) -> Tree | Expr:
    delimiter = _delimiter(site)
    if site.on in ("duckdb", "postgres"):
        require(site.on == "duckdb" or site.dialect.version >= (14,), "it counts from the end only since version 14")
        part = "split_part(:text, :delimiter, :number)"
        if site.known("number"):
            return site.sql(part)
        return site.sql(f"CASE WHEN :number = 0 AND :text IS NOT NULL THEN FAIL('there is no part 0') ELSE {part} END")
    number = site.constant("number")
    require(0 < abs(number) <= 1000, "it has no split_part")
    if site.on == "mysql":  # with delimiters added, there is always such a part
        padded = "CONCAT(:text, :more)" if number > 0 else "CONCAT(:more, :text)"
        template = (
            f"SUBSTRING_INDEX(SUBSTRING_INDEX({padded}, :delimiter, :number), :delimiter, {-1 if number > 0 else 1})"
        )
        return site.sql(template, more=delimiter * abs(number))
    require(0 < number <= 4, "it has no split_part")
    rest = call("concat", site["text"], literal(delimiter * number))
    for _ in range(number - 1):
        rest = site.spark("substr(rest, instr(rest, delimiter) + size)", rest=rest, size=literal(len(delimiter)))
    return site.sql("SUBSTR(:rest, 1, INSTR(:rest, :delimiter) - 1)", rest=rest)


def _elt(site: CallContext) -> Tree:
    choices = {f"choice_{at}": choice for at, choice in enumerate(site.args[1:], 1)}
    whens = " ".join(f"WHEN :number = {at} THEN :{name}" for at, name in enumerate(choices, 1))
    return site.sql(f"CASE {whens} WHEN :number IS NOT NULL THEN FAIL('elt has no such choice') END", **choices)


def _substring_index(site: CallContext) -> Tree | Expr:
    _delimiter(site)
    if site.on == "mysql":
        return site.sql("SUBSTRING_INDEX(:text, :delimiter, :count)")
    count = site.constant("count")
    if abs(count) == 1 or site.on == "sqlite":
        return call("split_part", site["text"], site["delimiter"], literal(count if abs(count) == 1 else 0))
    parts = "string_split(:text, :delimiter)" if site.on == "duckdb" else "string_to_array(:text, :delimiter)"
    first, last = (
        ("1", str(count)) if count >= 0 else (f"greatest(array_length({parts}, 1) - {-count - 1}, 1)", str(2**30))
    )
    return site.sql(f"array_to_string(({parts})[{first} : {last}], :delimiter)")


define(
    "instr(text: string, part: string) -> int",
    "The position of the first occurrence, or 0.",
    within=LENGTHS,
    partial=True,
    sql="INSTR(:text, :part)",
    postgres="STRPOS(:text, :part)",
)
define(
    "locate(part: string, text: string, start: int = 1) -> int",
    "The position of the first occurrence from the start on, or 0.",
    aliases="position",
    within=LENGTHS,
    nulls="own",
    sql=_locate,
)
define(
    "contains(text: string, part: string) -> boolean",
    "Whether the part occurs in the text.",
    sql=Rewrite("instr(text, part) > 0"),
)
define(
    "startswith(text: string, part: string) -> boolean",
    "Whether the text starts with the part.",
    typed=lambda *args: _typed_affix("startswith", "{}%", *args),
    sql=Rewrite("left(text, length(part)) = part"),
)
define(
    "endswith(text: string, part: string) -> boolean",
    "Whether the text ends with the part.",
    typed=lambda *args: _typed_affix("endswith", "%{}", *args),
    sql=Rewrite("right(text, length(part)) = part"),
)
define(
    "split_part(text: string, delimiter: string, number: int) -> string",
    "One of the parts between delimiters, from 1, or from the end if negative. Empty if there is no such part.",
    raises=lambda node: not getattr(node.args[2], "value", 0),
    sql=_split_part,
)
define(
    "substring_index(text: string, delimiter: string, count: int) -> string",
    "What precedes that many delimiters, or what follows them from the end if the count is negative.",
    sql=_substring_index,
)
define(
    "elt(number: int, *choices: string) -> string",
    "The choice with that number, from 1.",
    example="elt(n, 'a', 'b')",
    raises=True,
    nulls="own",
    sql=_elt,
)
