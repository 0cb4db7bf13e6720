"""This module runs a flow or pipeline once for each value in a range of one parameter."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from itertools import count, islice, takewhile
from typing import Any

from planner.diagnostics import Diagnostic, Problem
from planner.durations import parse_duration
from planner.parameters import Parameter, refuse_unknown, text_of
from planner.types import STRING, Kind
from workbench.base.errors import Canceled, DefinitionError, WorkbenchError
from workbench.jobs.flow_runs import RunRequest
from workbench.jobs.pipelines.callees import Callees
from workbench.jobs.running import run
from workbench.project import OpenProject

MAX_RUNS = 10_000


def backfill(
    workspace: OpenProject,
    name: str,
    over: str,
    first: str,
    last: str,
    step: str | None,
    request: RunRequest,
    keep_going: bool = False,
) -> Iterator[tuple[str, Any]]:
    """Yields each value of the range, both ends included, with the result or the error of its run."""
    declared = Callees(workspace).get(workspace, name).accepting([over]).parameters
    try:
        refuse_unknown(over, declared)
        values = values_between(declared[over], first, last, step)
    except Problem as problem:
        raise DefinitionError(problem.diagnostic) from None
    if over in request.parameters:
        raise DefinitionError(Diagnostic(f"the range sets '{over}'", f"Leave out -p {over}."))
    for value in values:
        try:
            result = run(workspace, name, replace(request, parameters={**request.parameters, over: value}))
        except WorkbenchError as error:
            if error.result is None:  # Nothing ran, and nothing would run for another value.
                raise
            yield value, error
            if isinstance(error, Canceled) or not keep_going:
                return
        else:
            yield value, result


def values_between(parameter: Parameter, first: str, last: str, step: str | None) -> list[str]:
    if parameter.data_type == STRING and re.fullmatch(r"\d{4}-\d\d-\d\d", first):
        parameter = Parameter(type="date")
    type = parameter.data_type
    if not (type.is_temporal or type.is_integral):
        raise Problem(f"a range needs a date, a time or a whole number, not {type}", "Give the parameter a `type`.")
    start, end = parameter.literal(first).value, parameter.literal(last).value
    if end < start:
        raise Problem(f"the range ends, at {last}, before it begins")
    sequence = _numbers(start, step or "1") if type.is_integral else _times(start, step or "1d", type.kind is Kind.DATE)
    values: list[Any] = []
    with suppress(OverflowError, ValueError):  # The next value would be past the year 9999.
        values += islice(takewhile(lambda value: value <= end, sequence), MAX_RUNS + 1)
    if len(values) > MAX_RUNS:
        raise Problem(f"a backfill may have at most {MAX_RUNS:,} runs", "Take a larger step or a shorter range.")
    return list(map(text_of, values))


def _numbers(start: int, step: str) -> Iterator[int]:
    if not re.fullmatch(r"0*[1-9]\d{0,17}", step):
        raise Problem(f"the step '{step}' is not a whole number above 0")
    return count(start, int(step))


def _times(start: date, step: str, whole_days: bool) -> Iterator[date]:
    if found := re.fullmatch(r"([1-9]\d{0,2})(mo|y)", step):
        return (_months_later(start, months) for months in count(0, int(found[1]) * (12 if found[2] == "y" else 1)))
    try:
        length = parse_duration(step)
    except ValueError:
        length = timedelta(0)
    if not length or (whole_days and length % timedelta(days=1)):
        raise Problem(f"the step '{step}' does not suit the parameter", "Write 1d, 1w, 1mo or 1y; for times also 1h.")
    return (start + length * index for index in count())


def _months_later(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return start.replace(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
