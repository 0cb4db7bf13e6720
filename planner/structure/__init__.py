"""This package holds a table's whole structure, translates it for another database, and writes it as DDL."""
