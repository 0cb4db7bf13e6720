"""This module fills in `${name}`, `${step.output}` and `${env.NAME}`. What is filled in is never parsed again."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from planner.diagnostics import Problem, suggest
from planner.templates import PIPELINE_SYNTAX
from workbench.base import secrets
from workbench.jobs.pipelines.values import Value, ValueScope

BOUND_NAME = re.compile(r"(?<![\w:]):(\w+)")  # This matches `:name` in SQL or in an expression.

_DECLARE = "Declare it under `parameters`, or give it with -p."
_NOTES = ("SYS.ERROR_MESSAGE", "SYS.FAILED_STEP", "SYS.COMMENT")


class Reference(NamedTuple):
    text: str
    name: str | None  # This is None for a value from outside the workspace.

    def value(self, names: ValueScope, field: str = "") -> Value:
        """Returns the value. One from outside the workspace is a secret if `field` is named like a password."""
        if self.name is None:
            found = Value.of(secrets.expand(self.text, names.root, field))
            return Value(found.literal, found.is_private or secrets.names_secret(self.text, field))
        if "." in self.name:
            return names.dotted(self.name.split("."))
        if self.name not in names.parameters:
            fix = suggest(self.name, names.parameters, "parameters or variables") if names.parameters else _DECLARE
            raise Problem(
                f"there is no parameter or variable '{self.name}'", f"{fix} For the text itself, write ${self.text}."
            )
        return names.parameters[self.name]

    def filled(self, names: ValueScope, field: str = "") -> str:
        text = self.value(names, field).text
        if text is None and (self.name or "").upper().endswith(_NOTES):  # A missing note must not keep an alarm quiet.
            return ""
        if text is None:
            raise Problem(f"{self.text} is null, so it cannot stand in text", "Use coalesce in an expression step.")
        return text


def pieces(template: str) -> Iterator[str | Reference]:
    for piece in PIPELINE_SYNTAX.parse(template):
        yield piece if isinstance(piece, str) else Reference(piece.text, None if piece.is_external else piece.name)


def references(template: str) -> list[Reference]:
    return [piece for piece in pieces(template) if isinstance(piece, Reference)]


def dotted_names_in(text: str, is_expression: bool) -> set[str]:
    """Returns the dotted names that a template or an expression reads, in lower case."""
    names = PIPELINE_SYNTAX.names(text)
    if is_expression:
        from planner.expressions.parse import parse_expression
        from planner.expressions.syntax import name_parts

        with suppress(Problem):  # Validation reports it.
            names |= {".".join(name_parts(node)) for node in parse_expression(text).walk()}
    return {name.casefold() for name in names if "." in name}


def lone_reference(template: str) -> Reference | None:
    return found[0] if (found := references(template)) and found[0].text == template else None


def fill(template: str, names: ValueScope, field: str = "", quote: Callable[[str], str] = str) -> str:
    return "".join(piece if isinstance(piece, str) else quote(piece.filled(names, field)) for piece in pieces(template))


def exposure(reference: Reference) -> Problem:
    message = f"{reference.text} holds a secret, and others can read a process's arguments"
    return Problem(message, "Pass it under `env`, and have the program read it there.")


def refuse_secrets(templates: Iterable[str], names: ValueScope) -> None:
    """Refuses secrets among a program's arguments. Validation cannot know what outputs and variables will hold."""
    for reference in (found for template in templates for found in references(template)):
        if reference.value(names).is_private:
            raise exposure(reference)


def fill_path(template: str, names: ValueScope) -> str:
    """Fills in a path. A value may begin it, but a later one cannot lead out of the folder before it."""
    first, *rest = *pieces(template), ""
    start = first if isinstance(first, str) else "/"
    written = "".join(piece if isinstance(piece, str) else "x" for piece in rest)
    filled = "".join(piece if isinstance(piece, str) else piece.filled(names) for piece in rest)
    if PurePath(start + filled).parts.count("..") > PurePath(start + written).parts.count(".."):
        raise Problem(f"a value in {template} would lead out of its folder, through '..'")
    return fill(template, names)


def value_of(template: str | None, names: ValueScope, field: str = "") -> Value:
    """Returns a template's value. A lone reference keeps its value's type, and may be null."""
    if template is None:
        return Value.of(None)
    if reference := lone_reference(template):
        return reference.value(names, field)
    secret = any(reference.value(names, field).secret for reference in references(template))
    return Value.of(fill(template, names, field), secret=secret)
