"""A user's tests of flows: given rows stand in for some operators, and the rows of others are compared."""

from __future__ import annotations

import tempfile
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from math import isclose, isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, model_validator

from planner.columns.column import Column
from planner.definition import Definition, FlowName, TypeName
from planner.diagnostics import Diagnostic, FieldPath, Problem, suggest
from planner.flow import Flow, parse_operator
from planner.parameters import text_of, typed
from planner.types import DataType, Kind, parse_type
from workbench.cancellation import Cancellation
from workbench.errors import DefinitionError, WorkbenchError, raise_errors
from workbench.workspace import Document, Workspace, layout
from workbench.workspace.reading import Node

if TYPE_CHECKING:
    from workbench.execution.results import Preview

FOLDER = "tests"

_GIVEN = "given rows"  # the connection that serves them
_MAX_ROWS = 10_000
_SHOWN = 10

Row = dict[str, Any]


class Rows(Definition):
    rows: list[Row]
    """Each row's columns and values. A list of rows alone can stand for the whole entry."""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, data: Any) -> Any:
        return {"rows": data} if isinstance(data, list) else data


class Given(Rows):
    """Rows in place of an operator's. A column that a row leaves out is null."""

    schema_: dict[str, TypeName] = Field({}, alias="schema")
    """The columns and their types. By default the operator's own, which needs its connection."""


class Expected(Rows):
    """An operator's rows. Only the columns that some row names are compared."""

    ordered: bool = False
    """Compares the order too."""


class FlowTest(Definition):
    """A test of a flow. It writes to no target."""

    description: str | None = None
    """What the test shows."""
    flow: FlowName
    """The flow to test."""
    parameters: dict[str, str] = {}
    """Values for its parameters."""
    given: dict[str, Given] = {}
    """Rows for operators, usually the sources."""
    expect: dict[str, Expected] = Field(min_length=1)
    """The rows of operators, as NAME or NAME.PORT. A target's are those that it would be sent."""


@dataclass(frozen=True)
class Outcome:
    name: str
    failures: tuple[Diagnostic, ...]
    is_invalid: bool = False


def run_tests(
    workspace: Workspace, name: str | None, engine: str | None, cancellation: Cancellation
) -> Iterator[Outcome]:
    """Every test, or that of this name, or those of the flow of this name."""
    paths = layout.definition_files(workspace.root / FOLDER)
    chosen = [path for path in paths if name in (None, path.stem) or Document.load(path).data.get("flow") == name]
    if not chosen:
        fix = suggest(name, (path.stem for path in paths), "tests") if name else f"Write one as {FOLDER}/NAME.yaml."
        raise DefinitionError(Diagnostic(f"there is no test{f' of {name!r}' if name else ''}", fix))
    for path in chosen:
        try:
            yield Outcome(path.stem, _run(workspace, Document.load(path), engine, cancellation))
        except WorkbenchError as error:
            cancellation.check()
            yield Outcome(path.stem, error.diagnostics, isinstance(error, DefinitionError))


def _run(
    workspace: Workspace, document: Document, engine: str | None, cancellation: Cancellation
) -> tuple[Diagnostic, ...]:
    from workbench.connectors.files.settings import FilesSettings
    from workbench.connectors.registry import Connectors
    from workbench.execution.runtime import Runtime

    test = document.read(FlowTest)
    with _at(document, "flow"):
        flow = workspace.flow(test.flow)
    options = workspace.options(flow, test.parameters, engine=engine)
    failures: list[Diagnostic] = []
    with tempfile.TemporaryDirectory(prefix="workbench-test-") as folder, workspace.locating(test.flow):
        for index, (name, given) in enumerate(test.given.items()):
            with _at(document, "given", name):
                types = _types(workspace, flow, options, name, given)
                _write(Path(folder, f"{index}.parquet"), types, _rows(document, "given", name, types))
        connections: Any = ChainMap({_GIVEN: FilesSettings(path=folder)}, workspace.connections())  # type: ignore[arg-type]
        flow = _with_sources(flow, list(test.given))
        with closing(Runtime(Connectors(connections, workspace.root), workspace.root, workspace.flow)) as runtime:
            for at, expected in test.expect.items():
                with _at(document, "expect", at):
                    _require_operator(flow, at.partition(".")[0])
                    found = runtime.preview(flow, options, at, _MAX_ROWS, cancellation=cancellation)
                    if found.sampled or found.table.num_rows == _MAX_ROWS:
                        raise Problem("a source is too large for a test", "Give it a few rows under `given`.")
                    types = {column.name: column.type for column in found.columns}
                    differences = _differences(_rows(document, "expect", at, types), found, expected.ordered)
                failures += (document.locate(Diagnostic(text, field=("expect", at))) for text in differences)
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


def _types(workspace: Workspace, flow: Flow, options: Any, name: str, given: Given) -> dict[str, DataType]:
    _require_operator(flow, name)
    if given.schema_:
        return {column: parse_type(text) for column, text in given.schema_.items()}
    lowered = workspace.runtime().analyse(flow, options, only=name)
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


def _rows(document: Document, section: str, name: str, types: Mapping[str, DataType]) -> list[Row]:
    """Read from the YAML's nodes, which tell the word null from the text "null"."""
    node = document.root.children()[section].children()[name]
    within: FieldPath = () if isinstance(node.value, list) else ("rows",)
    rows = []
    for index, row in (node.children()["rows"] if within else node).children().items():
        try:
            rows.append(_fields(row, types))
        except Problem as problem:
            raise problem.within(*within, index) from None
    return rows


def _fields(node: Node, types: Mapping[str, DataType]) -> Row:
    spellings, row = {name.casefold(): name for name in types}, {}
    for key, child in node.children().items():
        try:
            if (name := spellings.get(str(key).casefold())) is None:
                raise Problem(f"there is no column '{key}'", suggest(str(key), types, "columns"))
            row[name] = _value(child, types[name])
        except Problem as problem:
            raise problem.within(key) from None
    return row


def _value(node: Node, type: DataType) -> Any:
    match type.kind, node.value:
        case _, None | "null" | "NULL" if not node.style:
            return None
        case Kind.ARRAY, list(items):
            return [_value(item, type.children[0]) for item in items]
        case Kind.MAP, dict(entries):
            key_type, value_type = type.children
            return [(typed(key, key_type).value, _value(value, value_type)) for key, value in entries.items()]
        case Kind.STRUCT, dict():
            return dict.fromkeys(type.names) | _fields(node, dict(zip(type.names, type.children, strict=True)))
        case _, str(text):
            return typed(text, type).value
    raise Problem(f"this is not a value of type {type}")


def _write(path: Path, types: Mapping[str, DataType], rows: list[Row]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from workbench.arrow import arrow_schema

    pq.write_table(pa.Table.from_pylist(rows, arrow_schema(Column(*column) for column in types.items())), path)


def _differences(expected: list[Row], found: Preview, ordered: bool) -> list[str]:
    every = [column.name for column in found.columns]
    names = [name for name in every if any(name in row for row in expected)] or every
    wanted = [{name: row.get(name) for name in names} for row in expected]
    actual = [{name: row[every.index(name)] for name in names} for row in found.rows]
    missing, surplus = [], list(actual)
    for row in wanted:
        if (match := next((index for index, other in enumerate(surplus) if _same(row, other)), None)) is None:
            missing.append(row)
        else:
            del surplus[match]
    if missing or surplus:
        return [*_listed("missing row", missing), *_listed("unexpected row", surplus)]
    misplaced = (place for place, row in enumerate(wanted) if ordered and not _same(row, actual[place]))
    place = next(misplaced, None)
    return [] if place is None else [f"row {place + 1} is {_shown(actual[place])}, not {_shown(wanted[place])}"]


def _same(one: Any, other: Any) -> bool:
    """The last digits of a floating-point result may differ between engines."""
    match one, other:
        case float(), float():
            return isclose(one, other, rel_tol=1e-9) or (isnan(one) and isnan(other))
        case dict(), dict():
            return all(_same(value, other[name]) for name, value in one.items())
        case list() | tuple(), list() | tuple():
            return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other)


def _listed(what: str, rows: list[Row]) -> list[str]:
    more = [f"and {len(rows) - _SHOWN:,} more {what}s"] if len(rows) > _SHOWN else []
    return [*(f"{what} {_shown(row)}" for row in rows[:_SHOWN]), *more]


def _shown(value: Any) -> str:
    match value:
        case dict():
            return "{" + ", ".join(f"{name}: {_shown(inner)}" for name, inner in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(_shown, value)) + "]"
    return "null" if value is None else f'"{value}"' if isinstance(value, str) else text_of(value)
