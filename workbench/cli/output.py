"""This module writes to a terminal, a log or a program. Users' text is never read as markup or as escapes."""

from __future__ import annotations

import dataclasses
import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from typing import TYPE_CHECKING, Any, TextIO

from planner.diagnostics import Diagnostic
from workbench.base.secrets import redact

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000)]
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _CONTROLS}
_ESCAPES_IN_LINES = _ESCAPES | {ord("\n"): "\n", ord("\t"): "\t"}
_COLOURS = {"error": 31, "warning": 33, "note": 36}
_LOG_WIDTH = 10_000  # A log or a pipe has no edge to wrap at.
_reserved: list[TextIO] = []


def printable(value: object, lines: bool = False) -> str:
    """Returns the text with its control characters spelt out. With `lines`, it keeps its line breaks and tabs."""
    return str(value).translate(_ESCAPES_IN_LINES if lines else _ESCAPES)


def styled(value: object, style: str = "") -> Text:
    from rich.text import Text

    return Text(printable(value), style)


def say(text: str) -> None:
    """Writes a result to standard output."""
    _write(printable(text, lines=True), sys.stdout)


class MessageStream:
    """A stand-in for standard error that gives each message a format of its own."""

    def write_message(self, text: str, level: str = "info", **fields: Any) -> None:
        raise NotImplementedError


def tell(text: str, severity: str | None = None) -> None:
    """Writes a message to standard error."""
    if isinstance(sys.stderr, MessageStream):
        sys.stderr.write_message(text, severity if severity in ("error", "warning") else "info")
        return
    label = f"{severity}: " if severity else ""
    if severity and _has_colour():
        label = f"\x1b[1;{_COLOURS[severity]}m{severity}:\x1b[0m "
    with suppress(OSError):  # A full disk under the log is no reason to stop a run.
        _write(label + printable(redact(text), lines=True), sys.stderr)


def report(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        tell(str(diagnostic), diagnostic.severity)


def console(stderr: bool = False) -> Console:
    """Returns a Rich console. Users' text must reach it through `styled`."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _LOG_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def print_table(header: Sequence[str | Text], rows: Iterable[Sequence[object]], right: Iterable[int] = ()) -> None:
    """Prints a table of plain or `styled` values. `right` numbers the columns to align on that side."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    right = set(right)
    for index, title in enumerate(header):
        title = title if isinstance(title, Text) else styled(title)
        table.add_column(title, justify="right" if index in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else styled("" if cell is None else cell) for cell in row))
    console().print(table)


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


@contextmanager
def reserving_stdout() -> Iterator[None]:
    """Keeps standard output for `emit`. What a user's Python prints goes to standard error."""
    _reserved.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _reserved.pop()


def emit(document: Any) -> None:
    """Writes the one JSON document of `--json`."""
    stream = _reserved[-1] if _reserved else sys.stdout
    _write(json.dumps(jsonable(document), indent=2 if stream.isatty() else None), stream)


def jsonable(value: Any) -> Any:
    """Converts a value for JSON. Decimals, dates, times, bytes (in hex), NaN and infinities become text."""
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else json.dumps(value)
        case bytes():
            return value.hex()
        case Diagnostic():
            return _diagnostic(value)
        case Mapping():
            return {str(key): jsonable(inner) for key, inner in value.items()}
        case list() | tuple() | set() | frozenset():
            return [jsonable(inner) for inner in value]
        case _ if dataclasses.is_dataclass(value):
            return {field.name: jsonable(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return format(value, "f") if hasattr(value, "as_tuple") else str(value)


def _diagnostic(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "severity": diagnostic.severity,
        "message": redact(diagnostic.message),
        "fix": diagnostic.fix and redact(diagnostic.fix),
        "file": diagnostic.file,
        "line": diagnostic.line,
        "operator": diagnostic.operator,
        "field": ".".join(map(str, diagnostic.field)) or None,
    }


def _write(line: str, stream: TextIO) -> None:
    try:
        print(f"{line}\n", end="", file=stream, flush=True)  # One write keeps the threads' lines apart.
    except BrokenPipeError:  # A reader that has gone, as `head` does, must not fail a run that committed.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _has_colour() -> bool:
    return sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
