"""The comment by which a table says which flow made it. It lies in the target, so it survives a fresh checkout."""

import re
from dataclasses import dataclass

from planner.facts import Question


@dataclass(frozen=True)
class CommentOf(Question[str]):
    """A text that holds the comment of an existing table."""

    connection: str
    path: tuple[str, ...]


def made_by(flow: str) -> str:
    """Every published version of a flow is that flow."""
    name = re.sub(r"[^\w./-]", "_", flow.partition("@")[0], flags=re.ASCII)
    return f"Made by the flow {name[:200]} of Flow Workbench."
