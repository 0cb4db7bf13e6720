"""This package holds what the SQL pad knows without a screen: its statements, its completions and its memory."""
