"""This module resolves a context's connections. A connection's secrets are looked up only when it is used."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from planner.definition import diagnose, validated
from planner.diagnostics import Diagnostic, FieldPath, Problem, suggest
from planner.registry import BrokenPlugin
from planner.templates import SETTINGS_SYNTAX
from workbench.base import secrets
from workbench.base.errors import DefinitionError
from workbench.plugin import ConnectionSettings
from workbench.plugin.discovery import PLUGINS
from workbench.project.document import Document
from workbench.project.settings import Settings, overlaid

_SECRET_UNDER_ANY_NAME = ("headers", "options")


class Connections(Mapping[str, ConnectionSettings]):
    def __init__(self, settings: Settings, document: Document, context: str | None) -> None:
        self._document = document
        self._context = context
        self._overrides = settings.contexts[context].connections if context else {}
        self._own = settings.connections
        self._written = self._own | {name: _merged(self._own.get(name, {}), to) for name, to in self._overrides.items()}

    def __iter__(self) -> Iterator[str]:
        return iter(self._written)

    def __len__(self) -> int:
        return len(self._written)

    def __contains__(self, name: object) -> bool:
        return name in self._written

    def __getitem__(self, name: str) -> ConnectionSettings:
        try:
            written = _expanded(self._written[name], self._document.path.parent, ())
            model = _model_of(written)
            return model.model_validate(written)
        except Problem as problem:
            raise DefinitionError(self._located(name, problem.diagnostic)) from None
        except ValidationError as error:
            raise DefinitionError(*(self._located(name, found) for found in diagnose(error, model))) from None

    def type_of(self, name: str) -> str:
        """Returns a connection's type, or nothing if there is no such connection. No secret is looked up."""
        return str(self._written.get(name, {}).get("type", ""))

    def check(self) -> list[Diagnostic]:
        """Returns the problems of each connection as it is written, whatever its references turn out to be."""
        problems = []
        for name, written in self._written.items():
            if name not in self._own and "type" not in written:
                unknown = Diagnostic(f"there is no connection '{name}'", suggest(name, self._own, "connections"))
                problems.append(self._located(name, unknown))
                continue
            found: list[Diagnostic] = []
            try:
                validated(_model_of(written), written, found)
            except BrokenPlugin as problem:  # An error would also stop the flows that do not use this connection.
                found.append(replace(problem.diagnostic, severity="warning"))
            except Problem as problem:
                found.append(problem.diagnostic)
            problems += [
                self._located(name, diagnostic)
                for diagnostic in found
                if diagnostic.message.startswith("unknown key") or not _has_reference(written, diagnostic.field)
            ]
        return problems

    def _located(self, name: str, diagnostic: Diagnostic) -> Diagnostic:
        overridden = diagnostic.field[:1] and diagnostic.field[0] in self._overrides.get(name, ())
        within = ("contexts", str(self._context)) if overridden or name not in self._own else ()
        field = (*within, "connections", name, *diagnostic.field)
        return self._document.locate(replace(diagnostic, field=field, message=secrets.redact(diagnostic.message)))


def _model_of(written: Mapping[str, Any]) -> type[ConnectionSettings]:
    if "type" not in written:
        raise Problem("'type' is missing")
    try:
        return PLUGINS[str(written["type"])].settings
    except Problem as problem:
        raise problem.within("type") from None


def _merged(own: dict[str, Any], override: dict[str, Any]) -> dict[str, Any]:
    if override.get("type", own.get("type")) != own.get("type"):
        return override
    if "url" in override:  # Keys win over a URL, so the connection's own keys would lead back to the other server.
        own = {key: value for key, value in own.items() if key not in ("host", "port", "database", "user", "password")}
    return overlaid(own, override)


def _expanded(value: Any, root: Path, path: FieldPath) -> Any:
    if isinstance(value, dict):
        return {key: _expanded(inner, root, (*path, key)) for key, inner in value.items()}
    if isinstance(value, list):
        return [_expanded(inner, root, (*path, index)) for index, inner in enumerate(value)]
    if not isinstance(value, str):
        return value
    try:
        return secrets.expand(value, root, str(path[-1]), is_secret=path[0] in _SECRET_UNDER_ANY_NAME)
    except Problem as problem:
        raise problem.within(*path) from None


def _has_reference(value: Any, path: FieldPath) -> bool:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else value
    return SETTINGS_SYNTAX.is_template(str(value))
