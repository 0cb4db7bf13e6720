"""This package traces tables and columns across a workspace's flows, and builds `diff` and the pages on that."""
