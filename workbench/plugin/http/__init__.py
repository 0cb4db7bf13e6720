"""This package holds the HTTP client that REST sources, pipeline steps and webhooks share."""
