"""Forms that several engines share. No engine gets one unless its dialect asks for it by name.

`STANDARD` has the most usual form of each function. The modules also offer variants, and forms that take parameters.
"""

from planner.expressions.nodes import Expr
from planner.functions import FUNCTIONS
from planner.sql.forms import CallContext, Form, Forms, FormTable, each

STANDARD = FormTable(__name__, "conditions arithmetic casts aggregates windows text patterns dates mathematics carried")


def standard(names: str, forms: Forms = STANDARD) -> dict[str, Form]:
    """Returns the standard forms of these functions, or their forms in a table of variants."""
    return {name: forms[name] for name in names.split()}


def rewrites(names: str) -> dict[str, Form]:
    """Returns forms that compute these functions by the catalogue's definitions of them in other functions."""
    return each(names, rewritten)


def rewritten(call: CallContext) -> Expr:
    rewrite = FUNCTIONS[call.node.function.removeprefix("spark:")].rewrite
    assert rewrite, f"The catalogue does not define {call.name} by other functions."
    return call.spark(rewrite) if isinstance(rewrite, str) else rewrite(call)
