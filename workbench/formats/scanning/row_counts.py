"""This module checks that DuckDB finds as many rows in delimited text as inference did."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from sqlglot import exp

from workbench.formats import sql
from workbench.formats.scanning.queries import ScannedFile, reader
from workbench.formats.schema import BadFile

if TYPE_CHECKING:
    import duckdb


def confirm_counts(duck: "duckdb.DuckDBPyConnection", groups: Sequence[Sequence[ScannedFile]]) -> None:
    """Counts each version of a file once, in the groups in which the files are read.

    Two kinds of file cannot be counted differently, and are skipped. In a validated file without quoted line breaks,
    and in a short one without quotes, inference has proved that the header is the first line, that every line has the
    same ending, and that each is one row of the header's width. DuckDB is told that ending and the dialect, detects
    nothing, and fails on a line that does not fit, so it has no line that it could drop, join or split.
    """
    uncounted = [waiting for group in groups if (waiting := list(filter(_is_uncounted, group)))]
    for group in uncounted:
        query = exp.select(sql.column("file_index"), exp.Count(this=exp.Star()))
        query = query.from_(exp.Table(this=reader(group, {})), copy=False).group_by(
            sql.column("file_index"), copy=False
        )
        counts = dict(duck.execute(sql.text(query)).fetchall())
        for at, part in enumerate(group):
            if (found := counts.get(at, 0)) != part.file.schema.rows:
                message = f"had {part.file.schema.rows:,} rows when it was checked, but {found:,} when it was read"
                fix = "Run again if it was being written. Otherwise `max_rejects: 0` reads it through a checked copy."
                raise BadFile(part.file.name, message, fix)
    for counted in {part.file.counted for group in uncounted for part in group if part.file.counted}:
        with suppress(OSError):  # The cache may be deleted at any time.
            counted.touch()


def _is_uncounted(part: ScannedFile) -> bool:
    schema, counted = part.file.schema, part.file.counted
    is_exempt = schema.dialect is None or schema.estimated or schema.is_trivial
    return not is_exempt and not (counted and counted.exists())
