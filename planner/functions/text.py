"""This module defines the functions that measure, cut, join and pad text. Positions count code points, from 1."""

from planner.expressions.coercion import Unlisted, cast, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family, call
from planner.sql.forms import CallContext, require
from planner.types import BINARY, INT, STRING, array

define = Family("Text")

LENGTHS = (0, 2**30)  # No engine holds a longer text.


def _typed_concat(*parts: Expr) -> Expr:
    if any(part.type.is_nested for part in parts) or all(part.type == BINARY for part in parts):
        raise Unlisted("concat of arrays or of bytes")
    texts = tuple(cast(part, STRING) for part in parts)
    return Call("concat", texts, STRING) if len(texts) > 1 else texts[0]


def _typed_concat_ws(separator: Expr, *parts: Expr) -> Expr:
    if any(part.type.is_nested and part.type != array(STRING) for part in parts):
        raise Unlisted("concat_ws takes text and arrays of text")
    return Call("concat_ws", (separator, *(p if p.type.is_nested else cast(p, STRING) for p in parts)), STRING)


def _pad(context: CallContext) -> Expr:
    fill = context.spark("left(repeat(padding, length), greatest(length, 0) - length(text))")
    return context.spark(f"left({'fill || text' if context.name == 'lpad' else 'text || fill'}, length)", fill=fill)


def _translate(context: CallContext) -> Expr:
    """Returns one replacement after another, which gives the same text unless one replacement feeds the next."""
    old, new = context.constant("old"), context.constant("new")
    pairs = {character: new[at : at + 1] for at, character in reversed(list(enumerate(old)))}
    pairs = {character: other for character, other in pairs.items() if other != character}
    require(not set(pairs) & set(pairs.values()), "it has no translate, and here one replacement would feed another")
    require(len(pairs) <= 25, "it has no translate, and this would take too many replacements")
    text = context["text"]
    for character, other in pairs.items():
        text = call("replace", text, literal(character), literal(other))
    return text


def _typed_chr(code: Expr) -> Expr:
    if isinstance(code, Literal) and code.value is not None:
        return literal("" if code.value < 0 else chr(code.value % 256))
    return Call("chr", (code,), STRING)


def _typed_octet_length(value: Expr) -> Expr:
    return Call("octet_length", (value if value.type == BINARY else cast(value, STRING),), INT)


define(
    "length(text: string) -> int",
    "The number of characters, trailing blanks included.",
    aliases="len char_length character_length",
    within=LENGTHS,
)
define(
    "octet_length(text: any) -> int",
    "The number of bytes, in UTF-8.",
    example="octet_length(s)",
    typed=_typed_octet_length,
    within=LENGTHS,
)
define("bit_length(text: string) -> int", "The number of bits, in UTF-8.", rewrite="octet_length(text) * 8")
define(
    "substring(text: string, start: int, length?: int) -> string",
    "The part from a position, which counts from the end if it is negative.",
    aliases="substr",
)
define("left(text: string, count: int) -> string", "The first characters.")
define("right(text: string, count: int) -> string", "The last characters.")
for _name, _words in {"trim": "both ends", "ltrim": "the start", "rtrim": "the end"}.items():
    define(
        f"{_name}(characters: string, text?: string) -> string",
        f"{_name}(text) takes spaces off {_words}; {_name}(characters, text) takes off any of those characters.",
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
    overloaded=True,
)
define(
    "concat_ws(separator: string, *parts: any) -> string",
    "The parts that are not null, joined by the separator.",
    example="concat_ws('-', s, n)",
    typed=_typed_concat_ws,
    nulls="own",
    overloaded=True,
)
define("repeat(text: string, count: int) -> string", "The text, that many times.")
define("space(count: int) -> string", "That many spaces.", rewrite="repeat(' ', count)")
for _name, _word in {"lpad": "left", "rpad": "right"}.items():
    define(
        f"{_name}(text: string, length: int, padding: string = ' ') -> string",
        f"Padded on the {_word} to the length, or cut to it.",
        rewrite=_pad,
    )
define("replace(text: string, old: string, new: string = '') -> string", "With every occurrence replaced.")
define(
    "translate(text: string, old: string, new: string) -> string",
    "With each of the old characters replaced by the new one in its place, or dropped if there is none.",
    example="translate(s, 'ab', 'xy')",
    rewrite=_translate,
)
define(
    "overlay(text: string, new: string, start: int, length: int = -1) -> string",
    "With new text put in at a position, in place of that many characters or as many as it has.",
    rewrite="substr(text, 1, start - 1) || new"
    " || substr(text, start + if(length >= 0, length, length(new) + length * 0))",
)
define("reverse(text: string) -> string", "The characters in reverse order.")
define(
    "ascii(text: string) -> int", "The code point of the first character; 0 for the empty text.", within=(0, 0x10FFFF)
)
define(
    "chr(code: bigint) -> string",
    "The character with this code, modulo 256.",
    example="chr(n)",
    aliases="char",
    typed=_typed_chr,
)
define(
    "levenshtein(a: string, b: string) -> int",
    "The number of single edits between two texts.",
    overloaded=True,
    within=LENGTHS,
)
define("soundex(text: string) -> string", "The Soundex code.")
define("upper(text: string) -> string", "In upper case.", aliases="ucase")
define("lower(text: string) -> string", "In lower case.", aliases="lcase")
define("initcap(text: string) -> string", "In lower case, but for the first letter and each letter after a space.")
