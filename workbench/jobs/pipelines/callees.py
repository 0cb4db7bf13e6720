"""This module finds the flows and pipelines that steps name. Each is read once, so an edit changes no run."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic
from planner.parameters import Parameter
from planner.templates import PIPELINE_SYNTAX
from workbench.jobs.pipelines.model import ON_FAILURE, Pipeline, PipelineFile, parse_pipeline
from workbench.jobs.pipelines.steps import STEPS
from workbench.jobs.pipelines.templates import BOUND_NAME
from workbench.project import Document, OpenProject
from workbench.project.reading import Node

if TYPE_CHECKING:
    from planner.flow import Flow

_JSON_CONSTANT = re.compile(r"true|false|null|-?(0|[1-9]\d{0,17})(\.\d{1,18})?")


@dataclass(frozen=True, eq=False)
class Callee:
    workspace: OpenProject  # For a published version, this workspace shows its frozen files.
    name: str
    document: Document
    definition: Flow | Pipeline

    @property
    def label(self) -> str:
        return self.workspace.label(self.name)

    @property
    def kind(self) -> str:
        return "pipeline" if isinstance(self.definition, Pipeline) else "flow"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return self.definition.parameters

    def accepting(self, offered: Iterable[str]) -> Callee:
        """Returns the callee with a text parameter for each offered value that it reads without declaring it."""
        if not isinstance(pipeline := self.definition, Pipeline):
            return self
        undeclared = {*offered} - {*pipeline.parameters, *pipeline.file.variables}
        text = self.document.text
        if not (read := undeclared and undeclared & {*PIPELINE_SYNTAX.names(text), *BOUND_NAME.findall(text)}):
            return self
        parameters = {**pipeline.parameters, **dict.fromkeys(sorted(read), Parameter())}
        file = pipeline.file.model_copy(update={"parameters": parameters})
        return replace(self, definition=replace(pipeline, file=file))


def read_pipeline(document: Document) -> Pipeline:
    pipeline = parse_pipeline(
        document.path.stem, _with_json_types(document.root) if "body" in document.text else document.data
    )
    return replace(pipeline, diagnostics=(*_lost_quotes(document), *pipeline.diagnostics))


def _lost_quotes(document: Document) -> Iterator[Diagnostic]:
    """Yields a problem for each expression, at any depth, whose single quotes YAML has removed."""
    if "'" in document.text:
        yield from document.lost_quotes(PipelineFile)
        for path, node in document.root.walk():
            kind = node.children().get("type") if "steps" in path[-2:-1] or ON_FAILURE in path[-2:] else None
            if kind and isinstance(kind.value, str) and kind.value in STEPS:
                yield from document.lost_quotes(STEPS[kind.value], path)


def _with_json_types(node: Node, in_body: bool = False) -> Any:
    """Returns a node's data. Scalars are text, except in a request's body, where JSON's rules for quotes hold."""
    if isinstance(node.value, list):
        return [_with_json_types(child, in_body) for child in node.value]
    if isinstance(node.value, dict):
        return {
            key: _with_json_types(child, in_body or (key == "body" and "url" in node.value and bool(child.children())))
            for key, child in node.value.items()
        }
    if in_body and not node.style and node.value and _JSON_CONSTANT.fullmatch(node.value):
        return json.loads(node.value, parse_float=Decimal)
    return node.value


class Callees:
    def __init__(self, home: OpenProject) -> None:
        self._home = home
        self._others: dict[Path, OpenProject] = {}
        self._found: dict[tuple[OpenProject, str], Callee] = {}
        self._lock = threading.Lock()

    def get(self, caller: OpenProject, reference: str, folder: str | None = None) -> Callee:
        """Returns `NAME`, `NAME@3` or `NAME@latest`, from the caller's workspace or the one in `folder`."""
        with self._lock:
            workspace = self._other((caller.root / folder).resolve()) if folder else caller
            if (workspace, reference) not in self._found:
                holder, name = workspace.resolve(reference)
                document = holder.document(name)
                definition = read_pipeline(document) if holder.kind_of(name) == "pipeline" else holder.flow(name)
                self._found[workspace, reference] = Callee(holder, name, document, definition)
            return self._found[workspace, reference]

    def close(self) -> None:
        for workspace in self._others.values():
            workspace.close()

    def _other(self, root: Path) -> OpenProject:
        if root not in self._others:
            self._others[root] = other = OpenProject(root)
            other.history, other.reporter = self._home.history, self._home.reporter  # A child is beside its parent.
            if self._home.state.is_shared:  # A resume on another machine needs the child's receipts too.
                other.state = self._home.state
        return self._others[root]
