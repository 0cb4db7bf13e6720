"""A source of files also goes by their names, so that a new file's rows load however old their dates are."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from planner.columns.column import Column
from planner.expressions.build import call, literal
from planner.expressions.logic import FALSE
from planner.expressions.nodes import Expr, Ref
from planner.formats import Reading
from planner.incremental.origin import FilesOf
from planner.incremental.state import IncrementalState
from planner.incremental.terms import digest_of
from planner.incremental.versions import scan_of, with_scanned
from planner.operators.base import Output
from planner.operators.context import Context
from planner.types import STRING

_PREFIX, _VALUE = "file ", "read"
_COLUMN = "workbench_file_name"


@dataclass(frozen=True)
class Files:
    column: Column  # It holds the path of each row's file.
    paths: tuple[str, ...]  # A file that arrives after this list was made waits for the next run.

    def among(self, paths: Iterable[str]) -> Expr:
        listed = [literal(path) for path in paths]
        return call("in", Ref(self.column), *listed) if listed else FALSE

    def unknown_to(self, state: IncrementalState) -> list[str]:
        """A state that has no list of files yet, as after `state set`, counts all that are there as known."""
        if not (state.watermark and state.watermark.knows_files):
            return []
        return [path for path in self.paths if _item(path) not in state.items]

    @property
    def items(self) -> dict[str, str]:
        return dict.fromkeys(map(_item, self.paths), _VALUE)


def with_file_names(context: Context, rows: Output) -> tuple[Output, Files]:
    scan = scan_of(rows.relation)
    reading, paths = Reading.of(scan.entity), context.facts[FilesOf(scan.entity)]
    if named := next((column for column in scan.columns if column.name == reading.file_name_column), None):
        return rows, Files(named, paths)
    entity = replace(scan.entity, reading=replace(reading, file_name_column=_COLUMN))
    relation, column = with_scanned(rows.relation, Column(_COLUMN, STRING), replace(scan, entity=entity))
    return Output(relation, rows.scope), Files(column, paths)


def file_items(items: Mapping[str, str]) -> dict[str, str]:
    return {item: value for item, value in items.items() if item.startswith(_PREFIX)}


def _item(path: str) -> str:
    """A path may be longer than an item."""
    return _PREFIX + digest_of(path)
