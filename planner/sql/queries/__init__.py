"""This package writes relations as one query."""
