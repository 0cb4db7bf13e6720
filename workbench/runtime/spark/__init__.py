"""Spark: its sessions, and the jobs that run on them, embedded or on a cluster."""
