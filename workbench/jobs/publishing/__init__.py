"""This package publishes versions: it freezes a flow or pipeline with all that it calls, as plain files."""
