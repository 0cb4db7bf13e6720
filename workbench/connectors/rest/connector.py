"""This module fetches a REST service's records into a private file, which is then read like any other."""

from __future__ import annotations

import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import httpx

from planner.facts import Entity, System, Table
from planner.formats import FileFormat, Reading
from planner.relations import Scan
from planner.types import parse_type, struct
from workbench.base.cancellation import Cancellation, current_cancellation
from workbench.base.durable import replace_file
from workbench.base.errors import RunError
from workbench.base.layout import state_folder
from workbench.base.scratch import temporary_folder
from workbench.connectors.rest.paging import Pages
from workbench.connectors.rest.settings import RestSettings
from workbench.formats.inference.inferrer import InferredFile, SchemaInferrer
from workbench.formats.inference.nested import MAX_DEPTH, dumps
from workbench.formats.scanning.table import FileTable
from workbench.plugin.files import StoredFile
from workbench.plugin.http.client import Client, shown

if TYPE_CHECKING:
    import duckdb

_KEPT = 32  # This many downloads are kept, since runs that began earlier may still be reading theirs.


@dataclass
class _Download:
    entity: Entity | None  # This is None once the service has been asked again.
    source: FileTable
    size: int
    cleanup: ExitStack


class RestConnector:
    def __init__(self, name: str, settings: RestSettings, root: Path, most_pages: int | None = None) -> None:
        """With `most_pages`, the connector gives only a sample, which must never reach a target."""
        self.name, self._settings, self._root, self._most_pages = name, settings, root, most_pages
        self._downloads: list[_Download] = []
        self._client: Client | None = None
        self._lock = threading.Lock()

    def http_client(self) -> Client:
        self._client = self._client or Client(self._settings, self._root)
        return self._client

    def system(self) -> System:
        return System("rest", f"rest:{shown(httpx.URL(self._settings.url))}")

    def entities(self) -> list[str]:
        return []

    def describe(self, entity: Entity) -> Table | None:
        """Infers the types from all the records, which the run then reads. A locked schema needs no request."""
        with self._lock:
            for download in self._downloads:
                if download.entity == entity and self._most_pages:
                    return download.source.table(download.size)
                download.entity = None if download.entity == entity else download.entity
        reading = Reading.of(entity)
        if not reading.drift:
            return replace(FileTable([], reading).table(0), rows=None, size=None)
        download = self._download(entity, current_cancellation())
        return download.source.table(download.size)

    def attach(self, duck: duckdb.DuckDBPyConnection, name: str, scan: Scan, cancellation: Cancellation) -> None:
        download = next((each for each in self._downloads if each.entity == scan.entity), None)
        (download or self._download(scan.entity, cancellation)).source.attach(duck, name, scan.columns)

    def check_pages(self, scan: Scan, cancellation: Cancellation) -> None:
        """Checks nothing, because every record was read when it was fetched."""

    def first_page(self) -> RestConnector:
        return RestConnector(self.name, self._settings, self._root, most_pages=1)

    def close(self) -> None:
        while self._downloads:
            self._downloads.pop().cleanup.close()
        if client := self._client:
            self._client = None
            client.close()

    def _download(self, entity: Entity, cancellation: Cancellation) -> _Download:
        reading, path = Reading.of(entity), entity.name or ""
        format = reading.format or FileFormat()
        name = path.partition("?")[0].strip("/").replace("/", " ").lstrip(".")[-100:] or self.name
        with ExitStack() as stack:
            folder = stack.enter_context(temporary_folder("rest-"))
            with (folder / name).open("w", encoding="utf-8", errors="replace") as out:
                series = Pages(
                    self.http_client(), self._settings, path, format.records or self._settings.records, cancellation
                )
                for records in islice(series, self._most_pages):
                    try:
                        out.writelines(dumps(record) + "\n" for record in records)
                    except RecursionError:
                        raise RunError(f"a record of {name} is nested deeper than {MAX_DEPTH} levels") from None
            file = StoredFile(name, (folder / name).stat().st_size, 0)
            lines = {"type": "jsonl", "records": None, "encoding": "utf-8", "compression": "none"}
            reading = replace(reading, format=format.model_copy(update=lines))
            inferred = SchemaInferrer(folder / ".schemas").infer(file, reading, folder / name)
            source = self._source(entity, inferred, reading)
            download = _Download(entity, source, file.size, stack.pop_all())
        with self._lock:
            self._downloads.append(download)
            while len(self._downloads) > _KEPT:
                self._downloads.pop(0).cleanup.close()
        return download

    def _source(self, entity: Entity, file: InferredFile, reading: Reading) -> FileTable:
        """Returns the download as a table. An empty reply has the columns of the last one that had records."""
        asked = (self.system().identity, (entity.name or "").partition("?")[0], reading.format, reading.rules)
        shape = state_folder(self._root) / "rest-shapes" / sha256(repr(asked).encode()).hexdigest()[:32]
        if not file.schema.fields:
            with suppress(FileNotFoundError):
                last = parse_type(shape.read_text("utf-8"))
                known = dict(zip(last.names, last.children, strict=True)) if reading.drift else {}
                reading = replace(reading, schema=tuple((known | dict(reading.schema)).items()))
            return FileTable([file], reading)
        source = FileTable([file], reading)
        if not self._most_pages:
            replace_file(shape, str(struct(source.types)).encode(), sync=False)
        return source
