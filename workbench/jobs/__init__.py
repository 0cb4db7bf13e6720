"""This package holds the work that users start: flows, pipelines, feeds, copies, schedules, held runs and tests."""
