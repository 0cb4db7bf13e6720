"""This module writes the impact of a change as Markdown, for a pull request."""

import re
from collections.abc import Iterable, Sequence

from workbench.base.secrets import redact
from workbench.jobs.lineage.impact import Change, Impact
from workbench.project.table_names import TableName

_MOST_NAMES = 12
_OF_TABLES = {
    "added": "The flow starts to write this table.",
    "removed": "The flow no longer writes this table.",
    "rows": "The table gets other rows.",
    "unknown": "The columns cannot be compared, because one version of the flow has an error.",
}


def markdown(impact: Impact) -> str:
    if not (impact.files or impact.changed or impact.affected):
        return f"Nothing has changed against {_code(impact.revision)}."
    lines = [f"## Changes against {_code(impact.revision)}", ""]
    lines.append(f"- **Changed flows:** {_listed(impact.changed) or 'none'}")
    lines.append(f"- **Affected flows:** {_listed(impact.affected) or 'none'}")
    lines.append(f"- **Files:** {_listed(impact.files) or 'none'}")
    if impact.broken:
        lines += ["", "### Flows that no longer validate", ""]
        errors = ((flow, error) for flow, errors in impact.broken.items() for error in errors)
        lines += (f"- {_code(flow)}: {_code(redact(error.message))}" for flow, error in errors)
    if impact.changes:
        lines += ["", "### Tables and columns", "", "| Table | Column | Change | Reaches |", "|---|---|---|---|"]
        lines += map(_row, impact.changes)
    return "\n".join(lines)


def _row(change: Change) -> str:
    before, after = _code(change.before), _code(change.after)
    of_columns = {
        "gained": f"The column is gained, as {after}.",
        "lost": f"The column is lost. It was {before}.",
        "retyped": f"The column is retyped from {before} to {after}.",
        "recomputed": "The column is computed in another way.",
    }
    shown = [("the rows of " if isinstance(end, TableName) else "") + _code(end) for end in change.reaches]
    reach = _shortened(shown)
    cells = (_code(change.table), _code(change.column), (_OF_TABLES | of_columns)[change.kind], reach)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _shortened(names: Sequence[str]) -> str:
    more = f", and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(_code, names))


def _code(value: object) -> str:
    """Returns a span of code, in which Markdown reads nothing. Its fence is longer than any in the text."""
    if value is None:
        return ""
    text = " ".join(str(value).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
