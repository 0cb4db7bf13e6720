"""This package runs one flow: it executes the stages, writes the targets, and records checkpoints and history."""
