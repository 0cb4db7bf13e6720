"""A diagram is what the canvas draws. Flows, pipelines and feeds all have one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Slot = tuple[int, int]  # A slot is a column and a row.
Tone = Literal["plain", "muted", "running", "success", "warning", "error"]


@dataclass(frozen=True, slots=True)
class DiagramNode:
    name: str
    type: str
    summary: str = ""  # This says what the node does.
    note: str = ""  # The user's description shows at the closest zoom.
    label: str = ""  # This shows in place of a long name.

    @property
    def title(self) -> str:
        return self.label or self.name


@dataclass(frozen=True, slots=True)
class Wire:
    source: str
    target: str
    label: str = ""  # The label is a port, or a pipeline's condition.
    tone: Tone = "muted"


@dataclass(frozen=True, slots=True)
class Diagram:
    nodes: tuple[DiagramNode, ...] = ()
    wires: tuple[Wire, ...] = ()
    pins: Mapping[str, Slot] = field(default_factory=dict)  # The user put these nodes in these slots.
    hidden: frozenset[str] = frozenset()  # Wires of these tones are laid out but not drawn.


@dataclass(frozen=True, slots=True)
class Badge:
    """A node's current status. It never changes the node's size, so nothing jumps as answers arrive."""

    engine: str = ""
    glyph: str = ""
    count: str = ""
    tone: Tone = "plain"
    hue: str = ""  # The nodes that run in one database share a hue.
    connection: str = ""  # This is set where the engine's name alone does not tell which database is meant.
