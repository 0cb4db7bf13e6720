"""The builder, which writes relations as one query."""
