"""This module makes JSON Schemas of the user's files for editors, from the same declarations as validation."""

from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import Annotated, Any

from pydantic import Field, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from planner.definition import as_list, help_of

Schema = dict[str, Any]

_SCALAR = {"type": ["string", "number", "boolean", "null"]}
_REFERENCE = {"type": "string", "pattern": r"\$\{.+\}"}


class _AsEditorsRead(GenerateJsonSchema):
    """A generator for editors, which type `007` and `true` where the workbench reads text. Any value may be `${x}`."""

    def str_schema(self, schema: Any) -> Schema:
        return dict(_SCALAR)

    def int_schema(self, schema: Any) -> Schema:
        return {"anyOf": [super().int_schema(schema), _REFERENCE]}

    def float_schema(self, schema: Any) -> Schema:
        return {"anyOf": [super().float_schema(schema), _REFERENCE]}

    def bool_schema(self, schema: Any) -> Schema:
        return {"anyOf": [super().bool_schema(schema), _REFERENCE]}

    def literal_schema(self, schema: Any) -> Schema:
        choices = super().literal_schema(schema)
        return choices if "const" in choices else {"anyOf": [choices, _REFERENCE]}

    def function_before_schema(self, schema: Any) -> Schema:
        """Allows the shorthand that a field's before-validator accepts."""
        full = super().function_before_schema(schema)
        if schema["function"]["function"] is as_list:
            return {"anyOf": [full, full["items"]]}
        return (
            full | {"type": ["object", "array", *_SCALAR["type"]]}
            if "properties" in full
            else {"anyOf": [full, _SCALAR]}
        )

    def model_schema(self, schema: Any) -> Schema:
        found, help = super().model_schema(schema), help_of(schema["cls"])
        for key, field in found.get("properties", {}).items():
            field["description"] = help[key]
        return found

    def tagged_union_schema(self, schema: Any) -> Schema:
        """Writes a condition for each type, so that an editor reports on the type that was meant, and not on all."""
        cases = [
            {"if": {"properties": {"type": {"const": tag}}, "required": ["type"]}, "then": self.generate_inner(choice)}
            for tag, choice in schema["choices"].items()
        ]
        return {"properties": {"type": {"enum": list(schema["choices"])}}, "required": ["type"], "allOf": cases}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema(kind: str) -> Schema:
    from planner.flow import FlowFile
    from planner.operators import OPERATORS
    from planner.parameters import Parameter
    from workbench.jobs.feeds.definition import AnyFeed
    from workbench.jobs.flow_tests.definition import FlowTest
    from workbench.jobs.pipelines.model import PipelineFile
    from workbench.jobs.pipelines.steps import STEPS
    from workbench.plugin.discovery import PLUGINS
    from workbench.project.settings import Settings

    # A file's model leaves its entries untyped where each is checked alone, so that one cannot spoil the rest.
    step = _one_of(STEPS)
    connections = {type: plugin.settings for type, plugin in PLUGINS.working().items()}
    kinds: dict[str, tuple[Any, dict[str, Any]]] = {
        "flow": (FlowFile, {"operators": _one_of(OPERATORS), "parameters": Parameter}),
        "pipeline": (PipelineFile, {"steps": step, "on_failure": step}),
        "feed": (AnyFeed, {}),
        "test": (FlowTest, {}),
        "workspace": (Settings, {"connections": _one_of(connections)}),
    }
    model, entries = kinds[kind]
    inputs: Any = [(key, "validation", TypeAdapter(entry)) for key, entry in ({"": model} | entries).items()]
    found, shared = TypeAdapter.json_schemas(inputs, schema_generator=_AsEditorsRead)
    for name, definition in shared["$defs"].items():
        for key, field in definition.get("properties", {}).items():
            if key in entries and name != "ContextSettings":  # A context's connections are only partial.
                field["additionalProperties"] = found[key, "validation"]
    title = f"Flow Workbench {kind}"
    return {"$schema": _AsEditorsRead.schema_dialect, "title": title, **found["", "validation"], **shared}


def _one_of(models: Mapping[str, Any]) -> Any:
    return Annotated[reduce(or_, models.values()), Field(discriminator="type")]
