"""This module holds an open file's edits. It undoes them, notices outside changes, and recovers after a crash."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from workbench.base.errors import DefinitionError, RunError
from workbench.base.layout import STATE_FOLDER, state_folder
from workbench.base.state_files import StateFile
from workbench.project.document import Document, shown_path
from workbench.project.editing.requests import Data, Request, applied
from workbench.project.editing.saving import rewritten, save

RECOVERY_FORMAT = 1

_RECOVERY_FOLDER = Path(STATE_FOLDER, "drafts")


class Conflict(RunError):
    """The error that another program has changed the file since the edits began."""


class _State(NamedTuple):
    data: Data
    base: Document  # The data is written into this text, so that an undo brings comments back too.


def unsaved_names(root: Path) -> list[str]:
    """Returns the names of the files that had unsaved edits when a screen last ended unexpectedly."""
    return [path.stem.partition(".")[2] for path in sorted((root / _RECOVERY_FOLDER).glob("*.json"))]


class Draft:
    """An open file. An edit changes only its data and costs no parsing; the text is made when it is asked for."""

    def __init__(self, path: Path, root: Path) -> None:
        self.path, self._root = path, root
        recovery = root / _RECOVERY_FOLDER / f"{path.parent.name}.{path.stem}.json"
        self._recovery = StateFile(recovery, RECOVERY_FORMAT, "this file of unsaved edits")
        self._saved = Document.load(path)
        self._state = _State(self._saved.data, self._saved)
        self._undo: list[_State] = []
        self._redo: list[_State] = []
        self._stamp: tuple[int, int, int] | None = None
        self.dirty = False
        self.recovered = self._recover()

    @property
    def data(self) -> Data:
        return self._state.data

    def document(self) -> Document:
        """Returns the document as it would be saved. Any thread may call this."""
        data, base = self._state
        return rewritten(base, data)

    def apply(self, *requests: Request) -> None:
        """Applies the edits as one step of undo."""
        data = applied(self.data, *requests)
        if repr(data) != repr(self.data):
            self._advance(_State(data, self._state.base))

    @contextmanager
    def one_step(self) -> Iterator[None]:
        """Makes all the edits within the block one step of undo."""
        steps = len(self._undo)
        try:
            yield
        finally:
            del self._undo[steps + 1 :]

    def undo(self) -> bool:
        return self._travel(self._undo, self._redo)

    def redo(self) -> bool:
        return self._travel(self._redo, self._undo)

    def save(self, overwrite: bool = False) -> None:
        if not overwrite and self.path.exists() and self._on_disk() is not self._saved:
            raise Conflict(f"{shown_path(self.path)} has changed outside")
        document = self.document()
        save(document)
        self._saved = document
        self._become(_State(document.data, document))

    def check(self) -> Literal["same", "reloaded", "conflict", "missing"]:
        """Follows the file if there are no edits to lose. It reports a change once, and raises if it is unreadable."""
        try:
            status = self.path.stat()
            stamp = (status.st_mtime_ns, status.st_size, status.st_ino)
        except OSError:
            stamp = (0, 0, 0)
        if stamp == self._stamp:
            return "same"
        self._stamp = stamp
        if stamp == (0, 0, 0):
            return "missing"
        if Document.load(self.path).text == self._saved.text:
            return "same"
        if self.dirty:
            return "conflict"
        self.reload()
        return "reloaded"

    def reload(self) -> None:
        """Takes what the file holds, as a step that can be undone."""
        self._saved = Document.load(self.path)
        self._advance(_State(self._saved.data, self._saved))

    def discard(self) -> None:
        self._recovery.delete()

    def _on_disk(self) -> Document | None:
        with suppress(DefinitionError):
            document = Document.load(self.path)
            return self._saved if document.text == self._saved.text else document
        return None

    def _advance(self, state: _State) -> None:
        self._undo.append(self._state)
        self._redo.clear()
        self._become(state)

    def _travel(self, source: list[_State], sink: list[_State]) -> bool:
        if not source:
            return False
        sink.append(self._state)
        self._become(source.pop())
        return True

    def _become(self, state: _State) -> None:
        self._state = state
        self.dirty = repr(state.data) != repr(self._saved.data)
        with suppress(OSError, DefinitionError):  # A workspace that cannot be written to can still be explored.
            if not self.dirty:
                self.discard()
                return
            state_folder(self._root)
            self._recovery.write({"saved": self._saved.text, "base": state.base.text, "data": state.data}, sync=False)

    def _recover(self) -> bool:
        try:
            record = self._recovery.read()
        except (OSError, ValueError):  # The power may have failed before the file reached the disk.
            return False
        if record is None:
            return False
        if record["data"] == self.data:
            self.discard()
            return False
        self._saved = Document.parse(record["saved"], self.path)  # A change since then is thus seen as a conflict.
        self._advance(_State(record["data"], Document.parse(record["base"], self.path)))
        return True
