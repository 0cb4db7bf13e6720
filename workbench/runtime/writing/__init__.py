"""This package carries out a flow's writes, so that each target changes wholly or not at all."""

from workbench.runtime.writing.writer import PartlyPublished, Writer

__all__ = ["PartlyPublished", "Writer"]
