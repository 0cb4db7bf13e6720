"""SQLite's forms of the functions of text. It has no regular expressions, and knows the case of ASCII letters only."""

from functools import partial

from planner.expressions import build
from planner.expressions.coercion import literal
from planner.expressions.nodes import Expr
from planner.sql.forms import CallContext, Forms, Tree, Unsupported, require
from planner.sql.standard import rewrites, standard
from planner.sql.standard.patterns import REGEXES, ilike, like_pieces
from planner.sql.standard.text import JSON, counted, delimiter_of, replace_checking_null
from planner.types import BIGINT

_ASCII_ONLY = "it changes the case of ASCII letters only"
_REPEAT = "CASE WHEN :count >= 0 THEN REPLACE(HEX(ZEROBLOB(:count)), '00', :text) || SUBSTR(:text, 1, 0) END"


def _glob(call: CallContext, text: Tree, pattern: str) -> Tree:
    pieces = ({"%": "*", "_": "?"}.get(wild) or (f"[{c}]" if c in "*?[" else c) for wild, c in like_pieces(pattern))
    return call.sql(":text GLOB :pattern", text=text, pattern="".join(pieces))


def _like(call: CallContext) -> Tree:
    require(len(call.args) == 2, "its pattern is not a constant")
    require(call.known("pattern") is not None, "its LIKE ignores case, and its GLOB needs a constant pattern")
    return _glob(call, call.tree(call["text"]), call.known("pattern"))


def _ilike(call: CallContext) -> Tree | Expr:
    """Beside an ASCII pattern, the only other letters that matter are the two whose lower case is ASCII."""
    if (pattern := call.known("pattern")) is None or not pattern.lower().isascii():
        return ilike(call)
    return _glob(call, call.sql("LOWER(REPLACE(REPLACE(:text, 'İ', 'i̇'), '\u212a', 'k'))"), pattern.lower())


def _concat_ws(call: CallContext) -> Tree:
    pieces = [call.sql("COALESCE(:separator || :part, '')", part=part) for part in call.args[1:]]
    return call.sql("SUBSTR(:all, LENGTH(:separator) + 1)", all=call.chain("||", pieces))


def _split_part(call: CallContext) -> Tree:
    delimiter, number = delimiter_of(call), call.constant("number")
    require(0 < number <= 4, "it has no split_part")
    rest = build.call("concat", call["text"], literal(delimiter * number))
    for _ in range(number - 1):
        rest = call.spark("substr(rest, instr(rest, delimiter) + size)", rest=rest, size=literal(len(delimiter)))
    return call.sql("SUBSTR(:rest, 1, INSTR(:rest, :delimiter) - 1)", rest=rest)


def _hex(call: CallContext) -> str:
    digits = "printf('%X', :value)" if call["value"].type == BIGINT else "HEX(:value)"
    return f"CASE WHEN :value IS NOT NULL THEN {digits} END"


FORMS: Forms = {
    **standard(f"length substring trim ltrim rtrim concat instr substring_index elt initcap hash xxhash64 {JSON}"),
    **standard(REGEXES),  # These refuse, and say why.
    **rewrites("bit_length space overlay translate lpad rpad locate contains startswith endswith format_string"),
    "octet_length": "LENGTH(CAST(:text AS BLOB))",
    "left": partial(counted, template="SUBSTR(:text, 1, :count)"),
    "right": partial(counted, template="SUBSTR(:text, -:count, :count)"),
    "repeat": partial(counted, template=_REPEAT),
    "concat_ws": _concat_ws,
    "replace": replace_checking_null,
    "ascii": "CASE WHEN :text = '' THEN 0 ELSE UNICODE(:text) END",
    "split_part": _split_part,
    "upper": Unsupported(_ASCII_ONLY),
    "lower": Unsupported(_ASCII_ONLY, "ILIKE with an ASCII pattern"),
    "like": _like,
    "ilike": _ilike,
    "hex": _hex,
}
