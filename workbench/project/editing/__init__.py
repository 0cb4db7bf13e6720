"""This package changes the user's files: edits are values that can be undone, and a save touches only what changed."""
