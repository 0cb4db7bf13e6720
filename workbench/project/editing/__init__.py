"""Changing the user's files: edits as requests, undo, and saves that touch only what changed."""
