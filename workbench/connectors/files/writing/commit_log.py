"""This module makes several changes to a store count as one.

New files are first put under hidden names. Then one small file records the intent: what moves where, and what goes.
From that moment the change has happened, since whoever comes next finishes an intent that a crash has left.
"""

import hashlib
import json
import secrets
import shutil
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from workbench.base.cancellation import Cancellation, current_cancellation
from workbench.base.errors import InDoubt, RunError
from workbench.base.locks import folder_lock
from workbench.base.secrets import redact
from workbench.base.state_files import check_format, run_error
from workbench.connectors.files.patterns import as_listed
from workbench.connectors.files.stores.base import HIDDEN, Store
from workbench.plugin.files import inside

_FORMAT = 1
_ABANDONED_AFTER = 86_400 * 10**9  # This applies to the hidden files of another machine, whose lock we cannot see.


class CommitLog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread_lock = threading.RLock()
        self._held = False
        owner = "" if store.local("") else f"{socket.gethostname()} {store.scratch}"
        self._owner = hashlib.sha256(owner.encode()).hexdigest()[:8]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out, after clearing up behind any that crashed."""
        with self._thread_lock:
            if self._held:
                yield
                return
            self._store.scratch.parent.mkdir(parents=True, exist_ok=True)
            with (
                folder_lock(self._store.scratch.parent).held(),
                self.lease("lock", current_cancellation(), lambda: None),
            ):
                self._held = True
                try:
                    self._recover()
                    yield
                finally:
                    self._held = False
                    with suppress(OSError):  # Another run is still writing there.
                        self._store.scratch.rmdir()

    def lease(
        self, name: str, cancellation: Cancellation, on_wait: Callable[[], object]
    ) -> AbstractContextManager[None]:
        return self._store.exclusive(name, self._owner, cancellation, on_wait)

    def finish_pending(self) -> None:
        """Finishes any pending change for a reader, which needs the lock only if there is one."""
        hidden = []
        with suppress(PermissionError):  # A user who may only read cannot always list the hidden files.
            hidden = list(self._store.walk(HIDDEN, None))
        if any(_is_intent(file.path) for file in hidden):
            with self.locked():
                pass

    @contextmanager
    def work_folder(self) -> Iterator[Path]:
        """Yields a folder for unpublished files. Its lock, held while its process lives, tells it from leftovers."""
        with ExitStack() as stack:
            with self.locked():
                self._store.scratch.mkdir(exist_ok=True)
                folder = Path(tempfile.mkdtemp(dir=self._store.scratch))
                stack.enter_context(folder_lock(folder).held())
            try:
                yield folder
            finally:
                with self.locked():
                    stack.close()  # Windows removes no folder whose lock is held.
                    shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def shared_work_folder(self) -> Iterator[tuple[Path, str]]:
        """Yields a work folder, and a prefix for the hidden files that other machines put in the store for it."""
        try:
            with self.work_folder() as folder:
                yield folder, self._shared_prefix(folder.name)
        finally:
            with self.locked():
                self._recover()

    def commit(self, files: Mapping[str, Path | str], removals: Sequence[str], work_folder: Path) -> None:
        """Puts staged files, local or hidden, at these paths, and removes others. The caller holds the lock."""
        removals = [path for path in removals if path not in files]
        for path in files:
            self._store.check_writable(path)
        moves = {source: path for path, source in files.items() if isinstance(source, str)}
        if moves and (lost := moves.keys() - {file.path for file in self._store.walk(HIDDEN, None)}):
            raise RunError(f"the staged file {min(lost)} is gone", "Run again.")
        local = {path: source for path, source in files.items() if isinstance(source, Path)}
        replaces_in_one_step = self._store.is_object_store or self._store.local("")
        if len(local) == 1 and replaces_in_one_step and not (moves or removals):
            [(path, source)] = local.items()
            self._put_committing(source, path)
        elif files or removals:
            name = f"{HIDDEN}/{self._owner}-{secrets.token_hex(8)}"
            for number, (path, source) in enumerate(local.items()):
                self._store.put(source, f"{name}.{number}")
                moves[f"{name}.{number}"] = path
            record = work_folder / "intent"
            record.write_text(json.dumps({"format": _FORMAT, "moves": moves, "removals": removals}), "utf-8")
            self._put_committing(record, f"{name}.intent")
            with _in_doubt():  # The next run finishes what is left.
                self._finish(f"{name}.intent", moves, removals)

    def _put_committing(self, source: Path, path: str) -> None:
        """A request that was neither answered nor refused may have taken effect."""
        with _in_doubt(unless=(OSError,) if self._store.local("") else (PermissionError,)):
            self._store.put(source, path)

    def _finish(self, intent: str, moves: Mapping[str, str], removals: Sequence[str]) -> None:
        for hidden, path in moves.items():
            self._store.move(inside(hidden), inside(path))
        for path in removals:
            self._store.delete(as_listed(self._store, path))
        self._store.delete(intent)

    def _recover(self) -> None:
        hidden = {file.path: file for file in self._store.walk(HIDDEN, None)}
        for path in sorted(filter(_is_intent, hidden), key=lambda path: hidden[path].modified):
            intent = json.loads(self._store.read(path) or b'{"format": 1, "moves": {}, "removals": []}')
            check_format(path, intent["format"], _FORMAT, run_error)
            self._finish(path, {old: new for old, new in intent["moves"].items() if old in hidden}, intent["removals"])
        for folder in self._store.scratch.glob("tmp*"):
            with suppress(OSError):
                if folder_lock(folder).is_free():
                    shutil.rmtree(folder)
        in_use = tuple(self._shared_prefix(folder.name) for folder in self._store.scratch.glob("tmp*"))
        for file in (file for file in hidden.values() if not file.path.startswith(in_use)):
            if file.path.startswith(f"{HIDDEN}/{self._owner}-") or time.time_ns() - file.modified > _ABANDONED_AFTER:
                self._store.delete(file.path)

    def _shared_prefix(self, work_folder: str) -> str:
        return f"{HIDDEN}/{self._owner}-{work_folder}-"


@contextmanager
def _in_doubt(unless: tuple[type[OSError], ...] = ()) -> Iterator[None]:
    try:
        yield
    except unless:
        raise
    except (OSError, RunError) as error:
        raise InDoubt(redact(f"the files could not all be published ({error})")) from None


def _is_intent(path: str) -> bool:
    return path.endswith(".intent")
