"""This module declares the `schedules` section of `workbench.yaml`."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import count, takewhile
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from planner.applicability import RARE, Unless
from planner.definition import Definition
from planner.durations import Duration

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}

Moment = Annotated[datetime, BeforeValidator(lambda text: datetime.fromisoformat(str(text)))]


class Schedule(Definition):
    """When a flow or pipeline runs by itself."""

    run: str
    """A flow or pipeline: `NAME`, `NAME@3` or `NAME@latest`."""
    cron: Annotated[str | None, Unless("interval")] = None
    """Minute, hour, day, month and weekday, as in `30 2 * * *`, optionally after a field for the second.
    Or @hourly, @daily, @weekly, @monthly, @yearly."""
    interval: Annotated[Annotated[Duration, Field(ge=timedelta(seconds=1))] | None, Unless("cron")] = None
    """In place of `cron`: the real time between runs, counted from `start` or from when the scheduler first sees it."""
    timezone: str = "UTC"
    """The zone of `cron`, `start` and `end`, such as `Europe/Paris`."""
    start: Annotated[Moment | None, RARE] = None
    """No run is due before this."""
    end: Annotated[Moment | None, RARE] = None
    """No run is due after this."""
    context: str | None = None
    """The context to run in."""
    parameters: dict[str, str] = {}
    """Values may hold `${SYS.SCHEDULED_TIME}`, `${SYS.SCHEDULED_DATE}` and `${env.NAME}`."""
    overlap: Annotated[Literal["skip", "wait", "allow"], RARE] = "skip"
    """What a run does that is due while the one before is still going. A skipped one is recorded."""
    missed: Annotated[Literal["once", "skip", "all"], RARE] = "once"
    """Which of the times that passed while no scheduler ran are made up for: the latest, none, or each in order."""
    enabled: bool = True
    """With false, nothing runs, and nothing is made up for later."""

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        from zoneinfo import ZoneInfo

        try:
            return ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"'{name}' is not a time zone. Write it as Europe/Paris or UTC") from None

    @field_validator("cron")
    @classmethod
    def _is_cron(cls, text: str | None) -> str | None:
        from cronsim import CronSim, CronSimError

        try:
            CronSim(_SHORTHANDS.get(text or "@daily", text or ""), datetime.now(UTC))
        except CronSimError as error:
            raise ValueError(f"'{text}' is not a cron expression: {str(error).lower()}") from None
        return text

    @model_validator(mode="after")
    def _has_times(self) -> Self:
        if (not self.cron) == (self.interval is None):
            raise ValueError("a schedule needs exactly one of `cron` and `interval`")
        if self.start and self.end and self._instant(self.end) < self._instant(self.start):
            raise ValueError("`end` is before `start`")
        return self

    @property
    def zone(self) -> tzinfo:
        from zoneinfo import ZoneInfo

        return ZoneInfo(self.timezone)

    def times(self, after: datetime, first_seen: datetime) -> Iterator[datetime]:
        """Yields the due times in UTC. When the clocks change, a time comes once; a lost one follows the gap."""
        if self.start:
            after = max(after, self._instant(self.start) - timedelta(microseconds=1))
        if self.interval:
            anchor = self._instant(self.start) if self.start else first_seen
            times = (anchor + self.interval * index for index in count(max((after - anchor) // self.interval + 1, 0)))
        else:
            from cronsim import CronSim

            local = CronSim(_SHORTHANDS.get(self.cron or "", self.cron or ""), after.astimezone(self.zone))
            times = (time.astimezone(UTC) for time in local)
        for time in takewhile(lambda time: not self.end or time <= self._instant(self.end), times):
            if time > after:  # Within a repeated hour, cronsim may offer the first of two readings again.
                yield (after := time)

    def _instant(self, moment: datetime) -> datetime:
        return moment.replace(tzinfo=moment.tzinfo or self.zone).astimezone(UTC)
