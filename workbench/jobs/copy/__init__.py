"""This package is the data loader, which copies many tables or groups of files, each by an ordinary flow."""

from workbench.jobs.copy.definition import Loader
from workbench.jobs.copy.running import CopyLoad, LoaderResult, plan_loads, run_loader

__all__ = ["CopyLoad", "Loader", "LoaderResult", "plan_loads", "run_loader"]
