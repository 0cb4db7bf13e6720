"""This module reads from the registries the shapes of all that can be edited. It imports the planner."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import ValidationError

from planner.expressions.resolve import CLOCKS
from planner.flow import FlowFile
from planner.operators import OPERATORS
from planner.parameters import Parameter
from planner.types import DataType
from workbench.base.layout import Kind
from workbench.plugin.discovery import PLUGINS
from workbench.project import OpenProject
from workbench.project.editing.models import shape_of
from workbench.project.editing.requests import Data, value_at
from workbench.project.editing.shapes import Shape


def node_models(kind: Kind) -> Mapping[str, Any]:
    if kind == "pipeline":
        from workbench.jobs.pipelines.steps import STEPS

        return STEPS
    return OPERATORS if kind == "flow" else {}


@cache
def node_shapes(kind: Kind) -> dict[str, Shape]:
    shapes = {type: shape_of(model) for type, model in node_models(kind).items()}
    for shape in shapes.values():
        shape.members()
    return shapes


@cache
def file_shape(kind: Kind) -> Shape:
    if kind == "pipeline":
        from workbench.jobs.pipelines.model import PipelineFile

        return shape_of(PipelineFile)
    if kind == "feed":
        from workbench.jobs.feeds.definition import AnyFeed

        return shape_of(AnyFeed)
    return _refined(shape_of(FlowFile), parameters=shape_of(Parameter))


@cache
def connection_shapes() -> dict[str, Shape]:
    return {type: shape_of(plugin.settings) for type, plugin in PLUGINS.working().items()}


def connection_kinds(workspace: OpenProject) -> dict[str, str | None]:
    """Returns what each connection leads to, by its type alone. The kind of an unknown type is None."""
    kinds = {type: plugin.kind(type) for type, plugin in PLUGINS.working().items()}
    written = workspace.settings_document.data.get("connections")
    names = written if isinstance(written, dict) else {}
    return {name: kinds.get(str(value_at(names, (name, "type")))) for name in names}


@cache
def settings_shape() -> Shape:
    from workbench.project.settings import Settings

    return shape_of(Settings)


@cache
def step_settings() -> tuple[str, ...]:
    """Returns the fields that say how a step is run and what it is given, rather than what it does."""
    from workbench.jobs.pipelines.steps.base import Step

    return ("with", *(key for key in Step.model_fields if key not in ("type", "description", "after", "when")))


def system_values(kind: Kind) -> dict[str, DataType]:
    """Returns the values that an expression can use without declaring them."""
    if kind == "pipeline":
        from workbench.jobs.pipelines.values import RUN_VALUES

        return {f"SYS.{name}": type for name, type in RUN_VALUES.items()}
    return {name: type for name, type in CLOCKS.items() if name.startswith("current_")}


def ports_of(kind: Kind, node: Data) -> tuple[str, ...]:
    """Returns a node's outputs, where "" is its plain name. A half-finished node has its default outputs."""
    if not (model := node_models(kind).get(str(node.get("type")))):
        return ("",)
    try:
        ports = model.model_validate(node).ports
    except ValidationError:
        try:
            ports = model.model_construct().ports
        except AttributeError:  # The outputs depend on a field that the node still lacks.
            ports = ()
    return tuple(ports) or ("",)


def _refined(shape: Shape, **items: Shape) -> Shape:
    """Gives shapes to the items of maps that a file's model leaves for later."""
    members = {
        key: replace(member, parts=(items[key],)) if key in items else member for key, member in shape.members().items()
    }
    return replace(shape, members=lambda: members)
