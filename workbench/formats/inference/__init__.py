"""This package infers the types of a file's columns from all of their values, and caches the result."""
