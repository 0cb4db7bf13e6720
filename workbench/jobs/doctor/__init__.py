"""This package checks the installation and the connections, and tries loads on a database."""
