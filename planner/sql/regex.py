"""An engine's regular expressions. The patterns given here are the planner's own, in syntax that all engines share."""

import re

from planner.expressions.nodes import Expr
from planner.expressions.regex import Regex, RegexSyntax
from planner.sql.forms import CallContext, Refusal, Tree


class RegexFlavour(RegexSyntax):
    """The syntax of an engine's regular expressions, and its functions that use them."""

    search: str  # This template tells whether `:pattern` matches anywhere in `:text`.
    first_group = ""  # This template gives the first group of the match, where the engine has a function for that.
    replace_all = "REGEXP_REPLACE(:text, :pattern, :new, 'g')"
    replace_if_found = "CASE WHEN :found THEN REGEXP_REPLACE(:text, :pattern, :new) END"
    dot_all = "(?s)"  # This flag makes a dot match a line break too.
    takes_longest = False  # Of the matches that start in one place, the engine takes the longest and not the first.

    def whole(self, pattern: str) -> str:
        return f"{self.dot_all}^(?:{pattern}){self.end}"

    def extract(self, call: CallContext, regex: Regex, group: int) -> Tree:
        """Returns a group of the first match in the call's text. It is null or empty where nothing matches."""
        raise Refusal("it cannot extract a group of a regular expression")


def flavour_of(call: CallContext) -> RegexFlavour:
    if call.dialect.regex is None:
        raise Refusal("it has no regular expressions")
    return call.dialect.regex


def contains(call: CallContext, text: Expr | Tree, pattern: str) -> Tree:
    return call.sql(flavour_of(call).search, text=text, pattern=pattern)


def matches(call: CallContext, text: Expr | Tree, pattern: str) -> Tree:
    """Returns a condition that is true where the whole text matches."""
    return contains(call, text, flavour_of(call).whole(pattern))


def captured(call: CallContext, text: Expr | Tree, pattern: str) -> Tree:
    """Returns the pattern's one group where the whole text matches and the group is not empty, and otherwise null."""
    flavour = flavour_of(call)
    if flavour.first_group:
        return call.sql(f"NULLIF({flavour.first_group}, '')", text=text, pattern=flavour.whole(pattern))
    return call.sql("NULLIF(:group, '')", group=rearranged(call, text, pattern, "<1>"))


def rearranged(call: CallContext, text: Expr | Tree, pattern: str, layout: str) -> Tree:
    """Returns the layout, in which <1> is the pattern's first group, where the whole text matches, or else null."""
    flavour = flavour_of(call)
    new = re.sub(r"<(\d)>", lambda group: flavour.reference(int(group[1])), layout)
    found = matches(call, text, pattern)
    return call.sql(flavour.replace_if_found, found=found, text=text, pattern=flavour.whole(pattern), new=new)
