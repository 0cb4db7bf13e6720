"""What runs and has run: the history, held runs, schedules, feeds and published versions."""
