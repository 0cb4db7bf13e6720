"""Column rules keep, drop and rename columns by pattern. They never touch a value."""

import re
from collections.abc import Callable, Container, Sequence
from typing import Literal, Self

from pydantic import model_validator

from planner.columns.patterns import pattern
from planner.definition import Definition, NamePattern, OneOrMore, TypeName
from planner.diagnostics import Problem


class ColumnRule(Definition):
    """One of `include`, `exclude` and `rename`."""

    include: OneOrMore[NamePattern] = ()
    """Keeps only the columns that match, in the order of the patterns."""
    exclude: OneOrMore[NamePattern] = ()
    """Drops the columns that match."""
    rename: NamePattern | None = None
    """Renames the columns that match, by `to`, `case` or both."""
    to: str | None = None
    """The new name. `$1` and `$2` are what the wildcards matched, and `$0` is the old name."""
    case: Literal["lower", "upper", "snake"] | None = None
    """The letter case of the new name. `snake` turns `Unit Price` and `unitPrice` into `unit_price`."""
    type: TypeName | None = None
    """Matches only columns of this type, or of a family: `numeric`, `integral`, `floating`, `temporal`, `nested`."""
    regex: bool = False
    """Reads the patterns as regular expressions."""

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(map(bool, (self.include, self.exclude, self.rename))) != 1:
            raise ValueError("a column rule has exactly one of include, exclude and rename")
        if bool(self.rename) != bool(self.to or self.case):
            raise ValueError("rename needs to or case" if self.rename else "to and case go with rename")
        try:
            for text in self.patterns:
                pattern(text, self.regex).check(self.to or "")
        except Problem as problem:
            raise ValueError(str(problem).rstrip(".")) from None
        return self

    @property
    def action(self) -> str:
        return "rename" if self.rename else "include" if self.include else "exclude"

    @property
    def patterns(self) -> tuple[str, ...]:
        return (self.rename,) if self.rename else self.include or self.exclude

    def renamed(self, names: Sequence[str], matched: Container[int]) -> list[str]:
        """Returns the names after this rule has renamed those at the matched positions."""
        after = [self._new_name(name) if at in matched else name for at, name in enumerate(names)]
        owners: dict[str, int] = {}
        for at, new in enumerate(after):
            if (first := owners.setdefault(new.casefold(), at)) != at and (first in matched or at in matched):
                fix = "Narrow the pattern, or exclude one of them first."
                raise Problem(f"'{names[first]}' and '{names[at]}' would both be named '{new}'", fix)
        return after

    def _new_name(self, name: str) -> str:
        text = self.patterns[0]
        new = pattern(text, self.regex).rename(name, self.to or "$0")
        if new is None:  # The rule matched a qualified name, such as `orders.*`.
            unqualified = pattern(text.rpartition(".")[2])
            new = (unqualified if unqualified.matches(name) else pattern("*")).rename(name, self.to or "$0")
        if not (new := _CASES[self.case](new or "")):
            raise Problem(f"the rule leaves '{name}' without a name", "Narrow the pattern, or add text to `to`.")
        return new


def apply_rules(rules: Sequence[ColumnRule], names: Sequence[str]) -> list[tuple[int, str]]:
    """Returns the position and the new name of each column that the rules leave of one file's header.

    Files differ, so a rule that matches nothing does nothing. The rules have no `type`, which is not known yet.
    """
    columns = list(enumerate(names))
    for index, rule in enumerate(rules):
        try:
            patterns = [pattern(text, rule.regex) for text in rule.patterns]
            matched = {at: None for wanted in patterns for at, (_, name) in enumerate(columns) if wanted.matches(name)}
            if rule.rename:
                renamed = rule.renamed([name for _, name in columns], matched)
                columns = [(position, name) for (position, _), name in zip(columns, renamed, strict=True)]
            else:
                kept = matched if rule.include else (at for at in range(len(columns)) if at not in matched)
                columns = [columns[at] for at in kept]
        except Problem as problem:
            raise problem.within("columns", index) from None
    return columns


def snake_case(name: str) -> str:
    split = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name)
    return re.sub(r"[\W_]+", "_", split).strip("_").lower()


_CASES: dict[str | None, Callable[[str], str]] = {
    None: str,
    "lower": str.lower,
    "upper": str.upper,
    "snake": snake_case,
}
