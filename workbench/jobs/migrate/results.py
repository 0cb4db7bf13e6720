"""This module declares what a migration has done."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal


@dataclass
class MigratedTable:
    source: str
    target: str
    status: Literal["PENDING", "SUCCESS", "ERROR", "CANCELED"] = "PENDING"
    rows: int = 0
    loaded: bool = False  # This run has loaded the rows, and did not find them there.
    compared: bool = False
    seconds: float = 0.0
    error: str | None = None


@dataclass
class MigrationResult:
    tables: dict[str, MigratedTable]  # The key is the name in the source.
    left_out: list[str]
    statements: list[str] = field(default_factory=list)  # These make the whole structure in an empty database.
    id: str | None = None  # A dry run has none.

    @property
    def failed(self) -> list[MigratedTable]:
        return [table for table in self.tables.values() if table.error]

    @property
    def status(self) -> str:
        statuses = {table.status for table in self.tables.values()}
        return next(status for status in ("CANCELED", "ERROR", "PENDING", "SUCCESS") if status in statuses)

    @property
    def rows_written(self) -> int:
        return sum(table.rows for table in self.tables.values() if table.loaded)

    def as_json(self) -> dict[str, Any]:
        return {"status": self.status, "rows_written": self.rows_written, **asdict(self)}
