"""Measuring, cutting, joining and padding text. Positions count code points, from 1."""

from collections.abc import Callable

from planner.expressions.coercion import Unlisted, cast, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.expressions.regex import character_class
from planner.functions.bounds import bounds
from planner.functions.entry import Family, Rewrite, Unsupported, call, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BINARY, INT, STRING, Kind, array

define = Family("Text")

LENGTHS = (0, 2**30)  # no engine holds a longer text


def at_least_zero(site: CallContext, count: Expr) -> Tree:
    if isinstance(count, Literal) and count.value is not None:
        return site.tree(max(count.value, 0))
    return site.tree(count) if bounds(count)[0] >= 0 else site.sql("CASE WHEN :n < 0 THEN 0 ELSE :n END", n=count)


def _substring(site: CallContext) -> Tree | Expr:
    start = site["start"]
    if bounds(start)[0] >= 0:
        first = site.tree(start) if bounds(start)[0] else site.sql("CASE WHEN :start = 0 THEN 1 ELSE :start END")
        if "length" not in site:
            return site.sql("SUBSTR(:text, :first)", first=first)
        return site.sql("SUBSTR(:text, :first, :count)", first=first, count=at_least_zero(site, site["length"]))
    if "length" not in site and isinstance(start, Literal):
        return call("right", site["text"], literal(min(-start.value, LENGTHS[1])))
    # A start before the first character uses up some of the length.
    place = site.sql(
        "CASE WHEN :start < 0 THEN :size + :start + 1 WHEN :start = 0 THEN 1 ELSE :start END",
        size=call("length", site["text"]),
    )
    inside = "CASE WHEN :place < 1 THEN 1 ELSE :place END"
    if "length" not in site:
        return site.sql(f"SUBSTR(:text, {inside})", place=place)
    count = "CASE WHEN :place >= 1 THEN :count WHEN :count + :place < 1 THEN 0 ELSE :count + :place - 1 END"
    return site.sql(f"SUBSTR(:text, {inside}, {count})", place=place, count=at_least_zero(site, site["length"]))


def _end(site: CallContext) -> Tree:
    count, name = at_least_zero(site, site["count"]), site.name.upper()
    if site.on != "sqlite":
        return site.sql(f"{name}(:text, :count)", count=count)
    return site.sql("SUBSTR(:text, 1, :count)" if name == "LEFT" else "SUBSTR(:text, -:count, :count)", count=count)


def _trim(site: CallContext) -> Tree | Expr:
    name, text = site.name.upper(), site.args[-1]
    characters = site.args[0] if len(site.args) == 2 else literal(" ")
    if characters == literal(" ") and site.on != "duckdb":  # whose own trim takes no-break spaces too
        return site.sql(f"{'BTRIM' if (site.on, name) == ('postgres', 'TRIM') else name}(:text)", text=text)
    if site.on != "mysql":
        name = "BTRIM" if (site.on, name) == ("postgres", "TRIM") else name
        return site.sql(f"{name}(:text, :characters)", text=text, characters=characters)
    require(isinstance(characters, Literal) and characters.value, "it trims only a constant set of characters")
    run = character_class(site.constant("characters"), site.on) + "+"
    pattern = {"LTRIM": f"^{run}", "RTRIM": rf"{run}\z", "TRIM": rf"^{run}|{run}\z"}[name]
    return site.sql("REGEXP_REPLACE(:text, :pattern, '')", text=text, pattern=pattern)


def _typed_concat(*parts: Expr) -> Expr:
    if any(part.type.is_nested for part in parts) or all(part.type == BINARY for part in parts):
        raise Unlisted("concat of arrays or of bytes")
    texts = tuple(cast(part, STRING) for part in parts)
    return Call("concat", texts, STRING) if len(texts) > 1 else texts[0]


def _typed_concat_ws(separator: Expr, *parts: Expr) -> Expr:
    if any(part.type.is_nested and part.type != array(STRING) for part in parts):
        raise Unlisted("concat_ws takes text and arrays of text")
    return Call("concat_ws", (separator, *(p if p.type.is_nested else cast(p, STRING) for p in parts)), STRING)


def _concat_ws(site: CallContext) -> Tree | Expr:
    if len(site.args) == 2 and site.args[1].type.kind is Kind.ARRAY:
        return site.spark("if(separator IS NOT NULL, coalesce(array_join(a, separator), ''), NULL)", a=site.args[1])
    joined = "if(size(array_compact(a)) > 0, array_join(a, separator), NULL)"
    parts = [site.spark(joined, a=part) if part.type.is_nested else part for part in site.args[1:]]
    if site.on != "sqlite":
        return site.sql("CONCAT_WS(:separator, :parts)", parts=parts)
    pieces = [site.sql("COALESCE(:separator || :part, '')", part=part) for part in parts]
    return site.sql("SUBSTR(:all, LENGTH(:separator) + 1)", all=site.chain("||", pieces))


def _repeat(site: CallContext) -> Tree:
    count = at_least_zero(site, site["count"])
    if site.on == "sqlite":
        return site.sql(
            "CASE WHEN :count >= 0 THEN REPLACE(HEX(ZEROBLOB(:count)), '00', :text) || SUBSTR(:text, 1, 0) END",
            count=count,
        )
    return site.sql("REPEAT(:text, :count)", count=count)


def _pad(site: CallContext) -> Tree | Expr:
    name = site.name
    if site.on in ("duckdb", "postgres", "mysql") and site.known("padding"):
        return site.sql(f"{name.upper()}(:text, :length, :padding)", length=at_least_zero(site, site["length"]))
    fill = site.spark("left(repeat(padding, length), greatest(length, 0) - length(text))")
    return site.spark(f"left({'fill || text' if name == 'lpad' else 'text || fill'}, length)", fill=fill)


def _replace(site: CallContext) -> Tree | Expr:
    replaced = site.sql("REPLACE(:text, :old, :new)")
    if site.known("new") is None and (site.on == "sqlite" or site.mariadb):  # which may not look at a null there
        return site.sql("CASE WHEN :new IS NOT NULL THEN :replaced END", replaced=replaced)
    return replaced


def _translate(site: CallContext) -> Expr:
    """By one replacement after another, which is the same unless one feeds the next."""
    old, new = site.constant("old"), site.constant("new")
    pairs = {character: new[at : at + 1] for at, character in reversed(list(enumerate(old)))}
    pairs = {character: other for character, other in pairs.items() if other != character}
    require(not set(pairs) & set(pairs.values()), "it has no translate, and here one replacement would feed another")
    require(len(pairs) <= 25, "it has no translate, and this would take too many replacements")
    text = site["text"]
    for character, other in pairs.items():
        text = call("replace", text, literal(character), literal(other))
    return text


def _typed_chr(code: Expr) -> Expr:
    if isinstance(code, Literal) and code.value is not None:
        return literal("" if code.value < 0 else chr(code.value % 256))
    return Call("chr", (code,), STRING)


def _bytes(name: str) -> Callable[[Expr], Expr]:
    return lambda value: Call(name, (value if value.type == BINARY else cast(value, STRING),), INT)


define(
    "length(text: string) -> int",
    "The number of characters, trailing blanks included.",
    aliases="len char_length character_length",
    within=LENGTHS,
    sql="LENGTH(:text)",
    mysql="CHAR_LENGTH(:text)",
    oracle="LENGTH(:text)",
)
define(
    "octet_length(text: any) -> int",
    "The number of bytes, in UTF-8.",
    example="octet_length(s)",
    typed=_bytes("octet_length"),
    within=LENGTHS,
    sql="OCTET_LENGTH(:text)",
    duckdb=lambda site: "strlen(:text)" if site["text"].type == STRING else "octet_length(:text)",
    sqlite="LENGTH(CAST(:text AS BLOB))",
)
define("bit_length(text: string) -> int", "The number of bits, in UTF-8.", sql=Rewrite("octet_length(text) * 8"))
define(
    "substring(text: string, start: int, length?: int) -> string",
    "The part from a position, which counts from the end if it is negative.",
    aliases="substr",
    sql=_substring,
)
define("left(text: string, count: int) -> string", "The first characters.", sql=_end)
define("right(text: string, count: int) -> string", "The last characters.", sql=_end)
for _name, _words in {"trim": "both ends", "ltrim": "the start", "rtrim": "the end"}.items():
    define(
        f"{_name}(characters: string, text?: string) -> string",
        f"{_name}(text) takes spaces off {_words}; {_name}(characters, text) takes off any of those characters.",
        sql=_trim,
    )
define(
    "btrim(text: string, characters: string = ' ') -> string",
    "Takes any of the characters off both ends.",
    typed=lambda text, characters: call("trim", characters, text),
)
define(
    "concat(*parts: any) -> string",
    "The parts joined; null if any is null. Also written a || b.",
    example="concat(s, n)",
    typed=_typed_concat,
    partial=True,
    sql=lambda site: site.chain("||", site.args),
    mysql="CONCAT(:parts)",
)
define(
    "concat_ws(separator: string, *parts: any) -> string",
    "The parts that are not null, joined by the separator.",
    example="concat_ws('-', s, n)",
    typed=_typed_concat_ws,
    nulls="own",
    partial=True,
    sql=_concat_ws,
)
define("repeat(text: string, count: int) -> string", "The text, that many times.", sql=_repeat)
define("space(count: int) -> string", "That many spaces.", sql=Rewrite("repeat(' ', count)"))
for _name, _word in {"lpad": "left", "rpad": "right"}.items():
    define(
        f"{_name}(text: string, length: int, padding: string = ' ') -> string",
        f"Padded on the {_word} to the length, or cut to it.",
        sql=_pad,
    )
define(
    "replace(text: string, old: string, new: string = '') -> string",
    "With every occurrence replaced.",
    sql=_replace,
)
define(
    "translate(text: string, old: string, new: string) -> string",
    "With each of the old characters replaced by the new one in its place, or dropped if there is none.",
    example="translate(s, 'ab', 'xy')",
    sql=_translate,
    duckdb="translate(:text, :old, :new)",
    postgres="translate(:text, :old, :new)",
)
define(
    "overlay(text: string, new: string, start: int, length: int = -1) -> string",
    "With new text put in at a position, in place of that many characters or as many as it has.",
    sql=Rewrite(
        "substr(text, 1, start - 1) || new || substr(text, start + if(length >= 0, length, length(new) + length * 0))"
    ),
)
define(
    "reverse(text: string) -> string",
    "The characters in reverse order.",
    duckdb="array_to_string(list_reverse(string_split(:text, '')), '')",  # its own keeps an accent with its letter
    postgres="REVERSE(:text)",
    mysql="REVERSE(:text)",
)
define(
    "ascii(text: string) -> int",
    "The code point of the first character; 0 for the empty text.",
    within=(0, 0x10FFFF),
    sql="ASCII(:text)",
    mysql="ORD(CONVERT(LEFT(:text, 1) USING utf32))",
    sqlite="CASE WHEN :text = '' THEN 0 ELSE UNICODE(:text) END",
)
define(
    "chr(code: bigint) -> string",
    "The character with this code, modulo 256.",
    example="chr(n)",
    aliases="char",
    typed=_typed_chr,
    duckdb="CASE WHEN :code < 0 THEN '' ELSE chr(CAST(:code % 256 AS INT)) END",
)
define(
    "levenshtein(a: string, b: string) -> int",
    "The number of single edits between two texts.",
    partial=True,
    within=LENGTHS,
    duckdb=Unsupported("it counts bytes, not characters"),
)
define("soundex(text: string) -> string", "The Soundex code.")
