"""The Data and Attributes tabs find the selection's outputs here."""

from tui.state.diagram_builder import links_of
from tui.state.document import OpenDocument
from workbench.jobs.editing.catalogue import ports_of


def outputs_of(document: OpenDocument) -> list[str]:
    """Returns the outputs of the selected operator, or the one that the selected link carries."""
    if document.node:
        return [
            f"{document.node}.{port}" if port else document.node
            for port in ports_of("flow", document.graph.nodes[document.node])
        ]
    return [link.output for link in links_of(document)[:1]]
