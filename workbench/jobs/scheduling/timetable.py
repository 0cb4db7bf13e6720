"""The timetable knows when each schedule is due. It records a time before its run starts, so none runs twice."""

from collections import deque
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from datetime import datetime, timedelta
from itertools import islice, takewhile
from typing import Any

from planner.diagnostics import Diagnostic, Problem, suggest
from planner.parameters import refuse_unknown
from planner.templates import PIPELINE_SYNTAX
from workbench.base.errors import DefinitionError
from workbench.project import OpenProject
from workbench.project.schedules import Schedule
from workbench.runtime.history import History
from workbench.runtime.history.records import now

LATENESS = timedelta(minutes=1)  # A time that is later than this counts as missed.

_SCOPE = "schedules"
_JUST_BEFORE = timedelta(microseconds=1)


@dataclass(frozen=True)
class Position:
    timing: str  # These are the schedule's times as they were written.
    first_seen: datetime
    taken: datetime  # All times up to this one have been run or passed over.


class Timetable:
    def __init__(self, history: History) -> None:
        self.history = history
        self._positions = {
            name: Position(timing, *map(datetime.fromisoformat, times))
            for name, (timing, *times) in history.state(_SCOPE).items()
        }

    def upcoming(self, name: str, schedule: Schedule, at: datetime) -> Iterator[datetime]:
        position = self._position(name, schedule, at)
        return schedule.times(max(position.taken, at - _JUST_BEFORE), position.first_seen)

    def due(self, name: str, schedule: Schedule, at: datetime) -> datetime | None:
        """Returns the earliest time that has come if all are to be run, and otherwise the latest."""
        position, reach = self._position(name, schedule, at), LATENESS
        self._save(name, position)
        first = next(schedule.times(position.taken, position.first_seen), None)
        if first is None or first > at:
            return None
        # The search goes back in growing steps, because a long stop leaves very many times.
        while schedule.missed != "all":
            times = schedule.times(max(position.taken, at - reach), position.first_seen)
            if latest := deque(takewhile(lambda time: time <= at, times), maxlen=1):
                return latest[0]
            reach *= 4
        return first

    def take(self, name: str, time: datetime) -> None:
        self._save(name, replace(self._positions[name], taken=time))

    def _position(self, name: str, schedule: Schedule, at: datetime) -> Position:
        """Returns how far a schedule has got. One that is new, or has new times, has missed none."""
        timing, known = f"{schedule.cron or schedule.interval} {schedule.timezone}", self._positions.get(name)
        if known and known.timing == timing:
            return known
        at = at.replace(microsecond=0)
        return Position(timing, at, max(known.taken, at - _JUST_BEFORE) if known else at - _JUST_BEFORE)

    def _save(self, name: str, position: Position) -> None:
        if position != self._positions.get(name):
            self.history.save_state(_SCOPE, name, list(map(str, astuple(position))))
            self._positions[name] = position


def list_schedules(workspace: OpenProject, count: int = 3, at: datetime | None = None) -> list[dict[str, Any]]:
    """Returns each schedule with its next times, in its own zone."""
    from planner.durations import duration_text

    timetable, at = Timetable(workspace.history), at or now().replace(microsecond=0)
    return [
        {
            "name": name,
            "run": schedule.run,
            "when": schedule.cron or f"every {duration_text(schedule.interval or timedelta(0))}",
            "timezone": schedule.timezone,
            "context": schedule.context,
            "enabled": schedule.enabled,
            "next": [
                time.astimezone(schedule.zone).isoformat(timespec="seconds")
                for time in islice(timetable.upcoming(name, schedule, at), count * schedule.enabled)
            ],
        }
        for name, schedule in workspace.settings.schedules.items()
    ]


def validate_schedules(workspace: OpenProject) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for name, schedule in workspace.settings.schedules.items():
        try:
            _check(workspace, schedule)
        except Problem as problem:
            found.append(workspace.settings_document.locate(problem.within("schedules", name).diagnostic))
    return found


def _check(workspace: OpenProject, schedule: Schedule) -> None:
    from workbench.jobs.pipelines.callees import Callees

    contexts = workspace.settings.contexts
    if schedule.context and schedule.context not in contexts:
        raise Problem(f"there is no context '{schedule.context}'", suggest(schedule.context, contexts, "contexts"))
    try:
        declared = Callees(workspace).get(workspace, schedule.run).accepting(schedule.parameters).parameters
    except DefinitionError as error:
        raise Problem(error.diagnostics[0].message, error.diagnostics[0].fix, field=("run",)) from None
    for name, text in schedule.parameters.items():
        refuse_unknown(name, declared)
        declared[name].literal(None if PIPELINE_SYNTAX.is_template(text) else text)
    given = {*schedule.parameters, *workspace.context_parameters(schedule.context)}
    if lacking := [name for name, parameter in declared.items() if parameter.default is None and name not in given]:
        raise Problem(f"'{schedule.run}' needs a value for '{lacking[0]}'", "Give it under `parameters`.")
