"""This module notices that a flow was edited since it loaded a target, and decides whether a refresh can follow."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from planner.changes.algebra import count_difference, unfold
from planner.changes.analysis import FlowAnalysis
from planner.changes.logic import LogicDigest, LogicHasher
from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.build import call
from planner.expressions.logic import any_of
from planner.expressions.nodes import Ref, columns_of
from planner.facts import SystemOf
from planner.incremental.commands import arguments_of_run
from planner.operators.questions import LogicOf, RowsIn
from planner.operators.target import TargetOperator
from planner.relations import Filter, Project, Relation, Scan, Write, nodes
from planner.writes.load import LedgerEntry

if TYPE_CHECKING:
    from planner.operators.context import Context


@dataclass(frozen=True)
class LogicChange:
    """The logic that computed a target's rows, beside the flow's current logic."""

    context: Context
    write: Write
    analysis: FlowAnalysis
    before: LogicDigest | None  # It is None where the target has no earlier rows, or its ledger predates these records.
    now: LogicDigest
    entries: tuple[LedgerEntry, ...]  # These entries record the current logic.

    @classmethod
    def read(cls, context: Context, write: Write, analysis: FlowAnalysis, conditions: Iterable[str]) -> LogicChange:
        load, item, sources = write.load, _item(context, write), analysis.sources_of(write)
        table = context.facts[SystemOf(load.connection)].ledger_of(load.entity)
        questions = [LogicOf(load.connection, f"logic {source.stream}", table) for source in sources]
        context.facts.require(*questions)
        texts = {question.stream: context.facts[question].get(item) for question in questions}
        takes_all = all(source.takes_all for source in sources)
        before = None if takes_all else next(filter(None, map(LogicDigest.parse, texts.values())), None)
        # A table that is first written after the source's first run has only the later rows.
        skips_rows = before.skips_rows if before else load.is_new and load.files is None and not takes_all
        skips_rows = skips_rows or (not takes_all and any(source.skips_rows for source in sources))
        now = LogicHasher(context.lowering, write).logic()
        now = replace(now, conditions=sorted(conditions), skips_rows=skips_rows)
        changed = ((stream, text) for stream, text in texts.items() if text != now.text)
        entries = tuple(LedgerEntry(stream, item, now.text, text, load.connection) for stream, text in changed)
        return cls(context, write, analysis, before, now, entries)

    def difference(self, sent: Relation | None) -> str | None:
        """Returns the edit that can alter the stored rows, if any. The run writes the rows of `sent` anew anyway."""
        before, now = self.before, self.now
        if before is None:
            return None
        if before.rows != now.rows:
            return "the flow's filters, joins or groups have changed"
        if name := next((name for name, own in now.columns.items() if before.columns.get(name, own) != own), None):
            return f"the column '{name}' is now computed differently"
        added = [each for each in self.write.load.fields if each.target.name.casefold() not in before.columns]
        filled = [each for each in added if not self._began_empty(each.column)]
        if filled or (added and self._earlier_rows_fill([each.column for each in added], sent)):
            return f"the column '{(filled or added)[0].target.name}' is new, and earlier rows lack its values"
        return None

    def refusal(self, difference: str) -> Problem | None:
        """Returns why no full refresh is possible. A merge allows one, unless it is meant to lack some rows."""
        load = self.write.load
        if load.mode in ("append", "scd2"):
            cause = f"the rows that '{load.entity}' already has cannot be changed by the mode {load.mode}"
        elif self.now.skips_rows:
            cause = f"'{load.entity}' was given only the later rows, so it cannot be brought level with all of them"
        else:
            return None
        return Problem(f"{difference}, and {cause}", self.choices())

    def choices(self) -> str:
        run, sources = arguments_of_run(self.context), self.analysis.sources_of(self.write)
        reloads = (each.journal.reload if each.journal else f"workbench state reset {run}" for each in sources)
        again = dict.fromkeys(f"`{command}`" for command in reloads)
        emptied = "empty the target and " if self.write.load.mode == "append" else ""
        return (
            f"To load all rows again, {emptied}run {' and '.join(again)}. "
            f"To keep the stored rows as they are and go on with the new ones, run `workbench state accept {run}`."
        )

    def _began_empty(self, arriving: Column) -> bool:
        """Returns whether the column comes unchanged from a source, which has added it without a default."""
        project = self.write.input
        assert isinstance(project, Project)
        used = set(map(self.analysis.original, columns_of(project.computed[arriving])))
        scans = (node for node in nodes(project) if isinstance(node, Scan))
        defaults = ((scan, {each.name for each in scan.table.columns if each.has_default}) for scan in scans)
        return used <= {column for scan, names in defaults for column in scan.columns if column.name not in names}

    def _earlier_rows_fill(self, columns: list[Column], sent: Relation | None) -> bool:
        """A column that a source has just gained is usually null in all earlier rows, as it is in the target."""
        is_filled = any_of(call("isnotnull", Ref(column)) for column in columns)
        (counted,) = unfold([count_difference(Filter(self.write.input, is_filled), sent and Filter(sent, is_filled))])
        [(count,)] = self.context.facts[RowsIn(counted, self.entries)]
        return bool(count and count > 0)


def _item(context: Context, write: Write) -> str:
    """Names the target by what it writes, since its operator may be renamed. A flow may write one table twice."""
    load = write.load
    name = load.table.path[-1] if load.dialect else load.entity
    targets = ((key, each) for key, each in context.lowering.operators.items() if isinstance(each, TargetOperator))
    alike = [key for key, each in targets if (each.connection, each.entity) == (load.connection, load.entity)]
    return f"{name.casefold()} {alike.index(write.operator) + 1}"
