"""This module reads a `.sql` file as the definition of an ordinary flow, in which every value keeps its line."""

import re
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from planner.definition import fields_of, validated
from planner.diagnostics import Diagnostic, FieldPath, Problem
from planner.query_flows import CHECKS, QUERY, TARGET, ConnectionNames, QueryHeader, query_flow
from workbench.project.reading import Node, read_yaml

_COMMENT = re.compile(r"\s*(?:/\*(?P<block>.*?)\*/|(?P<lines>(?:[ \t]*--[^\n]*(?:\n|\Z))+))", re.S)
_KEY = re.compile(r"""^[ \t{*]*["']?([A-Za-z_]+)["']?[ \t]*:(?!//)""", re.M)


def read_sql_file(text: str, name: str, connections: ConnectionNames | None) -> Node:
    """Raises a Problem, with its line, for a header that is wrong. The flow reports what is wrong with the query."""
    written, start = _header(text)
    query = text[start:].lstrip()
    first_line = text.count("\n", 0, len(text) - len(query)) + 1
    try:
        found = query_flow(query, _validated(written), connections, name)
    except Problem as problem:
        line = _nearest(written, problem.diagnostic.field).line
        raise Problem(problem.diagnostic.message, problem.diagnostic.fix, line=line) from None
    root = _node(found.data, written, written.line)
    operators, header = root.children()["operators"].children(), written.children()
    counterparts = {TARGET: header.get("target"), CHECKS: Node({"rules": header.get("checks", written)}, written.line)}
    nodes = {}
    for key, fields in found.data["operators"].items():
        line = first_line + query.count("\n", 0, found.offsets[key]) if key in found.offsets else operators[key].line
        nodes[key] = _node(fields, counterparts.get(key), first_line if key == QUERY else line)
    nodes[QUERY].value = {**_mapping(nodes[QUERY]), "query": Node(query, first_line, "sql")}
    return Node({**_mapping(root), "operators": Node(nodes, first_line)}, written.line)


def query_definition(text: str, given: Mapping[str, Any], connections: ConnectionNames) -> dict[str, Any]:
    """Returns the flow of a query that writes nothing. `given` overrides the keys of its header, if it has one."""
    header, start = read_header(text)
    return query_flow(text[start:], header.model_copy(update={**given, "checks": {}}), connections).data


def read_header(text: str) -> tuple[QueryHeader, int]:
    """Returns the header, and where the query begins."""
    written, start = _header(text)
    return _validated(written), start


def _header(text: str) -> tuple[Node, int]:
    """Returns the header's YAML, and where the query begins. Comments of prose may stand before the header."""
    position = 0
    while comment := _COMMENT.match(text, position):
        position, kind = comment.end(), "block" if comment["block"] is not None else "lines"
        body = comment["block"] if kind == "block" else re.sub(r"(?m)^[ \t]*--", "", comment["lines"])
        if _is_header(body, kind == "block"):
            first, _, rest = body.partition("\n")
            # A key may stand beside the opening mark, with the others at the margin or aligned below it.
            indent = " " * (len(rest) - len(rest.lstrip(" "))) if kind == "block" else ""
            body = f"{indent}{first.lstrip()}\n{rest}" if kind == "block" and not first.rstrip().endswith(":") else body
            root = read_yaml("\n" * text.count("\n", 0, comment.start(kind)) + body)
            if not isinstance(root.value, dict):
                raise Problem("the header must hold keys and their values", "Write `key: value` lines.", line=root.line)
            return root, position
    return Node({}, 1), 0


def _is_header(comment: str, is_block: bool) -> bool:
    """A header with a misspelt key must not pass for prose, or the flow would write somewhere else."""
    known = fields_of(QueryHeader)
    keys = [key for key in _KEY.findall(comment) if key.islower() or key.lower() in known.keys() - {"description"}]
    return any(is_block or get_close_matches(key.lower(), known, cutoff=0.8) for key in keys)


def _validated(written: Node) -> QueryHeader:
    problems: list[Diagnostic] = []
    given = {key: value for key, value in written.plain().items() if value is not None}
    if header := validated(QueryHeader, given, problems):
        return header
    found = problems[0]
    where = "" if found.message.startswith("unknown key") else f"{'.'.join(map(str, found.field))}: "
    raise Problem(f"in the header, {where}{found.message}", found.fix, field=found.field)


def _nearest(node: Node, path: FieldPath) -> Node:
    for key in path:
        node = node.children().get(key, node)
    return node


def _mapping(node: Node) -> dict[str, Node]:
    return {str(key): child for key, child in node.children().items()}


def _node(value: Any, written: Node | None, line: int) -> Node:
    """Returns a value as a node, with the line and the quotes of its counterpart in the header, where it has one."""
    line, children = (written.line, written.children()) if written else (line, {})
    if isinstance(value, dict):
        return Node({key: _node(child, children.get(key), line) for key, child in value.items()}, line)
    if isinstance(value, list | tuple):
        return Node([_node(child, children.get(at), line) for at, child in enumerate(value)], line)
    text = str(value).lower() if isinstance(value, bool) else value
    return replace(written, value=text) if written else Node(text, line)
