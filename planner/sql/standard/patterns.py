"""Standard forms of LIKE and of the regular expressions. A constant pattern is written again in the engine's syntax."""

import re

from planner.expressions import build
from planner.expressions.nodes import Expr
from planner.expressions.regex import Regex, translate, translate_replacement
from planner.sql.forms import CallContext, Forms, Refusal, Tree, require
from planner.sql.regex import contains, flavour_of, matches

_PIECE = re.compile(r"\\(.)|([%_])|(.)", re.S)
REGEXES = "rlike regexp_extract regexp_substr regexp_replace regexp_count"


def like_pieces(pattern: str) -> list[tuple[str, str]]:
    """Returns the pieces of a LIKE pattern. Each is a pair of a wildcard and a plain character, one of them empty."""
    return [(wildcard, quoted or plain) for quoted, wildcard, plain in _PIECE.findall(pattern)]


def like_constant(call: CallContext, text: Tree, pattern: str) -> Tree:
    if "\\" not in pattern:
        return call.sql(":text LIKE :pattern", text=text, pattern=pattern)
    marked = "".join(wild or ("!" + c if c in "!%_" else c) for wild, c in like_pieces(pattern))
    return call.sql(":text LIKE :pattern ESCAPE '!'", text=text, pattern=marked)


def like(call: CallContext, escape: str = "") -> Tree:
    """`escape` is the clause that makes the backslash an escape, where it is not one by default."""
    require(len(call.args) == 2, "its pattern is not a constant")
    if call.known("pattern") is not None:
        return like_constant(call, call.tree(call["text"]), call.known("pattern"))
    valid = matches(call, call["pattern"], r"(?:[^\\]|\\[\\%_])*")
    invalid = "NOT :valid AND :text IS NOT NULL THEN FAIL('a LIKE pattern has a stray backslash')"
    return call.sql(f"CASE WHEN {invalid} ELSE :text LIKE :pattern {escape} END", valid=valid)


def ilike(call: CallContext) -> Tree | Expr:
    text = build.call("lower", call["text"])
    if (pattern := call.known("pattern")) is not None:
        return like_constant(call, call.tree(text), pattern.lower())
    require(len(call.args) == 2, "its pattern is not a constant")
    return build.call("like", text, build.call("lower", call["pattern"]))


def _translated(call: CallContext) -> Regex:
    pattern = call.constant("pattern")
    if call.dialect.regex is None:
        raise Refusal("it has no regular expressions that agree with Java's")
    return translate(pattern, call.dialect.regex)


def _first_match(call: CallContext, is_repeated: bool = False) -> Regex:
    """Returns the pattern of a function that takes the match itself, or all the matches if it is repeated."""
    regex = _translated(call)
    is_same = regex.is_longest or not flavour_of(call).takes_longest
    require(is_same, "it takes the longest match, where Java takes the first")
    require(regex.shortest or not is_repeated, "it treats an empty match in another way", "+ in place of *")
    return regex


def every_match(call: CallContext) -> Regex:
    regex = _first_match(call, is_repeated=True)
    require(not regex.takes_line_end, "it cannot look ahead, as $ must", r"\z for the very end")
    return regex


def extracted(call: CallContext) -> Tree:
    """Returns the group that the call asks for, or else the whole match. It is null or empty where nothing matches."""
    regex, group = _first_match(call), call.constant("group") if "group" in call else 0
    require(0 <= group <= min(regex.groups, 9), "its pattern has no such group")
    return flavour_of(call).extract(call, regex, group)


def _replace(call: CallContext) -> Tree:
    require(call.constant("start") == 1, "it replaces only from the start")
    regex, new, flavour = _first_match(call, is_repeated=True), call.constant("replacement"), flavour_of(call)
    replacement = translate_replacement(new, regex.groups, flavour)
    if regex.takes_line_end:  # The line break is put back, unless the pattern could have matched it as well.
        ends_greedily = re.search(r"[^\\][+*]\$$", call.constant("pattern"))
        plain = regex.groups < 9 and "$0" not in new and (ends_greedily or not regex.matches_line_ends)
        require(plain, "it cannot look ahead, as this $ must", r"\z for the very end")
        replacement += flavour.reference(regex.groups + 1)
    return call.sql(flavour.replace_all, pattern=regex.text, new=replacement)


def _count(call: CallContext) -> Tree:
    pattern = every_match(call).text
    marked, bare = (call.sql(flavour_of(call).replace_all, pattern=pattern, new=mark) for mark in ("x", ""))
    return call.sql("CHAR_LENGTH(:marked) - CHAR_LENGTH(:bare)", marked=marked, bare=bare)


def split(call: CallContext, name: str) -> Tree:
    require(call.constant("limit") <= 0, "it takes no limit")
    require("^" not in call.constant("pattern").replace("[^", ""), "it anchors ^ at each part")
    return call.sql(f"{name}(:text, :pattern)", pattern=every_match(call).text)


FORMS: Forms = {
    "like": like,
    "ilike": ilike,
    "rlike": lambda call: contains(call, call["text"], _translated(call).text or "^"),
    "regexp_extract": lambda call: call.sql("COALESCE(:found, LEFT(:text, 0))", found=extracted(call)),
    "regexp_substr": lambda call: call.sql("NULLIF(:found, '')", found=extracted(call)),
    "regexp_replace": _replace,
    "regexp_count": _count,
}
