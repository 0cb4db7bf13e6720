"""Upper and lower case."""

from planner.expressions.catalogue.entry import Family
from planner.expressions.nodes import Expr
from planner.expressions.sql.site import Site
from planner.expressions.sql.templates import Tree

define = Family("Text")


def lowered_to_meet(site: Site, text: Expr, other: str) -> Tree:
    return site.tree(site.spark("lower(text)", text=text))


define("upper(text: string) -> string", "In upper case.", aliases="ucase")
define("lower(text: string) -> string", "In lower case.", aliases="lcase")
define("initcap(text: string) -> string", "Each word's first letter in upper case, and the rest in lower.")
