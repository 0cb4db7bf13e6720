"""Making, comparing and deleting published versions."""

import difflib
import re
import shutil
from collections.abc import Iterator
from contextlib import closing
from fnmatch import filter as matching
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from planner.diagnostics import Diagnostic
from planner.operators.base import texts_in
from workbench.errors import DefinitionError, RunError, raise_errors
from workbench.history.records import now
from workbench.pipelines import validate_pipeline
from workbench.pipelines.callees import Callee, Callees
from workbench.pipelines.flow_checks import flow_errors
from workbench.pipelines.model import Pipeline
from workbench.pipelines.running.requests import is_credential
from workbench.publishing.versions import (
    DELETED,
    FOLDER,
    FORMAT,
    MANIFEST,
    Version,
    checksum,
    find_version,
    list_versions,
)
from workbench.workspace import Workspace
from workbench.workspace.editing.spelling import entry

_CALLS = ("flow", "pipeline", "name")  # the fields of steps and operators that name a definition
_SCRIPTS = {"sql": "file", "spark": "application", "python": "function"}  # by type, the field that names a file
_VALUE = re.compile(r"\$\{[^}]*\}")
_PASSWORD = re.compile(r"(?:client_|access_|api_?)?(?:password|secret|token)|api_?key", re.I)
_IN_URL = re.compile(rf"://[^/:@]*:[^/$]+@|[?&](?:{_PASSWORD.pattern})=[^&$]", re.I)


class Contents:
    """A definition's file and those of all that it calls, by their paths in the workspace."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace = workspace
        self.files: dict[str, bytes] = {}
        self.calls: dict[str, str] = {}
        self.definitions: list[Callee] = []
        with closing(Callees(workspace)) as self._callees:
            self._add(name)

    def _add(self, name: str) -> None:
        callee = self._callees.get(self.workspace, name)
        if (path := callee.document.path.relative_to(self.workspace.root).as_posix()) in self.files:
            return
        self.files[path] = callee.document.path.read_bytes()
        self.definitions.append(callee)
        for node in _nodes(callee):
            for reference in filter(None, map(node.get, _CALLS if node["type"] in (*_CALLS, "run") else ())):
                self._add_call(callee, reference, node.get("workspace"))
            if script := node.get(_SCRIPTS.get(node["type"], "")):
                self._add_script(script.rpartition(":")[0] if node["type"] == "python" else script, node["type"])

    def _add_call(self, caller: Callee, reference: str, elsewhere: str | None) -> None:
        if elsewhere:
            if not reference.partition("@")[2].isdecimal():
                message = f"'{reference}' in {elsewhere} can change, so '{caller.name}' cannot be frozen"
                raise DefinitionError(Diagnostic(message, "Publish it there, and name its version, as NAME@3."))
        elif "@" in reference:
            if not _VALUE.search(reference):
                self.calls[reference] = str(find_version(self.workspace.root, reference))
        elif _VALUE.search(reference):  # a run may choose any of those that fit
            for name in matching(
                self.workspace.names("flow") + self.workspace.names("pipeline"), _VALUE.sub("*", reference)
            ):
                self._add(name)
        else:
            self._add(reference)

    def _add_script(self, name: str, type: str) -> None:
        root = self.workspace.root
        if Path(name).is_absolute() or ".." in Path(name).parts or "://" in name:
            if type != "spark":  # whose applications are often installed elsewhere
                message = f"{name} is outside the workspace, so it cannot be frozen"
                raise DefinitionError(Diagnostic(message, "Move it in, and name it by a relative path."))
        else:
            found = root.glob(_VALUE.sub("*", name)) if _VALUE.search(name) else [root / name]
            self.files |= {path.relative_to(root).as_posix(): path.read_bytes() for path in found if path.is_file()}


def _nodes(callee: Callee) -> list[dict[str, Any]]:
    """Its steps or operators, as they are written."""
    if isinstance(callee.definition, Pipeline):
        return [
            step.model_dump(by_alias=True, exclude={"steps"}) | {"type": step.type}
            for _, step in callee.definition.walk()
        ]
    operators = callee.document.data.get("operators") or {}
    return [node for node in operators.values() if isinstance(node, dict) and isinstance(node.get("type"), str)]


def publish(workspace: Workspace, name: str, comment: str | None = None) -> Version:
    if "@" in name or workspace.kind_of(name) == "feed":
        raise DefinitionError(Diagnostic(f"'{name}' is not the design of a flow or pipeline"))
    if workspace.kind_of(name) == "pipeline":
        raise_errors(validate_pipeline(workspace, name))
    contents = Contents(workspace, name)
    for callee in contents.definitions:
        raise_errors(flow_errors(callee) if callee.kind == "flow" else ())
        raise_errors(map(callee.document.locate, (*callee.definition.diagnostics, *_written_secrets(callee))))
    manifest = {"format": str(FORMAT), "published": now().isoformat(timespec="seconds"), "comment": comment}
    parts = {
        "files": {path: checksum(content) for path, content in sorted(contents.files.items())},
        "calls": contents.calls,
        "functions": workspace.settings_document.data.get("functions"),
    }
    text = "".join(entry(key, value, 0) + "\n" for key, value in (manifest | parts).items() if value)
    try:
        return _store(workspace.root / FOLDER / name, contents.files | {MANIFEST: text.encode()})
    except OSError as error:
        raise RunError(f"cannot write under {FOLDER}/: {error.strerror}") from None


def _written_secrets(callee: Callee) -> Iterator[Diagnostic]:
    """A published version is for git."""
    data, message = callee.document.data, "a secret is written here, and would be published"
    for path, text in texts_in(data):
        in_header = path[-2:-1] in (("headers",), ("env",)) and is_credential(str(path[-1]))
        in_body = "body" in path[:-1] and _PASSWORD.fullmatch(str(path[-1]))
        in_url = path[-1] == "url" and _IN_URL.search(text)
        is_default = path[0] in ("parameters", "variables") and path[2:] == ("default",)
        is_secret = is_default and str(data[str(path[0])][path[1]].get("secret")).lower() in ("true", "yes")
        if in_url or ((in_header or in_body or is_secret) and text and "${" not in text):
            yield Diagnostic(message, "Write ${env.NAME} in its place.", field=path)


def _store(folder: Path, files: dict[str, bytes]) -> Version:
    """A version appears whole, and two at once get different numbers."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=folder) as scratch:
        for name, content in files.items():
            (path := Path(scratch, "version", name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        while True:
            number = 1 + max((int(path.stem) for path in folder.iterdir() if path.stem.isdecimal()), default=0)
            try:
                return Version(folder.name, number, Path(scratch, "version").rename(folder / str(number)))
            except OSError:
                if not (folder / str(number)).exists():
                    raise


def compare(workspace: Workspace, old: str, new: str | None = None) -> str:
    """A unified diff between two versions, or between one and the design; empty if they are alike."""
    new = new or old.partition("@")[0]
    old = old if "@" in old or old != new else f"{old}@latest"
    before, after = _texts(workspace, old), _texts(workspace, new)
    changes = (
        difflib.unified_diff(before.get(path, []), after.get(path, []), f"{old}: {path}", f"{new}: {path}", lineterm="")
        for path in sorted(before.keys() | after.keys())
    )
    return "\n".join(line for change in changes for line in change)


def _texts(workspace: Workspace, reference: str) -> dict[str, list[str]]:
    if "@" in reference:
        version = find_version(workspace.root, reference)
        files, calls = version.contents(), version.manifest.calls
    else:
        contents = Contents(workspace, reference)
        files, calls = contents.files, contents.calls
    functions = workspace.resolve(reference)[0].settings.functions
    return {path: content.decode(errors="replace").splitlines() for path, content in files.items()} | {
        "versions called": sorted(calls.values()),
        "functions": [f"{name}: {each.model_dump_json(exclude_defaults=True)}" for name, each in functions.items()],
    }


def delete_version(workspace: Workspace, reference: str) -> Version:
    if not reference.partition("@")[2].isdecimal():
        raise DefinitionError(Diagnostic(f"'{reference}' names no version by its number", "Write NAME@3."))
    version = find_version(workspace.root, reference)
    if users := list(_users(workspace, str(version))):
        raise DefinitionError(Diagnostic(f"{version} is called by {', '.join(users)}", "Change or delete those first."))
    version.folder.with_suffix(DELETED).touch()
    (version.folder / MANIFEST).unlink()
    shutil.rmtree(version.folder)
    return version


def _users(workspace: Workspace, version: str) -> Iterator[str]:
    yield from (str(each) for each in list_versions(workspace.root) if version in each.manifest.calls.values())
    for name in workspace.names("pipeline"):
        if any(text == version and path[-1] in _CALLS for path, text in texts_in(workspace.document(name).data)):
            yield f"the pipeline {name}"
    yield from (f"the schedule {name}" for name, each in workspace.settings.schedules.items() if each.run == version)
