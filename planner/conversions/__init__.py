"""This package says which values may be written to which native types, and checks that they arrive the same."""
