"""Columns and their names: scopes, patterns, rules, mapping and drift."""
