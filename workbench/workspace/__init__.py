"""The user's files: reading them, contexts, secrets, and edits with undo."""

from workbench.workspace.document import Document
from workbench.workspace.workspace import Workspace

__all__ = ["Document", "Workspace"]
