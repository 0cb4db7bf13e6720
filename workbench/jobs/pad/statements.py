"""This module finds the statement at the cursor of a pad's text, and makes a flow of it. The text is a SQL file's."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

from planner.diagnostics import Diagnostic, Problem
from planner.plan import Plan
from planner.query_flows import QUERY
from workbench.base.errors import raise_errors
from workbench.jobs.browsing.rows import Origin
from workbench.project import OpenProject
from workbench.project.sql_files import read_header

_COMMENT = r"--[^\n]*|/\*.*?(?:\*/|\Z)"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
_NATIVELY_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`|(\$\w*\$).*?\1"""
_PLAIN_HEADER = re.compile(r"(?:\s|/\*|\*/|--|(?:connection|native):[ \t]*(?:[\w-]+|\"[^\"\n]*\"))*")


@dataclass(frozen=True)
class Statement:
    header: str  # This is the text up to the end of the header, which holds for every statement.
    query: str
    start: int  # The query begins at this character of the pad's text.

    @property
    def text(self) -> str:
        """Returns the statement as a SQL file holds it."""
        return f"{self.header.rstrip()}\n{self.query}".lstrip() + "\n"

    def origin(self, workspace: OpenProject) -> Origin:
        if not re.sub(_COMMENT, "", self.query, flags=re.S).strip():
            raise Problem("there is no query here")
        return Origin(QUERY, workspace.query_data(self.header + self.query), QUERY)

    def plan(self, workspace: OpenProject) -> Plan:
        runtime, (flow, options) = workspace.runtime(), self.origin(workspace).flow(workspace)
        lowered = runtime.lower_flow(flow, options, refresh=True)
        raise_errors(lowered.diagnostics)
        return runtime.plan_partly(flow, options, lowered)

    def span_of(self, found: Diagnostic) -> tuple[int, int] | None:
        """Returns the characters of the pad's text that a problem is about."""
        if not found.span or found.operator != QUERY:
            return None
        return self.start + found.span[0], self.start + found.span[1]


def settings_of(text: str) -> tuple[str | None, bool]:
    """Returns the connection that the header names, and whether the text is in that connection's own SQL."""
    header = read_header(text)[0]
    return header.connection, header.native


def statement_at(text: str, first: int, last: int) -> Statement:
    """Returns what is selected, or else the statement at the cursor. After a last `;` that is the one before it."""
    header, begin = read_header(text)
    if first != last:
        bounds = [(max(begin, min(first, last)), max(first, last))]
    else:
        tokens = re.compile(f"{_COMMENT}|{_NATIVELY_QUOTED if header.native else _QUOTED}|(?P<end>;)", re.S)
        ends = [found.start() for found in tokens.finditer(text, begin) if found["end"]]
        bounds = list(zip([begin, *(end + 1 for end in ends)], [*ends, len(text)], strict=True))
    filled = [(start, end) for start, end in bounds if re.sub(_COMMENT, "", text[start:end], flags=re.S).strip()]
    start, end = next((each for each in filled if first <= each[1] + 1), (filled or bounds)[-1])
    query = text[start:end].lstrip()
    return Statement(text[:begin], query.rstrip().removesuffix(";"), end - len(query))


def with_connection(text: str, connection: str | None, native: bool) -> str:
    """Returns the text under a header that says where it runs. A header that says more is left to its author."""
    begin = read_header(text)[1]
    if not _PLAIN_HEADER.fullmatch(text[:begin]):
        raise Problem("this header says more than where the query runs", "Write `connection` and `native` into it.")
    name = connection if re.fullmatch(r"[\w-]+", connection or "") else json.dumps(connection)
    header = f"/*\nconnection: {name}\nnative: true\n*/\n" if native else f"/* connection: {name} */\n"
    return header * (connection is not None) + text[begin:].lstrip("\n")
