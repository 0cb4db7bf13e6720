"""A run under way. `lifecycle` runs a pipeline, `runner` its steps, `attempts` one step, through a `task`."""
