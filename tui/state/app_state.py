"""The state holds the workspace and its open files. After a change to it, `changed` redraws the screen."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from planner.diagnostics import Problem
from tui.state.diagram import Wire
from tui.state.diagram_builder import links_of
from tui.state.document import OpenDocument
from workbench.api import Workspace
from workbench.base.errors import RunError
from workbench.base.layout import SQL_ENDING
from workbench.project.editing.draft import Draft
from workbench.project.editing.requests import Data, Request

if TYPE_CHECKING:
    from workbench.jobs.editing.review import Reviewer
    from workbench.project.editing.connections import Removal


class NodeTemplate(NamedTuple):
    """A node on its way from the tree to the canvas."""

    name: str
    node: Data


class AppState:
    def __init__(self, root: Path, changed: Callable[[], None]) -> None:
        self.root, self.changed = root, changed
        self.opened: Workspace | None = None
        self.documents: dict[str, OpenDocument] = {}
        self.current: OpenDocument | None = None
        self.dragged: NodeTemplate | None = None
        self.open_error = ""  # This says why the workspace or its first file could not be opened.
        self.unreadable: Path | None = None  # This file caused that error.
        self.runs_python = False  # The user has allowed previews to run the workspace's own code.
        self.removal: Removal | None = None  # Undo brings this setting back, until a file is edited.
        self.generation = 0  # This rises when the settings, the context or the cached facts change.

    @property
    def workspace(self) -> Workspace:
        if not self.opened:
            raise RunError("there is no workspace here yet")
        return self.opened

    @property
    def document(self) -> OpenDocument:
        if not self.current:
            raise RunError("no file is open")
        return self.current

    def reviewer(self, document: OpenDocument) -> Reviewer:
        from workbench.jobs.editing.review import Reviewer

        return Reviewer(self.workspace, document.name, dict(document.parameters))

    def review_key(self, document: OpenDocument) -> object:
        """Returns a value that changes whenever the document needs another review."""
        return document, document.logic, dict(document.parameters), self.generation

    def is_sql(self, name: str) -> bool:
        return self.workspace.path_of(name).suffix == SQL_ENDING

    def open(self, name: str) -> OpenDocument:
        if name not in self.documents:
            document = OpenDocument(name, self.workspace.kind_of(name), Draft(self.workspace.path_of(name), self.root))
            document.selected = next(iter(document.graph.nodes), None)
            self.documents[name] = document
        self.current = self.documents[name]
        self.changed()
        return self.current

    def close(self, name: str) -> None:
        if document := self.documents.pop(name, None):
            document.draft.discard()
            self.current = next(reversed(self.documents.values()), None) if document is self.current else self.current
            self.changed()

    def select(self, chosen: str | Wire | None) -> None:
        self.document.select(chosen)
        self.changed()

    def edit(self, *requests: Request, select: str | None = None) -> None:
        if self.is_sql((document := self.document).name):
            raise Problem(f"{document.name} is a SQL file", "Open it from the tree to edit its text.")
        with document.draft.one_step():
            document.draft.apply(*requests)
            document.selected = select or document.selected
            document.name_new_node()
        self.removal = None
        self.changed()

    def undo_or_redo(self, step: Callable[[], bool]) -> None:
        """Undoes or redoes, and selects the node that this changed."""
        before = self.document.graph.nodes
        if step():
            changed = [name for name, node in self.document.graph.nodes.items() if before.get(name) != node]
            self.select(min(changed, key=before.__contains__, default=self.document.selected))

    def facts(self) -> set[str]:
        """Returns the conditions that hold now, out of those that an action's `when` can name."""
        holds: dict[str, object] = {"workspace": self.opened, "empty": not (self.opened or self.open_error)}
        holds["undoable"] = self.current or self.removal
        holds["unreadable"] = self.unreadable and not self.current
        if document := self.current:
            node = document.graph.nodes.get(document.node or "", {})
            busy = document.run and document.run.running
            holds |= {
                "open": True,
                document.kind: True,
                "graph": document.kind != "feed",
                "node": document.node is not None,
                "linked": (linked := bool(links_of(document))),
                "selection": document.node is not None or linked,
                "group": document.node is not None and "steps" in document.graph.shape(document.node).members(),
                "nested": document.at not in (("steps",), ("operators",)),
                "calls": bool(node.get("flow") or node.get("pipeline")),
                "stored": node.get("connection") and node.get("entity"),
                "resumable": document.kind != "feed" and document.run and document.run.is_resumable,
                "running": bool(busy),
                "idle": not busy,
                "paused": bool(document.run and document.run.status == "PAUSED" and not document.run.is_recalled),
            }
        return {name for name, value in holds.items() if value}
