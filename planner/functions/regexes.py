"""Regular expressions, with a constant pattern in the part of Java's syntax that `regex` can translate."""

import re
from collections.abc import Callable

from planner.diagnostics import Problem
from planner.expressions.nodes import Call, Expr, Literal
from planner.expressions.regex import Regex, translate
from planner.functions.entry import Family, require
from planner.sql.dialect import Refusal
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.matching import contains
from planner.sql.expressions.templates import Tree
from planner.types import BOOLEAN, INT, STRING, DataType, array

define = Family("Patterns")

_REPLACEMENT = re.compile(r"\\(.)|\$(\d)(?!\d)|([^\\$])|(.)", re.S)


def _typed(name: str, type: DataType) -> Callable[..., Expr]:
    def typed(*args: Expr) -> Expr:
        if isinstance(args[1], Literal) and "\b" in (args[1].value or ""):
            raise Problem(r"in a Spark string, \b is a backspace and not a word's edge", r"Write \\b, or r'...'.")
        return Call(name, args, type)

    return typed


def _raises(node: Call) -> bool:
    """Unless the pattern is known to be valid, and to have the groups that are asked for."""
    constants = [getattr(arg, "value", None) for arg in node.args[1:]]
    try:
        groups = translate(constants[0] or "(", "mysql").groups
        if node.function == "regexp_replace":
            _replacement(constants[1] if constants[1] is not None else "$", groups, "duckdb")
    except Refusal:
        return True
    return node.function.startswith("regexp_extract") and constants[1] not in range(groups + 1)


def _regex(site: CallContext, every: bool = False) -> Regex:
    """For a function that takes the match itself, or with `every` all the matches."""
    regex = translate(site.constant("pattern"), site.on)
    require(regex.is_longest or site.on != "postgres", "it takes the longest match, where Java takes the first")
    require(regex.shortest or not every, "it treats an empty match in another way", "+ in place of *")
    return regex


def _rlike(site: CallContext) -> Tree:
    return contains(site, site["text"], translate(site.constant("pattern"), site.on).text or "^")


def _group(site: CallContext, regex: Regex, group: int) -> Tree:
    """Null or empty where nothing matches."""
    require(0 <= group <= min(regex.groups, 9), "its pattern has no such group")
    if site.on == "duckdb":
        require(group or not regex.takes_line_end, "it cannot look ahead, as $ must", "a group around what precedes $")
        return site.sql("regexp_extract(:text, :pattern, :group)", pattern=regex.text, group=group)
    if site.on == "postgres":
        return site.sql(f"(regexp_match(:text, :pattern))[{group + 1}]", pattern=f"({regex.text})")
    if group == 0:
        return site.sql("REGEXP_SUBSTR(:text, :pattern)", pattern=regex.text or "^")
    return site.sql(
        "CASE WHEN :found THEN REGEXP_REPLACE(:text, :pattern, :group) END",
        found=contains(site, site["text"], regex.text),
        pattern=f"^(?s:.*?)(?:{regex.text})(?s:.*)",
        group=f"\\{group}" if site.mariadb else f"${group}",
    )


def _extract(site: CallContext) -> Tree:
    found = _group(site, _regex(site), site.constant("group"))
    return found if site.on == "duckdb" else site.sql("COALESCE(:found, LEFT(:text, 0))", found=found)


def _substr(site: CallContext) -> Tree:
    return site.sql("NULLIF(:found, '')", found=_group(site, _regex(site), 0))


def _replacement(text: str, groups: int, flavour: str) -> str:
    def piece(found: re.Match[str]) -> str:
        require(found[4] is None and int(found[2] or 0) <= groups, "its replacement names no group of the pattern")
        if found[2]:
            return (
                f"${found[2]}"
                if flavour == "mysql"
                else "\\&"
                if (flavour, found[2]) == ("postgres", "0")
                else f"\\{found[2]}"
            )
        character = found[1] or found[3]
        is_special = character == "\\" or (flavour == "mysql" and character == "$")
        return "\\" * is_special + character

    require(not re.search(r"\$\d\\\d", text), "its replacement has a digit right after a group")
    return _REPLACEMENT.sub(piece, text)


def _replace(site: CallContext) -> Tree:
    require(site.constant("start") == 1, "it replaces only from the start")
    regex, new = _regex(site, every=True), site.constant("replacement")
    replacement = _replacement(new, regex.groups, "mariadb" if site.mariadb else site.on)
    if regex.takes_line_end:  # the line break is put back, unless the pattern could have matched it as well
        ends_greedily = re.search(r"[^\\][+*]\$$", site.constant("pattern"))
        plain = regex.groups < 9 and "$0" not in new and (ends_greedily or not regex.matches_line_ends)
        require(plain, "it cannot look ahead, as this $ must", r"\z for the very end")
        replacement += f"\\{regex.groups + 1}"
    flags = "" if site.on == "mysql" else ", 'g'"
    return site.sql(
        f"REGEXP_REPLACE(:text, :pattern, :replacement{flags})", pattern=regex.text, replacement=replacement
    )


def _every(site: CallContext) -> Regex:
    regex = _regex(site, every=True)
    require(not regex.takes_line_end, "it cannot look ahead, as $ must", r"\z for the very end")
    return regex


def _count(site: CallContext) -> Tree:
    pattern = _every(site).text
    if site.on == "duckdb":
        return site.sql("len(regexp_extract_all(:text, :pattern))", pattern=pattern)
    flags = "" if site.on == "mysql" else ", 'g'"
    marked, bare = (f"CHAR_LENGTH(REGEXP_REPLACE(:text, :pattern, '{mark}'{flags}))" for mark in ("x", ""))
    return site.sql(f"{marked} - {bare}", pattern=pattern)


def _extract_all(site: CallContext) -> Tree:
    regex, group = _every(site), site.constant("group")
    require(0 <= group <= regex.groups, "its pattern has no such group")
    found = "regexp_extract_all(:text, :pattern, :group)"
    return site.sql(f"list_transform({found}, lambda m: coalesce(m, ''))", pattern=regex.text)


def _split(site: CallContext) -> Tree:
    require(site.constant("limit") <= 0, "it takes no limit")
    require("^" not in site.constant("pattern").replace("[^", ""), "it anchors ^ at each part")
    name = "string_split_regex" if site.on == "duckdb" else "regexp_split_to_array"
    return site.sql(f"{name}(:text, :pattern)", pattern=_every(site).text)


define(
    "rlike(text: string, pattern: string) -> boolean",
    "text RLIKE pattern: whether the regular expression matches anywhere in the text.",
    example="s RLIKE '^[0-9]+$'",
    aliases="regexp regexp_like",
    typed=_typed("rlike", BOOLEAN),
    raises=_raises,
    sql=_rlike,
)
define(
    "regexp_extract(text: string, pattern: string, group: int = 1) -> string",
    "A group of the first match, 0 being all of it. Empty if nothing matches.",
    typed=_typed("regexp_extract", STRING),
    raises=_raises,
    sql=_extract,
)
define(
    "regexp_substr(text: string, pattern: string) -> string",
    "The first match, or null.",
    typed=_typed("regexp_substr", STRING),
    raises=_raises,
    nulls="also otherwise",
    sql=_substr,
)
define(
    "regexp_replace(text: string, pattern: string, replacement: string, start: int = 1) -> string",
    "With every match replaced. $1 in the replacement is the first group.",
    typed=_typed("regexp_replace", STRING),
    raises=_raises,
    sql=_replace,
)
define(
    "regexp_count(text: string, pattern: string) -> int",
    "The number of matches.",
    typed=_typed("regexp_count", INT),
    raises=_raises,
    within=(0, 2**30),
    sql=_count,
)
define(
    "regexp_extract_all(text: string, pattern: string, group: int = 1) -> array<string>",
    "A group of every match.",
    typed=_typed("regexp_extract_all", array(STRING)),
    raises=_raises,
    duckdb=_extract_all,
)
define(
    "split(text: string, pattern: string, limit: int = -1) -> array<string>",
    "The parts between the matches of a regular expression.",
    typed=_typed("split", array(STRING)),
    raises=_raises,
    duckdb=_split,
    postgres=_split,
)
