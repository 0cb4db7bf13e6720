"""Which engine takes the work that no database does."""

from typing import Literal

from pydantic import ByteSize

from planner.definition import Definition


class SparkSettings(Definition):
    master: str = "local[*]"
    """`local[*]` for embedded Spark, or a cluster's master URL."""
    conf: dict[str, str] = {}
    """Spark properties, passed through."""

    @property
    def is_cluster(self) -> bool:
        return not (self.master == "local" or self.master.startswith("local["))


class EngineSettings(Definition):
    use: Literal["auto", "spark", "duckdb"] = "auto"
    """`spark` gives Spark all that no database takes; `duckdb` never starts Spark."""
    small_input: ByteSize = ByteSize(10**9)
    """With `auto`, DuckDB takes what is left between systems up to this size."""
    spark: SparkSettings = SparkSettings()
    """Where Spark runs."""
