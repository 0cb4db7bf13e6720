"""This package decides where each relation runs, and makes the stages and transfers that follow from that."""
