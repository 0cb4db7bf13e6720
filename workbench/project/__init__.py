"""This package reads and edits the user's files, and opens the connections and the runtime of each context."""

from workbench.project.document import Document
from workbench.project.workspace import OpenProject

__all__ = ["Document", "OpenProject"]
