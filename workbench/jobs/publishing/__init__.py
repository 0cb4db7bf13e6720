"""Published versions: a flow or pipeline frozen with all that it calls, as plain files."""
