"""This package compares tables between any two connections, and fetches only the ranges of keys that differ."""
