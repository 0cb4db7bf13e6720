"""This module follows an incremental source's rows through a flow, and gathers the conditions that they meet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace

from planner.columns.column import Column
from planner.expressions.logic import FALSE, conjuncts
from planner.expressions.nodes import Call, Expr, Literal, Ref, children, columns_of, origins_of, substitute
from planner.incremental.identity.constraints import MIRRORED, NEGATED, Constraint
from planner.incremental.stored_form import digest_of
from planner.relations import (
    Aggregate,
    Filter,
    Join,
    Leaf,
    Project,
    Relation,
    SetOperation,
    Shared,
    Window,
    nodes,
)
from planner.types import STRING

_KEEP_ORDER = {
    "cast",
    "to_date",
    "date_trunc",
    "trunc",
    "year",
    "unix_seconds",
    "unix_millis",
    "unix_micros",
    "unix_date",
}
_SHIFTS = {"+", "-", "date_add", "date_sub", "add_months", "timestampadd"}
_LONGEST_TEXT = 80


@dataclass(frozen=True)
class CanonicalExpr:
    """The structure of a column or an expression, independent of what the flow's operators and columns are called."""

    text: str  # It holds the values of the parameters, but no secret and not the time.
    form: str  # It holds only the names of the parameters.
    origins: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()  # It depends on these columns of the source.
    cursor: Expr | None = None  # If the term rises with the incremental column, this is the term over that column.


@dataclass(frozen=True)
class TracedCondition:
    term: CanonicalExpr
    constraints: tuple[Constraint, ...] = ()
    bound: Expr | None = None  # If a parameter or the time bounds the cursor, this is the condition over it.
    is_upper: bool = False


@dataclass
class ConditionTracer:
    source: Relation
    given: Mapping[Column, CanonicalExpr]  # These are the source's own columns.
    hidden: frozenset[str]  # The values of these origins are never written out.
    terms: dict[Column, CanonicalExpr] = field(default_factory=dict)
    met: dict[Relation, frozenset[TracedCondition]] = field(default_factory=dict)  # All of its rows have met these.
    conditions: set[TracedCondition] = field(default_factory=set)
    used: set[CanonicalExpr] = field(default_factory=set)
    forms: dict[Relation, str] = field(default_factory=dict)
    _reached: set[Relation] = field(default_factory=set)

    def follow(self, ends: Iterable[Relation]) -> None:
        for node in nodes(*ends):
            if node is self.source or self._reached.intersection(node.inputs):
                self._reached.add(node)
            self._define(node)
            self.terms |= self.given if node is self.source else {}
            copies = isinstance(node, Project)
            terms = [self.term(expr) for expr in node.expressions if not (copies and isinstance(expr, Ref))]
            self.used.update(terms)
            self.met.setdefault(node, self._met(node))
            below = [self.forms[child] for child in node.inputs]
            settings = [getattr(node, each.name) for each in fields(node) if each.name in ("how", "kind", "count")]
            is_plain = isinstance(node, Project | Shared)
            self.forms[node] = below[0] if is_plain else digest_of(settings, [each.form for each in terms], below)

    def term(self, expr: Expr) -> CanonicalExpr:
        if isinstance(expr, Ref):
            return self.terms[expr.column]
        if isinstance(expr, Literal):
            origins = frozenset(origins_of(expr))
            form = ",".join(sorted(origins)) or repr(expr.value)
            return CanonicalExpr(form if origins & self.hidden else repr(expr.value), form, origins)
        head = f"cast {expr.type}" if expr.function == "cast" else expr.function
        return replace(_combined(head, map(self.term, children(expr))), cursor=self._over_cursor(expr))

    def _define(self, node: Relation) -> None:
        match node:
            case Leaf():
                table = ".".join(getattr(getattr(node, "table", None), "path", ())[-1:])
                for column in node.columns:
                    self.terms.setdefault(column, CanonicalExpr(f"{table}.{column.name}", f".{column.name}"))
            case Shared() | Project() | Window() | Aggregate():
                definitions = node.measures if isinstance(node, Aggregate) else node.definitions
                self.terms |= {column: self.term(expr) for column, expr in definitions}
            case SetOperation():
                parts = [part for part in node.parts if part in self._reached] or node.parts
                for at, column in enumerate(node.columns):
                    own = list(dict.fromkeys(self.terms[part.columns[at]] for part in parts))
                    self.terms[column] = own[0] if len(own) == 1 else _combined(node.kind, own)
                self.used.update(self.terms[column] for part in node.parts for column in part.columns)
            case _ if new := [column for column in node.columns if column not in self.terms]:
                given = map(self.term, node.expressions or [Ref(c) for child in node.inputs for c in child.columns])
                self.used.add(whole := _combined(getattr(node, "function", type(node).__name__), given))
                self.terms |= {column: _combined(column.name, [whole]) for column in new}

    def _met(self, node: Relation) -> frozenset[TracedCondition]:
        """A row may take any of the ways from the source, so only what holds on all of them counts."""
        own = (
            {self._condition(part) for part in conjuncts(node.condition)} if isinstance(node, Filter | Join) else set()
        )
        self.conditions |= own
        ways = [child for child in node.inputs if child in self._reached] or node.inputs
        if isinstance(node, Join) and node.how not in ("inner", "semi"):
            ways, own = [node.left] if node.how in ("left", "anti") and node.left in ways else ways, set()
        elif isinstance(node, Join):
            own.update(*(self.met[child] for child in node.inputs if child not in self._reached))
        return frozenset.intersection(*(self.met[child] for child in ways)) | own if ways else frozenset()

    def _condition(self, expr: Expr) -> TracedCondition:
        term = self.term(expr)
        directions = self._directions(expr) if term.origins and columns_of(expr) else None
        if directions is None:
            return TracedCondition(term, tuple(self._constraints(expr, True)))
        bound = substitute(expr, {column: self.terms[column].cursor or Ref(column) for column in columns_of(expr)})
        return TracedCondition(term, (), bound, bool(directions - {">", ">="}))

    def _directions(self, expr: Expr) -> set[str] | None:
        """Returns the operators with which a condition compares the cursor, or None if it does anything else."""
        match expr:
            case _ if not columns_of(expr):
                return set()
            case Call("and" | "or", parts) | Call("coalesce", (_, Literal(False)) as parts):
                found = [self._directions(part) for part in parts]
                return None if None in found else set().union(*filter(None, found))
            case Call("not", (part,)) if (inner := self._directions(part)) is not None and "=" not in inner:
                return {NEGATED[operator] for operator in inner}
            case Call("isnull", (value,)) if self.term(value).cursor:
                return set()
            case Call("=" | "<" | "<=" | ">" | ">=" as operator, (left, right)):
                if self.term(left).cursor and not columns_of(right):
                    return {operator}
                if self.term(right).cursor and not columns_of(left):
                    return {MIRRORED[operator]}
        return None

    def _over_cursor(self, expr: Expr) -> Expr | None:
        if not isinstance(expr, Call) or expr.type == STRING or expr.function not in _KEEP_ORDER | _SHIFTS:
            return None
        varying = [arg for arg in expr.args if columns_of(arg)]
        if len(varying) != 1 or not (cursor := self.term(varying[0]).cursor):
            return None
        if expr.function == "-" and varying[0] is not expr.args[0]:
            return None
        return replace(expr, args=tuple(cursor if arg is varying[0] else arg for arg in expr.args))

    def _constraints(self, expr: Expr, holds: bool) -> Iterator[Constraint]:
        """Yields what follows if the condition is true, or with `holds` false, if it is not true."""
        term = self.term(expr)
        if not term.origins & self.hidden:
            yield Constraint.of(term.text, "=", [holds])
        match expr:
            case Call("not", (part,)) if holds:
                yield from self._constraints(part, False)
            case Call("coalesce", (part, otherwise)) if otherwise == FALSE:
                yield from self._constraints(part, holds)
            case Call("isnotnull", (value,)):
                yield from self._constraints(Call("isnull", (value,), expr.type), not holds)
        if (found := _comparison(expr)) and not term.origins & self.hidden:
            value, operator, constants = found
            yield Constraint.of(self.term(value).text, operator if holds else NEGATED[operator], constants)
            if holds:
                yield from self._constraints(Call("isnull", (value,), expr.type), False)


def _comparison(expr: Expr) -> tuple[Expr, str, list[object]] | None:
    """Returns a condition as a value, an operator and the constants that the value is compared with."""
    match expr:
        case Call("or", parts):
            found = [each for each in map(_comparison, parts) if each and each[1] == "="]
            if len(found) == len(parts) and len({value for value, _, _ in found}) == 1:
                return found[0][0], "=", [constant for _, _, constants in found for constant in constants]
        case Call(operator, (Literal() as constant, value)) if operator in MIRRORED and columns_of(value):
            return _comparison(Call(MIRRORED[operator], (value, constant), expr.type))
        case Call(operator, (value, *others)) if operator in (*MIRRORED, "in"):
            constants = [each.value for each in map(_unwidened, others) if isinstance(each, Literal)]
            if len(constants) == len(others) and None not in constants:
                return _unwidened(value), "=" if operator == "in" else operator, constants
    return None


def _unwidened(expr: Expr) -> Expr:
    match expr:
        case Call("cast", (value,)) if value.type.is_integral and expr.type.is_numeric and not expr.type.is_floating:
            return _unwidened(value)
    return expr


def _combined(head: str, parts: Iterable[CanonicalExpr]) -> CanonicalExpr:
    def joined(texts: Iterable[str]) -> str:
        text = f"{head}({','.join(texts)})"
        return text if len(text) <= _LONGEST_TEXT else digest_of(text)

    terms = list(parts)
    return CanonicalExpr(
        joined(term.text for term in terms),
        joined(term.form for term in terms),
        frozenset[str]().union(*(term.origins for term in terms)),
        frozenset[str]().union(*(term.reads for term in terms)),
    )
