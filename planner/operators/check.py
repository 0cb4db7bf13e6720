from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from planner.columns.joining import JoinNames
from planner.columns.shaping import chosen
from planner.definition import Definition, ExpressionText, InputName, NamePattern, OneOrMore
from planner.diagnostics import FieldPath, Problem
from planner.expressions.build import call, literal, window
from planner.expressions.carried.keys import group_key
from planner.expressions.logic import TRUE, all_of, any_of
from planner.expressions.nodes import Expr, Ref
from planner.expressions.properties import can_raise
from planner.expressions.resolve import resolve_condition
from planner.formats import REJECT_REASON
from planner.operators.base import Operator, Output
from planner.operators.computing import column_for, project, require_comparable, take_windows
from planner.operators.context import Context
from planner.operators.matching import exists_join, is_unique
from planner.operators.rejects import REJECTED, RejectLimit, reject_columns, split_rejects
from planner.relations import Relation
from planner.types import STRING

_NO_REASON = literal(None, STRING)


class Rule(Definition):
    """A rule that is more than a condition."""

    not_null: OneOrMore[NamePattern] = ()
    """None of these columns may be null."""
    unique: OneOrMore[NamePattern] = ()
    """No other row may have the same values in these columns. A key with a null in it passes."""
    exists: InputName | None = None
    """An input in which the row must have a match, by `condition`."""
    condition: ExpressionText | None = None
    """With `exists`, which rows match."""

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(map(bool, (self.not_null, self.unique, self.exists or self.condition))) != 1:
            raise ValueError("a rule is a condition, or has exactly one of not_null, unique and exists")
        if self.exists and not self.condition:
            raise ValueError("`exists` needs a `condition` that says which rows match")
        return self


class CheckOperator(Operator):
    """Sends the rows that keep every rule to `passed`, and the others, with their `_reason`, to `rejected`."""

    type: Literal["check"] = "check"
    input: InputName
    """The rows to check."""
    rules: Annotated[dict[str, ExpressionText | Rule], Field(min_length=1)]
    """Each rule's name, and a condition that must be true or one of the other kinds."""
    max_rejects: RejectLimit = "0"
    """How many rows may be rejected before the run fails: `10`, or `0.5%`."""

    @property
    def ports(self) -> tuple[str, ...]:
        return ("passed", REJECTED)

    @classmethod
    def links_in(cls, data: Any) -> list[tuple[FieldPath, str]]:
        rules = data.get("rules") if isinstance(data.get("rules"), dict) else {}
        others = {name: dict(rule).get("exists") for name, rule in rules.items() if isinstance(rule, Rule | dict)}
        exists = [(("rules", name, "exists"), link) for name, link in others.items() if link and isinstance(link, str)]
        return [*super().links_in(data), *exists]

    def lower(self, context: Context) -> dict[str, Output]:
        rows = context.input(self.input)
        relation, tests = rows.relation, dict[str, Expr]()
        for name, rule in self.rules.items():
            with context.attempt("rules", name):
                relation, tests[name] = self._test(context, Output(relation, rows.scope), rule)
        context.settle()
        relation, taken = take_windows(relation, list(tests.values()), context.name)
        reason = _reason(dict(zip(tests, taken, strict=True)))
        if unreadable := reject_columns(rows.scope).get(REJECT_REASON):
            reason = call("coalesce", Ref(unreadable), reason)
        column = column_for(REJECT_REASON, reason)
        definitions = [*((kept, Ref(kept)) for kept in rows.scope.reachable), (column, reason)]
        judged = Output(project(relation, definitions, context.name), rows.scope)
        passed, rejected = split_rejects(context, judged, column, self.max_rejects)
        return {"passed": passed, REJECTED: rejected}

    def _test(self, context: Context, rows: Output, rule: str | Rule) -> tuple[Relation, Expr]:
        if isinstance(rule, str):
            return rows.relation, resolve_condition(rule, context.environment(rows.scope), windows=True)
        if rule.exists:
            other = context.input(rule.exists)
            both = JoinNames(rows.scope, other.scope, self.input, rule.exists).scope()
            matches = context.condition(rule.condition or "", both, "condition")
            join, has_match = exists_join(other.relation, matches, context.name)
            return join.to(rows.relation), has_match
        if rule.condition:
            return rows.relation, context.condition(rule.condition, rows.scope, "condition")
        with context.at("unique" if rule.unique else "not_null"):
            columns = chosen(rows.scope, rule.unique or rule.not_null)
            if not columns:
                raise Problem("no column matches", f"The columns are: {', '.join(rows.scope.names[:30])}.")
            values = tuple(map(Ref, columns))
            if rule.not_null:
                return rows.relation, all_of(call("isnotnull", value) for value in values)
            require_comparable(columns)
            if is_unique(rows.relation, set(columns)):
                return rows.relation, TRUE
            keys = tuple(map(group_key, values))
        is_alone = call("=", window("count", partition=keys), literal(1))
        return rows.relation, any_of([*(call("isnull", value) for value in values if value.column.nullable), is_alone])


def _reason(tests: dict[str, Expr]) -> Expr:
    """Returns the rules that a row breaks, or null. A rule that could raise sees only rows that kept those before."""
    parts, earlier = [], list[Expr]()
    for name, test in tests.items():
        part = call("if", test, _NO_REASON, literal(name))
        for guard in reversed(earlier) if can_raise(test) else ():
            part = call("if", guard, part, _NO_REASON)
        parts.append(part)
        earlier.append(test)
    return call("nullif", call("concat_ws", literal(", "), *parts), literal("")) if len(parts) > 1 else parts[0]
