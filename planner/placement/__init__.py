"""Where each relation runs, and the stages and transfers that follow from it."""
