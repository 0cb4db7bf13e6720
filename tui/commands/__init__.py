"""What the keys do: one module for each scope of the action table that is no pane."""
