"""This module gathers the files that a published version holds."""

from contextlib import closing
from fnmatch import filter as matching
from pathlib import Path
from typing import Any

from planner.diagnostics import Diagnostic
from planner.templates import PIPELINE_SYNTAX
from workbench.base.errors import DefinitionError
from workbench.jobs.pipelines.callees import Callee, Callees
from workbench.jobs.pipelines.model import Pipeline
from workbench.jobs.pipelines.steps.build import BuildStep
from workbench.project import OpenProject
from workbench.project.versions import find_version

CALLS = ("flow", "pipeline", "name")  # These fields of steps and operators name a definition.
_SCRIPTS = {"sql": "file", "spark": "application", "python": "function"}  # These fields name a file.


class VersionContents:
    """A definition's file and those of all that it calls, by their paths in the workspace."""

    def __init__(self, workspace: OpenProject, name: str) -> None:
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
        for _, step in callee.definition.walk() if isinstance(callee.definition, Pipeline) else ():
            for flow in step.flows(self.workspace) if isinstance(step, BuildStep) else ():
                self._add(flow)
        for node in _nodes(callee):
            for reference in filter(None, map(node.get, CALLS if node["type"] in (*CALLS, "run") else ())):
                self._add_call(callee, reference, node.get("workspace"))
            if script := node.get(_SCRIPTS.get(node["type"], "")):
                self._add_script(script.rpartition(":")[0] if node["type"] == "python" else script, node["type"])

    def _add_call(self, caller: Callee, reference: str, elsewhere: str | None) -> None:
        if elsewhere:
            if not reference.partition("@")[2].isdecimal():
                message = f"'{reference}' in {elsewhere} can change, so '{caller.name}' cannot be frozen"
                raise DefinitionError(Diagnostic(message, "Publish it there, and name its version, as NAME@3."))
        elif "@" in reference:
            if not PIPELINE_SYNTAX.names(reference):
                self.calls[reference] = str(find_version(self.workspace.root, reference))
        elif PIPELINE_SYNTAX.names(reference):  # A run may choose any of the names that fit.
            for name in matching(
                self.workspace.names("flow") + self.workspace.names("pipeline"),
                PIPELINE_SYNTAX.fill(reference, lambda _: "*"),
            ):
                self._add(name)
        else:
            self._add(reference)

    def _add_script(self, name: str, type: str) -> None:
        root = self.workspace.root
        if Path(name).is_absolute() or ".." in Path(name).parts or "://" in name:
            if type != "spark":  # Spark's applications are often installed elsewhere.
                message = f"{name} is outside the workspace, so it cannot be frozen"
                raise DefinitionError(Diagnostic(message, "Move it in, and name it by a relative path."))
        else:
            found = (
                root.glob(PIPELINE_SYNTAX.fill(name, lambda _: "*")) if PIPELINE_SYNTAX.names(name) else [root / name]
            )
            self.files |= {path.relative_to(root).as_posix(): path.read_bytes() for path in found if path.is_file()}


def _nodes(callee: Callee) -> list[dict[str, Any]]:
    """Returns a definition's steps or operators, as they are written."""
    if isinstance(callee.definition, Pipeline):
        return [
            step.model_dump(by_alias=True, exclude={"steps"}) | {"type": step.type}
            for _, step in callee.definition.walk()
        ]
    operators = callee.document.data.get("operators") or {}
    return [node for node in operators.values() if isinstance(node, dict) and isinstance(node.get("type"), str)]
