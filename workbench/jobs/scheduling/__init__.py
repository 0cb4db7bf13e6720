"""Running flows, pipelines and feeds at their times."""
