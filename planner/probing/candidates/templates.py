"""This module has the means to write candidates."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import sqlglot
from sqlglot import ErrorLevel
from sqlglot.errors import SqlglotError

from planner.expressions.nodes import Call
from planner.sql.forms import CallContext, Form, Refusal, Rendering, apply

Candidates = Mapping[str, Sequence[Form]]


@dataclass(frozen=True)
class Translated:
    """A template in Spark's SQL, which sqlglot rewrites in the system's own."""

    spark: str

    def __call__(self, call: CallContext) -> str:
        return translated(self.spark, call.dialect.sqlglot)


@cache
def translated(spark: str, dialect: str) -> str:
    holes = re.sub(r":([a-z_]+)", r"hole_\1", spark)
    try:
        [text] = sqlglot.transpile(holes, read="spark", write=dialect or "dialect", unsupported_level=ErrorLevel.RAISE)
    except SqlglotError:
        raise Refusal("sqlglot has no translation of it") from None
    # A blank before the bracket keeps these from being read as plain calls, which have no keywords inside.
    text = re.sub(r"\b(POSITION|TRIM|SUBSTRING)\((?=[^()]* (?:IN|FROM) )", r"\1 (", text)
    return text.replace("hole_", ":")


def template_of(form: Form, call: CallContext) -> str:
    template = apply(form, call)
    assert isinstance(template, str)
    return template


def typed(form: Form) -> Callable[[CallContext], Rendering]:
    """Returns the form with its result cast to the planned type, since a system could choose another."""

    def cast(call: CallContext) -> Rendering:
        made = apply(form, call)
        if isinstance(made, str):
            made = call.sql(made) if isinstance(call.node, Call) else call.aggregate(made)
        return call.typed(made) if call.type.is_numeric or call.type.is_temporal else made

    return cast


def for_each(names: str, *forms: Form) -> dict[str, list[Form]]:
    """Returns the same candidates for several functions. In a template, `{name}` stands for the function's name."""

    def named(form: Form, name: str) -> Form:
        if isinstance(form, Translated):
            return Translated(form.spark.replace("{name}", name))
        return form.replace("{name}", name.upper()) if isinstance(form, str) else form

    return {name: [named(form, name) for form in forms] for name in names.split()}
