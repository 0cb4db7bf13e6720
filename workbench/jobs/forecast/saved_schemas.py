"""This module keeps the servers' answers in `schemas.json`, so that a workspace can be checked without connecting.

The file is meant for version control. It has names and types, and no rows, statistics, addresses or secrets.
"""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic
from planner.facts import EntitiesOf, Entity, Question, SinkCapabilities, System, SystemOf, Table, TableOf
from planner.incremental.origin import Origin, OriginOf
from planner.incremental.stored_form import digest_of, json_of
from planner.sql.identifiers import split_name
from workbench.base.durable import replace_file
from workbench.base.errors import DefinitionError
from workbench.base.secrets import redact
from workbench.base.state_files import check_format
from workbench.plugin.discovery import dialect_named, with_native_types

if TYPE_CHECKING:
    from workbench.jobs.copy.definition import Loader
    from workbench.jobs.forecast.implied_flows import Ends

FILE, FORMAT = "schemas.json", 1

_HOW_TO_SAVE = f"Run `workbench validate --save-schemas` where the connections work, and commit {FILE}."


class SavedSchemas:
    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        self._stored = stored or {"format": FORMAT, "connections": {}, "copies": {}}

    @classmethod
    def read(cls, root: Path) -> SavedSchemas:
        try:
            stored = json.loads((root / FILE).read_bytes())
            check_format(FILE, stored["format"], FORMAT)
            return cls({"connections": dict(stored["connections"]), "copies": dict(stored["copies"])})
        except FileNotFoundError:
            raise DefinitionError(Diagnostic("no schemas are saved in this workspace", _HOW_TO_SAVE)) from None
        except (ValueError, KeyError, TypeError) as error:
            raise DefinitionError(Diagnostic(f"{FILE} cannot be read: {error}", _HOW_TO_SAVE)) from None

    def write(self, root: Path) -> Path:
        replace_file(root / FILE, f"{json.dumps(self._stored, indent=1, sort_keys=True)}\n".encode())
        return root / FILE

    def add(self, question: Question[Any], answer: Any) -> None:
        match question, answer:
            case SystemOf(connection), System(kind, identity, dialect, sink):
                engine = dialect and [dialect.name, dialect.version, sorted(dialect.traits)]
                modes = sink and asdict(sink) | {"modes": sorted(sink.modes)}
                self._of(connection).update(kind=kind, identity=digest_of(identity), engine=engine, sink=modes)
            case OriginOf(connection), Origin() if self._of(connection).get("engine"):
                self._of(connection).update(database=digest_of(answer.database, answer.server), schema=answer.schema)
            case EntitiesOf(connection), tuple() if self._of(connection).get("engine"):
                self._of(connection)["entities"] = answer
            case TableOf(entity), Table() | None:
                self._of(entity.connection).setdefault("tables", {})[_key(entity)] = answer and _stored_table(answer)

    def answer(self, question: SystemOf | OriginOf | EntitiesOf | TableOf) -> Any:
        """Returns what the server answered, or a diagnostic that says how to save it."""
        connection = question.entity.connection if isinstance(question, TableOf) else question.connection
        if "kind" not in (own := self._stored["connections"].get(connection, {})):
            return Diagnostic(f"nothing is saved of the connection '{connection}'", _HOW_TO_SAVE)
        match question:
            case SystemOf():
                name, version, traits = own["engine"] or (None, (), ())
                dialect = dialect_named(name, tuple(version), frozenset(traits)) if name else None
                sink = own["sink"] and json_of(SinkCapabilities).validate_python(own["sink"])
                return System(own["kind"], own["identity"], dialect, sink)
            case OriginOf():
                return Origin(own["database"], own["schema"]) if "database" in own else None
            case EntitiesOf():
                return tuple(own.get("entities", ()))
        entity, tables = question.entity, own.get("tables", {})
        if (key := _key(entity)) in tables:
            return tables[key] and json_of(Table).validate_python(with_native_types(tables[key]))
        if entity.name and "entities" in own and _last_part(entity.name) not in map(_last_part, own["entities"]):
            return None
        return Diagnostic(f"the columns of {entity} are not saved", _HOW_TO_SAVE)

    def add_loads(self, loader: Loader, loads: list[Ends]) -> None:
        self._stored["copies"][_loader_key(loader)] = loads

    def loads(self, loader: Loader) -> list[Ends]:
        return list(self._stored["copies"].get(_loader_key(loader), ()))

    def _of(self, connection: str) -> dict[str, Any]:
        own: dict[str, Any] = self._stored["connections"].setdefault(connection, {})
        return own


def _key(entity: Entity) -> str:
    """A query or a source's options may hold a secret, so only their digest is kept."""
    details = f" #{digest_of(entity.query, entity.reading)}" if entity.query or entity.reading else ""
    return redact(entity.name or "query") + details


def _loader_key(loader: Loader) -> str:
    return f"{loader.source}:{','.join(loader.entities)} -{','.join(loader.exclude)} {loader.target}:{loader.to}"


def _last_part(name: str) -> str:
    return (name, *split_name(name))[-1].casefold()


def _stored_table(table: Table) -> Any:
    """Statistics are left out, so that the file changes only when a definition does."""
    columns = tuple(replace(column, distinct=None) for column in table.columns)
    plain = replace(table, columns=columns, rows=None, size=None)
    return json_of(Table).dump_python(plain, mode="json", exclude_defaults=True)
