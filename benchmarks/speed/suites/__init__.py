"""The suites. Each has a `run()` that gives its tables."""
