"""This package captures changes from PostgreSQL's write-ahead log, through a slot and the plug-in pgoutput."""
