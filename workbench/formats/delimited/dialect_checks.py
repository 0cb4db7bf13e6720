"""This module refuses delimited text that parses, but was probably written with other marks than those assumed."""

import re
from collections.abc import Sequence
from itertools import pairwise

from planner.diagnostics import Problem
from planner.formats import FileFormat
from workbench.formats.delimited.splitting import DelimitedLayout
from workbench.formats.schema import BadFile, ReadRequest
from workbench.formats.tables.cells import cell_at, filled, is_value
from workbench.formats.tables.header_checks import is_remark
from workbench.formats.tables.text_table import TextRow, shown

_RARE_DELIMITERS = ":~^\x01\x1f"
_ONE_COLUMN = 'or `format: {delimiter: ","}` if it has one column.'


def check_dialect(format: FileFormat, layout: DelimitedLayout) -> None:
    header = layout.heading[0]
    names = filled(header.cells)
    if "quote" not in format.model_fields_set and names and all(re.fullmatch("'.*'", name, re.S) for name in names):
        fix = """Set `format: {quote: "'"}` if they are quotes, or `format: {quote: '"'}` to keep them."""
        raise Problem("the fields of the first row stand between apostrophes", fix)
    if len(header.cells) > 1 or format.delimiter:
        return
    rows = (header, *layout.sample[not format.header :])
    lines = [str(row.written).rstrip("\r\n") for row in rows if row.fault or filled(row.cells)]
    if len(lines) > 1 and (widths := _widths(lines)):
        raise Problem("its columns seem to have fixed widths", f"Set `format: {{widths: {widths}}}`, {_ONE_COLUMN}")
    if format.header and len(lines) > 1 and (mark := _other_delimiter(lines)):
        raise Problem(f"its fields seem to be delimited by {shown(mark)}", f"Set `format.delimiter`, {_ONE_COLUMN}")


def check_rows(request: ReadRequest, layout: DelimitedLayout, rows: Sequence[TextRow]) -> None:
    """A comment can have as many fields as a row, and a field can hold an escaped quote without being quoted."""
    format, others = request.format, [row.cells for row in layout.sample]
    for row in rows:
        written = str(row.written)
        is_whole = len(row.cells) == len(layout.heading[0].cells)
        if format.comment is None and written.startswith("#") and is_whole and is_remark(row.cells, others):
            fix = 'Set `format: {comment: "#"}` to leave such lines out, or `format: {comment: ""}` if they are data.'
            raise BadFile(request.name, f"the row looks like a comment: {shown(written.rstrip())}", fix, row.line)
        if format.escape is None and format.quote == '"' and 0 < written.count('\\"') == written.count('"'):
            fix = "Set `format: {escape: '\\'}` if a backslash escapes them, or `format: {escape: ''}` if it is text."
            raise BadFile(request.name, "every quote in the row follows a backslash", fix, row.line)


def _widths(lines: Sequence[str]) -> list[int]:
    """Returns the widths of the columns, if every line is padded to have gaps in the same places."""
    if not any("  " in line.strip() for line in lines):
        return []
    used = {at for line in lines for at, character in enumerate(line[:10_000]) if character != " "}
    starts = [at for at in sorted(used) if at - 1 not in used][1:]
    starts = [at for at in starts if 2 * sum(len(line.rstrip()) > at for line in lines) > len(lines)]
    return [end - start for start, end in pairwise([0, *starts, max(used) + 1])] if starts else []


def _other_delimiter(lines: Sequence[str]) -> str | None:
    """Returns a character that the header and every row hold equally often. A space must also separate numbers."""
    for mark in _RARE_DELIMITERS + " ":
        header, *rows = (re.sub('"[^"]*"', "x", line).split(mark) for line in lines)
        if len(header) > 1 and all(header) and all(len(row) == len(header) for row in rows):
            numbers = [at for at in range(len(header)) if all(is_value(cell_at(row, at)) for row in rows)]
            is_one_value = all(is_value(line) and re.search("[-/:]", line) for line in lines[1:])
            if not is_one_value and (mark != " " or len(numbers) > 1 or (numbers and len(header) > 2)):
                return mark
    return None
