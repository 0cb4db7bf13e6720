"""This module defines the dialect that computes only what the server has been seen to compute as Spark does."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from planner.facts import Facts, Question
from planner.sql.dialect import Dialect, Refusal

if TYPE_CHECKING:
    from planner.expressions.nodes import Expr
    from planner.probing.signatures import AnyCall
    from planner.probing.trials import Query
    from planner.relations import Relation
    from planner.sql.forms import CallContext, Form, Rendering


@dataclass(frozen=True)
class Verdict:
    choice: int | None  # This is the place of the first candidate that gave Spark's answers, if one did.
    reason: str = ""


@dataclass(frozen=True)
class VerdictOn(Question[Verdict]):
    signature: str


def verdicts_by(judge: Callable[[str], Verdict]) -> Facts:
    """Returns facts that take each verdict from `judge`. Afterwards their answers show what has been asked."""
    facts = Facts()
    facts.fetch = lambda questions: facts.answers.update({q: judge(_signature(q)) for q in questions})
    return facts


def _signature(question: Question[Any]) -> str:
    assert isinstance(question, VerdictOn)
    return question.signature


def _unprobed() -> Facts:
    return verdicts_by(lambda _: Verdict(None, "the server has not been probed"))


@dataclass(frozen=True)
class ProbedDialect(Dialect):
    """A dialect whose `functions` and `capabilities` are only claims. Each is used once its probes have passed.

    The connector supplies the verdicts. Without them, the dialect reads tables and does no more.
    """

    verdicts: Facts = field(default_factory=_unprobed, compare=False, repr=False)
    on_trial: str | None = field(default=None, compare=False, repr=False)  # This signature is being probed.

    def forms_for(self, function: str) -> Sequence[Form]:
        """Returns the forms of a function in the order in which they are tried."""
        return [self.functions[function]] if function in self.functions else []

    def spellings_for(self, signature: str) -> Sequence[Any]:
        """Returns the candidates for anything but a function. By default there is one way to write each thing."""
        return [None]

    def own_probes(self, signature: str) -> Sequence[Query] | None:
        """Returns the queries that try a spelling, which has no probes among those that Spark has answered."""
        return None

    def definition_of(self, function: str) -> Form | None:
        """Returns a function in terms of others, which serves where none of its own forms does."""
        return None

    def candidates(self, signature: str) -> Sequence[Any]:
        from planner.probing.signatures import function_of

        function = function_of(signature)
        return self.forms_for(function) if function else self.spellings_for(signature)

    def chosen(self, signature: str) -> Any:
        """Returns the candidate that has given Spark's answers, or refuses."""
        verdict = self.verdicts[VerdictOn(signature)]
        if verdict.choice is None:
            raise Refusal(verdict.reason, is_unproven=True)
        return self.candidates(signature)[verdict.choice]

    def has(self, signature: str) -> bool:
        return self.verdicts[VerdictOn(signature)].choice is not None

    def form_of(self, node: AnyCall) -> Form | None:
        from planner.probing import signatures

        definition = self.definition_of(node.function)
        if not (definition or self.forms_for(node.function)):
            return None
        for operand in () if node.function in ("isnull", "isnotnull") else node.args:
            self.check_operand(operand)
        for needed in signatures.needed_by_call(node):
            self.chosen(needed)
        if not self.forms_for(node.function):
            return definition
        signature = signatures.of_call(node)
        if definition is None or signature == self.on_trial:
            form: Form = self.chosen(signature)
            return form
        return partial(self._or_by_definition, signature, definition)

    def check_key(self, use: str, key: Expr) -> None:
        from planner.probing.signatures import of_key

        self.check_operand(key)
        self._require(of_key(use, key.type))

    def check_operand(self, operand: Expr) -> None:
        """Refuses a stored column for which the probes' constants do not speak."""

    def check_relation(self, node: Relation) -> None:
        from planner.probing.signatures import needed_by_relation

        for signature in needed_by_relation(node):
            self._require(signature)

    def hoping(self, judge: Callable[[str], Verdict] = lambda _: Verdict(0), on_trial: str | None = None) -> Self:
        """Returns the dialect as it would be if the verdicts that are still open were those of `judge`."""

        def verdict(signature: str) -> Verdict:
            known: Verdict | None = self.verdicts.answers.get(VerdictOn(signature))
            return known or judge(signature)

        return replace(self, verdicts=verdicts_by(verdict), on_trial=on_trial)

    def foresee(self, relations: Iterable[Relation]) -> None:
        """Asks at once for the verdicts that these relations will need, so that they share their queries."""
        from planner.sql.queries.builder import QueryBuilder

        builder = QueryBuilder(hopeful := self.hoping())
        for node in relations:
            with suppress(Refusal):
                builder.query(node)
        self.verdicts.require(*hopeful.verdicts.answers)

    def _require(self, signature: str) -> None:
        try:
            self.chosen(signature)
        except Refusal as refusal:
            if refusal.reason.startswith(failed := f"{self} has not passed the probe"):
                raise
            raise Refusal(f"{failed} '{signature}': {refusal.reason}", is_unproven=True) from None

    def _or_by_definition(self, signature: str, definition: Form, call: CallContext) -> Rendering:
        from planner.sql.forms import apply

        try:
            return apply(self.chosen(signature), call)
        except Refusal:
            return apply(definition, call)
