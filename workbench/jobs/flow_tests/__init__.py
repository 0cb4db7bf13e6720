"""A user's tests of flows: given rows stand in for some operators, and the rows of others are compared."""
