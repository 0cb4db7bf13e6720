"""This package holds what the connectors of SQL databases share."""
