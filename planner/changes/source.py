"""A source that can give its changes: an incremental source, or a journal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from planner.columns.column import Column
from planner.expressions.nodes import Ref
from planner.operators.base import Output
from planner.relations import Project, Relation, select

if TYPE_CHECKING:
    from planner.operators.context import Context


@dataclass(frozen=True, eq=False)
class ChangingSource:
    operator: str
    stream: str  # names the source's state in the targets' ledgers
    whole: Relation
    changes: Relation  # has the columns of `whole`
    column: Column | None  # the incremental column
    key: tuple[Column, ...]  # the user's `incremental.key`
    deleted: Column | None  # a journal's flag for the rows that are gone
    takes_all: bool  # this run's changes are all of the rows
    skips_rows: bool  # the user has chosen that the targets go without some earlier rows
    resync: str | None  # why changes may have been missed
    missed_deletes: bool  # they may include deletes
    reload: str | None  # the command that makes a journal give all rows again


def changing(
    context: Context,
    whole: Output,
    new: Output,
    stream: str,
    column: Column | None = None,
    key: Sequence[Column] = (),
    takes_all: bool = False,
    skips_rows: bool = False,
    deleted: Column | None = None,
    resync: str | None = None,
    missed_deletes: bool = False,
    reload: str | None = None,
) -> Output:
    """Returns the rows that the following operators are lowered over. A preview shows only the changes."""
    if context.lowering.only:
        return new
    rows = select(whole.relation, whole.scope.reachable, context.name)
    changes = Project(new.relation, tuple(zip(rows.columns, map(Ref, new.scope.reachable), strict=True)))
    context.lowering.changing[rows] = ChangingSource(
        context.name,
        stream,
        rows,
        changes,
        column,
        tuple(key),
        deleted,
        takes_all,
        skips_rows,
        resync,
        missed_deletes,
        reload,
    )
    return Output(rows, whole.scope)
