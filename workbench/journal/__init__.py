"""Starting, stopping and consuming the journals of a database."""

from workbench.journal.journals import Journals, Standing

__all__ = ["Journals", "Standing"]
