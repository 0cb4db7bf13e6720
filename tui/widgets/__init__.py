"""Small widgets that know nothing of flows."""
