"""This package has one module for each kind of place that holds files."""
