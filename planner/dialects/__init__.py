"""The two dialects that the planner names: Spark, which is the reference, and the embedded DuckDB."""
