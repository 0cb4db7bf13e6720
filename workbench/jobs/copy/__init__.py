"""The data loader: many tables or groups of files, each copied by an ordinary flow."""

from workbench.jobs.copy.definition import Loader
from workbench.jobs.copy.running import Load, LoaderResult, plan_loads, run_loader

__all__ = ["Load", "Loader", "LoaderResult", "plan_loads", "run_loader"]
