"""This module declares what a comparison finds."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from planner.comparison.ranges import Checksum

KINDS = ("only_in_source", "only_in_target", "changed")


@dataclass(frozen=True)
class Difference:
    """One row that differs. A value is a number, text or None. A table without a key has an empty `key`."""

    kind: Literal["only_in_source", "only_in_target", "changed"]
    key: dict[str, Any]
    columns: list[str]  # These columns of a changed row differ.
    source: dict[str, Any] | None  # This is the whole row.
    target: dict[str, Any] | None


@dataclass
class TableComparison:
    source: str
    target: str
    key: list[str] = field(default_factory=list)
    source_rows: int = 0
    target_rows: int = 0
    only_in_source: int = 0
    only_in_target: int = 0
    changed: int = 0
    changed_columns: dict[str, int] = field(default_factory=dict)  # Each column differs in this many changed rows.
    columns_only_in_source: list[str] = field(default_factory=list)
    columns_only_in_target: list[str] = field(default_factory=list)
    is_missing: bool = False  # The target has no such table.
    examples: list[Difference] = field(default_factory=list)
    rows_moved: int = 0  # This counts the checksums too.
    seconds: float = 0.0
    error: str | None = None
    checksum: Checksum | None = field(default=None, repr=False)  # This is the checksum of all the target's rows.

    @property
    def differences(self) -> int:
        return self.only_in_source + self.only_in_target + self.changed

    @property
    def status(self) -> Literal["EQUAL", "DIFFERENT", "MISSING", "ERROR"]:
        if self.error is not None or self.is_missing:
            return "MISSING" if self.error is None else "ERROR"
        differs = self.differences or self.columns_only_in_source or self.columns_only_in_target
        return "DIFFERENT" if differs else "EQUAL"

    @property
    def is_equal(self) -> bool:
        return self.status == "EQUAL"

    @property
    def summary(self) -> str:
        """Returns in a few words how the tables differ."""
        if self.error is not None or self.is_missing:
            return self.error or "the target has no such table"
        facts = [f"{count:,} {kind.replace('_', ' ')}" for kind in KINDS if (count := getattr(self, kind))]
        lone = {"source": self.columns_only_in_source, "target": self.columns_only_in_target}
        facts += (f"only the {side} has {', '.join(map(repr, names))}" for side, names in lone.items() if names)
        facts += [f"the changes are in {', '.join(map(repr, self.changed_columns))}"] * bool(self.changed_columns)
        return "; ".join(facts) or "equal"

    def as_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in asdict(self).items() if name not in ("is_missing", "checksum")}
        return {"status": self.status, **fields, "seconds": round(self.seconds, 3)}


@dataclass
class ComparisonResult:
    tables: dict[str, TableComparison]  # The key is the name in the source.

    @property
    def is_equal(self) -> bool:
        return not self.unequal

    @property
    def unequal(self) -> list[TableComparison]:
        return [table for table in self.tables.values() if not table.is_equal]

    @property
    def rows_moved(self) -> int:
        return sum(table.rows_moved for table in self.tables.values())

    @property
    def status(self) -> Literal["EQUAL", "DIFFERENT", "ERROR"]:
        has_failed = any(table.error is not None for table in self.tables.values())
        return "ERROR" if has_failed else "DIFFERENT" if self.unequal else "EQUAL"

    def as_json(self) -> dict[str, Any]:
        tables = {name: table.as_json() for name, table in self.tables.items()}
        return {"status": self.status, "rows_moved": self.rows_moved, "tables": tables}
