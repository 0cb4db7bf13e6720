"""This package reads the rows of a source that may be new, and tells the versions of a row apart."""
