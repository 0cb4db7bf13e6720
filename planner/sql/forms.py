"""A form says how one engine computes one function as Spark does. This module has the means to build tables of them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from planner.expressions.nodes import Expr
from planner.sql.dialect import Refusal
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree

# A module of forms also takes from here the types that nearly every form needs.
__all__ = ["CallContext", "Form", "FormTable", "Forms", "Refusal", "Tree", "Unsupported"]
__all__ += ["apply", "each", "guarded", "require"]


@dataclass(frozen=True)
class Unsupported:
    """An entry that stands in place of a form, and says why the engine cannot give Spark's answer."""

    reason: str
    rewrite: str | None = None


# A form is a template whose holes are the parameters' names, or a function that may raise Refusal. The function returns
# a template, a tree, or another expression to compute instead.
Rendering = Tree | Expr | str
Form = str | Unsupported | Callable[[CallContext], Rendering]
Forms = Mapping[str, Form]


class FormTable(Mapping[str, Form]):
    """The `FORMS` of a package's modules. They are imported in turn until one has the name, for a quick start."""

    def __init__(self, package: str, modules: str) -> None:
        self._modules = [f"{package}.{module}" for module in modules.split()]
        self._forms: dict[str, Form] = {}

    def __getitem__(self, name: str) -> Form:
        return self._forms.get(name) or self._up_to(name)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._up_to(None))

    def __len__(self) -> int:
        return len(self._up_to(None))

    def _up_to(self, name: str | None) -> dict[str, Form]:
        for module in self._modules:
            self._forms.update(import_module(module).FORMS)
            if name in self._forms:
                break
        return self._forms


def each(names: str, form: Form) -> dict[str, Form]:
    """Returns one form for several functions. In a template, `{name}` stands for the function's name."""
    return {name: form.replace("{name}", name) if isinstance(form, str) else form for name in names.split()}


def guarded(check: Callable[[CallContext], None], forms: Forms) -> dict[str, Form]:
    """Returns the forms behind a check, which refuses the calls that the engine would get wrong."""

    def checked(form: Form, call: CallContext) -> Rendering:
        check(call)
        return apply(form, call)

    return {name: partial(checked, form) for name, form in forms.items()}


def apply(form: Form, call: CallContext) -> Rendering:
    if isinstance(form, Unsupported):
        raise Refusal(form.reason, form.rewrite)
    return form if isinstance(form, str) else form(call)


def require(holds: object, reason: str, rewrite: str | None = None) -> None:
    if not holds:
        raise Refusal(reason, rewrite)
