"""This package decides whose state a run continues, by what the run reads, selects and writes."""
