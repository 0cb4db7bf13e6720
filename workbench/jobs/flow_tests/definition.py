"""This module declares the file of a flow's test."""

from typing import Any

from pydantic import Field, model_validator

from planner.definition import Definition, FlowName, TypeName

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
