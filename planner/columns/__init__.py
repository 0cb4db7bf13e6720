"""This package handles columns and their names: scopes, patterns, rules, mapping and drift."""
