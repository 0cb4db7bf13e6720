"""Which targets have had a stream's earlier rows. One that has not must not get only the later ones."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from planner.dialects.native.names import Path, find_table
from planner.writes.load import Entry

EMPTY, FILLED = "empty", "filled"
_PREFIX = "into "  # of a ledger's item that names a target


@dataclass(frozen=True)
class Recipient:
    name: str
    path: Path | None = None  # of a table that exists
    is_missing: bool = False
    keeps_rows: bool = True  # of earlier runs


@dataclass(frozen=True)
class Recipients:
    """Of one stream, in one ledger."""

    noted: Mapping[str, str] = field(default_factory=dict)  # by name, as the last run left it
    emptied: Collection[str] = ()  # since then

    @classmethod
    def among(cls, items: Mapping[str, str]) -> "Recipients":
        return cls({item.removeprefix(_PREFIX): value for item, value in items.items() if item.startswith(_PREFIX)})

    @property
    def filled(self) -> list[str]:
        return [name for name, state in self.noted.items() if state == FILLED]

    def lack(self, targets: Iterable[Recipient]) -> str | None:
        """Why one of them is without the earlier rows."""
        for target in (each for each in targets if each.keeps_rows and self.noted):
            if (name := self._noted_as(target)) is None:
                return f"the earlier rows went to {', '.join(map(repr, self.noted))}, and not to '{target.name}'"
            if name in self.emptied or (target.is_missing and name in self.filled):
                return f"'{target.name}' has lost the earlier rows: it was dropped or emptied"
        return None

    def entries(self, stream: str, targets: Iterable[Recipient]) -> Iterator[Entry]:
        """That make these the recipients."""
        states = {}
        for target in targets:
            name = self._noted_as(target)
            is_filled = name in self.filled and name not in self.emptied and not target.is_missing
            states[target.name] = FILLED if is_filled else EMPTY
        for name in {**self.noted, **states}:
            entry = Entry(stream, _PREFIX + name, state := states.get(name), self.noted.get(name))
            if state != entry.previous:
                yield entry
            if state:
                other = FILLED if state == EMPTY else EMPTY
                yield replace(entry, value=other, previous=state, if_so=name)

    def _noted_as(self, target: Recipient) -> str | None:
        """A table may be spelt in several ways."""
        same = (name for name in self.noted if target.path and find_table(name, [(target.path, True)]))
        return target.name if target.name in self.noted else next(same, None)
