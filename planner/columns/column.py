"""A column is its id; its name may change on the way through a flow."""

from dataclasses import dataclass, field, replace
from itertools import count

from planner.engines import EngineName
from planner.types import DataType

_ids = count(1)


@dataclass(frozen=True, slots=True)
class NativeType:
    """A column's type in the system that stores it. It outlives a transfer, so that a target can restore it."""

    engine: EngineName
    name: str  # lower case, without arguments: "varchar", "bigint unsigned", "uuid"
    declaration: str  # as CREATE TABLE takes it: "varchar(20)"
    length: int | None = None  # of text in characters, of binary in bytes
    precision: int | None = None  # digits of a number, or of a second
    scale: int | None = None
    collation: str | None = None
    exact_text: bool = False  # the collation's equality is byte for byte


@dataclass(frozen=True, slots=True)
class Column:
    name: str = field(compare=False)
    type: DataType = field(compare=False)
    nullable: bool = field(default=True, compare=False)
    native: NativeType | None = field(default=None, compare=False)
    id: int = field(default_factory=lambda: next(_ids))

    def renamed(self, name: str) -> "Column":
        """The same column under another name."""
        return replace(self, name=name)

    def fresh(self) -> "Column":
        """Another column like this one."""
        return replace(self, id=next(_ids))
