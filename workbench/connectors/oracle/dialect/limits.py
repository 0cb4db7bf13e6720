"""This module refuses what Oracle rejects for a stored column or a user's query, which no probe of constants shows."""

import re

from planner.expressions.nodes import Expr, Ref
from planner.relations import Project, Relation, Scan, SetOperation, nodes
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.stored import stored_as
from planner.sql.forms import CallContext, require

LARGE_OBJECTS = ("clob", "nclob", "blob", "json", "xmltype")
_NATIONAL = ("nvarchar2", "nchar")
_MIXED = "it does not mix its national character set with the other"
_WITH = re.compile(r"(?:\s|\(|--[^\n]*|/\*.*?\*/)*+WITH\b", re.I | re.S)


def check_operand(operand: Expr, dialect: Dialect) -> None:
    if (native := stored_as(operand, dialect)) and native.name in LARGE_OBJECTS:
        raise Refusal(f"it does not compare, group or sort a {native.declaration}")


def check_character_sets(call: CallContext) -> None:
    require(not any(native.name in _NATIONAL for arg in call.args if (native := stored_as(arg, call.dialect))), _MIXED)


def check_relation(node: Relation) -> None:
    if isinstance(node, SetOperation):
        require(not any(c.native and c.native.name in _NATIONAL for part in node.parts for c in part.columns), _MIXED)
    if isinstance(node, Scan) or (isinstance(node, Project) and all(isinstance(e, Ref) for _, e in node.definitions)):
        return
    queries = (each.entity.query or "" for each in nodes(node) if isinstance(each, Scan))
    require(not any(map(_WITH.match, queries)), "Oracle takes no query that begins with WITH inside another WITH")
