"""This module declares the parts of users' files. Validation, forms, the schema and the reference all read them."""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.fields import FieldInfo

from planner.diagnostics import Diagnostic, FieldPath, suggest
from planner.python_source import parse_python

Item = TypeVar("Item")
Model = TypeVar("Model", bound=BaseModel)


class Definition(BaseModel):
    """Scalars arrive from YAML as text, and are typed by their field. A field's docstring is its help."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, validate_by_name=True)


@dataclass(frozen=True)
class Holds:
    """Marks what a text field holds, which tells an editor what to offer for it."""

    what: Literal["input", "connection", "entity", "column", "pattern", "expression", "sql", "type", "flow", "pipeline"]
    kinds: tuple[str, ...] = ()  # These narrow it: the kinds of connection that will do, "order" or "spark".


InputName = Annotated[str, Holds("input")]
ConnectionName = Annotated[str, Holds("connection")]
DatabaseName = Annotated[str, Holds("connection", ("database",))]
FolderName = Annotated[str, Holds("connection", ("files",))]
ServiceName = Annotated[str, Holds("connection", ("rest",))]
DatabaseOrFolderName = Annotated[str, Holds("connection", ("database", "files"))]
WritableName = Annotated[str, Holds("connection", ("database", "files", "tables"))]
EntityName = Annotated[str, Holds("entity")]
ColumnName = Annotated[str, Holds("column")]
NamePattern = Annotated[str, Holds("pattern")]
ExpressionText = Annotated[str, Holds("expression")]
SortKeyText = Annotated[str, Holds("expression", ("order",))]
SqlText = Annotated[str, Holds("sql")]  # This is in a database's own SQL.
SparkSqlText = Annotated[str, Holds("sql", ("spark",))]
TypeName = Annotated[str, Holds("type")]
FlowName = Annotated[str, Holds("flow")]
PipelineName = Annotated[str, Holds("pipeline")]


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value,)


OneOrMore = Annotated[tuple[Item, ...], BeforeValidator(as_list)]  # One item may go without the list's brackets.


def fields_of(model: type[BaseModel]) -> dict[str, FieldInfo]:
    """Returns the fields by the keys that a file uses."""
    return {field.alias or name: field for name, field in model.model_fields.items()}


def help_of(model: type[BaseModel]) -> dict[str, str]:
    """Returns each field's docstring by its key. Pydantic would read them on import, at 50 ms for every run."""
    found = {name: text for base in reversed(model.__mro__) for name, text in _docstrings(base).items()}
    return {field.alias or name: found.get(name, "") for name, field in model.model_fields.items()}


@cache
def _docstrings(model: type) -> dict[str, str]:
    if model is BaseModel or not issubclass(model, BaseModel):
        return {}
    found = {}
    for pair in pairwise(_classes(model.__module__)[model.__name__].body):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found


@cache
def _classes(module: str) -> dict[str, ast.ClassDef]:
    """`inspect` would parse the module again for each class, and not safely."""
    tree = parse_python(inspect.getsource(sys.modules[module]))
    return {node.name: node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}


def holds(model: Any, path: FieldPath) -> str | None:
    """Returns what the text at a path below a model holds. A list's items hold what the list does."""
    pending = _follow(model, path)[0]
    while pending:
        if isinstance(annotation := pending.pop(), Holds):
            return annotation.what
        pending.extend(get_args(annotation))
    return None


def validated(model: type[Model], data: Any, diagnostics: list[Diagnostic], *path: str | int) -> Model | None:
    """Returns the model of the data at `path`. If that is wrong, returns None and adds to `diagnostics`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        diagnostics += (replace(found, field=(*path, *found.field)) for found in diagnose(error, model))
        return None


def salvaged(model: type[Model], data: Mapping[str, Any], diagnostics: list[Diagnostic]) -> Model:
    """Returns a whole file, without its sections that are empty or wrong."""
    given = {key: value for key, value in data.items() if value not in (None, "") or key not in fields_of(model)}
    if file := validated(model, given, diagnostics):
        return file
    wrong = {diagnostic.field[0] for diagnostic in diagnostics if diagnostic.field}
    return validated(model, {key: value for key, value in given.items() if key not in wrong}, []) or model()


def diagnose(error: ValidationError, model: Any) -> list[Diagnostic]:
    """Restates Pydantic's findings in the user's terms. `model` is the validated model, or a union of them."""
    found: dict[FieldPath, Diagnostic] = {}
    meant: set[FieldPath] = set()
    for detail in error.errors(include_url=False):
        annotations, path = _follow(model, detail["loc"])
        if detail["type"] == "extra_forbidden":
            keys = [key for parent in _models(_follow(model, detail["loc"][:-1])[0]) for key in fields_of(parent)]
            fix = suggest(str(path[-1]), keys, "keys")
            meant.update((*path[:-1], key) for key in keys if f"'{key}'" in fix)
            found[path] = Diagnostic(f"unknown key '{path[-1]}'", fix, field=path)
        elif detail["type"] == "value_error":  # A model's own objection says more than a union's other members do.
            found[path] = Diagnostic(*_explain(detail, annotations), field=path)
        else:
            found.setdefault(path, Diagnostic(*_explain(detail, annotations), field=path))
    # Each alternative of a union complains; the one that got furthest is the one that the user meant.
    outer = {path[:length] for path in found for length in range(len(path))}
    return [
        diagnostic
        for path, diagnostic in found.items()
        if path not in outer and not (path in meant and diagnostic.message.endswith("is missing"))
    ]


_EXPECTED = {
    "string_type": "text",
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "list": "a list",
    "tuple": "a list",
    "dict": "a mapping of keys to values",
    "model": "a mapping of keys to values",
}


def _explain(detail: Mapping[str, Any], annotations: Sequence[Any]) -> tuple[str, str | None]:
    kind, given, context = detail["type"], detail["input"], detail.get("ctx", {})
    if kind == "missing":
        choices = _choices(annotations)
        return f"'{detail['loc'][-1]}' is missing", f"It is one of: {', '.join(choices)}." if choices else None
    if kind in ("literal_error", "enum") and (choices := _choices(annotations)):
        return f"{_shown(given)} is not allowed here", suggest(str(given), choices, "choices")
    if kind == "union_tag_invalid":
        tags = context["expected_tags"].replace("'", "").split(", ")
        return f"unknown type '{context['tag']}'", suggest(context["tag"], tags, "types")
    if kind == "union_tag_not_found":
        return f"{context['discriminator']} is missing", None
    if kind in ("value_error", "assertion_error"):
        return str(context["error"]), None
    if kind == "too_short":
        return f"needs at least {context['min_length']} {'entry' if context['min_length'] == 1 else 'entries'}", None
    if expected := _EXPECTED.get(kind) or _EXPECTED.get(kind.partition("_")[0]):
        quote = expected == "text" and isinstance(given, Mapping | list)
        return f"expected {expected}, not {_shown(given)}", "If it is text, put it in double quotes." if quote else None
    return f"{_shown(given)} is not allowed here: {detail['msg'][0].lower()}{detail['msg'][1:]}", None


def _shown(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        return "a mapping" if isinstance(value, Mapping) else "a list"
    return "an empty value" if value in (None, "") else f"'{value}'"


def _choices(annotations: Sequence[Any]) -> list[str]:
    literals = (option for option in _options(annotations) if get_origin(option) is Literal)
    return [str(choice) for literal in literals for choice in get_args(literal)]


def _options(annotations: Sequence[Any]) -> Iterator[Any]:
    for annotation in annotations:
        if get_origin(annotation) is Annotated:
            yield from _options(get_args(annotation)[:1])
        elif get_origin(annotation) in (Union, UnionType):
            yield from _options(get_args(annotation))
        else:
            yield annotation


def _models(annotations: Sequence[Any]) -> list[type[BaseModel]]:
    plain = (option for option in _options(annotations) if get_origin(option) is None and isinstance(option, type))
    return [option for option in plain if issubclass(option, BaseModel)]


def _follow(model: Any, location: FieldPath) -> tuple[list[Any], FieldPath]:
    """Returns the annotations at a location, and the location without Pydantic's labels for a union's members."""
    annotations: list[Any] = [model]
    path: list[str | int] = []
    for step in location:
        options = [option for option in _options(annotations) if option is not type(None)]
        if len(options) > 1 and (members := _labelled(options, step)):
            annotations = members
        else:
            annotations = [inner for option in options for inner in _inside(option, step)]
            path.extend([] if step == "[key]" else [step])
    return annotations, tuple(path)


def _labelled(options: list[Any], label: str | int) -> list[Any]:
    def tags(model: type[BaseModel]) -> list[str]:
        return [model.__name__, *(_choices([field.annotation]) if (field := fields_of(model).get("type")) else ())]

    if tagged := [model for model in _models(options) if label in tags(model)]:
        return tagged
    is_label = label in ("str", "int", "bool", "float") or (str(label).endswith("]") and "[" in str(label)[1:])
    return ([model for model in _models(options) if model.__name__ in str(label)] or options) if is_label else []


def _inside(annotation: Any, step: str | int) -> list[Any]:
    if models := _models([annotation]):
        field = fields_of(models[0]).get(str(step))
        return [field.annotation, *field.metadata] if field else []
    arguments = [argument for argument in get_args(annotation) if argument is not ...]
    if get_origin(annotation) in (tuple, list) and isinstance(step, str):
        return [inner for option in _options(arguments) for inner in _inside(option, step)]
    return arguments[-1:] if get_origin(annotation) is not Literal else []
