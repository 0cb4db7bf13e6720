"""Runs one flow: it executes the stages, writes the targets, and records the checkpoints and the history."""
