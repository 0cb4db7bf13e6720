"""The data loader: many tables or groups of files, each copied by an ordinary flow."""

from workbench.loaders.definition import Loader
from workbench.loaders.running import Load, LoaderResult, plan_loads, run_loader

__all__ = ["Load", "Loader", "LoaderResult", "plan_loads", "run_loader"]
