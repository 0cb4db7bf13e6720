"""A workspace's own functions, which are expanded wherever they are called."""

from planner.definition import Definition, ExpressionText


class NamedFunction(Definition):
    """An expression with a name, for use in any flow."""

    arguments: tuple[str, ...] = ()
    """The names that stand for the arguments in the expression."""
    expression: ExpressionText
    """What a call stands for. It sees its arguments and no column."""
    description: str | None = None
    """The help line that the editor shows."""
