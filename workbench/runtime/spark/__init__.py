"""This package starts Spark sessions and runs jobs on them, embedded or on a cluster."""
