"""This module copies a machine's own history into the shared store, when `state:` is first used on that machine."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import fields
from typing import Literal

from planner.diagnostics import Diagnostic
from workbench.base.batching import batched, in_batches
from workbench.base.errors import DefinitionError, RunError
from workbench.base.log import warn
from workbench.runtime.history.database import StateDatabase, Statement, markers, storable
from workbench.runtime.history.history import IDS_AT_ONCE, with_descendants
from workbench.runtime.history.records import LogLine, RunRecord, StepRecord
from workbench.runtime.history.store import LocalStore

Keep = Literal["local", "shared"]

_COLUMNS = {
    "runs": [field.name for field in fields(RunRecord)],
    "steps": ["run", *(field.name for field in fields(StepRecord))],
    "logs": ["run", *(field.name for field in fields(LogLine))],
}
_DOCUMENTS = ("feeds", "receipts", "shapes")  # These folders hold the local store's documents.
_RUNS_AT_ONCE = 50  # One transaction copies this many outermost runs, each of them whole.
_STATEMENT_SIZE = 100_000  # A statement is ended once its values have this many characters.
_CONFLICTS_SHOWN = 10


def import_local(shared: StateDatabase, keep: Keep | None = None, again: bool = False) -> int:
    """Returns the number of runs copied. The local files stay as they are, and a killed import goes on next time."""
    local = LocalStore(shared.root, is_current=False)
    if not local.path.exists() or (local.imported.exists() and not again):
        return 0
    with closing(local), shared.lock("import").held():
        if local.imported.exists() and not again:  # Another process on this machine was first.
            return 0
        for (id,) in local.fetch("SELECT id FROM {runs} WHERE status = 'RUNNING' AND parent IS NULL"):
            if not local.lock(id).is_free():
                message = f"the history cannot move to {shared.place} while run {id}, which began without it, goes on"
                raise RunError(message, "Wait for that run to end.")
        shared.change(*_values(local, shared, keep))
        known = {id for (id,) in shared.fetch("SELECT id FROM {runs} WHERE parent IS NULL")}
        new = [id for (id,) in local.fetch("SELECT id FROM {runs} WHERE parent IS NULL") if id not in known]
        for some in batched(new, _RUNS_AT_ONCE):
            shared.change(*_inserts(local, with_descendants(local, some)))
        local.imported.touch()
    if not again:
        warn(f"the history in {local.place} has been copied to {shared.place}, which keeps it from now on")
    return len(new)


def _values(local: LocalStore, shared: StateDatabase, keep: Keep | None) -> list[Statement]:
    """Returns the statements that copy variables, schedules and documents. Raises if both sides have other values."""
    query = "SELECT scope, name, value FROM {state}"
    own, theirs = ({(scope, name): value for scope, name, value in each.fetch(query)} for each in (local, shared))
    files = (path for folder in _DOCUMENTS for path in sorted(local.folder.glob(f"{folder}/*.json")))
    own |= {("", path.relative_to(local.folder).as_posix()): path.read_text("utf-8", "replace") for path in files}
    theirs |= {("", name): content for name, content in shared.fetch("SELECT name, content FROM {documents}")}
    # The shapes only serve the reports of drift, so the shared ones always stay.
    differing = [key for key in own if theirs.get(key, own[key]) != own[key] and not key[1].startswith("shapes/")]
    if differing and not keep:
        listed = (f"{'/'.join(filter(None, key))} is {own[key]} here, and {theirs[key]} there" for key in differing)
        fix = "Choose with `workbench state import --keep shared` or `--keep local`."
        message = f"the history in {local.place} cannot be copied to {shared.place}, which has other values"
        raise DefinitionError(Diagnostic(message, fix), *map(Diagnostic, list(listed)[:_CONFLICTS_SHOWN]))
    return [
        shared.upsert("state", ("scope", "name"), {"scope": scope, "name": name, "value": value})
        if scope
        else shared.upsert("documents", ("name",), {"name": name, "content": storable(value)})
        for (scope, name), value in own.items()
        if (scope, name) not in theirs or (keep == "local" and (scope, name) in differing)
    ]


def _inserts(local: LocalStore, ids: Sequence[str]) -> Iterator[Statement]:
    for table, columns in _COLUMNS.items():
        names, key = ", ".join(columns), "id" if table == "runs" else "run"
        for some in batched(ids, IDS_AT_ONCE):
            query = f"SELECT {names} FROM {{{table}}} WHERE {key} IN ({markers(some)}) ORDER BY rowid"
            for pack in in_batches(local.fetch(query, *some), lambda row: len(str(row)), _STATEMENT_SIZE):
                listed = ", ".join([f"({markers(columns)})"] * len(pack))
                values = [storable(value) for row in pack for value in row]
                yield Statement(f"INSERT INTO {{{table}}} ({names}) VALUES {listed}", values)
