"""This module loads awkward values and each mode into tables of its own, reads them back, and removes the tables."""

import secrets
from collections import ChainMap, Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from planner.facts import Entity
from planner.flow import parse_flow
from planner.probing.answers import normalized
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import spell_name
from planner.types import parse_type
from planner.writes.statements import required_writes
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, WorkbenchError
from workbench.base.scratch import temporary_folder
from workbench.base.secrets import redact
from workbench.jobs.doctor.installation import Check
from workbench.jobs.doctor.values import VALUES
from workbench.plugin.arrow import arrow_type
from workbench.plugin.discovery import PLUGINS
from workbench.plugin.registry import Connectors
from workbench.project import OpenProject
from workbench.runtime.execution.runtime import Options, Runtime

Rows = Sequence[tuple[Any, ...]]

_GIVEN = "(doctor)"  # This connection serves the rows to load.
_FIRST, _SECOND = [(1, "a"), (2, "b"), (3, None)], [(2, "B"), (3, None), (4, "d")]
# Each load is given the second rows, once the table has the first. The last item has the rows that it must leave.
_MODES: dict[str, tuple[dict[str, Any], Rows, Rows]] = {
    "append": ({"mode": "append"}, _SECOND, [*_FIRST, *_SECOND]),
    "overwrite": ({"mode": "overwrite"}, _SECOND, _SECOND),
    "overwrite with where": ({"mode": "overwrite", "where": "id > 2"}, _SECOND[1:], [*_FIRST[:2], *_SECOND[1:]]),
    "merge": ({"mode": "merge", "key": "id"}, _SECOND, [_FIRST[0], *_SECOND]),
    "merge with deletes": ({"mode": "merge", "key": "id", "missing": "delete"}, _SECOND, _SECOND),
    "merge by a text key": ({"mode": "merge", "key": "v"}, [(5, "A"), (6, "b")], [(1, "a"), (5, "A"), (6, "b")]),
    "scd2": ({"mode": "scd2", "key": "id"}, _SECOND, [*_FIRST, (2, "B"), (4, "d")]),
}


def try_writes(
    workspace: OpenProject, connection: str, schema: str, context: str | None, cancellation: Cancellation
) -> Iterator[Check]:
    """A load that stops is a warning, since nothing is lost by it. One that leaves other rows is an error."""
    with temporary_folder() as folder:
        files = PLUGINS["files"].settings.model_validate({"path": str(folder)})
        connections: Any = ChainMap({_GIVEN: files}, workspace.connections(context))  # type: ignore[arg-type]
        with closing(Runtime(Connectors(connections, workspace.root), workspace.root, workspace)) as runtime:
            trials = _Trials(runtime, connection, schema, Path(folder), cancellation)
            for type, values in VALUES.items():
                yield trials.check(f"type {type}", partial(trials.round_trip, type, [*enumerate([*values, None])]))
            for name, case in _MODES.items():
                yield trials.check(name, partial(trials.load_twice, *case))


class _Trials:
    def __init__(
        self, runtime: Runtime, connection: str, schema: str, folder: Path, cancellation: Cancellation
    ) -> None:
        self._runtime, self._connection, self._schema = runtime, connection, schema
        self._folder, self._cancellation, self._entity = folder, cancellation, ""
        self._database = runtime.connectors.database(connection)

    def check(self, subject: str, trial: Callable[[], str | None]) -> Check:
        self._entity = spell_name((self._schema, f"doctor_{secrets.token_hex(5)}"))
        try:
            fault = trial()
        except Canceled:
            raise
        except WorkbenchError as error:
            return Check(subject, "warning", redact(f"the load stops: {error.diagnostics[0].message}"))
        finally:
            self._drop()
        return Check(subject, "error", fault) if fault else Check(subject, "ok", "the rows are right")

    def round_trip(self, type: str, rows: Rows) -> str | None:
        self._load(type, rows, {"mode": "append"})
        return self._difference(type, rows)

    def load_twice(self, fields: dict[str, Any], second: Rows, expected: Rows) -> str | None:
        first = _FIRST[:2] if fields.get("key") == "v" else _FIRST
        self._load("string", first, {key: value for key, value in fields.items() if key != "where"})
        self._load("string", second, fields)
        return self._difference("string", expected)

    def _load(self, type: str, rows: Rows, fields: dict[str, Any]) -> None:
        ids, values = zip(*rows, strict=True)
        table = pa.table({"id": pa.array(ids, pa.int32()), "v": pa.array(values, arrow_type(parse_type(type)))})
        pq.write_table(table, self._folder / (name := f"{secrets.token_hex(5)}.parquet"))
        target = {"type": "target", "input": "rows", "connection": self._connection, "entity": self._entity}
        operators = {
            "rows": {"type": "source", "connection": _GIVEN, "entity": name},
            "out": target | fields | {"create": True},
        }
        self._runtime.run(parse_flow("doctor", {"operators": operators}), Options(), cancellation=self._cancellation)

    def _difference(self, type: str, expected: Rows) -> str | None:
        self._runtime.forget()
        source = {"type": "source", "connection": self._connection, "entity": self._entity}
        flow = parse_flow("doctor", {"operators": {"rows": source}})
        ids, values = self._runtime.query(flow, Options(), "rows", None, self._cancellation).table.columns[:2]

        def counted(rows: Any) -> Counter[tuple[int, Any]]:
            return Counter((int(id), normalized(value, parse_type(type))) for id, value in rows)

        found, wanted = counted(zip(ids.to_pylist(), values.to_pylist(), strict=True)), counted(expected)
        lost, gained = (repr([*rows][:2])[:200] for rows in (wanted - found, found - wanted))
        return f"the table lacks {lost}, and should not have {gained}" if found != wanted else None

    def _drop(self) -> None:
        dialect = self._database.system().dialect
        if dialect and (table := self._database.describe(Entity(self._connection, self._entity))):
            with self._database.session(Cancellation()) as session:
                session.execute(to_sql(required_writes(dialect).drop(table.path), dialect))
