"""The workspace and its open files. Whoever changes something here calls `changed`, and the screen redraws."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tui.canvas.diagram import Wire
from tui.state.picture import links_of
from tui.state.sheet import Sheet
from workbench.base.errors import RunError
from workbench.project import Workspace
from workbench.project.editing.draft import Draft
from workbench.project.editing.requests import Data, Request

if TYPE_CHECKING:
    from workbench.project.editing.review import Reviewer


class Stencil(NamedTuple):
    """A node on its way from the tree to the canvas."""

    name: str
    node: Data


class Desk:
    def __init__(self, root: Path, changed: Callable[[], None]) -> None:
        self.root, self.changed = root, changed
        self.opened: Workspace | None = None
        self.sheets: dict[str, Sheet] = {}
        self.current: Sheet | None = None
        self.dragged: Stencil | None = None
        self.trouble = ""  # why the workspace or its first file could not be opened
        self.unreadable: Path | None = None  # the file that is to blame
        self.runs_python = False  # whether previews may run the workspace's own code
        self.generation = 0  # of the settings, the context and the cached facts

    @property
    def workspace(self) -> Workspace:
        if not self.opened:
            raise RunError("there is no workspace here yet")
        return self.opened

    @property
    def sheet(self) -> Sheet:
        if not self.current:
            raise RunError("no file is open")
        return self.current

    def reviewer(self, sheet: Sheet) -> Reviewer:
        from workbench.project.editing.review import Reviewer

        return Reviewer(self.workspace, sheet.name, dict(sheet.parameters))

    def open(self, name: str) -> Sheet:
        if name not in self.sheets:
            sheet = Sheet(name, self.workspace.kind_of(name), Draft(self.workspace.path_of(name), self.root))
            sheet.selected = next(iter(sheet.graph.nodes), None)
            self.sheets[name] = sheet
        self.current = self.sheets[name]
        self.changed()
        return self.current

    def close(self, name: str) -> None:
        if sheet := self.sheets.pop(name, None):
            sheet.draft.discard()
            self.current = next(reversed(self.sheets.values()), None) if sheet is self.current else self.current
            self.changed()

    def select(self, chosen: str | Wire | None) -> None:
        self.sheet.selected = chosen
        self.changed()

    def edit(self, *requests: Request, select: str | None = None) -> None:
        sheet = self.sheet
        sheet.draft.apply(*requests)
        sheet.selected = select or sheet.selected
        self.changed()

    def travel(self, step: Callable[[], bool]) -> None:
        """Undoes or redoes, and selects the node that this changed."""
        before = self.sheet.graph.nodes
        if step():
            changed = [name for name, node in self.sheet.graph.nodes.items() if before.get(name) != node]
            self.select(min(changed, key=before.__contains__, default=self.sheet.selected))

    def facts(self) -> set[str]:
        """What holds of the things that an action's `when` names."""
        holds: dict[str, object] = {"workspace": self.opened, "empty": not (self.opened or self.trouble)}
        holds["unreadable"] = self.unreadable and not self.current
        if sheet := self.current:
            node = sheet.graph.nodes.get(sheet.node or "", {})
            busy = sheet.run and sheet.run.running
            holds |= {
                "open": True,
                sheet.kind: True,
                "graph": sheet.kind != "feed",
                "node": sheet.node is not None,
                "linked": (linked := bool(links_of(sheet))),
                "selection": sheet.node is not None or linked,
                "group": sheet.node is not None and "steps" in sheet.graph.shape(sheet.node).members(),
                "nested": sheet.at not in (("steps",), ("operators",)),
                "calls": bool(node.get("flow") or node.get("pipeline")),
                "running": bool(busy),
                "idle": not busy,
                "paused": bool(sheet.run and sheet.run.status == "PAUSED"),
            }
        return {name for name, value in holds.items() if value}
