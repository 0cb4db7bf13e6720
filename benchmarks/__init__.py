"""Timings, against the tools that users would pick instead. `make bench` runs them."""
