"""A held run is stored as each target's input rows, and a manifest of the loads and of what they would do."""

from __future__ import annotations

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

from planner.writes.load import LedgerEntry, Load
from workbench.base.durable import flush, replace_file
from workbench.base.errors import RunError
from workbench.base.state_files import check_format
from workbench.plugin.discovery import dialect_named, with_native_types
from workbench.runtime.writing.review import HeldReview

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT = 2
_ABANDONED_AFTER = 24 * 3600


@dataclass(frozen=True)
class HeldTarget:
    operator: str
    load: Load
    file: int
    review: HeldReview | None = None


@dataclass(frozen=True)
class HeldManifest:
    targets: tuple[HeldTarget, ...]
    entries: tuple[LedgerEntry, ...]
    format: int = FORMAT


class HeldRunStore:
    def __init__(self, state_dir: Path, run_id: str) -> None:
        self.folder = state_dir / "held" / run_id
        self.targets: list[HeldTarget] = []

    @property
    def exists(self) -> bool:
        return self._manifest.exists()

    def add(self, operator: str, load: Load, batches: pa.RecordBatchReader) -> None:
        import pyarrow as pa

        self.targets.append(target := HeldTarget(operator, load, len(self.targets)))
        options = pa.ipc.IpcWriteOptions(compression="lz4")
        with self._writing(), pa.ipc.new_stream(str(self._file(target)), batches.schema, options=options) as stream:
            for batch in batches:
                stream.write_batch(batch)

    def rows(self, target: HeldTarget) -> pa.RecordBatchReader:
        import pyarrow as pa

        return pa.ipc.open_stream(pa.OSFile(str(self._file(target))))

    def save(self, manifest: HeldManifest) -> None:
        with self._writing():
            for target in manifest.targets:
                flush(self._file(target))
            stored = TypeAdapter(HeldManifest).dump_python(manifest, mode="json")
            for target, entry in zip(manifest.targets, stored["targets"], strict=True):
                dialect, server = target.load.dialect, entry["load"].pop("dialect")
                entry["load"]["engine"] = dialect and {"name": dialect.name, **server}
            replace_file(self._manifest, json.dumps(stored).encode())
        for other in self.folder.parent.iterdir():  # A run that was killed while it staged has left its folder.
            if not (other / self._manifest.name).exists() and time.time() - other.stat().st_mtime > _ABANDONED_AFTER:
                shutil.rmtree(other, ignore_errors=True)

    def read(self) -> HeldManifest:
        stored = json.loads(self._manifest.read_bytes())
        check_format("the held run", stored["format"], FORMAT)
        for target in stored["targets"] if stored["format"] == 1 else ():
            target["load"] = _from_format_1(target["load"])
        for load in (entry["load"] for entry in stored["targets"]):
            server = load.pop("engine")
            load["dialect"] = server and dialect_named(
                server["name"], tuple(server["version"]), frozenset(server["traits"])
            )
        return TypeAdapter(HeldManifest).validate_python(with_native_types(stored))

    def discard(self) -> None:
        self._manifest.unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def _manifest(self) -> Path:
        return self.folder / "manifest.json"

    def _file(self, target: HeldTarget) -> Path:
        return self.folder / f"{target.file}.arrows"

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise RunError(f"cannot hold the rows in {self.folder}: {error.strerror or error}") from error


def _from_format_1(load: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has all the fields of a load side by side. Each group takes its own from them, and ignores the rest."""
    flat = load | {"latest_by_table": load.get("remembered"), "may_create": load.get("creates", False)}
    groups = {"options": flat, "schema": flat, "ledger": flat, "files": None if load["engine"] else flat}
    return load | groups | {"value_checks": load["misfits"]}
