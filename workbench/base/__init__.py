"""Errors, events, cancellation, secrets, locks and state files. Every other layer may import these."""
