"""The canvas is one widget over pure modules for layout, routing and drawing."""
