"""What a connector imports, and the test suites that it must pass."""
