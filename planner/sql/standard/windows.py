"""Standard forms of the window functions, and of the first and last value of a group or a frame."""

from sqlglot import exp

from planner.expressions.nodes import Expr, Literal, WindowCall
from planner.sql.forms import CallContext, Forms, Refusal, Tree, each, require

RANKINGS = "row_number rank dense_rank percent_rank cume_dist ntile"
NAVIGATIONS = "lag lead nth_value first last any_value"


class Navigation:
    """The functions that take a value from another row. A dialect overrides the steps in which its engine differs."""

    def forms(self) -> Forms:
        return {**each("lag lead", self.neighbour), "nth_value": self.nth, **each("first last any_value", self.end)}

    def over(self, call: CallContext, name: str, *args: Expr | int, skips_nulls: bool = False) -> Tree:
        assert isinstance(call.node, WindowCall)
        function = call.sql(f"{name}(:all)", all=[call.tree(arg) for arg in args])
        skips_nulls = skips_nulls or (call.node.ignore_nulls and "ignore_nulls" not in call)
        return call.renderer.over(self.ignoring_nulls(function) if skips_nulls else function, call.node)

    def ignoring_nulls(self, function: Tree) -> Tree:
        raise Refusal("it has no IGNORE NULLS")

    def neighbour(self, call: CallContext) -> Tree:
        assert isinstance(call.node, WindowCall)
        offset = call.constant("offset")
        name = "LAG" if (call.name == "lag") == (offset >= 0) else "LEAD"
        require(offset or not call.node.ignore_nulls, "it has no IGNORE NULLS at offset 0")
        if call["default"] == Literal(None, call.type):
            return self.over(call, name, call["value"], abs(offset))
        return self.with_default(call, name, abs(offset))

    def with_default(self, call: CallContext, name: str, offset: int) -> Tree:
        return self.over(call, name, call["value"], offset, call["default"])

    def nth(self, call: CallContext) -> Tree:
        return self.over(call, "NTH_VALUE", call["value"], call.constant("n"))

    def end(self, call: CallContext) -> Tree:
        end, skips_nulls = "LAST" if call.name == "last" else "FIRST", call.constant("ignore_nulls")
        if isinstance(call.node, WindowCall):
            return self.over(call, f"{end}_VALUE", call["value"], skips_nulls=skips_nulls)
        return self.end_of_group(call, end, skips_nulls)

    def end_of_group(self, call: CallContext, end: str, skips_nulls: bool) -> Tree:
        require(call.name == "any_value", "which row comes first in a group differs by engine", "min_by or max_by")
        return call.tree(call.sibling("min", call.type, call["value"]))


class NavigationIgnoringNulls(Navigation):
    def ignoring_nulls(self, function: Tree) -> Tree:
        return exp.IgnoreNulls(this=function)


FORMS: Forms = {**each(RANKINGS, "{name}()"), "ntile": "NTILE(:buckets)", **Navigation().forms()}
