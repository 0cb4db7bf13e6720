"""This package plans what a target's ledger records of an incremental source, and how a run checks it."""
