"""This package stages a target's files, and publishes them in one step through a commit log."""
