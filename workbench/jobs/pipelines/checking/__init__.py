"""This package checks a pipeline before it runs. `validation` walks it, and gives each step a `checker`."""
