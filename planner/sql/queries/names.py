"""This module names the tables and columns of generated SQL."""

from collections.abc import Iterable

from sqlglot import exp


class UniqueNames:
    """A source of names that resemble the wanted ones, fit the engine's limit, and differ in more than case."""

    def __init__(self, most_bytes: int, taken: Iterable[str] = ()) -> None:
        self._most_bytes = most_bytes
        self._taken = {name.casefold() for name in taken}
        self._tries: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        # Some engines refuse a name that ends in a blank, or holds a character beyond the basic plane.
        wanted = "".join(letter for letter in wanted if letter.isprintable() and letter < "\U00010000") or "column"
        name = self._cut(wanted, 0)
        while name.casefold() in self._taken:
            self._tries[wanted] = self._tries.get(wanted, 1) + 1
            suffix = f"_{self._tries[wanted]}"
            name = self._cut(wanted, len(suffix)) + suffix
        self._taken.add(name.casefold())
        return name

    def _cut(self, name: str, spare: int) -> str:
        return name.encode()[: self._most_bytes - spare].decode(errors="ignore").strip() or "column"


def identifier(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


def table_alias(name: str) -> exp.TableAlias:
    return exp.TableAlias(this=identifier(name))


def aliased_table(path: tuple[str, ...], alias: str) -> exp.Table:
    parts = dict(zip(("this", "db", "catalog"), map(identifier, reversed(path)), strict=False))
    return exp.Table(**parts, alias=table_alias(alias))


def qualified_column(table: str, name: str) -> exp.Column:
    return exp.Column(this=identifier(name), table=identifier(table))
