"""This package migrates tables with their structure between databases. Each is loaded by an ordinary flow."""
