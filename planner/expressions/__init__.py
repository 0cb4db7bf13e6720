"""Spark SQL expressions: parsed, resolved, typed, and rendered for each engine that agrees with Spark."""
