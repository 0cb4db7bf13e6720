"""This module opens a workspace as it was at a git revision, on today's connections."""

from __future__ import annotations

import io
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath

from planner.diagnostics import Diagnostic
from workbench.base import layout
from workbench.base.errors import DefinitionError
from workbench.base.scratch import temporary_folder
from workbench.project.document import Document
from workbench.project.frozen import FrozenProject
from workbench.project.settings import Settings
from workbench.project.workspace import OpenProject


class RevisionProject(FrozenProject):
    @cached_property
    def settings(self) -> Settings:
        """Only what gives the definitions their meaning is taken from the revision."""
        if not (path := self.folder / layout.SETTINGS_FILE).is_file():
            return self.home.settings
        earlier = Document.load(path).read(Settings)
        own = {"functions": earlier.functions, "default_connection": earlier.default_connection}
        return self.home.settings.model_copy(update=own)


@contextmanager
def open_revision(home: OpenProject, revision: str) -> Iterator[RevisionProject]:
    with _checked_out(home.root, revision) as folder, RevisionProject(home, folder) as project:
        yield project


def differing_files(earlier: RevisionProject) -> list[str]:
    """Returns the paths of the definitions and settings that were added, removed or edited since the revision."""

    def contents(root: Path) -> dict[str, bytes]:
        definitions = (path for folder in layout.FOLDERS.values() for path in layout.definition_files(root / folder))
        found = (path for path in (root / layout.SETTINGS_FILE, *definitions) if path.is_file())
        # Git may change the line endings.
        return {path.relative_to(root).as_posix(): path.read_bytes().replace(b"\r\n", b"\n") for path in found}

    return sorted({path for path, _ in contents(earlier.folder).items() ^ contents(earlier.root).items()})


@contextmanager
def _checked_out(root: Path, revision: str) -> Iterator[Path]:
    """Yields a temporary folder with the workspace's definitions, settings and Python files of that revision."""
    _git(root, "rev-parse", "--git-dir", failure=f"{root} is not in a git repository")
    unknown = f"git knows no revision '{revision}'"
    commit = _git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}", failure=unknown)
    listing = _git(root, "ls-tree", "-r", "-z", commit.decode().strip()).decode(errors="surrogateescape")
    entries = (entry.split(maxsplit=3) for entry in listing.split("\0") if entry)
    files = [(blob, path) for mode, _, blob, path in entries if mode.startswith("100") and _is_wanted(path)]
    contents = io.BytesIO(_git(root, "cat-file", "--batch", input="".join(f"{blob}\n" for blob, _ in files)))
    with temporary_folder("revision") as folder:
        for _, path in files:
            size = int(contents.readline().split()[2])
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(contents.read(size + 1)[:size])
        yield folder


def _is_wanted(text: str) -> bool:
    path = PurePosixPath(text)
    is_definition = path.parts[0] in (layout.SETTINGS_FILE, *layout.FOLDERS.values()) or path.suffix == ".py"
    return is_definition and ".." not in path.parts


def _git(root: Path, *arguments: str, input: str = "", failure: str | None = None) -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, input=input.encode(), capture_output=True)
    except FileNotFoundError:
        raise DefinitionError(Diagnostic("git is not installed, or is not on the PATH")) from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise DefinitionError(Diagnostic(failure or f"git {arguments[0]} failed", f"git says: {said}"))
    return done.stdout
