"""A file may give a number or a duration as `${name}`. A stand-in holds its place until the run has the value."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from planner.definition import Model, fields_of, validated
from planner.diagnostics import Diagnostic, Problem
from workbench.jobs.pipelines.templates import fill, references
from workbench.jobs.pipelines.values import ValueScope

Late = Mapping[tuple[str, ...], str]  # This maps the path of each such field to its template.

_STAND_INS = {int: "1", float: "1", timedelta: "1s"}


def with_stand_ins(model: type[BaseModel], data: Mapping[str, Any]) -> tuple[dict[str, Any], Late]:
    fields, given = fields_of(model), dict(data)
    late: dict[tuple[str, ...], str] = {}
    for key, value in data.items():
        is_template = isinstance(value, str) and references(value)
        if key not in fields or not (is_template or isinstance(value, dict)):
            continue
        for type in _types(fields[key].annotation):
            if is_template and type in _STAND_INS:
                given[key], late[key,] = _STAND_INS[type], value
            elif not is_template and issubclass(type, BaseModel):
                given[key], below = with_stand_ins(type, value)
                late |= {(key, *path): template for path, template in below.items()}
    return given, late


def with_late_values(definition: Model, late: Late, names: ValueScope) -> Model:
    """Returns the definition with the values in place of their stand-ins. Raises Problem for an unsuitable one."""
    if not late:
        return definition
    data = definition.model_dump(by_alias=True, exclude_unset=True)
    for (*parents, key), template in late.items():
        holder = data
        for parent in parents:
            holder = holder[parent]
        holder[key] = fill(template, names)
    problems: list[Diagnostic] = []
    if (found := validated(type(definition), data, problems)) is None:
        raise Problem(problems[0].message, problems[0].fix, field=problems[0].field)
    return found


def _types(annotation: Any) -> Iterator[type]:
    """Yields the classes that a field may have, without those of its items."""
    if isinstance(annotation, type):
        yield annotation
    elif get_origin(annotation) not in (dict, tuple):
        for argument in get_args(annotation):
            yield from _types(argument)
