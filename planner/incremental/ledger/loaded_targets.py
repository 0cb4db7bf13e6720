"""This module records which targets have had a stream's earlier rows. Others must not get only the later ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from planner.sql.identifiers import Path, find_table
from planner.writes.load import LedgerEntry

_PREFIX, _VALUE = "into ", "written"  # The ledger has such an item for each target.


@dataclass(frozen=True)
class LoadedTarget:
    name: str
    path: Path | None = None  # Only a table that exists has one.
    is_missing: bool = False
    keeps_rows: bool = True  # The rows of earlier runs are meant to stay in it.

    def is_called(self, name: str) -> bool:
        """A table may be spelt in several ways."""
        return name == self.name or bool(self.path and find_table(name, [(self.path, True)]))


@dataclass(frozen=True)
class LoadedTargets:
    """The targets that one ledger records as loaded by one stream."""

    names: tuple[str, ...] = ()

    @classmethod
    def among(cls, items: Mapping[str, str]) -> "LoadedTargets":
        return cls(tuple(item.removeprefix(_PREFIX) for item in items if item.startswith(_PREFIX)))

    def missing_rows(self, targets: Iterable[LoadedTarget]) -> str | None:
        """Returns why one of these targets lacks the earlier rows, if one does."""
        for target in (each for each in targets if each.keeps_rows and self.names):
            if not any(map(target.is_called, self.names)):
                return f"the earlier rows went to {', '.join(map(repr, self.names))}, and not to '{target.name}'"
            if target.is_missing:
                return f"'{target.name}' has lost the earlier rows: it was dropped"
        return None

    def entries(self, stream: str, targets: Iterable[LoadedTarget]) -> list[LedgerEntry]:
        """Returns the changes to the ledger that record exactly these targets as loaded."""
        names = {target.name for target in targets}
        gone = (LedgerEntry(stream, _PREFIX + name, None, _VALUE) for name in self.names if name not in names)
        return [*gone, *(LedgerEntry(stream, _PREFIX + name, _VALUE) for name in sorted(names - set(self.names)))]
