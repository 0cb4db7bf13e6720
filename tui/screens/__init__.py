"""These are the full screens: the main one, the lists of what runs and has run, and one run."""
