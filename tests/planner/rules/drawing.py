"""Applies one rule to a query over two databases, and records the plan before and after."""

from collections import Counter
from pathlib import Path

from planner.expressions.properties import spark_text
from planner.placement.estimates import Estimates
from planner.placement.homes import Placement
from planner.relations import (
    Aggregate,
    Filter,
    Join,
    KeyFilter,
    Limit,
    Project,
    Result,
    Scan,
    SetOperation,
    Sort,
    Window,
    nodes,
    rewrite,
)
from planner.rules.context import RuleContext
from planner.settings import EngineSettings
from tests.support.described import answered, errors, facts_of, lowered, table
from tests.support.dialects import DATABASES
from tests.support.recording import assert_recorded

# Each table has its connection, its number of rows and its columns. The first column is its key.
TABLES = {
    "items": ("postgres", 1_000_000, {"item": "int", "item_order": "int", "quantity": "int", "code": "string"}),
    "orders": ("postgres", 10_000, {"order_id": "int", "buyer": "int"}),
    "customers": ("mysql", 100, {"customer": "int", "region": "int"}),
    "regions": ("mysql", 10, {"region_id": "int", "title": "string"}),
}


def assert_plans(rule, rewrites, leaves):
    """The rule must change the plan of each query in `rewrites`, and of none in `leaves`."""
    entries = []
    for query in (*rewrites, *leaves):
        before, after = _before_and_after(rule, query)
        assert (before != after) == (query in rewrites), f"{query}\n{before}\n{after}"
        entries.append((query, f"{before}\n" + ("stays as it is" if before == after else f"becomes\n{after}")))
    assert_recorded(Path(__file__).parent / "plans" / f"{rule.__name__}.txt", entries)


def _before_and_after(rule, query):
    connections = {name: (DATABASES[name], []) for name in ("postgres", "mysql")}
    for name, (connection, rows, columns) in TABLES.items():
        engine, tables = connections[connection]
        tables.append(table(engine, name, columns, (next(iter(columns)),), rows=rows))
    facts = facts_of(**connections)
    inputs = [name for name in TABLES if name in query]
    result = lowered({"q": {"type": "sql", "inputs": inputs, "query": query}}, facts)
    assert not errors(result)
    roots = rewrite([Result(result.outputs["q"].relation)], _without_idle_project)

    def applied():
        placement = Placement(facts, EngineSettings())
        return rule(roots, RuleContext(placement, Estimates(placement)))

    return _drawn(*roots), _drawn(*rewrite(answered(facts, applied), _without_idle_project))


def _without_idle_project(node):
    is_idle = isinstance(node, Project) and _names(node.columns) == _names(node.input.columns)
    return node.input if is_idle and node.columns == node.input.columns and not node.computed else node


def _drawn(root):
    """Draws a node on each line, above its inputs. A node that has several readers is numbered, and drawn once."""
    readers, numbers = Counter(child for node in nodes(root) for child in node.inputs), {}

    def lines(node, indent):
        if node in numbers:
            yield f"{indent}#{numbers[node]}"
            return
        mark = f" #{numbers.setdefault(node, len(numbers) + 1)}" if readers[node] > 1 else ""
        yield f"{indent}{type(node).__name__} {_details(node)}".rstrip() + mark
        for child in node.inputs:
            yield from lines(child, indent + "  ")

    return "\n".join(lines(root, "  "))


def _details(node):
    match node:
        case Scan():
            return f"{node.entity.name}@{node.entity.connection}: {_names(node.columns)}"
        case Filter():
            return spark_text(node.condition)
        case KeyFilter():
            return f"{spark_text(node.key)} among {node.source_key.name}"
        case Project() | Window():
            return _defined(node.definitions)
        case Aggregate():
            return f"by ({_names(node.keys)}) {_defined(node.measures)}"
        case Join():
            return node.how + (f" on {spark_text(node.condition)}" if node.condition else "")
        case SetOperation():
            return node.kind + " all" * node.all
        case Sort():
            return ", ".join(spark_text(key.expr) + " descending" * key.descending for key in node.keys)
        case Limit():
            return f"{node.count}" + f" offset {node.offset}" * bool(node.offset)
    return ""


def _names(columns):
    return ", ".join(column.name for column in columns)


def _defined(definitions):
    texts = ((column.name, spark_text(expr)) for column, expr in definitions)
    return ", ".join(name if text == name else f"{text} AS {name}" for name, text in texts)
