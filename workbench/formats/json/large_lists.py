"""This module copies the long list of a JSON document to JSON Lines, which can be validated in little memory."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from planner.diagnostics import Problem
from workbench.formats import sql
from workbench.formats.inference.nested import loads
from workbench.formats.json import large_lines
from workbench.formats.json.paths import is_dotted
from workbench.formats.json.records import records_in
from workbench.formats.schema import FileSchema, ReadRequest

_END = 64 << 10  # This many bytes may stand before the list, and as many after it.
_STAND_IN = '[{"": "the records"}]'
_TO_LINES = """COPY (
    SELECT replace(replace(json, chr(13), ' '), chr(10), ' ')
    FROM read_json_objects($1, format = 'array', compression = 'uncompressed')
) TO $2 (FORMAT csv, HEADER false, QUOTE '', DELIMITER '\x01')"""


def infer_schema(request: ReadRequest) -> FileSchema | None:
    """Returns None for a document that is small, or that must be parsed whole."""
    path, request = request.format.records, replace(request, format=request.format.model_copy(update={"records": None}))
    if not large_lines.suits(request) or not is_dotted(path or ""):
        return None
    with request.path.open("rb") as file:
        head = file.read(_END)
        file.seek(offset := max(request.path.stat().st_size - _END, 0))
        tail = file.read()
    opening, closing = re.search(rb"\[\s*\{", head), re.match(rb".*\}\s*\]", tail, re.S)
    if not (opening and closing):
        return None
    try:
        around = loads(head[: opening.start()].decode("utf-8-sig") + _STAND_IN + tail[closing.end() :].decode())
        listed = records_in(around, path)
    except (ValueError, Problem):
        return None
    if listed != loads(_STAND_IN) or not _to_lines(
        request.path, opening.start(), offset + closing.end(), request.copy()
    ):
        return None
    found = large_lines.infer_schema(replace(request, path=request.copy()))
    return found and replace(found, is_rewritten=True, has_more=listed is not around)


def _to_lines(path: Path, start: int, end: int, target: Path) -> bool:
    """Copies the list between two offsets to JSON Lines. Returns whether those bytes are one valid list."""
    import duckdb

    from workbench.plugin.embedded import connect_embedded

    alone = target.with_name("list")
    with path.open("rb") as file, alone.open("wb") as out:
        file.seek(start)
        shutil.copyfileobj(file, out)
        out.truncate(end - start)
    try:
        with connect_embedded() as duck:
            duck.execute(_TO_LINES, [sql.path(alone), str(target)])
    except duckdb.Error:
        return False
    finally:
        alone.unlink()
    return True
