"""This package holds errors, events, cancellation, secrets, locks, processes and state files, for every layer."""
