"""Changing what is on the canvas."""

from __future__ import annotations

from typing import TYPE_CHECKING

from planner.diagnostics import Problem
from tui.canvas.diagram import Slot, Wire
from tui.commands.files import confirm_fresh_start
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.prompt import Prompt
from tui.panels.details import Details
from tui.state.desk import Stencil
from tui.state.picture import links_of
from workbench.base.durable import replace_file
from workbench.project.editing.catalogue import ports_of
from workbench.project.editing.graph import Graph, Link

if TYPE_CHECKING:
    from tui.app import WorkbenchApp


async def add(app: WorkbenchApp) -> None:
    """After the selected node, or on the selected link."""
    chosen = app.desk.sheet.selected
    await drop(app, await _ask_type(app), chosen if isinstance(chosen, Wire) else None)


async def insert(app: WorkbenchApp) -> None:
    link = await _ask_link(app, "Insert on")
    await _insert(app, await _ask_type(app, between=True), link)


async def drop(app: WorkbenchApp, stencil: Stencil, place: Wire | Slot | None) -> None:
    """Onto a link, into a slot, or else after the selected node."""
    desk, sheet = app.desk, app.desk.sheet
    graph, name = sheet.graph, sheet.graph.free_name(stencil.name)
    reads = bool(graph.edited(*graph.add(name, stencil.node)).inlets(name))
    if isinstance(place, Wire):
        sheet.selected = place
        if reads and (links := links_of(sheet)):
            if _passes_on(stencil.node["type"]):
                await _insert(app, stencil, links[0])
                return
            desk.edit(*graph.add(name, stencil.node, links[0].output), select=name)
            _show_new(app, stencil)
            return
    if isinstance(place, tuple):
        taken = place in app.studio.canvas.scene.slots.values()
        pins = [] if taken else graph.pin(app.studio.canvas.pinned_with(name, place))
        desk.edit(*graph.add(name, stencil.node), *pins, select=name)
    else:
        follows = sheet.node if reads and sheet.node and _passes_on(graph.type(sheet.node)) else None
        desk.edit(*graph.add(name, stencil.node, follows and await _ask_output(app, follows)), select=name)
    _show_new(app, stencil)


def edit(app: WorkbenchApp) -> None:
    sheet, tabs = app.desk.sheet, app.studio.tabs
    if isinstance(sheet.selected, Wire):
        app.desk.select(sheet.selected.target)
    tabs.switch("Details", focus=True)
    if isinstance(details := tabs.panel("Details"), Details):
        details.form.go_to_missing()


async def connect(app: WorkbenchApp, target: str | None = None) -> None:
    sheet = app.desk.sheet
    graph, source = sheet.graph, sheet.node or ""
    output = await _ask_output(app, source)
    if target is None:
        barred = graph.upstream(source) | {link.target for link in graph.links if link.output == output}
        taken = {(link.target, link.field) for link in graph.links}
        inlets = {name: graph.inlets(name) for name in graph.nodes if name not in barred}
        # Those that still lack an input come first.
        names = sorted(
            filter(inlets.get, inlets), key=lambda name: ((name, inlets[name][0]) in taken, len(graph.into(name)))
        )
        target = str(await app.ask(Picker(f"Connect {output} to", [Choice(n, n, graph.type(n)) for n in names])))
    if target not in graph.nodes or not (places := graph.inlets(target)):
        raise Problem(f"'{target}' has no input that a link can fill", "Its Details show what it reads.")
    inputs = {link.field: link.output for link in graph.into(target)}
    offered = [Choice(str(place[0]), place, f"now {inputs.get(place, 'free')}") for place in places]
    place = places[0] if len(places) == 1 else await app.ask(Picker(f"Which input of {target}?", offered))
    app.desk.edit(*graph.connect(output, target, place), select=target)


async def disconnect(app: WorkbenchApp) -> None:
    link = await _ask_link(app, "Disconnect")
    sheet = app.desk.sheet
    app.desk.edit(*sheet.graph.disconnect(link), select=sheet.node or link.target)


async def delete(app: WorkbenchApp) -> None:
    sheet = app.desk.sheet
    if not (name := sheet.node):
        await disconnect(app)
        return
    graph = sheet.graph
    neighbours = [*(link.source for link in graph.into(name)), *(link.target for link in graph.out_of(name))]
    app.desk.edit(*graph.delete(name), select=next(iter(neighbours), None))


async def rename(app: WorkbenchApp) -> None:
    graph, name = app.desk.sheet.graph, app.desk.sheet.node or ""
    if "incremental" in graph.nodes[name]:
        await confirm_fresh_start(app, name)
    new = await app.ask(Prompt(f"Rename {name}", name, check=lambda text: graph.rename(name, text)))
    app.desk.edit(*graph.rename(name, new), select=new)


def duplicate(app: WorkbenchApp) -> None:
    graph, name = app.desk.sheet.graph, app.desk.sheet.node or ""
    copy = graph.free_name(name)
    app.desk.edit(*graph.duplicate(name, copy), select=copy)


def settings(app: WorkbenchApp) -> None:
    app.desk.select(None)
    app.studio.tabs.switch("Details", focus=True)


def enter_group(app: WorkbenchApp) -> None:
    sheet = app.desk.sheet
    sheet.at = (*sheet.at, sheet.node or "", "steps")
    app.desk.select(next(iter(sheet.graph.nodes), None))


def leave_group(app: WorkbenchApp) -> None:
    sheet = app.desk.sheet
    group, sheet.at = sheet.at[-2:-1], sheet.at[:-2] or ("steps",)
    app.desk.select(str(group[0]) if group else next(iter(sheet.graph.nodes), None))


def on_failure(app: WorkbenchApp) -> None:
    sheet = app.desk.sheet
    sheet.at = ("on_failure",)
    app.desk.select(next(iter(sheet.graph.nodes), None))


def open_called(app: WorkbenchApp) -> None:
    node = app.desk.sheet.graph.nodes[app.desk.sheet.node or ""]
    app.perform("files.open", str(node.get("flow") or node.get("pipeline")).partition("@")[0])


def breakpoint(app: WorkbenchApp) -> None:
    sheet = app.desk.sheet
    sheet.breakpoints ^= {sheet.path_to(sheet.node or "")}
    app.desk.changed()


def run_step(app: WorkbenchApp) -> None:
    app.perform("running.run", {"only": [app.desk.sheet.path_to(app.desk.sheet.node or "")]})


def run_from(app: WorkbenchApp) -> None:
    app.perform("running.run", {"start": [app.desk.sheet.path_to(app.desk.sheet.node or "")]})


async def hide_links(app: WorkbenchApp) -> None:
    offered = [
        Choice("Show all links", set()),
        Choice("Hide success links", {"success"}),
        Choice("Hide failure links", {"error"}),
    ]
    app.desk.sheet.hidden_links = await app.ask(Picker("Links", offered, current=app.desk.sheet.hidden_links))
    app.desk.changed()


async def export(app: WorkbenchApp) -> None:
    from tui.canvas.export import mermaid, svg

    canvas, sheet = app.studio.canvas, app.desk.sheet
    write, ending = await app.ask(
        Picker("Export as", [Choice("SVG", (svg, "svg")), Choice("Mermaid", (mermaid, "mmd"))])
    )
    path = app.desk.root / await app.ask(Prompt("File", f"{sheet.name}.{ending}", note="Relative to the workspace."))
    if path.exists():
        await app.ask(Picker(f"{path.name} exists", [Choice("Replace it", True)]))
    replace_file(path, write(canvas.scene.diagram, canvas.look.badges).encode())
    app.tell(f"Wrote {path}")


async def _insert(app: WorkbenchApp, stencil: Stencil, link: Link) -> None:
    sheet = app.desk.sheet
    name = sheet.graph.free_name(stencil.name)
    app.desk.edit(
        *sheet.graph.insert(name, stencil.node, link, port=ports_of(sheet.kind, stencil.node)[0]), select=name
    )
    _show_new(app, stencil)


def _passes_on(type: str) -> bool:
    return type != "target"


def _show_new(app: WorkbenchApp, stencil: Stencil) -> None:
    app.studio.tabs.switch("Data" if "entity" in stencil.node else "Details")
    app.studio.set_focus(app.studio.canvas)


async def _ask_type(app: WorkbenchApp, between: bool = False) -> Stencil:
    sheet = app.desk.sheet
    samples = Graph({"nodes": {type: {"type": type} for type in sheet.shapes}}, ("nodes",), sheet.shapes)
    offered = [
        Choice(type, type, shape.help)
        for type, shape in sheet.shapes.items()
        if not between or (samples.inlets(type) and _passes_on(type))
    ]
    type = await app.ask(Picker("Add an operator" if sheet.kind == "flow" else "Add a step", offered))
    return Stencil(type, {"type": type})


async def _ask_output(app: WorkbenchApp, name: str) -> str:
    sheet = app.desk.sheet
    outputs = [f"{name}.{port}" if port else name for port in ports_of(sheet.kind, sheet.graph.nodes[name])]
    return (
        outputs[0]
        if len(outputs) == 1
        else str(await app.ask(Picker("From", [Choice(each, each) for each in outputs])))
    )


async def _ask_link(app: WorkbenchApp, title: str) -> Link:
    links = links_of(app.desk.sheet)
    offered = [Choice(f"{link.output} → {link.target}", link, str(link.field[0])) for link in links]
    return links[0] if len(links) == 1 else await app.ask(Picker(title, offered))
