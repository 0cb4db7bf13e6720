"""This module holds what an operator gets while it lowers: its inputs, facts, parameters and a list of problems."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from planner.columns.column import Column
from planner.columns.rules import ColumnRule
from planner.columns.scope import Scope
from planner.columns.shaping import shape
from planner.diagnostics import Diagnostic, FieldPath, Problem
from planner.expressions.build import call, literal
from planner.expressions.carried.keys import order_key
from planner.expressions.nodes import Expr, Literal, Ref, SortKey
from planner.expressions.resolve import Environment, resolve, resolve_condition, resolve_sort_key
from planner.facts import Facts, Missing, Question
from planner.operators.base import Output
from planner.relations import Assertion, Limit, Relation, Sort, Write, select

if TYPE_CHECKING:
    from planner.flow import Flow
    from planner.lowering import Lowering

Lookup = Callable[[tuple[str, ...]], tuple[Column, tuple[str, ...]]]


@dataclass(frozen=True)
class Bindings:
    """The values that one run gives a flow."""

    parameters: Mapping[str, Any] = field(default_factory=dict)  # They are as given: text, or Python values.
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    context: str | None = None
    pushdown: bool = True
    functions: Mapping[str, Any] = field(default_factory=dict)
    columns_only: bool = False  # Nothing will run, so incremental and journal sources do not look at their state.


class Blocked(Exception):
    """Something cannot be lowered, for a reason that has been reported already."""


@dataclass
class Context:
    lowering: Lowering
    key: str  # This is the operator's name in its own flow.
    inputs: dict[str, list[Output]]  # An input has one use for each time that the operator names it.
    diagnostics: list[Diagnostic] = field(default_factory=list)
    needs: list[Question[Any]] = field(default_factory=list)
    roots: list[Write | Assertion] = field(default_factory=list)
    holds_rejects: bool = False  # All of the operator's rows come from `rejected` ports.
    failed: bool = False

    @property
    def name(self) -> str:
        """Returns the `operator=` of every node. Inside a flow that another flow uses, it is the outer operator."""
        return self.lowering.label or self.key

    @property
    def flow(self) -> Flow:
        return self.lowering.flow

    @property
    def facts(self) -> Facts:
        return self.lowering.facts

    @property
    def bindings(self) -> Bindings:
        return self.lowering.bindings

    @property
    def parameters(self) -> Mapping[str, Literal]:
        return self.lowering.values

    def input(self, link: str) -> Output:
        """Takes one use of an input. To use the rows twice, call `shared` on it for each."""
        return self.inputs[link].pop(0)

    @contextmanager
    def at(self, *field: str | int) -> Iterator[None]:
        """Places a problem raised inside at this field."""
        try:
            yield
        except Problem as problem:
            raise problem.within(*field) from None

    @contextmanager
    def attempt(self, *field: str | int) -> Iterator[None]:
        """Records a problem or a missing fact raised inside and goes on, so that all are found. End with `settle`."""
        try:
            yield
        except Problem as problem:
            self.diagnostics.append(problem.within(*field).diagnostic)
            self.failed = True
        except Missing as missing:
            self.needs += missing.questions
            self.failed = True
        except Blocked:
            self.failed = True

    def settle(self) -> None:
        """Stops here if an attempt has failed."""
        if self.failed:
            raise Blocked

    def warn(self, message: str, fix: str | None = None, field: FieldPath = ()) -> None:
        self.diagnostics.append(Diagnostic(message, fix, field=field, severity="warning"))

    def forbid(
        self, rows: Relation, shown: Sequence[Column], message: str, fix: str | None = None, on_samples: bool = False
    ) -> None:
        """Fails the run, before anything is published, if there is such a row."""
        # Under a bare LIMIT a database bets on finding a row soon, with nested loops that take hours if there is none.
        any_order = SortKey(call("if", call("isnull", Ref(shown[0])), literal(1), literal(0)))
        first = select(Limit(Sort(rows, (any_order,), operator=self.name), 1, operator=self.name), shown, self.name)
        self.roots.append(Assertion(first, message, fix, on_samples, operator=self.name))

    def shaped(self, output: Output, rules: Sequence[ColumnRule], first: int = 0) -> Output:
        """Returns the output after column rules. `first` is the index of the first among the operator's own."""
        scope, warnings = shape(output.scope, rules, first)
        self.diagnostics += warnings
        return Output(output.relation, scope)

    def environment(self, scope: Scope | Lookup, every: Callable[[], Sequence[Column]] | None = None) -> Environment:
        """`every` gives the columns that `*` stands for, where `scope` is only a lookup."""
        column = scope.resolve if isinstance(scope, Scope) else scope
        parameters = _Parameters(self, column)
        every = (lambda: scope.columns) if isinstance(scope, Scope) else every
        starred = partial(_starred, every) if every else None
        return Environment(column, parameters, self.facts, self.bindings.now, self.bindings.functions, starred)

    def expression(self, text: str, scope: Scope) -> Expr:
        """Where a list names columns, an awkward name needs no backticks."""
        if not text.isdigit() and (column := scope.get(text)):
            return Ref(column)
        return resolve(text, self.environment(scope))

    def condition(self, text: str, scope: Scope, *field: str | int) -> Expr:
        with self.at(*field):
            return resolve_condition(text, self.environment(scope))

    def sort_keys(self, texts: Sequence[str], scope: Scope | Lookup, field: str) -> tuple[SortKey, ...]:
        keys = []
        for index, text in enumerate(texts):
            with self.attempt(field, index):
                column = scope.get(text) if isinstance(scope, Scope) else None
                key = SortKey(order_key(Ref(column))) if column else resolve_sort_key(text, self.environment(scope))
                if isinstance(key.expr, Literal) and text.split()[0].isdigit():
                    raise Problem(f"'{text}' is a constant, so it orders nothing", "Name the column.")
                keys.append(key)
        self.settle()
        return tuple(keys)


def _starred(every: Callable[[], Sequence[Column]], star: exp.Expr) -> Sequence[Column]:
    if not isinstance(star, exp.Star) or any(star.args.values()):
        raise Problem("only a plain * can stand for columns here", "Name the columns, or use the sql operator.")
    return every()


@dataclass(frozen=True)
class _Parameters(Mapping[str, Expr]):
    """The flow's parameters as expressions. One of type `condition` is read over the columns at hand."""

    context: Context
    column: Lookup
    inside: frozenset[str] = frozenset()

    def __getitem__(self, name: str) -> Expr:
        value = self.context.parameters[name]
        if self.context.flow.parameters[name].type != "condition":
            return value
        if value.value is None and name in self.context.lowering.values.unbound:
            raise Blocked
        if name in self.inside:
            raise Problem(f"the condition :{name} refers to itself")
        inner = replace(self, inside=self.inside | {name})
        environment = replace(self.context.environment(self.column), parameters=inner)
        try:
            return resolve_condition(value.value or "", environment)
        except Problem as problem:
            raise Problem(f"in :{name}, {problem.diagnostic.message}", problem.diagnostic.fix) from None

    def __contains__(self, name: object) -> bool:
        return name in self.context.parameters

    def __iter__(self) -> Iterator[str]:
        return iter(self.context.parameters)

    def __len__(self) -> int:
        return len(self.context.parameters)
