"""The systems that can compute a stage."""

from dataclasses import dataclass
from typing import Literal

EngineName = Literal["postgres", "mysql", "oracle", "sqlite", "duckdb", "spark"]

_TITLES = {"postgres": "PostgreSQL", "mysql": "MySQL", "oracle": "Oracle", "sqlite": "SQLite", "duckdb": "DuckDB"}


@dataclass(frozen=True, slots=True)
class Dialect:
    name: EngineName
    version: tuple[int, ...] = ()
    traits: frozenset[str] = frozenset()  # what the version does not tell: "mariadb", "utf8", "icu"

    def __str__(self) -> str:
        return "MariaDB" if "mariadb" in self.traits else _TITLES.get(self.name, "Spark")


SPARK = Dialect("spark", (4, 3))
DUCKDB = Dialect("duckdb", (2, 0))


class Refusal(Exception):
    """An engine cannot give Spark's answer for something, so it must run elsewhere."""

    def __init__(self, reason: str, rewrite: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.rewrite = rewrite  # a spelling that the engine would take
