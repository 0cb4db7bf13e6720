"""DuckDB: its files, and the embedded engine."""

from workbench.connectors.duckdb.embedded import connect_embedded, stream

__all__ = ["connect_embedded", "stream"]
