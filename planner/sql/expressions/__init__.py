"""This package renders expressions as SQL, and holds the pieces from which a function's form is written."""
