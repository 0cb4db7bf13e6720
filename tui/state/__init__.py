"""The state is what the screen shows. It knows nothing of how that is drawn."""
