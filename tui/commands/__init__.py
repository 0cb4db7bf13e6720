"""Commands carry out the actions. There is one module for each scope of the action table that is not a pane."""
