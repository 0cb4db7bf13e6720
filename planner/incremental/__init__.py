"""Which rows of an incremental source are new, and where that is remembered."""
