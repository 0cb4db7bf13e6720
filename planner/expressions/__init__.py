"""This package parses, resolves and types the expressions of Spark SQL."""
