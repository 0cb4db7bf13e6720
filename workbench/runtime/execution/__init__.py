"""Runs plans, on the databases, DuckDB and Spark, and previews them."""
