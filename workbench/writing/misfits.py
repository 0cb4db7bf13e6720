"""Stopping at a value that would not arrive exactly."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from planner.writes.load import Load, Misfit
from workbench.connectors.base import Relay
from workbench.errors import RunError

if TYPE_CHECKING:
    import pyarrow as pa

_LONGEST_SHOWN = 60


Stream: TypeAlias = "pa.RecordBatchReader | Relay"


def opened(rows: Stream) -> pa.RecordBatchReader:
    return rows.read() if isinstance(rows, Relay) else rows


def for_loading(load: Load, rows: Stream, found: list[Misfit]) -> Stream:
    """Rows that need no look stay unread, so that two databases of a kind can pass them on undecoded."""
    return screened(load, rows, found) if load.misfits else rows


def screened(load: Load, rows: Stream, found: list[Misfit]) -> pa.RecordBatchReader:
    """The stream without its misfit columns. Those that a wider column mends are added to `found`; others raise."""
    import pyarrow as pa

    from workbench.arrow import arrow_schema

    schema, width = arrow_schema(load.values), len(load.values)

    def checked() -> Iterator[pa.RecordBatch]:
        for batch in opened(rows):
            for misfit, values in zip(load.misfits, batch.columns[width:], strict=True):
                if values.null_count < len(values) and misfit not in found:
                    if not misfit.wider:
                        raise refusal(misfit, values.drop_null()[0].as_py())
                    found.append(misfit)
            yield pa.RecordBatch.from_arrays(batch.columns[:width], schema=schema)

    return pa.RecordBatchReader.from_batches(schema, checked())


def refusal(misfit: Misfit, value: Any) -> RunError:
    subject = f"column '{misfit.subject}': {shown(value)} " if misfit.subject else ""
    return RunError(subject + misfit.complaint, misfit.fix)


def shown(value: Any) -> str:
    text = "null" if value is None else repr(value) if isinstance(value, str | bytes) else str(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
