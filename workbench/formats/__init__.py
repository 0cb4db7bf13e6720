"""This package reads and writes files: one subpackage for each format, and the parts that the formats share."""
