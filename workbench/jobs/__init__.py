"""The work that users start: flows, pipelines, feeds, copies, schedules, held runs and flow tests."""
