"""This module describes what is wrong with a definition, where it is, and what to do about it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Literal

FieldPath = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class Diagnostic:
    message: str
    fix: str | None = None
    operator: str | None = None  # In a pipeline this names a step.
    field: FieldPath = ()  # The path starts at the operator, or at the document when there is no operator.
    span: tuple[int, int] | None = None  # This is a range of characters in the field's text.
    severity: Literal["error", "warning", "note"] = "error"
    file: str | None = None
    line: int | None = None
    choices: tuple[tuple[str, str], ...] = ()  # The field could take these values, each with what it would give.

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        subject = ".".join(str(part) for part in (self.operator, *self.field) if part is not None)
        text = ": ".join(part for part in (place, subject, self.message.rstrip(".")) if part)
        return ("\n" if "\n" in text else ". ").join((text, self.fix)) if self.fix else text


class Problem(Exception):
    """Carries a diagnostic up to the operator that turns it into a value."""

    def __init__(self, message: str, fix: str | None = None, **where: Any) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(message, fix, **where)

    def within(self, *field: str | int) -> "Problem":
        self.diagnostic = replace(self.diagnostic, field=(*field, *self.diagnostic.field))
        return self

    def __str__(self) -> str:
        return str(self.diagnostic)


def suggest(word: str, choices: Iterable[str], noun: str = "names") -> str:
    """Returns the likely fix for a misspelt word: the nearest choice, or else the choices there are."""
    spellings = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(word.casefold(), spellings, n=1):
        return f"Did you mean '{spellings[nearest[0]]}'?"
    if not spellings:
        return f"There are no {noun}."
    shown = list(spellings.values())[:30]
    return f"The {noun} are: {', '.join(shown)}{', ...' if len(shown) < len(spellings) else '.'}"
