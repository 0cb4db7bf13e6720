"""A workspace can define its own functions, which are expanded wherever they are called."""

from planner.definition import Definition, ExpressionText
from planner.diagnostics import Problem
from planner.types import quoted


class NamedFunction(Definition):
    """An expression with a name, for use in any flow."""

    arguments: tuple[str, ...] = ()
    """The names that stand for the arguments in the expression."""
    expression: ExpressionText
    """What a call stands for. It sees its arguments and no column."""
    description: str | None = None
    """The help line that the editor shows."""

    def check_call(self, name: str, count: int) -> None:
        if count != len(self.arguments):
            usage = f"Write {name}({', '.join(map(quoted, self.arguments))})."
            raise Problem(f"{name} does not take {count} argument{'s' * (count != 1)}", usage)
