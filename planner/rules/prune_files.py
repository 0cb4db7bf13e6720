"""This rule leaves out the files of a lake table in which no row can pass the filter above it. The filter stays.

Filter(day = '2024-03-01', Scan(365 files))  →  Filter(day = '2024-03-01', Scan(1 file))
"""

from dataclasses import replace

from planner.relations import Filter, Relation, Scan, rewrite
from planner.rules.context import Roots, RuleContext


def prune_files(roots: Roots, context: RuleContext) -> Roots:
    def visit(node: Relation) -> Relation:
        if isinstance(node, Filter) and isinstance(scan := node.input, Scan) and scan.table.snapshot:
            table = scan.table.snapshot.pruned(node.condition, {column: column.name for column in scan.columns})
            return node.with_inputs(replace(scan, table=table))
        return node

    return rewrite(roots, visit)
