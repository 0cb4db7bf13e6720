"""This module exports a diagram as Mermaid or SVG."""

from collections.abc import Mapping
from html import escape

from tui.canvas.routing import BOXES
from tui.canvas.scene import Scene
from tui.state.diagram import Badge, Diagram
from tui.widgets.painting import fit

_CELL_WIDTH, _CELL_HEIGHT = 9, 18
_ROOM = 240
_COLOURS = {"success": "#1a7f37", "error": "#cf222e"}


def mermaid(diagram: Diagram, badges: Mapping[str, Badge]) -> str:
    def quoted(text: str) -> str:
        return "".join(char if char.isalnum() or char in " _-.," else f"#{ord(char)};" for char in text)

    ids = {node.name: f"n{index}" for index, node in enumerate(diagram.nodes)}
    lines = ["flowchart LR"]
    for node in diagram.nodes:
        engine = badges.get(node.name, Badge()).engine
        detail = f"{node.type} on {engine}" if engine else node.type
        lines.append(f'    {ids[node.name]}["{quoted(node.name)}<br/>{quoted(detail)}"]')
    for wire in diagram.wires:
        label = f'|"{quoted(wire.label)}"|' if wire.label else ""
        lines.append(f"    {ids[wire.source]} -->{label} {ids[wire.target]}")
    return "\n".join(lines) + "\n"


def svg(diagram: Diagram, badges: Mapping[str, Badge]) -> str:
    def at(x: float, y: float) -> tuple[float, float]:
        return (x + 0.5) * _CELL_WIDTH, (y + 0.5) * _CELL_HEIGHT

    def text(x: float, y: float, words: str, width: int, style: str) -> str:
        left, middle = at(x, y)
        return f'<text x="{left}" y="{middle + 5}" {style}>{escape(fit(words, width).rstrip())}</text>'

    scene = Scene(diagram, BOXES, _ROOM)
    width, height = at(*scene.size)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        'font-family="monospace" font-size="14">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for wire, path in scene.paths.items():
        colour = _COLOURS.get(wire.tone, "#57606a")
        x, y = at(path[-1][0] + 1, path[-1][1])
        points = " ".join("{},{}".format(*at(*point)) for point in path)
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}"/>')
        parts.append(f'<path d="M{x},{y} l-10,-4 v8 z" fill="{colour}"/>')
        if wire.label:
            parts.append(text(path[-1][0], path[-1][1] - 0.6, wire.label, 14, f'text-anchor="end" fill="{colour}"'))
    for node in diagram.nodes:
        box = scene.boxes[node.name]
        x, y = at(box.x, box.y)
        size = f'width="{(box.width - 1) * _CELL_WIDTH}" height="{(box.height - 1) * _CELL_HEIGHT}"'
        detail = node.summary or node.type
        parts.append(f'<rect x="{x}" y="{y}" {size} rx="6" fill="#f6f8fa" stroke="#57606a"/>')
        parts.append(text(box.x + 1, box.y + 1, node.name, box.width - 3, 'font-weight="bold"'))
        parts.append(text(box.x + 1, box.y + 1.8, detail, box.width + 2, 'fill="#57606a" font-size="10"'))
        kind = f"{node.type} {badges.get(node.name, Badge()).engine}"
        parts.append(text(box.x + 1, box.y + 2.5, kind, box.width + 2, 'fill="#0969da" font-size="9"'))
    return "\n".join([*parts, "</svg>\n"])
