"""This module keeps what was typed into the SQL pad, in `.workbench/pad/`: the queries that ran, and unsaved texts."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from workbench.base.layout import STATE_FOLDER, state_folder
from workbench.base.secrets import redact
from workbench.base.state_files import StateFile

FORMAT = 1

_MOST_QUERIES = 500


class PastQuery(NamedTuple):
    text: str
    time: datetime


class Unsaved(NamedTuple):
    text: str
    saved: str  # The flow's file held this text when the edits began.


class PadMemory:
    """A workspace that cannot be written to can still be queried, so a file that fails here is passed over."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def history(self) -> list[PastQuery]:
        """Returns the queries that have run, the latest first."""
        entries = self._read("history").get("queries", ())
        return [PastQuery(each["text"], datetime.fromisoformat(each["time"])) for each in entries]

    def remember(self, text: str) -> None:
        latest = PastQuery(redact(text), datetime.now(UTC))
        queries = [latest, *(each for each in self.history() if each.text != latest.text)][:_MOST_QUERIES]
        self._write("history", {"queries": [{"text": each.text, "time": each.time.isoformat()} for each in queries]})

    def unsaved(self, flow: str | None) -> Unsaved | None:
        """Returns the edits of a SQL flow, or without a name the text of the pad itself."""
        stored = self._read(_name(flow))
        return Unsaved(stored["text"], stored["saved"]) if stored else None

    def keep(self, flow: str | None, edits: Unsaved) -> None:
        if edits.text != edits.saved:
            self._write(_name(flow), edits._asdict())
        else:
            with suppress(OSError):
                self._file(_name(flow)).delete()

    def _file(self, name: str) -> StateFile:
        return StateFile(self._root / STATE_FOLDER / "pad" / f"{name}.json", FORMAT, "this file of the SQL pad")

    def _read(self, name: str) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            return self._file(name).read() or {}
        return {}

    def _write(self, name: str, content: dict[str, Any]) -> None:
        with suppress(OSError):
            state_folder(self._root)
            self._file(name).write(content, sync=False)


def _name(flow: str | None) -> str:
    return "text" if flow is None else f"flows.{flow}"
