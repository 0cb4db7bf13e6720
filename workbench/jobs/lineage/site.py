"""This module writes a workspace's pages into a folder, in which it replaces nothing but its own pages."""

from pathlib import Path

from planner.diagnostics import Diagnostic
from workbench.base.errors import DefinitionError
from workbench.base.secrets import redact
from workbench.jobs.lineage.graph import LineageGraph
from workbench.jobs.lineage.pages import GENERATOR, Pages
from workbench.project.workspace import OpenProject


def write_site(workspace: OpenProject, graph: LineageGraph, folder: Path) -> list[Path]:
    """Returns the pages, the index first. The pages of tables and flows that are gone are removed."""
    writers = {load.flow for load in graph.loads}
    flows = {name: workspace.flow(name) for name in writers.intersection(workspace.names("flow"))}
    texts = {name: redact(workspace.document(name).text) for name in sorted(writers)}
    pages = {folder / name: content for name, content in Pages(workspace.root.name, graph, flows, texts)}
    own = {path for path in folder.glob("*.html") if path.is_file() and GENERATOR.encode() in path.read_bytes()[:200]}
    if foreign := [path for path in pages if path.exists() and path not in own]:
        raise DefinitionError(
            Diagnostic(f"{foreign[0]} is not a page that Flow Workbench wrote", "Name another folder.")
        )
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in pages.items():
        path.write_text(content, "utf-8", errors="replace")
    for path in own - pages.keys():
        path.unlink()
    return list(pages)
