"""This package tells people and other systems of runs: by notifications, the log and OpenLineage events."""
