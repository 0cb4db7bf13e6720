"""This module reads text in columns of fixed width. It cuts each line into CSV, and then reads that."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import TextIO

from planner.diagnostics import Problem
from workbench.formats.decoding import undecodable
from workbench.formats.delimited import reader as delimited
from workbench.formats.limits import MAX_ROW_SIZE, check_columns
from workbench.formats.schema import BadFile, FileSchema, ReadRequest

_AS_CSV = {"type": "csv", "delimiter": ",", "quote": '"', "escape": "", "comment": ""}


def infer_schema(request: ReadRequest) -> FileSchema:
    if not request.format.widths:
        raise Problem("has columns of fixed width", "Give them as in `format: {widths: [4, 20, 8]}`.")
    check_columns(len(request.format.widths))
    cut = request.copy().with_suffix(".cut")
    try:
        with request.path.open(encoding="utf-8-sig") as text, cut.open("w", encoding="utf-8", newline="") as out:
            csv.writer(out, lineterminator="\n").writerows(_rows(request, text))
    except UnicodeError:
        raise undecodable(request.name, request.path, "utf-8") from None
    found = delimited.infer_schema(replace(request, path=cut, format=request.format.model_copy(update=_AS_CSV)))
    if not found.copied:
        cut.replace(request.copy())
    return replace(found, is_rewritten=not found.copied)


def _rows(request: ReadRequest, text: TextIO) -> Iterator[list[str]]:
    """A comment, or a rule of dashes across the columns, becomes an empty line."""
    format = request.format
    ends = list(accumulate(format.widths, initial=0))
    cut = itemgetter(*(slice(*each) for each in pairwise(ends)), slice(ends[-1], None))
    for number, line in enumerate(iter(partial(text.readline, MAX_ROW_SIZE), ""), 1):
        if len(line) == MAX_ROW_SIZE:
            raise Problem(f"has a line that is longer than the limit of {MAX_ROW_SIZE >> 20} MB")
        is_rule = line.startswith(("---", "===", "-- ")) and not line.strip("-=+ \n")
        if is_rule or number <= (format.skip or 0) or (format.comment and line.startswith(format.comment)):
            yield []
            continue
        *cells, rest = map(str.strip, cut(line))
        if rest:
            fix = "Add a column to `format.widths`, or set `format.skip` for a title and `format.comment` for comments."
            raise BadFile(
                request.name, f"the line goes on past the {ends[-1]:,} characters of its columns", fix, number
            )
        yield cells if any(cells) else []
