"""Which values may be written to which native types, and the checks that they arrive the same."""
