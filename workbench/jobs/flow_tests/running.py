"""This module runs each test as a preview of its flow, with sources in place of the given operators."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from planner.diagnostics import Diagnostic, Problem, suggest
from planner.flow import Flow, parse_operator
from planner.types import DataType, parse_type
from workbench.base import layout
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError, WorkbenchError, raise_errors
from workbench.base.scratch import temporary_folder
from workbench.jobs.flow_tests.comparing import differences
from workbench.jobs.flow_tests.definition import FlowTest, Given
from workbench.jobs.flow_tests.rows import read_rows, write_rows
from workbench.project import Document, OpenProject

FOLDER = "tests"

_GIVEN = "given rows"  # This connection serves the given rows.
_MAX_ROWS = 10_000


@dataclass(frozen=True)
class FlowTestResult:
    name: str
    failures: tuple[Diagnostic, ...]
    is_invalid: bool = False


def run_tests(
    workspace: OpenProject, name: str | None, engine: str | None, cancellation: Cancellation
) -> Iterator[FlowTestResult]:
    """Runs every test, or the test that has this name, or the tests of the flow that has this name."""
    paths = layout.definition_files(workspace.root / FOLDER)
    chosen = [path for path in paths if name in (None, path.stem) or Document.load(path).data.get("flow") == name]
    if not chosen:
        fix = suggest(name, (path.stem for path in paths), "tests") if name else f"Write one as {FOLDER}/NAME.yaml."
        raise DefinitionError(Diagnostic(f"there is no test{f' of {name!r}' if name else ''}", fix))
    for path in chosen:
        try:
            yield FlowTestResult(path.stem, _run(workspace, Document.load(path), engine, cancellation))
        except WorkbenchError as error:
            cancellation.check()
            yield FlowTestResult(path.stem, error.diagnostics, isinstance(error, DefinitionError))


def _run(
    workspace: OpenProject, document: Document, engine: str | None, cancellation: Cancellation
) -> tuple[Diagnostic, ...]:
    from workbench.plugin.discovery import PLUGINS
    from workbench.plugin.registry import Connectors
    from workbench.runtime.execution.runtime import Runtime

    test = document.read(FlowTest)
    with _at(document, "flow"):
        flow = workspace.flow(test.flow)
    options = workspace.options(flow, test.parameters, engine=engine)
    failures: list[Diagnostic] = []
    with temporary_folder() as folder, workspace.locating(test.flow):
        for index, (name, given) in enumerate(test.given.items()):
            with _at(document, "given", name):
                types = _types(workspace, flow, options, name, given)
                write_rows(Path(folder, f"{index}.parquet"), types, read_rows(document, "given", name, types))
        given_rows = PLUGINS["files"].settings.model_validate({"path": str(folder)})
        connections: Any = ChainMap({_GIVEN: given_rows}, workspace.connections())  # type: ignore[arg-type]
        flow = _with_sources(flow, list(test.given))
        with closing(Runtime(Connectors(connections, workspace.root), workspace.root, workspace)) as runtime:
            for at, expected in test.expect.items():
                with _at(document, "expect", at):
                    _require_operator(flow, at.partition(".")[0])
                    found = runtime.preview(flow, options, at, _MAX_ROWS + 1, cancellation=cancellation)
                    if found.sampled or found.table.num_rows > _MAX_ROWS:
                        message = f"a source is too large for a test, which compares at most {_MAX_ROWS:,} rows"
                        raise Problem(message, "Give it a few rows under `given`.")
                    types = {column.name: column.type for column in found.columns}
                    found_wrong = differences(read_rows(document, "expect", at, types), found, expected.ordered)
                failures += (document.locate(Diagnostic(text, field=("expect", at))) for text in found_wrong)
    return tuple(failures)


@contextmanager
def _at(document: Document, *field: str) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise document.error(problem.within(*field).diagnostic) from None
    except DefinitionError as error:
        placed = (found.file or found.operator or found.field for found in error.diagnostics)
        if not any(placed):
            raise document.error(*(replace(found, field=field) for found in error.diagnostics)) from None
        raise


def _require_operator(flow: Flow, name: str) -> None:
    if name not in flow.operators:
        raise Problem(f"'{flow.name}' has no operator '{name}'", suggest(name, flow.operators, "operators"))


def _types(workspace: OpenProject, flow: Flow, options: Any, name: str, given: Given) -> dict[str, DataType]:
    _require_operator(flow, name)
    if given.schema_:
        return {column: parse_type(text) for column, text in given.schema_.items()}
    lowered = workspace.runtime().lower_flow(flow, options, only=name)
    raise_errors(lowered.diagnostics)
    if name not in lowered.outputs:
        raise Problem(f"'{name}' has several outputs", "Give the rows of its input.")
    return {column.name: column.type for column in lowered.outputs[name].scope.columns}


def _with_sources(flow: Flow, names: Sequence[str]) -> Flow:
    operators = dict(flow.operators)
    for index, name in enumerate(names):
        source = {"type": "source", "connection": _GIVEN, "entity": f"{index}.parquet"}
        operators[name] = parse_operator(name, source | ({"max_rejects": "0"} if operators[name].ports else {}))[0]
    templates = {name: template for name, template in flow.templates.items() if name not in names}
    return replace(flow, operators=operators, templates=templates)
