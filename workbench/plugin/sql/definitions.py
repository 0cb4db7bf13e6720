"""This module reads the CREATE statements that a catalog keeps, for the parts of a table that it lists nowhere else.

The statements are known to be valid, and their expressions must stay as they were written. So they are only split into
words, where a parenthesis with all that it holds is one word.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from planner.sql.identifiers import Path
from planner.structure.model import Check, Index, IndexPart, Reference, Sql

_COMMENT = r"--[^\n]*|/\*.*?(?:\*/|$)"
_NAME = r'"(?:[^"]|"")*"|`(?:[^`]|``)*`'
STANDARD = re.compile(rf"{_COMMENT}|{_NAME}|'(?:[^']|'')*'|\[[^\]]*\]|[\w$]+|\S", re.S)
WITH_BACKSLASHES = re.compile(rf"/\*.*?\*/|{_NAME}|'(?:[^'\\]|''|\\.)*'|[\w$]+|\S", re.S)
_CONSTRAINTS = ("CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN")


@dataclass
class Word:
    statement: str = field(repr=False)
    start: int
    end: int
    inner: list[Word] = field(default_factory=list)  # These are the words within a parenthesis.

    @property
    def text(self) -> str:
        return self.statement[self.start : self.end]

    @property
    def name(self) -> str:
        text = self.text
        return text[1:-1].replace(text[0] * 2, text[0]) if text[0] in "\"`'" else text.strip("[]")

    @property
    def items(self) -> list[Clause]:
        """Returns what lies between the commas of a parenthesis."""
        return [Clause(list(words)) for is_comma, words in groupby(self.inner, lambda w: w.text == ",") if not is_comma]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(item.words[0].name for item in self.items)


@dataclass(frozen=True)
class Clause:
    words: Sequence[Word]

    @classmethod
    def of(cls, statement: str, lexer: re.Pattern[str] = STANDARD) -> Clause:
        open = [Word(statement, 0, len(statement))]
        for found in lexer.finditer(statement):
            if found[0] == ")":
                open.pop().end = found.end()
            elif not found[0].startswith(("--", "/*")):
                open[-1].inner.append(word := Word(statement, *found.span()))
                open += [word] * (found[0] == "(")
        return cls([word for word in open[0].inner if word.text != ";"])

    def __bool__(self) -> bool:
        return bool(self.words)

    @property
    def text(self) -> str:
        return self.words[0].statement[self.words[0].start : self.words[-1].end] if self.words else ""

    @property
    def first(self) -> str:
        return self.words[0].text.upper() if self.words else ""

    @property
    def is_constraint(self) -> bool:
        return self.first in _CONSTRAINTS

    @property
    def from_parenthesis(self) -> Clause:
        return Clause(next((self.words[at:] for at, word in enumerate(self.words) if word.text[0] == "("), ()))

    @property
    def value(self) -> str:
        """Returns the first words, up to a space, such as `-1` or `now(6)`."""
        pairs = enumerate(zip(self.words, self.words[1:], strict=False), 1)
        return Clause(self.words[: next((at for at, (a, b) in pairs if a.end < b.start), None)]).text

    def places(self, keywords: str) -> Iterator[int]:
        wanted, texts = keywords.split(), [word.text.upper() for word in self.words]
        return (at for at in range(len(texts)) if texts[at : at + len(wanted)] == wanted)

    def has(self, keywords: str) -> bool:
        return next(self.places(keywords), None) is not None

    def after(self, keywords: str) -> Clause:
        return Clause(next((self.words[at + len(keywords.split()) :] for at in self.places(keywords)), ()))

    def name_before(self, at: int) -> str:
        """Returns the name of the constraint that begins at this word."""
        return self.words[at - 1].name if at > 1 and self.words[at - 2].text.upper() == "CONSTRAINT" else ""


def checks_in(definition: Clause) -> list[Check]:
    return [
        Check(definition.name_before(at), Sql(Clause(definition.words[at + 1].inner).text))
        for at in definition.places("CHECK")
    ]


def references_in(definition: Clause, path_of: Callable[[Path], Path]) -> Iterator[Reference]:
    """Yields the foreign keys of a column, or of a constraint. `referenced` is empty for the parent's primary key."""
    words, places = definition.words, list(definition.places("REFERENCES"))
    for at, end in zip(places, [*places[1:], None], strict=False):
        is_listed, rest = definition.is_constraint, Clause(words[at + 1 : end])
        length = 1
        while Clause(rest.words[length:]).first == ".":
            length += 2
        is_deferred = rest.has("DEFERRABLE INITIALLY DEFERRED") and not rest.has("NOT DEFERRABLE")
        yield Reference(
            definition.name_before(at - 3 * is_listed),
            words[at - 1].names if is_listed else (words[0].name,),
            path_of(tuple(word.name for word in rest.words[:length:2])),
            rest.words[length].names if Clause(rest.words[length:]).first.startswith("(") else (),
            _action(rest.after("ON DELETE")),
            _action(rest.after("ON UPDATE")),
            "DEFERRABLE INITIALLY DEFERRED" * is_deferred,
        )


def index_parts(parenthesis: Word, columns: Sequence[str]) -> tuple[IndexPart, ...]:
    """A part with a collation of its own counts as an expression."""
    spelt = {name: column for fold in (str.casefold, str) for column in columns for name in [fold(column)]}

    def part(item: Clause) -> IndexPart:
        first, *rest = (word for word in item.words if word.text.upper() not in ("ASC", "DESC"))
        prefix = int(rest.pop().text[1:-1]) if rest and re.fullmatch(r"\(\d+\)", rest[-1].text) else None
        return IndexPart(
            None if rest else spelt.get(first.name, spelt.get(first.name.casefold())), item.has("DESC"), prefix
        )

    return tuple(map(part, parenthesis.items))


def created_index(name: str, statement: str, columns: Sequence[str]) -> Index:
    """Reads a CREATE INDEX statement."""
    whole = Clause.of(statement)
    body = whole.from_parenthesis
    return Index(
        name,
        "unique index" if whole.has("CREATE UNIQUE") else "index",
        index_parts(body.words[0], columns),
        Sql(where) if (where := body.after("WHERE").text) else None,
        own=Sql(body.text),
    )


def _action(clause: Clause) -> str:
    length = 2 if clause.first in ("SET", "NO") else 1
    return " ".join(word.text.upper() for word in clause.words[:length]) or "NO ACTION"
