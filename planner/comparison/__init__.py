"""This package plans a comparison of two tables: which columns pair, their common text, and the checksums' SQL."""
