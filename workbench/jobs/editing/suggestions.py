"""This module suggests what a new join or aggregate is likely to need, from the columns that reach it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planner.columns.column import Column
from planner.relations import Scan, nodes
from planner.types import quoted
from workbench.jobs.editing.review import Review

_MOST_JOINS = 30
_GENERIC_NAMES = ("id", "name", "type", "status", "description", "created_at", "updated_at")

Pairs = tuple[tuple[Column, Column], ...]


class Suggestion(NamedTuple):
    text: str
    detail: str  # This is the reason for a join's condition, or the name for an aggregate.


class _Side(NamedTuple):
    name: str
    columns: tuple[Column, ...]
    scans: list[Scan]

    def read_as(self, scan: Scan, names: Sequence[str]) -> list[Column | None]:
        """Returns the side's columns that are these columns of a table, under whatever names they have by now."""
        own, stored = {column: column for column in self.columns}, {c.name.casefold(): c for c in scan.columns}
        by_name = {column.name.casefold(): column for column in self.columns}
        return [own.get(stored[n]) or by_name.get(n) if n in stored else None for n in map(str.casefold, names)]


def join_conditions(review: Review, left_output: str, right_output: str) -> list[Suggestion]:
    """Returns conditions, the likeliest first: foreign keys, then names that point at a table, then equal names."""
    left, right = _side(review, left_output), _side(review, right_output)
    if left_output == right_output:
        left, right = left._replace(name="left"), right._replace(name="right")
    found: dict[Pairs, str] = {}
    for find, reason in ((_by_foreign_key, "a foreign key"), (_by_table_name, "named after the table")):
        for pairs in (*find(left, right), *(tuple((b, a) for a, b in turned) for turned in find(right, left))):
            found.setdefault(pairs, reason)
    for pairs in _by_equal_name(left, right):
        found.setdefault(pairs, "the same name")
    return [
        Suggestion(" and ".join(f"{left.name}.{quoted(a.name)} = {right.name}.{quoted(b.name)}" for a, b in pairs), why)
        for pairs, why in list(found.items())[:_MOST_JOINS]
    ]


def aggregates(columns: Sequence[Column]) -> list[Suggestion]:
    """Returns the usual aggregates of these columns. A sum of ids means nothing, so none is offered."""
    amounts = [column for column in columns if column.type.is_numeric and not _is_id(column.name)]
    ordered = [*amounts, *(column for column in columns if column.type.is_temporal)]
    forms = [
        (amounts, "sum({})", "total"),
        (amounts, "avg({})", "average"),
        (ordered, "min({})", "min"),
        (ordered, "max({})", "max"),
        ([column for column in columns if not column.type.is_nested], "count(distinct {})", "distinct"),
    ]
    of_columns = (
        Suggestion(form.format(quoted(column.name)), f"{prefix}_{column.name}")
        for suited, form, prefix in forms
        for column in suited
    )
    return [Suggestion("count(*)", "row_count"), *of_columns]


def _side(review: Review, output: str) -> _Side:
    found = review.lowered and review.lowered.outputs.get(output)
    scans = [node for node in nodes(found.relation) if isinstance(node, Scan)] if found else []
    return _Side(output.partition(".")[0], review.columns(output), scans)


def _by_foreign_key(child: _Side, parent: _Side) -> Iterator[Pairs]:
    for table in parent.scans:
        for key in table.table.referenced_by:
            for scan in child.scans:
                path = scan.table.path
                is_child = path and any(other and path[-len(other) :] == other for other in (key.path, key.root))
                if is_child and scan.entity.connection == table.entity.connection:
                    ends = zip(child.read_as(scan, key.columns), parent.read_as(table, key.referenced), strict=True)
                    if len(pairs := tuple((a, b) for a, b in ends if a and b)) == len(key.columns):
                        yield pairs


def _by_table_name(child: _Side, parent: _Side) -> Iterator[Pairs]:
    """Pairs `customer_id` with the `id` of `customers`."""
    words = {word for scan in parent.scans for word in re.split(r"[./]", scan.entity.name or "")} | {parent.name}
    stems = {
        _plain(re.sub(end, singular, w)) for w in words for end, singular in (("ies$", "y"), ("e?s$", ""), ("s$", ""))
    }
    named = {_plain(column.name): column for column in child.columns}
    for key in parent.columns:
        for stem in sorted(filter(None, stems)):
            if (column := named.get(stem + _plain(key.name))) and _are_alike(column, key):
                yield ((column, key),)


def _by_equal_name(left: _Side, right: _Side) -> list[Pairs]:
    named = defaultdict(list)
    for column in right.columns:
        named[_plain(column.name)].append(column)
    keys = {name for scan in (*left.scans, *right.scans) for name in scan.table.primary_key}
    pairs = [(a, b) for a in left.columns for b in named[_plain(a.name)] if _are_alike(a, b)]
    pairs.sort(key=lambda p: (p[0].name.casefold() in _GENERIC_NAMES, not (_is_id(p[0].name) or p[0].name in keys)))
    return [(pair,) for pair in pairs]


def _are_alike(a: Column, b: Column) -> bool:
    return a.type.kind == b.type.kind or (a.type.is_numeric and b.type.is_numeric)


def _is_id(name: str) -> bool:
    return bool(re.search(r"(?i:(^|_)(id|key|code|no))$|[a-z]I[dD]$", name))


def _plain(name: str) -> str:
    return name.casefold().replace("_", "")
