"""What the canvas draws, the same for a flow, a pipeline and a feed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Slot = tuple[int, int]  # column and row
Tone = Literal["plain", "muted", "running", "success", "warning", "error"]


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    type: str
    summary: str = ""


@dataclass(frozen=True, slots=True)
class Wire:
    source: str
    target: str
    label: str = ""  # a port, or a pipeline's condition
    tone: Tone = "muted"


@dataclass(frozen=True, slots=True)
class Diagram:
    nodes: tuple[Node, ...] = ()
    wires: tuple[Wire, ...] = ()
    pins: Mapping[str, Slot] = field(default_factory=dict)  # where the user put nodes
    hidden: frozenset[str] = frozenset()  # the tones of wires that are laid out but not drawn


@dataclass(frozen=True, slots=True)
class Badge:
    """What is known of a node at the moment. It never changes the node's size, so nothing jumps as answers arrive."""

    engine: str = ""
    glyph: str = ""
    count: str = ""
    tone: Tone = "plain"
