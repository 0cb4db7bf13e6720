"""The SQL pad: an editor above, and the rows of its query below."""
