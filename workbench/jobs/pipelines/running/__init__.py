"""A run under way. `lifecycle` conducts a pipeline, `runner` its steps, `attempts` one step, through a `task`."""
