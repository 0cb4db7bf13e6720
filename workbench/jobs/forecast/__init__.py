"""This package lowers flows against the tables that the flows before them will leave, and runs nothing."""
