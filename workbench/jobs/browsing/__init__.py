"""This package turns what is done to a grid of rows into ordinary flows, and reads their rows page by page."""
