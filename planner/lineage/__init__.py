"""This package traces where columns come from: within one flow, within one query, and across a workspace."""
