"""This module keeps the JVM's archive of Spark's loaded classes in the user's cache. It halves Spark's start.

Making it takes a JVM about twenty seconds. So the first process only leaves a mark and the second has it made in the
background, and a home that lasts for one run, as a container's does, never pays.
"""

import os
import shutil
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from workbench.base.durable import flush
from workbench.base.layout import cache_folder, is_private

_KEEP_SECONDS = 30 * 86_400


class ClassArchive:
    def __init__(self, java: Path, spark: Path, scratch: Path) -> None:
        """The archive is named after the files that the JVM checks it against."""
        files = [(str(path), path.stat().st_mtime_ns) for path in (java / "release", spark / "jars")]
        self._path = cache_folder("spark") / (sha256(repr(files).encode()).hexdigest()[:16] + ".jsa")
        self._mark, self._dump = self._path.with_suffix(".wanted"), scratch / "classes.jsa"
        self.is_due = False  # This process is the one that must have the archive made.

    def java_options(self) -> list[str]:
        with suppress(OSError):  # Spark can start without the archive.
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not is_private(self._path.parent.stat()):
                return []  # The archive is code, so nobody else may have written it.
            if self._path.exists():
                os.utime(self._path)
                is_usable = self._path.stat().st_size > 0
                return [f"-XX:SharedArchiveFile={self._path}", "-XX:+VerifySharedSpaces"] if is_usable else []
            if not self._mark.exists():
                self._mark.touch()
                return []
            self._mark.unlink()  # Only one of several processes can do this.
            self.is_due = True
        return []

    def recording_options(self) -> list[str]:
        return [f"-XX:ArchiveClassesAtExit={self._dump}"]

    def keep(self) -> None:
        """Stores what the ended JVM has dumped. If that is nothing, an empty archive says not to try again."""
        draft = self._path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            for other in self._path.parent.iterdir():
                if time.time() - other.stat().st_mtime > _KEEP_SECONDS:
                    other.unlink()
        with suppress(OSError):
            try:
                shutil.move(self._dump, draft)
                flush(draft)
                draft.replace(self._path)
            finally:
                draft.unlink(missing_ok=True)
                self._path.touch()

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()
