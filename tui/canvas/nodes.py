"""This module draws one line of a node, as a box or as a chip."""

from rich.cells import cell_len

from tui.canvas.routing import CHIPS, DETAILS, Box
from tui.state.diagram import Badge, DiagramNode
from tui.state.formatting import Piece
from tui.state.kinds import look_of
from tui.widgets.painting import fit, printable

_URGENT = ("running", "warning", "error")  # These tones take over the border.
_ENGINE_CODES = {
    "PostgreSQL": "pg",
    "MySQL": "my",
    "MariaDB": "ma",
    "Oracle": "or",
    "SQLite": "sq",
    "DuckDB": "dk",
    "Spark": "sp",
    "parquet": "pq",
    "excel": "xls",
    "files": "fi",
    "rest": "api",
    "json": "js",
    "jsonl": "js",
}


def node_line(node: DiagramNode, badge: Badge, selected: bool, box: Box, line: int, zoom: int) -> list[Piece]:
    if zoom == CHIPS:
        return _chip_line(node, badge, selected, box.width, line)
    edge = "selected" if selected else badge.tone if badge.tone in _URGENT else badge.hue or "muted"
    top_left, top_right, bottom_left, bottom_right, flat, side = "┏┓┗┛━┃" if selected else "╭╮╰╯─│"
    inner = box.width - 4

    def border(left: str, start: Piece, end: Piece, right: str) -> list[Piece]:
        between = flat * (box.width - 3 - cell_len(start[0] + end[0]))
        return [(left + flat, edge), start, (between, edge), end, (right, edge)]

    if line == 0:
        glyph, hue = look_of(node.type)
        return border(top_left, (f" {glyph} {fit(node.type, inner - 4).rstrip()} ", hue), ("", ""), top_right)
    if line == box.height - 1:
        count = f" {badge.count} "[:inner] * bool(badge.count)
        pill = f"on-{badge.hue} {badge.hue}" if badge.hue else "muted"
        return border(bottom_left, (_engine(badge, inner - len(count) + 1), pill), (count, "plain"), bottom_right)
    body: list[Piece] = [(" " * inner, "")]
    if line == 1:
        body = [
            (fit(node.title, inner - 2), "name selected" if selected else "name"),
            (f" {badge.glyph:1}", badge.tone),
        ]
    elif line == 2:
        body = [(fit(node.summary, inner), "plain")]
    elif line == 3 and zoom == DETAILS:
        body = [(fit(node.note, inner), "null")]
    return [(side + " ", edge), *body, (" " + ("●" if line == 1 and selected else side), edge)]


def _chip_line(node: DiagramNode, badge: Badge, selected: bool, width: int, line: int) -> list[Piece]:
    """A chip has its name on the first line, and below that its rows after a run, or else what it does."""
    if line:
        words = (f"{badge.count} rows" if badge.count else node.summary) if line == 1 else ""
        return [("▏", "selected" if selected else badge.hue or "guide"), (fit(words, width - 1), "muted")]
    glyph, hue = look_of(node.type)
    code = f" {_code(badge):>3}" * bool(badge.engine)
    base, (left, right) = ("cursor", "[]") if selected else (f"on-{badge.hue}" if badge.hue else "chip", "  ")
    pieces = [
        (f"{left}{glyph} ", hue),
        (fit(node.title, width - 5 - len(code)), "name"),
        (badge.glyph or " ", badge.tone),
        (code + right, badge.hue or "muted"),
    ]
    return [(text, f"{base} {'name' if selected else role}") for text, role in pieces]


def _engine(badge: Badge, room: int) -> str:
    """Returns the fullest label that fits."""
    labels = (f"{badge.engine} {badge.connection}", f"{_code(badge)} {badge.connection}", _code(badge))
    fitting = (f" {label.strip()} " for label in labels if badge.engine and cell_len(label.strip()) + 2 <= room)
    return printable(next(fitting, ""))


def _code(badge: Badge) -> str:
    return _ENGINE_CODES.get(badge.engine, badge.engine[:3].lower())
