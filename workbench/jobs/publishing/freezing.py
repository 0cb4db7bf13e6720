"""This module makes and deletes published versions."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from planner.diagnostics import Diagnostic
from planner.operators.base import texts_in
from planner.templates import PIPELINE_SYNTAX
from workbench.base.errors import DefinitionError, RunError, raise_errors
from workbench.base.secrets import PASSWORD, hide_in_url, is_marked
from workbench.jobs.pipelines import validate_pipeline
from workbench.jobs.pipelines.callees import Callee
from workbench.jobs.pipelines.checking.flows import flow_errors
from workbench.jobs.pipelines.running.requests import is_credential
from workbench.jobs.publishing.contents import CALLS, VersionContents
from workbench.project import OpenProject
from workbench.project.editing.yaml_text import entry
from workbench.project.versions import (
    DELETED,
    FOLDER,
    FORMAT,
    MANIFEST,
    Version,
    checksum,
    find_version,
    list_versions,
)
from workbench.runtime.history.records import now


def publish(workspace: OpenProject, name: str, comment: str | None = None) -> Version:
    if "@" in name or workspace.kind_of(name) == "feed":
        raise DefinitionError(Diagnostic(f"'{name}' is not the design of a flow or pipeline"))
    if workspace.kind_of(name) == "pipeline":
        raise_errors(validate_pipeline(workspace, name))
    contents = VersionContents(workspace, name)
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
    """Yields an error for each secret that is written out, since a published version is meant for git."""
    data, message = callee.document.data, "a secret is written here, and would be published"
    for path, text in texts_in(data):
        in_header = path[-2:-1] in (("headers",), ("env",)) and is_credential(str(path[-1]))
        in_body = "body" in path[:-1] and PASSWORD.fullmatch(str(path[-1]))
        in_url = path[-1] == "url" and hide_in_url(text) != text
        is_default = path[0] in ("parameters", "variables") and path[2:] == ("default",)
        is_secret = is_default and is_marked(data[str(path[0])][path[1]])
        if in_url or ((in_header or in_body or is_secret) and text and not PIPELINE_SYNTAX.names(text)):
            yield Diagnostic(message, "Write ${env.NAME} in its place.", field=path)


def _store(folder: Path, files: dict[str, bytes]) -> Version:
    """Writes the next version. It appears whole, and two that are published at once get different numbers."""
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


def delete_version(workspace: OpenProject, reference: str) -> Version:
    if not reference.partition("@")[2].isdecimal():
        raise DefinitionError(Diagnostic(f"'{reference}' names no version by its number", "Write NAME@3."))
    version = find_version(workspace.root, reference)
    if users := list(_users(workspace, str(version))):
        raise DefinitionError(Diagnostic(f"{version} is called by {', '.join(users)}", "Change or delete those first."))
    version.folder.with_suffix(DELETED).touch()
    (version.folder / MANIFEST).unlink()
    shutil.rmtree(version.folder)
    return version


def _users(workspace: OpenProject, version: str) -> Iterator[str]:
    yield from (str(each) for each in list_versions(workspace.root) if version in each.manifest.calls.values())
    for name in workspace.names("pipeline"):
        if any(text == version and path[-1] in CALLS for path, text in texts_in(workspace.document(name).data)):
            yield f"the pipeline {name}"
    yield from (f"the schedule {name}" for name, each in workspace.settings.schedules.items() if each.run == version)
