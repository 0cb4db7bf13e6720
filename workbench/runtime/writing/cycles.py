"""Writes tables whose foreign keys form a cycle, so that no order of their statements could satisfy the server."""

from collections.abc import Sequence

from planner.writes import references
from planner.writes.row_counts import count_due
from planner.writes.sql import LoadCheck, LoadStep
from workbench.plugin.connector import DatabaseError
from workbench.runtime.writing.row_counts import too_few
from workbench.runtime.writing.staging import StagedLoad

Work = Sequence[tuple[StagedLoad, Sequence[LoadStep | LoadCheck]]]

_BREAKS_A_KEY = ("1451", "1452")  # MySQL's errors for a row that is referred to, and for one without its parent


class ReferenceCycle:
    """The targets that refer to each other, or one that refers to itself."""

    def __init__(self, stagings: Sequence[StagedLoad]) -> None:
        self._engine = stagings[0].dialect
        self._unchecked: dict[StagedLoad, None] = {}
        stagings[0].run([references.defer_checks(self._engine)])

    def change(self, work: Work) -> None:
        """Runs one phase of each target's changes."""
        has_versions = any(staging.target.load.versioning for staging, _ in work)  # whose steps build on each other
        if references.changes_tables_at_once(self._engine) and not has_versions:
            self._at_once(work)
            return
        for staging, steps in work:
            for step in steps:
                self._change(staging, step)

    def verify(self) -> None:
        """Checks the foreign keys that the server has not."""
        for staging in self._unchecked:
            keys: dict[tuple[str, ...], list[tuple[str, str]]] = {}
            for *key, column, referenced in staging.fetch(
                references.find_keys(staging.target.load.table.path, self._engine)
            ):
                keys.setdefault(tuple(key), []).append((column, referenced))
            staging.run(references.refuse_orphans(key[:2], key[3:], pairs) for key, pairs in keys.items())

    def _change(self, staging: StagedLoad, step: LoadStep | LoadCheck) -> None:
        try:
            staging.change([step])
        except DatabaseError as error:
            if not (references.checks_each_row(self._engine) and error.code in _BREAKS_A_KEY):
                raise
            self._unchecked[staging] = None
            staging.run([references.switch_checks(False, self._engine)])
            try:
                staging.change([step])
            finally:
                staging.run([references.switch_checks(True, self._engine)])

    def _at_once(self, work: Work) -> None:
        counted: list[tuple[StagedLoad, LoadStep]] = []
        for staging, steps in work:
            counted += ((staging, step) for step in steps if isinstance(step, LoadStep) and step.counts)
            staging.run(step for step in steps if not (isinstance(step, LoadStep) and step.counts))
        if len(counted) < 2:
            for staging, step in counted:
                staging.change([step])
            return
        first = counted[0][0]
        with first.target.blamed():
            due = [staging.fetch(count_due(step.statement))[0][0] if staging.doubt else 0 for staging, step in counted]
            [changed] = first.fetch(references.at_once([step.statement for _, step in counted], self._engine))
        for (staging, step), done, needed in zip(counted, changed, due, strict=True):
            if done < needed:
                with staging.target.blamed():
                    raise too_few(staging.target.load.entity, step.statement, done, needed)
            staging.target.tally.update(dict.fromkeys(step.counts, done))
