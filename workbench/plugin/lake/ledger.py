"""A table's ledger is a file in its folder `_workbench`, and each commit of the table holds that file's number.

The file is written first and never changed, so the commit switches the rows and the ledger at once. The formats keep
the number in a place that outlasts their logs, and their tools leave folders with a leading underscore alone.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.fs import FileSystem, LocalFileSystem

from planner.writes.ledger import FORMAT, ledger_load
from workbench.base.durable import replace_file
from workbench.base.errors import RunError
from workbench.base.state_files import check_format, run_error
from workbench.plugin.lake.pruning import Bounds
from workbench.plugin.lake.snapshot import DataFile, Snapshot


@dataclass(frozen=True)
class LedgerFile:
    streams: dict[str, dict[str, str]] = field(default_factory=dict)
    remembered: dict[str, str] = field(default_factory=dict)  # This names the file of each source's remembered rows.
    superseded: list[str] = field(default_factory=list)  # Only the previous ledger needs these files.
    format: int = FORMAT

    @classmethod
    def parse(cls, content: bytes) -> LedgerFile:
        stored = json.loads(content)
        check_format("the target's ledger", stored["format"], FORMAT, run_error)
        return cls(**stored)

    @property
    def content(self) -> bytes:
        return json.dumps(asdict(self)).encode()


def file_name(number: int) -> str:
    return f"ledger-{number}.parquet"


@dataclass(frozen=True)
class LedgerFolder:
    system: FileSystem
    folder: str

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def read(self, name: str) -> bytes:
        try:
            with self.system.open_input_stream(self.path(name)) as stream:
                return bytes(stream.read())
        except FileNotFoundError:
            fix = "Run it again. If the file was deleted or was left out of a copy, put it back."
            raise RunError(f"the table's ledger {self.path(name)} is missing", fix) from None

    def write(self, name: str, content: bytes) -> None:
        if isinstance(self.system, LocalFileSystem):
            replace_file(Path(self.path(name)), content)
            return
        with self.system.open_output_stream(self.path(name)) as stream:
            stream.write(content)

    def read_ledger(self, number: int) -> LedgerFile:
        return LedgerFile.parse(pq.ParquetFile(pa.BufferReader(self.read(file_name(number)))).read()[0][0].as_py())

    def write_ledger(self, number: int, ledger: LedgerFile) -> None:
        """The JSON is the one value of a Parquet file, since a managed bucket takes no other kind."""
        content = pa.py_buffer(ledger.content)
        values = pa.Array.from_buffers(pa.binary(len(content)), 1, [None, content])
        self.write_rows(file_name(number), pa.Table.from_arrays([values], ["json"]))

    def read_rows(self, name: str) -> Snapshot:
        """Returns a file of remembered rows as a table. It is read at once, since a later commit deletes it."""
        content, columns = self.read(name), ledger_load("", None, None).table.columns
        file = DataFile(name, "", len(content), None, (), content)
        return Snapshot(None, columns, (), [file], _InMemory(), lambda *_: Bounds(), self.folder)

    def write_rows(self, name: str, rows: pa.Table) -> None:
        pq.write_table(rows, buffer := pa.BufferOutputStream(), compression="zstd")
        self.write(name, buffer.getvalue().to_pybytes())


class _InMemory:
    def read(self, file: DataFile, names: Sequence[str]) -> Iterator[pa.RecordBatch]:
        for batch in pq.ParquetFile(pa.BufferReader(file.entry)).iter_batches(columns=names):
            yield batch.select(names)
