"""These functions ask for a field's value in the way that suits its shape and its content."""

from contextlib import suppress
from dataclasses import replace

from planner.definition import as_list
from planner.diagnostics import FieldPath, Problem
from tui.dialogs.checklist import Checklist
from tui.dialogs.picker import Choice, Picker, choices
from tui.dialogs.prompt import Prompt
from tui.forms.model import FormModel
from tui.forms.offers import columns_of, connection_kind, entities, offered_for
from tui.forms.secrets import ask_secret
from tui.host import Host
from tui.reviewing import current_review
from tui.state.wording import for_form
from workbench.base.errors import DefinitionError
from workbench.project.editing.requests import Drop, Put, Request, applied, value_at
from workbench.project.editing.secrecy import is_secret, refuse_password, shown
from workbench.project.editing.shapes import Shape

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
            key = await ask_key(app, model, path, is_new=path[-1] not in ("schema", "with"))
            return await edit_field(app, model, (*path, key), _explained(shape))
        case "record" if isinstance(value, str):
            return [Put(path, await ask_text(app, model, path, Shape(help=shape.help)))]
        case "record":
            members = shape.members()
            keys = [key for key, member in members.items() if member.required and not value_at(value, (key,))]
            if keys == ["connection"] and "entity" in members:
                keys.append("entity")
            elif not keys:
                kind = connection_kind(app, model, path)
                fields = [Choice(k, k, for_form(m.help)) for k, m in members.items() if shape.applies(k, value, kind)]
                keys = [await app.ask(Picker(_title(path), fields, note=for_form(shape.help)))]
            requests: list[Request] = []
            for key in keys:
                so_far = replace(model, data=applied(model.data, *requests))
                requests += await edit_field(app, so_far, (*path, key), members[key])
            return requests
    # A pipeline's check names tables, but a flow's check names inputs and columns.
    checks_tables = model.document and model.document.kind == "pipeline" and _title(path) in ("tables", "exists")
    if (shape.holds == "entity" or checks_tables) and (connection := model.nearest(path, "connection")):
        return await ask_entity(app, model, path, shape, connection)
    text = await ask_text(app, model, path, shape)
    return [Put(path, text) if text else Drop(path)]


def can_tick(model: FormModel, shape: Shape) -> bool:
    """Returns whether a field is a list that can be ticked from the node's columns."""
    holds = shape.parts[0].holds if shape.kind == "list" else None
    return holds in ("column", "pattern", "expression") and bool(columns_of(model))


async def tick_columns(app: Host, model: FormModel, path: FieldPath, shape: Shape, needed: bool = False) -> Request:
    item, document = shape.parts[0], model.document

    async def columns() -> list[Choice]:
        review = await current_review(app, document) if document else None
        return columns_of(model, review, item.holds == "expression")

    ticked = [text for text in as_list(value_at(model.data, path) or []) if isinstance(text, str)]
    checklist = Checklist(
        _title(path), columns, ticked, note=for_form(shape.help), sorts="order" in item.kinds, at_least_one=needed
    )
    return Put(path, chosen) if (chosen := await app.ask(checklist)) else Drop(path)


async def ask_key(app: Host, model: FormModel, path: FieldPath, old: str = "", is_new: bool = True) -> str:
    """Asks for a map's key, which is often a column, or a parameter of the called flow or pipeline."""
    offered = columns_of(model)
    if path[-1] == "with" and (called := model.nearest(path, "flow", "pipeline")):
        with suppress(DefinitionError):
            declared = app.state.workspace.document(called.partition("@")[0]).data.get("parameters")
            offered = choices(declared, "parameter") if isinstance(declared, dict) else offered
    title = f"Name in {path[-1]}"
    if offered and not old:
        return str(await app.ask(Picker(title, offered, typed="first" if is_new else "last", as_typed="a new name")))
    return (await app.ask(Prompt(title, old, check=_not_empty))).strip()


async def ask_entity(app: Host, model: FormModel, path: FieldPath, shape: Shape, connection: str) -> list[Request]:
    """Asks for a table or file. Where the record can create a table, a new name offers to."""
    kind, current = connection_kind(app, model, path), value_at(model.data, path)
    is_written = "create" in model.shape.members()
    creates = is_written and kind != "files" and model.shape.applies("create", value_at(model.data, model.at), kind)

    async def stored() -> list[Choice]:
        return choices(await entities(app, connection))

    picker = Picker(
        f"{'File' if kind == 'files' else 'Path' if kind == 'rest' else 'Table'} of {connection}",
        choices([current], "now") if current and isinstance(current, str) else [],
        note=for_form(shape.help) + " Type a new name to create it." * creates,
        typed="last",
        later=stored,
        as_typed="create this table" if creates else "as typed",
    )
    name = await app.ask(picker)
    is_new = creates and all(choice.value != name for choice in picker.offered)
    return [*([Put((*model.at, "create"), "true")] if is_new else []), Put(path, name, "connection")]


async def ask_text(app: Host, model: FormModel, path: FieldPath, shape: Shape) -> str:
    value = value_at(model.data, path)
    current, title, note = value if isinstance(value, str) else "", _title(path), for_form(shape.help)
    if shape.holds in ("expression", "sql") or "\n" in current:
        from tui.forms.expression import edit_expression

        return await edit_expression(app, model, path, shape)
    if is_secret(model.data, path, shape) and model.is_saved:
        return await ask_secret(app, path)
    if offered := offered_for(app, model, shape):
        numbered = shape.holds == "connection" or bool(shape.choices and not shape.choices[0][:1].isdigit())
        picker = Picker(title, offered, note=note, current=current or shape.default, typed="last", numbered=numbered)
        return str(await app.ask(picker))
    secret, preview = shape.holds == "secret" and not model.is_saved, model.preview
    prompt = Prompt(
        title,
        current if secret or shown(model.data, path, shape) == current else "",
        note=note,
        check=refuse_password if model.is_saved else None,
        preview=preview and (lambda text: preview(applied(model.data, Put(path, text) if text else Drop(path)))),
        secret=secret,
        over=model.in_place,
    )
    return await app.ask(prompt)


def _explained(holder: Shape) -> Shape:
    return replace(holder.parts[0], help=holder.parts[0].help or holder.help)


def _title(path: FieldPath) -> str:
    return next(key for key in reversed(path) if isinstance(key, str))


def _not_empty(text: str) -> None:
    if not text.strip():
        raise Problem("a name is needed")
