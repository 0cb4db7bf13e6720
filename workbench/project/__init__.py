"""The user's files: reading them, contexts, secrets, and edits with undo."""

from workbench.project.document import Document
from workbench.project.workspace import OpenProject

__all__ = ["Document", "OpenProject"]
