"""This package runs the planner's probes on a server, in read-only queries, and caches the verdicts."""
