"""This package turns each load mode into statements. A dialect's `writes` supplies the syntax that differs."""
