"""`lifecycle` runs a pipeline, `runner` the steps of one graph, and `attempts` one step, through a `task`."""
