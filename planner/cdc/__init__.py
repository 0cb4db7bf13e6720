"""Change capture by triggers: what a journal is, its statements, and reading it as relations."""
