"""This package computes single stages in a database or on DuckDB, and holds what the stages of a plan share."""
