"""The canvas: one widget over pure layout, routing and drawing."""
