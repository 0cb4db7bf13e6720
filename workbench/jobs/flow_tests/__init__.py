"""This package runs a user's tests of flows: given rows replace some operators, and others' rows are compared."""
