"""This package imports xMart's flow pipelines."""

from workbench.jobs.pipelines.xmart.importing import import_xmart

__all__ = ["import_xmart"]
