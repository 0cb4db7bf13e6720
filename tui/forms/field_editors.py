"""These functions ask for a field's value in the way that suits its shape and its content."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from planner.diagnostics import FieldPath, Problem
from planner.types import Kind
from tui.dialogs.picker import Choice, Picker, choices
from tui.dialogs.prompt import Prompt
from tui.forms.model import FormModel
from tui.forms.secrets import ask_secret
from tui.host import Host
from workbench.base.errors import DefinitionError
from workbench.jobs.editing.catalogue import ports_of
from workbench.project.editing.requests import Drop, Put, Request, applied, value_at
from workbench.project.editing.secrecy import is_secret, refuse_password, shown
from workbench.project.editing.shapes import Shape

_TYPES = ["decimal(18,2)" if kind is Kind.DECIMAL else kind.value for kind in list(Kind)[1:-5]]
_KINDS = {"text": "One value", "list": "A list", "map": "Names and values", "record": "Settings"}


async def edit_field(app: Host, model: FormModel, path: FieldPath, shape: Shape) -> list[Request]:
    """Asks for a text, or for a new item of a list, entry of a map or field of a record, and returns the edits."""
    value = value_at(model.data, path)
    match shape.kind:
        case "either":
            forms = [Choice(_KINDS[part.kind], part, part.help or ", ".join(part.choices)) for part in shape.parts]
            return await edit_field(app, model, path, await app.ask(Picker(_title(path), forms)))
        case "list":
            length = len(value) if isinstance(value, list) else int(bool(value))
            return await edit_field(app, model, (*path, length), _explained(shape))
        case "map":
            key = await ask_key(app, model, path)
            return await edit_field(app, model, (*path, key), _explained(shape))
        case "record" if isinstance(value, str):
            return [Put(path, await ask_text(app, model, path, Shape(help=shape.help)))]
        case "record":
            members = shape.members()
            keys = [key for key, member in members.items() if member.required and not value_at(value, (key,))]
            if keys == ["connection"] and "entity" in members:
                keys.append("entity")
            elif not keys:
                fields = [Choice(key, key, member.help) for key, member in members.items()]
                keys = [await app.ask(Picker(_title(path), fields, note=shape.help))]
            requests: list[Request] = []
            for key in keys:
                so_far = replace(model, data=applied(model.data, *requests))
                requests += await edit_field(app, so_far, (*path, key), members[key])
            return requests
    text = await ask_text(app, model, path, shape)
    return [Put(path, text) if text else Drop(path)]


async def ask_key(app: Host, model: FormModel, path: FieldPath, old: str = "") -> str:
    """Asks for a map's key, which is often a column, or a parameter of the called flow or pipeline."""
    offered = columns_of(model)
    if called := model.nearest(path, "flow", "pipeline"):
        with suppress(DefinitionError):
            declared = app.state.workspace.document(called.partition("@")[0]).data.get("parameters")
            offered = choices(declared, "parameter") if path[-1] == "with" and isinstance(declared, dict) else offered
    title = f"Name in {path[-1]}"
    if offered and not old:
        return str(await app.ask(Picker(title, offered, typed="first")))
    return (await app.ask(Prompt(title, old, check=_not_empty))).strip()


async def ask_text(app: Host, model: FormModel, path: FieldPath, shape: Shape) -> str:
    value = value_at(model.data, path)
    current, title = value if isinstance(value, str) else "", _title(path)
    if shape.holds in ("expression", "sql") or "\n" in current:
        from tui.forms.expression import edit_expression

        return await edit_expression(app, model, path, shape)
    if is_secret(model.data, path, shape) and model.is_saved:
        return await ask_secret(app, path)
    # A pipeline's check names tables, but a flow's check names inputs and columns.
    checks_tables = model.document and model.document.kind == "pipeline" and title in ("tables", "exists")
    if (shape.holds == "entity" or checks_tables) and (connection := model.nearest(path, "connection")):
        workspace = app.state.workspace

        async def entities() -> list[Choice]:
            return choices(await app.in_thread(lambda _: workspace.runtime().connectors[connection].entities()))

        known = choices([current], "now") if current else []
        return str(await app.ask(Picker(title, known, note=shape.help, typed="first", later=entities)))
    if offered := _offered(app, model, shape):
        typed: Literal["first", "last"] = "first" if shape.holds in ("column", "pattern") else "last"
        picker = Picker(title, offered, note=shape.help, current=current or shape.default, typed=typed)
        return str(await app.ask(picker))
    secret = shape.holds == "secret" and not model.is_saved
    text = current if secret or shown(model.data, path, shape) == current else ""
    return await app.ask(
        Prompt(title, text, note=shape.help, check=refuse_password if model.is_saved else None, secret=secret)
    )


def columns_of(model: FormModel) -> list[Choice]:
    """Returns the columns that arrive at the node, and those that leave it."""
    document, node = model.document, model.node
    if not (document and node and document.review):
        return []
    outputs = [*(link.output for link in document.graph.into(node)), node]
    columns = {column.name: column for output in outputs for column in document.review.columns(output)}
    return [Choice(name, name, str(column.type)) for name, column in columns.items()]


def _offered(app: Host, model: FormModel, shape: Shape) -> list[Choice]:
    document, workspace = model.document, app.state.opened
    match shape.holds:
        case "input" if document:
            return [
                Choice(output := f"{name}.{port}" if port else name, output, document.graph.type(name))
                for name, node in document.graph.nodes.items()
                for port in (ports_of(document.kind, node) if name != model.node else ())
            ]
        case "connection" if workspace:
            connections = workspace.settings.connections
            return [Choice(name, name, str(settings.get("type"))) for name, settings in connections.items()]
        case "flow" | "pipeline" if workspace:
            return choices(name for name in workspace.names(shape.holds) if not document or name != document.name)
        case "column" | "pattern":
            return columns_of(model)
        case "type":
            return choices(_TYPES)
    return choices(shape.choices)


def _explained(holder: Shape) -> Shape:
    return replace(holder.parts[0], help=holder.parts[0].help or holder.help)


def _title(path: FieldPath) -> str:
    return next(key for key in reversed(path) if isinstance(key, str))


def _not_empty(text: str) -> None:
    if not text.strip():
        raise Problem("a name is needed")
