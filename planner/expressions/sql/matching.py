"""The catalogue's own regular expressions on each engine. They use only syntax that all of them share."""

from planner.engines import Refusal
from planner.expressions.nodes import Expr
from planner.expressions.sql.site import Site
from planner.expressions.sql.templates import Tree

BLANKS = r"[\x01- \x7f]*"  # what Spark trims before it reads a number or a date


def matches(site: Site, text: Expr | Tree, pattern: str) -> Tree:
    """Whether the whole text matches."""
    return contains(site, text, _whole(site, pattern))


def contains(site: Site, text: Expr | Tree, pattern: str) -> Tree:
    templates = {
        "duckdb": "regexp_matches(:text, :pattern)",
        "postgres": ":text ~ :pattern",
        "mysql": "REGEXP_INSTR(:text, :pattern) > 0",
    }
    if site.on not in templates:
        raise Refusal("it has no regular expressions")
    return site.sql(templates[site.on], text=text, pattern=pattern)


def captured(site: Site, text: Expr | Tree, pattern: str) -> Tree:
    """The pattern's one group where the whole text matches and the group is not empty, otherwise null."""
    whole = _whole(site, pattern)
    if site.on == "duckdb":
        return site.sql("nullif(regexp_extract(:text, :pattern, 1), '')", text=text, pattern=whole)
    if site.on == "postgres":
        return site.sql("nullif(substring(:text, :pattern), '')", text=text, pattern=whole)
    template = "CASE WHEN :found THEN NULLIF(REGEXP_REPLACE(:text, :pattern, :group), '') END"
    group = r"\1" if site.mariadb else "$1"
    return site.sql(template, found=contains(site, text, whole), text=text, pattern=whole, group=group)


def _whole(site: Site, pattern: str) -> str:
    """A dot matches a line break too."""
    return f"^(?:{pattern})$" if site.on == "postgres" else rf"(?s)^(?:{pattern})\z"
