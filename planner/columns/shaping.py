"""This module applies column rules and patterns to a scope, where names may be qualified or ambiguous."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from planner.columns.column import Column
from planner.columns.patterns import has_type, pattern
from planner.columns.rules import ColumnRule
from planner.columns.scope import Scope
from planner.diagnostics import Diagnostic, Problem, suggest


def matching(scope: Scope, text: str, regex: bool = False) -> list[Column]:
    """Returns the columns that a pattern matches by their present names, or else upstream, as `orders.*` does."""
    wanted = pattern(text, regex)
    if wanted.is_exact and (column := scope.get(text)):
        return [column]
    if found := [column for column in scope.columns if wanted.matches(column.name)]:
        return found
    qualifier, _, rest = text.rpartition(".")
    if regex or not (origin := scope.ancestor(qualifier)):
        return []
    names = [rest] if wanted.is_exact else filter(pattern(rest).matches, origin.names)
    visible = set(scope.columns)
    return [column for name in names if (column := scope.qualified(qualifier, name)) and column in visible]


def chosen(scope: Scope, patterns: Iterable[str], type: str | None = None, regex: bool = False) -> list[Column]:
    """Returns the columns that a list of names and patterns gives, in its order. A plain name must be there."""
    columns: dict[Column, None] = {}
    for text in patterns:
        found = matching(scope, text, regex)
        if not found and pattern(text, regex).is_exact:
            found = [scope.column(text)]
        columns.update((column, None) for column in found if has_type(column.type, type))
    return list(columns)


def shape(scope: Scope, rules: Sequence[ColumnRule], first: int = 0) -> tuple[Scope, list[Diagnostic]]:
    """Returns the scope after the rules, and warnings. `first` is the index of the first rule among its operator's."""
    warnings: list[Diagnostic] = []
    index = 0
    while index < len(rules):
        scope, done = _rename_plainly(scope, islice(rules, index, None))
        if not done:
            try:
                scope, found = _apply(scope, rules[index])
            except Problem as problem:
                raise problem.within("columns", first + index) from None
            warnings += (replace(each, field=("columns", first + index, *each.field)) for each in found)
        index += done or 1
    return scope, warnings


def _rename_plainly(scope: Scope, rules: Iterable[ColumnRule]) -> tuple[Scope, int]:
    """Does a run of `{rename: a, to: b}` in one pass, since a wide table may have one for each column."""
    columns, places, done = list(scope.columns), {name.casefold(): at for at, name in enumerate(scope.names)}, 0
    for rule in rules if len(places) == len(columns) else ():
        old, new = rule.rename or "", rule.to or ""
        is_plain = not (rule.regex or rule.type or rule.case or "$" in new) and pattern(old).is_exact
        if not is_plain or old.casefold() not in places or new.casefold() in places:
            break
        at = places[new.casefold()] = places.pop(old.casefold())
        columns[at], done = columns[at].renamed(new), done + 1
    return scope.then(columns) if done else scope, done


def _apply(scope: Scope, rule: ColumnRule) -> tuple[Scope, list[Diagnostic]]:
    """A name to drop or rename may have drifted away, so its absence is only a warning."""
    if rule.include:
        return _keep(scope, chosen(scope, rule.include, rule.type, rule.regex)), []
    matched: dict[Column, None] = {}
    warnings = []
    for text in rule.patterns:
        found = matching(scope, text, rule.regex)
        if not found and pattern(text, rule.regex).is_exact:
            message, fix = f"there is no column '{text}' to {rule.action}", suggest(text, scope.names, "columns")
            warnings.append(Diagnostic(message, fix, field=(rule.action,), severity="warning"))
        matched.update((column, None) for column in found if has_type(column.type, rule.type))
    if rule.exclude:
        return _keep(scope, [column for column in scope.columns if column not in matched]), warnings
    names = rule.renamed(scope.names, {at for at, column in enumerate(scope.columns) if column in matched})
    columns = (old if old.name == new else old.renamed(new) for old, new in zip(scope.columns, names, strict=True))
    return scope.then(columns), warnings


def _keep(scope: Scope, columns: list[Column]) -> Scope:
    if not columns:
        raise Problem("the rule leaves no column", f"The columns are: {', '.join(scope.names[:30])}.")
    return scope.then(columns)
