"""What every part of a user's file is declared with. Validation, forms, the schema and the reference all read it."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict


class Definition(BaseModel):
    """Scalars arrive from YAML as text, and are typed by their field. A field's docstring is its help."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, use_attribute_docstrings=True, validate_by_name=True
    )


@dataclass(frozen=True)
class Holds:
    """Marks what a text field holds, which tells an editor what to offer for it."""

    what: Literal["input", "connection", "entity", "column", "pattern", "expression", "sql", "type", "flow", "pipeline"]


InputName = Annotated[str, Holds("input")]
ConnectionName = Annotated[str, Holds("connection")]
EntityName = Annotated[str, Holds("entity")]
ColumnName = Annotated[str, Holds("column")]
NamePattern = Annotated[str, Holds("pattern")]
ExpressionText = Annotated[str, Holds("expression")]
SqlText = Annotated[str, Holds("sql")]
TypeName = Annotated[str, Holds("type")]
FlowName = Annotated[str, Holds("flow")]
PipelineName = Annotated[str, Holds("pipeline")]
