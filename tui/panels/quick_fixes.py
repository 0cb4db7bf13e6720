"""A quick fix mends a problem that comes with choices, such as the encodings that a file could have."""

from planner.diagnostics import Diagnostic
from tui.dialogs.picker import Choice, Picker
from tui.host import Host
from workbench.project.editing.requests import Put, value_at


def has_choices(app: Host, found: Diagnostic) -> bool:
    return bool(found.choices and found.operator) and app.state.document.owns(found)


def choices_hint(found: Diagnostic) -> str:
    return f"Enter, in this tab, shows what each {found.field[-1]} gives."


async def choose(app: Host, found: Diagnostic) -> None:
    document = app.state.document
    offered = [Choice(value, value, gives) for value, gives in found.choices]
    value = await app.ask(Picker(f"Which {found.field[-1]}?", offered, note=found.message, typed="last"))
    place = document.place_of(found)
    short = value_at(document.draft.data, place[:-1])  # The record may be written as one word, as in `format: csv`.
    request = Put(place[:-1], {"type": short, place[-1]: value}) if isinstance(short, str) else Put(place, value)
    app.state.edit(request, select=found.operator)
