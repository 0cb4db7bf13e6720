"""This module declares where a workspace keeps its locks and small documents. By default that is `.workbench/`."""

import os
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from workbench.base.errors import DefinitionError
from workbench.base.layout import STATE_FOLDER, state_folder
from workbench.base.locks import FileLock, Lock
from workbench.base.state_files import ErrorFactory, StateDocument, StateFile


class StateStore:
    """Keeps locks and documents as files. A subclass may keep them where other machines find them too."""

    is_shared = False
    place = f"{STATE_FOLDER}/"  # Messages call the store by this name.
    poll_seconds = 0.1  # A process that waits for another's change looks again this often.

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def folder(self) -> Path:
        """Returns the folder on this machine, which holds the caches and the held rows in any case."""
        return state_folder(self.root)

    def lock(self, name: str) -> Lock:
        return FileLock(self.folder / "locks" / quote(name, safe=""))

    def document(self, name: str, format: int, what: str, error: ErrorFactory = DefinitionError) -> StateDocument:
        """Returns the document with a name such as `feeds/stock.json`, which need not exist."""
        return StateFile(self.folder / name, format, what, error)

    def relative(self, root: Path) -> str:
        """Returns a name for a workspace's folder that is the same wherever the files are checked out."""
        return Path(os.path.relpath(root, self.root) if root.anchor == self.root.anchor else root).as_posix()
