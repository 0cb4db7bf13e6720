"""This module finds out whether the rows for a target may have been computed from that very target."""

import re
from fnmatch import fnmatch
from posixpath import normpath

from planner.facts import Facts, SystemOf
from planner.relations import Relation, Scan, nodes
from planner.targets.target_table import TargetTable


def reads_destination(rows: Relation, destination: TargetTable, facts: Facts) -> bool:
    """A view, or a query that mentions the table's name, is taken to read it."""
    system = facts[SystemOf(destination.target.connection)].identity
    scans = (node for node in nodes(rows) if isinstance(node, Scan))
    return any(
        facts[SystemOf(scan.entity.connection)].identity == system and _reads(scan, destination) for scan in scans
    )


def scans_destination(rows: Relation, destination: TargetTable, facts: Facts) -> bool:
    """Tells whether a source names the target's table. Unlike `reads_destination`, it does not suspect every view."""
    system, path = facts[SystemOf(destination.target.connection)].identity, destination.table.path
    word = re.compile(rf"(?<!\w){re.escape(path[-1])}(?!\w)", re.I)
    scans = (node for node in nodes(rows) if isinstance(node, Scan))
    own = (scan for scan in scans if facts[SystemOf(scan.entity.connection)].identity == system)
    return any(scan.table.path == path or word.search(scan.entity.query or "") for scan in own)


def _reads(scan: Scan, destination: TargetTable) -> bool:
    if not destination.dialect:
        read, written = (normpath(name or ".") + "/" for name in (scan.entity.name, destination.target.entity))
        return read.startswith(written) or fnmatch(written, f"{read}*")
    path = destination.table.path
    if scan.entity.query:
        return path[-1].casefold() in scan.entity.query.casefold()
    family = (scan.table.path, *scan.table.ancestors)
    return scan.table.is_view or path in family or scan.table.path in destination.table.ancestors
