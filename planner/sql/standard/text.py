"""Standard forms that measure, cut, join, search and encode text. Positions count code points, from 1."""

from functools import cache
from itertools import chain

from planner.expressions import build
from planner.expressions.coercion import literal
from planner.expressions.nodes import Expr, Literal
from planner.functions.bounds import bounds
from planner.functions.text import LENGTHS
from planner.sql.forms import CallContext, Forms, Tree, Unsupported, each, require
from planner.sql.standard import rewritten
from planner.types import Kind

_CASED = r"\p{Lu}\p{Ll}\p{Lt}ªº"
_IGNORED = r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}'.:·‘’"
FINAL_SIGMA = rf"([{_CASED}][{_IGNORED}]*)Σ([{_IGNORED}]*(?:[^{_CASED}{_IGNORED}]|\z))"
JSON = "get_json_object json_array_length json_object_keys"


def changed_letters(change: str) -> dict[str, str]:
    """Returns what "upper", "lower" or "title" makes of each letter in the blocks where engines differ from Unicode."""
    letters = map(chr, chain(range(0x80, 0x2000), range(0xFB00, 0xFB18)))
    return {letter: getattr(letter, change)() for letter in letters}


@cache
def case_exceptions(change: str) -> dict[str, str]:
    """Returns the letters, such as ß and İ, that an engine gets wrong if it maps one letter to one."""
    changed = changed_letters(change).items()
    return {old: new for old, new in changed if len(new) > 1 or (change == "title" and new != old.upper())}


def at_least_zero(call: CallContext, name: str) -> Tree:
    count = call[name]
    if isinstance(count, Literal) and count.value is not None:
        return call.tree(max(count.value, 0))
    return call.tree(count) if bounds(count)[0] >= 0 else call.sql("CASE WHEN :n < 0 THEN 0 ELSE :n END", n=count)


def counted(call: CallContext, template: str = "") -> Tree:
    """Returns a function of a text and a count, in which a negative count is as good as zero."""
    return call.sql(template or f"{call.name}(:text, :count)", count=at_least_zero(call, "count"))


def substring(call: CallContext, name: str = "SUBSTR") -> Tree | Expr:
    start = call["start"]
    if bounds(start)[0] >= 0:
        first = call.tree(start) if bounds(start)[0] else call.sql("CASE WHEN :start = 0 THEN 1 ELSE :start END")
        if "length" not in call:
            return call.sql(f"{name}(:text, :first)", first=first)
        return call.sql(f"{name}(:text, :first, :count)", first=first, count=at_least_zero(call, "length"))
    if "length" not in call and isinstance(start, Literal):
        return build.call("right", call["text"], literal(min(-start.value, LENGTHS[1])))
    # A start before the first character uses up some of the length.
    from_one = "CASE WHEN :start < 0 THEN :size + :start + 1 WHEN :start = 0 THEN 1 ELSE :start END"
    place = call.sql(from_one, size=build.call("length", call["text"]))
    inside = "CASE WHEN :place < 1 THEN 1 ELSE :place END"
    if "length" not in call:
        return call.sql(f"{name}(:text, {inside})", place=place)
    count = "CASE WHEN :place >= 1 THEN :count WHEN :count + :place < 1 THEN 0 ELSE :count + :place - 1 END"
    return call.sql(f"{name}(:text, {inside}, {count})", place=place, count=at_least_zero(call, "length"))


def trimmed_characters(call: CallContext) -> Expr:
    return call.args[0] if len(call.args) == 2 else literal(" ")


def trim(call: CallContext, name: str = "", defaults_to_spaces: bool = True) -> Tree:
    characters = trimmed_characters(call)
    is_implied = defaults_to_spaces and characters == literal(" ")
    return call.sql(f"{name or call.name}(:all)", all=[call.args[-1], *([] if is_implied else [characters])])


def concat_ws(call: CallContext) -> Tree | Expr:
    if len(call.args) == 2 and call.args[1].type.kind is Kind.ARRAY:
        return call.spark("if(separator IS NOT NULL, coalesce(array_join(a, separator), ''), NULL)", a=call.args[1])
    joined = "if(size(array_compact(a)) > 0, array_join(a, separator), NULL)"
    parts = [call.spark(joined, a=part) if part.type.is_nested else part for part in call.args[1:]]
    return call.sql("CONCAT_WS(:separator, :parts)", parts=parts)


def _pad(call: CallContext) -> Tree | Expr:
    if not call.known("padding"):
        return rewritten(call)
    return call.sql(f"{call.name}(:text, :length, :padding)", length=at_least_zero(call, "length"))


def replace_checking_null(call: CallContext) -> Tree:
    """Returns REPLACE for an engine that does not look at a null replacement unless it finds the old text."""
    replaced = call.sql("REPLACE(:text, :old, :new)")
    template = "CASE WHEN :new IS NOT NULL THEN :replaced END"
    return call.sql(template, replaced=replaced) if call.known("new") is None else replaced


def delimiter_of(call: CallContext, scans_from_left: bool = False) -> str:
    """Returns the constant delimiter. Two that overlap are found as Spark finds them only in a scan from the left."""
    delimiter: str = call.constant("delimiter")
    require(delimiter, "its delimiter is empty")
    overlaps = any(delimiter.startswith(delimiter[at:]) for at in range(1, len(delimiter)))
    is_safe = not overlaps or (scans_from_left and (call.known("number") or 0) > 0)
    require(is_safe, "two of its delimiters could overlap")
    return delimiter


def _split_part(call: CallContext) -> str:
    delimiter_of(call, scans_from_left=True)
    part = "split_part(:text, :delimiter, :number)"
    checked = f"CASE WHEN :number = 0 AND :text IS NOT NULL THEN FAIL('there is no part 0') ELSE {part} END"
    return part if call.known("number") else checked


def substring_index(call: CallContext, split: str = "") -> Expr | str:
    """`split` names the engine's function from a text to an array. Without it, only one part can be taken."""
    delimiter_of(call)
    count = call.constant("count")
    if abs(count) == 1 or not split:
        return build.call("split_part", call["text"], call["delimiter"], literal(count if abs(count) == 1 else 0))
    parts = f"{split}(:text, :delimiter)"
    kept = f"1 : {count}" if count >= 0 else f"greatest(array_length({parts}, 1) - {-count - 1}, 1) : {2**30}"
    return f"array_to_string(({parts})[{kept}], :delimiter)"


def _elt(call: CallContext) -> Tree:
    choices = {f"choice_{at}": choice for at, choice in enumerate(call.args[1:], 1)}
    whens = " ".join(f"WHEN :number = {at} THEN :{name}" for at, name in enumerate(choices, 1))
    return call.sql(f"CASE {whens} WHEN :number IS NOT NULL THEN FAIL('elt has no such choice') END", **choices)


def sha2_bits(call: CallContext, known: tuple[int, ...] = (224, 256, 384, 512)) -> int:
    bits: int = call.constant("bits") or 256
    require(bits in known, f"it has no SHA-{bits}")
    return bits


def base64_lines(lines: str) -> str:
    """Turns a template for Base64 in lines that end in LF into one for Spark's, whose lines end in CR LF."""
    return f"replace(rtrim({lines}, chr(10)), chr(10), chr(13) || chr(10))"


FORMS: Forms = {
    **each("length octet_length reverse ascii", "{name}(:text)"),
    "substring": substring,
    **each("left right repeat", counted),
    **each("trim ltrim rtrim", trim),
    "concat": lambda call: call.chain("||", call.args),
    "concat_ws": concat_ws,
    **each("lpad rpad", _pad),
    **each("replace translate", "{name}(:text, :old, :new)"),
    "instr": "INSTR(:text, :part)",
    "split_part": _split_part,
    "substring_index": substring_index,
    "elt": _elt,
    **each("md5 sha1 crc32 hex", "{name}(:value)"),
    "initcap": Unsupported("it starts a word after any punctuation, and Spark only after a space"),
    **each("hash xxhash64", Unsupported("only Spark has this hash", "sha2(x, 256)")),
    **each(
        JSON, Unsupported("Spark reads JSON that it refuses, such as single quotes, and prints numbers in another way")
    ),
}
