"""A table's comment says which flow made it. The comment lies in the target, so it survives a fresh checkout."""

import re
from dataclasses import dataclass

from planner.facts import Question


@dataclass(frozen=True)
class CommentOf(Question[str]):
    """A text that holds the comment of an existing table."""

    connection: str
    path: tuple[str, ...]


def made_by(flow: str) -> str:
    """Returns the comment for a flow's tables. Every published version of a flow counts as that flow."""
    name = re.sub(r"[^\w./-]", "_", flow.partition("@")[0], flags=re.ASCII)
    return f"Made by the flow {name[:200]} of Flow Workbench."
