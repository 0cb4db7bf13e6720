"""The user's files: reading them, contexts, secrets, and edits with undo."""

from workbench.project.document import Document
from workbench.project.workspace import Workspace

__all__ = ["Document", "Workspace"]
