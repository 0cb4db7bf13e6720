"""Candidates for LIKE and the regular expressions, and the flavour of regular expressions that their verdicts make."""

from dataclasses import dataclass

from planner.expressions.regex import Regex
from planner.probing.candidates.templates import Candidates, translated
from planner.probing.dialect import ProbedDialect
from planner.sql.forms import CallContext, Rendering, Tree, apply
from planner.sql.regex import RegexFlavour
from planner.sql.standard import STANDARD
from planner.sql.standard.date_formats import READERS
from planner.sql.standard.patterns import like_constant, like_pieces


@dataclass(frozen=True)
class RegexFunction:
    """A function's standard form, with a template in Spark's SQL or in the system's own for the flavour to use."""

    template: str
    is_spark: bool = False
    reference: str = "\\"  # This comes before a group's number in a replacement.

    def __call__(self, call: CallContext) -> Rendering:
        return apply(STANDARD[call.name], call)


class ProbedRegex(RegexFlavour):
    """The syntax that most libraries share, which cannot look ahead."""

    looks_ahead = False

    def __init__(self, dialect: ProbedDialect) -> None:
        self._dialect = dialect

    @property
    def search(self) -> str:  # type: ignore[override]
        return self._template("rlike(string, string)")

    @property
    def replace_all(self) -> str:  # type: ignore[override]
        return self._template(_REPLACE)

    @property
    def replace_if_found(self) -> str:  # type: ignore[override]
        return f"CASE WHEN :found THEN {self.replace_all} END"

    @property
    def replacement_specials(self) -> str:  # type: ignore[override]
        return "\\" + self._reference

    def reference(self, group: int) -> str:
        return f"{self._reference}{group}"

    def extract(self, call: CallContext, regex: Regex, group: int) -> Tree:
        return call.sql(self._template("regexp_extract(string, string, int)"), pattern=regex.text, group=group)

    @property
    def _reference(self) -> str:
        function: RegexFunction = self._dialect.chosen(_REPLACE)
        return function.reference

    def _template(self, signature: str) -> str:
        function: RegexFunction = self._dialect.chosen(signature)
        return translated(function.template, self._dialect.sqlglot) if function.is_spark else function.template


def _like(call: CallContext) -> Tree:
    return like_constant(call, call.tree(call["text"]), call.constant("pattern"))


def _like_with_backslashes(call: CallContext) -> Tree:
    return call.sql(":text LIKE :pattern", pattern=call.constant("pattern"))


def _like_without_classes(call: CallContext) -> Tree:
    """This form serves a system in whose patterns a square bracket begins a class."""
    pieces = like_pieces(call.constant("pattern"))
    marked = "".join(wild or ("!" + plain if plain in "!%_[" else plain) for wild, plain in pieces)
    return call.sql(":text LIKE :pattern ESCAPE '!'", pattern=marked)


_REPLACE = "regexp_replace(string, string, string, int)"
_REPLACERS = ("REGEXP_REPLACE(:text, :pattern, :new)", "REGEXP_REPLACE(:text, :pattern, :new, 'g')")

CANDIDATES: Candidates = {
    "like": [_like, _like_with_backslashes, _like_without_classes],
    "rlike": [RegexFunction(":text RLIKE :pattern", is_spark=True), RegexFunction("REGEXP_INSTR(:text, :pattern) > 0")],
    "regexp_replace": [RegexFunction(template, reference=mark) for template in _REPLACERS for mark in "$\\"],
    "regexp_extract": [RegexFunction("REGEXP_EXTRACT(:text, :pattern, :group)")],
    **{name: [STANDARD[name]] for name in ("regexp_substr", *READERS.split())},
}
