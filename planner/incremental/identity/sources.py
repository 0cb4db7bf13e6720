"""This module describes a source for the ledger, without any part of a secret."""

from planner.expressions.nodes import Literal
from planner.incremental.identity.query_analysis import QueryFacts
from planner.incremental.identity.selection import PARAMETER
from planner.incremental.identity.streams import Sharding, StreamSource
from planner.incremental.origin import OriginOf
from planner.operators.base import texts_in
from planner.operators.context import Context
from planner.parameters import interpolate
from planner.relations import Scan
from planner.templates import FLOW_SYNTAX
from planner.types import STRING


def describe_source(context: Context, scan: Scan, query: QueryFacts) -> StreamSource:
    connection = scan.entity.connection
    origin = context.facts[OriginOf(connection)]
    entity = without_secrets(context, context.key, scan.entity.name or "")
    if scan.entity.query is not None:
        tables = query.tables
    else:
        tables = (("", *scan.table.path)[-2:] if scan.table.path else ("", entity),)  # type: ignore[assignment]
    # An embedded database has no other default schema than `main`.
    placed = tuple(((schema if schema != "main" else "") or origin.schema, name) for schema, name in tables)
    return StreamSource(connection, entity, placed, origin)


def without_secrets(context: Context, operator: str, entity: str) -> str:
    """Returns an operator's entity, with the name of each secret parameter in place of its value."""
    if not (secrets := _secrets_in(context, operator)):
        return entity
    values = {**context.lowering.values.literals, **{name: Literal(f"${{{name}}}", STRING) for name in secrets}}
    return interpolate(_written(context, operator, "entity"), values)


def has_secret(context: Context) -> bool:
    return bool(_secrets_in(context, context.key))


def find_sharding(context: Context) -> Sharding:
    flow = context.flow
    if not (names := FLOW_SYNTAX.names(_written(context, context.key, "connection"))):
        return Sharding.NONE
    for name, operator in flow.operators.items():
        for path, text in texts_in(flow.templates.get(name) or operator.model_dump()):
            if path not in (("connection",), ("description",)) and names & {
                *FLOW_SYNTAX.names(text),
                *PARAMETER.findall(text),
            }:
                return Sharding.LABELLED
    return Sharding.MIXED


def _secrets_in(context: Context, operator: str) -> set[str]:
    names = FLOW_SYNTAX.names(_written(context, operator, "entity"))
    return {name for name in names if context.flow.parameters[name].secret}


def _written(context: Context, operator: str, field: str) -> str:
    return str(context.flow.templates.get(operator, {}).get(field, ""))
