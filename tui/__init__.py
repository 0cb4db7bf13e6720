"""This package is the screen. It draws the state, posts edits, and runs slow work in threads that can be canceled."""
