"""These small widgets know nothing of flows."""
