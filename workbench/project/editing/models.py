"""This module derives shapes from pydantic models. `shapes` is apart, as the first paint cannot wait for pydantic."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from enum import Enum
from functools import cache
from inspect import get_annotations
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, SecretStr, ValidationError

from planner.applicability import RARE, Condition
from planner.definition import Holds, diagnose, fields_of, help_of
from planner.diagnostics import Diagnostic
from planner.durations import duration_text
from planner.parameters import text_of
from workbench.project.editing.shapes import Shape


def shape_of(annotation: Any, holds: Holds | None = None) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return shape_of(arguments[0], next((mark for mark in arguments if isinstance(mark, Holds)), holds))
    if origin in (Union, UnionType):
        return _either([shape_of(option, holds) for option in arguments if option is not NoneType])
    if origin is Literal:
        return Shape(choices=tuple(map(_spelled, arguments)))
    if origin in (list, tuple, set, frozenset):
        return Shape("list", parts=(shape_of(arguments[0], holds),))
    if origin in (dict, Mapping):
        return Shape("map", shape_of(arguments[0]).holds, parts=(shape_of(arguments[1], holds),))
    if annotation is bool:
        return Shape(choices=("true", "false"))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return Shape(choices=tuple(map(_spelled, annotation)))
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return Shape("record", members=lambda: _members(annotation), model=annotation, help=summary(annotation))
    if annotation is SecretStr:
        return Shape(holds="secret")
    return Shape(holds=holds.what, kinds=holds.kinds) if holds else Shape()


def problems_of(model: type[BaseModel], data: Any) -> list[Diagnostic]:
    try:
        model.model_validate(data)
    except ValidationError as error:
        return diagnose(error, model)
    return []


def summary(model: type) -> str:
    """Returns the first paragraph of a model's docstring."""
    return " ".join((model.__doc__ or "").split("\n\n")[0].split())


@cache
def _members(model: type[BaseModel]) -> dict[str, Shape]:
    if not model.__pydantic_fields_complete__:
        model.model_rebuild()
    # What sets an operator or a step apart goes before what all of them have.
    bases = (base for base in model.__mro__[1:] if "description" in get_annotations(base))
    shared = {key for base in bases for key in get_annotations(base)}
    fields = sorted(fields_of(model).items(), key=lambda item: (item[0] in shared, not item[1].is_required()))
    return {
        key: replace(
            shape_of(info.rebuild_annotation()),
            help=help_of(model)[key],
            required=info.is_required(),
            default=_spelled(info.default),
            conditions=tuple(mark for mark in info.metadata if isinstance(mark, Condition)),
            is_rare=RARE in info.metadata,
        )
        for key, info in fields
    }


def _either(options: list[Shape]) -> Shape:
    options = [part for option in options for part in (option.parts if option.kind == "either" else [option])]
    texts = [option for option in options if option.kind == "text"]
    others = [option for option in options if option.kind != "text"]
    if texts and not any(option.kind == "list" and option.parts[0] in texts for option in others):
        meant = next((text for text in texts if text.holds), Shape())
        others.insert(0, replace(meant, choices=tuple(choice for text in texts for choice in text.choices)))
    return others[0] if len(others) == 1 else Shape("either", parts=tuple(others))


def _spelled(value: Any) -> str:
    match value:
        case Enum():
            return str(value.value)
        case timedelta():
            return duration_text(value)
        case tuple():
            return ", ".join(map(_spelled, value))
    return text_of(value) if isinstance(value, str | int | float) else ""
