"""A column is its id; its name may change on the way through a flow."""

from dataclasses import dataclass, field, replace
from itertools import count

from planner.sql.meanings import Meaning, TypeTrait
from planner.types import DataType

_ids = count(1)
# The dialect derives such a field from the others, in `NativeTypes.annotated`, so it is neither compared nor stored.
_DERIVED = {"exclude": True}


@dataclass(frozen=True, slots=True)
class NativeType:
    """A column's type in the system that stores it. It outlives a transfer, so that a target can restore it."""

    engine: str
    name: str  # It is in lower case and has no arguments: "varchar", "bigint unsigned", "uuid".
    declaration: str  # CREATE TABLE takes this form: "varchar(20)".
    length: int | None = None  # This counts the characters of text, or the bytes of binary data.
    precision: int | None = None  # This counts the digits of a number, or of a second.
    scale: int | None = None
    collation: str | None = None
    exact_text: bool = False  # The collation compares for equality byte by byte.
    # A number that is carried as text computes in this type, which fits its first rows, or is string if none does.
    fitting: DataType | None = field(default=None, compare=False)
    sampled_digits: tuple[int, int] | None = field(default=None, compare=False)  # They lie before and after the point.
    invisible: bool = field(default=False, compare=False)  # The database leaves the column out of `SELECT *`.

    # Its text, or that of its elements, stands for this.
    meaning: Meaning | None = field(default=None, compare=False, metadata=_DERIVED)
    traits: frozenset[TypeTrait] = field(default=frozenset(), compare=False, metadata=_DERIVED)
    # These are the types of a struct's fields, or under an empty name that of the elements.
    parts: tuple[tuple[str, "NativeType"], ...] = field(default=(), compare=False, metadata=_DERIVED)
    # It is an integer that is read as a wider one.
    bounds: tuple[int, int] | None = field(default=None, compare=False, metadata=_DERIVED)
    # It would misread text that is none of these.
    labels: tuple[str, ...] | None = field(default=None, compare=False, metadata=_DERIVED)
    # It would misread text that does not match this whole.
    pattern: str | None = field(default=None, compare=False, metadata=_DERIVED)
    # It would drop, or make up, what this pattern finds in a text.
    loss: str | None = field(default=None, compare=False, metadata=_DERIVED)

    def part(self, name: str | None = None) -> "NativeType | None":
        """Returns the type of an array's elements, of a map's values, or of a struct's field of that name.

        A type without parts, such as that of a computed array, describes all the text within the value.
        """
        parts = dict(self.parts or [("", self)])
        found = parts.get((name or "").casefold()) or parts.get("")
        return found and replace(found, collation=self.collation, exact_text=self.exact_text)


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    name: str
    type: DataType
    nullable: bool = True
    native: NativeType | None = None
    id: int = field(default_factory=_ids.__next__)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Column) and other.id == self.id

    def __hash__(self) -> int:
        return self.id

    def renamed(self, name: str) -> "Column":
        """Returns the same column under another name."""
        return Column(name, self.type, self.nullable, self.native, self.id)

    def fresh(self) -> "Column":
        """Returns another column like this one."""
        return Column(self.name, self.type, self.nullable, self.native)
