"""This module is the one parser of `${name}` in text. `$${name}` stands for the text `${name}`.

Each kind of file fills in only the names that it can have. All else stays as it was written, because passwords, SQL
and patterns have dollar signs of their own.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_EXTERNAL = r"(?:env|file|keyring)\.[^}]+"


class Placeholder(NamedTuple):
    """One `${name}` in a text."""

    name: str
    start: int

    @property
    def text(self) -> str:
        return f"${{{self.name}}}"

    @property
    def is_external(self) -> bool:
        """Returns whether it names an environment variable, a file or an entry of the keyring."""
        return bool(re.fullmatch(_EXTERNAL, self.name))


class TemplateSyntax:
    """The placeholders whose names match a pattern. With `escapes_all`, `$${` is an escape before any text."""

    def __init__(self, names: str, escapes_all: bool = False) -> None:
        escaped = r"\$\{" if escapes_all else rf"\$\{{(?:{names})\}}"
        self._token = re.compile(rf"\$(?P<escaped>{escaped})|\$\{{(?P<name>{names})\}}")
        self._escapable = re.compile(escaped)

    def is_template(self, text: str) -> bool:
        """Returns whether the text has a placeholder or an escape, so that `fill` has work to do."""
        return bool(self._token.search(text))

    def parse(self, text: str) -> Iterator[str | Placeholder]:
        """Yields the plain texts, with their escapes undone, and the placeholders between them."""
        position = 0
        for found in self._token.finditer(text):
            if found.start() > position:
                yield text[position : found.start()]
            yield found["escaped"] or Placeholder(found["name"], found.start())
            position = found.end()
        if position < len(text):
            yield text[position:]

    def placeholders(self, text: str) -> list[Placeholder]:
        return [piece for piece in self.parse(text) if isinstance(piece, Placeholder)]

    def names(self, text: str) -> set[str]:
        return {placeholder.name for placeholder in self.placeholders(text)}

    def fill(self, text: str, value: Callable[[Placeholder], str]) -> str:
        """Replaces each placeholder by its value, which is never parsed in turn."""
        return "".join(piece if isinstance(piece, str) else value(piece) for piece in self.parse(text))

    def renamed(self, text: str, old: str, new: str) -> str:
        """Returns the template with each `${old.x}` changed to `${new.x}`, in whatever case it was written."""

        def token(found: re.Match[str]) -> str:
            first, dot, rest = (found["name"] or "").partition(".")
            return f"${{{new}.{rest}}}" if dot and first.casefold() == old.casefold() else found[0]

        return self._token.sub(token, text)

    def escape(self, text: str) -> str:
        """Returns the template that `fill` turns into exactly this text."""
        return self._escapable.sub(r"$\g<0>", text)


SETTINGS_SYNTAX = TemplateSyntax(_EXTERNAL)
FLOW_SYNTAX = TemplateSyntax(r"[^\W\d][\w.]*")
# A step's name may have hyphens. A shell script needs the escape for its own expansions, such as $${HOME:-/}.
PIPELINE_SYNTAX = TemplateSyntax(rf"{_EXTERNAL}|(?!\d+\}})\w[\w.-]*", escapes_all=True)
