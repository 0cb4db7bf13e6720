"""Starting, stopping and consuming the journals of a database."""

from workbench.runtime.cdc.journals import Journals, Standing

__all__ = ["Journals", "Standing"]
