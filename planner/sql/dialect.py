"""This module defines the Dialect, which is all that the planner knows of a system that computes SQL."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Literal

if TYPE_CHECKING:
    from planner.expressions.nodes import AggregateCall, Call, Expr, WindowCall
    from planner.relations import Relation
    from planner.sql.capabilities import Capabilities
    from planner.sql.checksums import Checksums
    from planner.sql.collation import Collation
    from planner.sql.forms import Form, Forms
    from planner.sql.literals import Literals
    from planner.sql.native_types import NativeTypes
    from planner.sql.regex import RegexFlavour
    from planner.structure.ddl import Ddl
    from planner.writes.statements import Writes


@dataclass(frozen=True)
class Dialect:
    """A frozen value that is made from a server's version, and is carried in the facts.

    No default is optimistic. A dialect computes no function, compares no text and writes no table until it says how.
    Each part is imported when it is first used, which keeps a small run's start short.
    """

    version: tuple[int, ...] = ()
    traits: frozenset[str] = frozenset()  # These are the facts that the version does not tell, such as "utf8".

    name: ClassVar[str]  # This is the connection's `type`, and the mark on its native types.
    title: ClassVar[str]  # Messages use this name.
    sqlglot: ClassVar[str] = ""  # sqlglot parses and prints the SQL with the dialect of this name.
    default_schema: ClassVar[str] = ""  # A table that names no schema is in this one, unless its server tells another.

    def __str__(self) -> str:
        return self.title

    @cached_property
    def capabilities(self) -> Capabilities:
        """Returns which relations the system can compute."""
        from planner.sql.capabilities import Capabilities

        return Capabilities()

    @cached_property
    def types(self) -> NativeTypes:
        """Returns how the system's own types become Spark's, and back."""
        from planner.sql.native_types import NativeTypes

        return NativeTypes(self)

    @cached_property
    def literals(self) -> Literals:
        """Returns how the system spells constants, casts and errors."""
        from planner.sql.literals import Literals

        return Literals(self)

    @cached_property
    def collation(self) -> Collation:
        """Returns how the system compares and orders values as Spark does."""
        from planner.sql.collation import Collation

        return Collation(self)

    @cached_property
    def regex(self) -> RegexFlavour | None:
        """Returns the system's regular expressions, or None if it has none that are known to agree with Java's."""
        return None

    @cached_property
    def functions(self) -> Forms:
        """Returns the form of each function that the system computes as Spark does."""
        return {}

    def form_of(self, call: Call | AggregateCall | WindowCall) -> Form | None:
        return self.functions.get(call.function)

    def foresee(self, relations: Iterable[Relation]) -> None:
        """Lets a system that has yet to prove itself do that for all of these relations at once."""

    def check_key(self, use: Literal["grouping", "ordering", "joining"], key: Expr) -> None:
        """Refuses a key that the system has not proven itself on. A tested system has proven all that it declares."""

    def check_relation(self, node: Relation) -> None:
        """Refuses a relation that the system has not proven itself on."""

    @cached_property
    def writes(self) -> Writes | None:
        """Returns the statements that create, lock and load tables, or None if the system is read-only."""
        return None

    @cached_property
    def ddl(self) -> Ddl | None:
        """Returns the statements that create a table's whole structure, or None if nothing migrates into the system."""
        return None

    @cached_property
    def checksums(self) -> Checksums | None:
        """Returns how the system hashes rows as the others do, or None if a comparison must read its rows."""
        return None


def part(reference: str) -> Any:
    """Declares a part of a dialect by its `module:name`. A class or a function is given the dialect."""

    def load(dialect: Dialect) -> Any:
        found = resolve_name(reference)
        return found(dialect) if callable(found) else found

    return cached_property(load)


class Refusal(Exception):
    """An engine cannot give Spark's answer for something, so it must run elsewhere."""

    def __init__(self, reason: str, rewrite: str | None = None, is_unproven: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.rewrite = rewrite  # The engine would take this spelling.
        self.is_unproven = is_unproven  # The cause is a probe that the server has failed.
