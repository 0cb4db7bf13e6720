"""The JSON Schema of a flow file, for editors."""

from functools import reduce
from operator import or_
from typing import Any

from pydantic import create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from planner.flow import FlowFile
from planner.operators import OPERATORS
from planner.parameters import Parameter

_PARAMETER = {"type": "string", "pattern": r"\$\{"}


def flow_schema() -> dict[str, Any]:
    own = FlowFile.model_fields
    model = create_model(
        "Flow",
        __base__=FlowFile,
        parameters=(dict[str, Parameter | None], own["parameters"]),
        operators=(dict[str, reduce(or_, OPERATORS.values())], own["operators"]),  # type: ignore[arg-type, misc]
    )
    schema = model.model_json_schema(schema_generator=AsYamlIsRead)
    definitions = {kind: schema["$defs"][operator.__name__] for kind, operator in OPERATORS.items()}
    for kind, definition in definitions.items():
        definition["properties"]["type"] = {"const": kind}
    # With anyOf, an editor would complain of a wrong operator once for each type that it is not.
    schema["properties"]["operators"]["additionalProperties"] = {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"enum": list(OPERATORS)}},
        "allOf": [
            {
                "if": {"required": ["type"], "properties": {"type": {"const": kind}}},
                "then": {"$ref": f"#/$defs/{operator.__name__}"},
            }
            for kind, operator in OPERATORS.items()
        ],
    }
    return {"$schema": AsYamlIsRead.schema_dialect, **schema}


class AsYamlIsRead(GenerateJsonSchema):
    """An editor types a scalar by its looks, where a field here takes any scalar, and perhaps a parameter, as text."""

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def int_schema(self, schema: Any) -> JsonSchemaValue:
        return {"anyOf": [super().int_schema(schema), _PARAMETER]}

    def bool_schema(self, schema: Any) -> JsonSchemaValue:
        return {"anyOf": [super().bool_schema(schema), _PARAMETER]}

    def literal_schema(self, schema: Any) -> JsonSchemaValue:
        return {"anyOf": [super().literal_schema(schema), _PARAMETER]}

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        """Such a validator takes a short form: one item for a list, or a word for a mapping."""
        long = super().function_before_schema(schema)
        if long.get("type") == "array":
            return {"anyOf": [long, long["items"]]}
        return {**long, "type": ["object", "string"]} if long.get("type") == "object" else long

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False
