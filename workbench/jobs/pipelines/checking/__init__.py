"""Before a run. `validation` walks a pipeline and all that it calls, and gives each step a `checker`."""
