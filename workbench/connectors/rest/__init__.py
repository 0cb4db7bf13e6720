"""REST services as sources."""
