"""This package turns what a reader has parsed (rows of text, records or Arrow batches) into a file's schema."""
