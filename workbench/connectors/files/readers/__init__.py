"""One reader for each family of formats. Each surveys a file, and copies it if DuckDB cannot read it as it is."""
