"""This package builds the DuckDB queries that read files whose schemas have been inferred."""
