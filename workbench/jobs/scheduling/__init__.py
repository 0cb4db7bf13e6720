"""This package runs flows, pipelines and feeds at their scheduled times."""
