"""Mends a problem that comes with choices for a field, such as the encodings that a file could have."""

from __future__ import annotations

from typing import TYPE_CHECKING

from planner.diagnostics import Diagnostic
from tui.dialogs.picker import Choice, Picker
from workbench.project.editing.requests import Put, value_at

if TYPE_CHECKING:
    from tui.app import WorkbenchApp


def has_choices(app: WorkbenchApp, found: Diagnostic) -> bool:
    return bool(found.choices and found.operator) and app.desk.sheet.owns(found)


def invitation(found: Diagnostic) -> str:
    return f"Enter, in this tab, shows what each {found.field[-1]} gives."


async def choose(app: WorkbenchApp, found: Diagnostic) -> None:
    sheet = app.desk.sheet
    offered = [Choice(value, value, gives) for value, gives in found.choices]
    value = await app.ask(Picker(f"Which {found.field[-1]}?", offered, note=found.message, typed="last"))
    place = sheet.place_of(found)
    short = value_at(sheet.draft.data, place[:-1])  # as in `format: csv`
    request = Put(place[:-1], {"type": short, place[-1]: value}) if isinstance(short, str) else Put(place, value)
    app.desk.edit(request, select=found.operator)
