"""The catalogue's own regular expressions on each engine. They use only syntax that all of them share."""

import re

from planner.expressions.nodes import Expr
from planner.sql.dialect import Refusal
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree

BLANKS = r"[\x01- \x7f]*"  # what Spark trims before it reads a number or a date


def matches(site: CallContext, text: Expr | Tree, pattern: str) -> Tree:
    """Whether the whole text matches."""
    return contains(site, text, _whole(site, pattern))


def contains(site: CallContext, text: Expr | Tree, pattern: str) -> Tree:
    templates = {
        "duckdb": "regexp_matches(:text, :pattern)",
        "postgres": ":text ~ :pattern",
        "mysql": "REGEXP_INSTR(:text, :pattern) > 0",
    }
    if site.on not in templates:
        raise Refusal("it has no regular expressions")
    return site.sql(templates[site.on], text=text, pattern=pattern)


def captured(site: CallContext, text: Expr | Tree, pattern: str) -> Tree:
    """The pattern's one group where the whole text matches and the group is not empty, otherwise null."""
    whole = _whole(site, pattern)
    if site.on == "duckdb":
        return site.sql("nullif(regexp_extract(:text, :pattern, 1), '')", text=text, pattern=whole)
    if site.on == "postgres":
        return site.sql("nullif(substring(:text, :pattern), '')", text=text, pattern=whole)
    return site.sql("NULLIF(:group, '')", group=rewritten(site, text, pattern, "<1>"))


def _whole(site: CallContext, pattern: str) -> str:
    """A dot matches a line break too."""
    return f"^(?:{pattern})$" if site.on == "postgres" else rf"(?s)^(?:{pattern})\z"


def rewritten(site: CallContext, text: Expr | Tree, pattern: str, layout: str) -> Tree:
    """The layout, in which <1> is the pattern's first group, where the whole text matches; otherwise null."""
    groups = re.sub(r"<(\d)>", r"$\1" if site.on == "mysql" and not site.mariadb else r"\\\1", layout)
    template = "CASE WHEN :found THEN REGEXP_REPLACE(:text, :pattern, :groups) END"
    if site.on == "mysql":  # which would otherwise read a number from it as an integer
        template = f"CONCAT({template})"
    return site.sql(
        template, found=matches(site, text, pattern), text=text, pattern=_whole(site, pattern), groups=groups
    )
