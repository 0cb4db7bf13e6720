"""What the screen shows, apart from how it is drawn."""
