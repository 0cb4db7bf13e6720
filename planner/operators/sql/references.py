"""This module finds the stored tables that a query names, as against the queries that its WITH clauses name."""

from collections.abc import Iterator

from sqlglot import exp


def is_named(table: exp.Table) -> bool:
    """Tells a table's name from a function in FROM. A name of more than three parts is a chain of dots."""
    return isinstance(table.this, exp.Identifier | exp.Dot) and all(
        isinstance(part, exp.Identifier) for part in table.parts
    )


def stored_tables(tree: exp.Expr) -> list[exp.Table]:
    """Returns each mention of a stored table, in the order of the text.

    In `with orders as (select * from orders) select * from orders`, only the first `from` names one.
    """
    found = (table for table in tree.find_all(exp.Table) if is_named(table))
    stored = (table for table in found if table.db or table.name.casefold() not in _named_queries(table))
    return sorted(stored, key=lambda table: table.parts[0].meta.get("start") or 0)


def _named_queries(node: exp.Expr) -> Iterator[str]:
    """Yields the names that WITH clauses give at this place. A named query sees only those before it."""
    while (parent := node.parent) is not None:
        if isinstance(parent, exp.With):
            visible = parent.expressions if parent.recursive else parent.expressions[: node.index]
        else:
            clause = parent.args.get("with_")
            visible = clause.expressions if clause and clause is not node else []
        yield from (named.alias.casefold() for named in visible)
        node = parent
