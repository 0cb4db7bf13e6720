"""This module views a flow's operators or a pipeline's steps as a graph, whose edits are returned as requests."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from planner.diagnostics import Diagnostic, FieldPath
from planner.graphs import reachable
from workbench.base.errors import DefinitionError
from workbench.project.editing.mentions import with_name, with_table
from workbench.project.editing.requests import Data, Drop, Put, Rename, Request, applied, value_at
from workbench.project.editing.shapes import Shape
from workbench.project.editing.summaries import summary_of

Slot = tuple[int, int]

MAX_SLOT = 5000

_LINK = Shape(holds="input")
_LINKS = Shape("list", parts=(_LINK,))
# A node of an unknown type keeps its links, and so does every node before the models have been imported.
_USUAL = dict.fromkeys(("input", "left", "right", "lookup"), _LINK) | dict.fromkeys(("inputs", "after"), _LINKS)
_UNKNOWN = Shape("record", members=lambda: _USUAL)


@dataclass(frozen=True)
class Link:
    source: str
    port: str
    target: str
    field: FieldPath  # This path is relative to the target node.

    @property
    def output(self) -> str:
        return f"{self.source}.{self.port}" if self.port else self.source


@dataclass(frozen=True, eq=False)
class Graph:
    data: Data
    at: FieldPath  # The nodes are here: ("operators",), ("steps",), or the steps of a group.
    shapes: Mapping[str, Shape]  # The key is the node's type.

    @cached_property
    def nodes(self) -> dict[str, Data]:
        found = value_at(self.data, self.at)
        entries = found.items() if isinstance(found, dict) else ()
        return {name: node if isinstance(node, dict) else {} for name, node in entries}

    @property
    def is_flow(self) -> bool:
        return self.at == ("operators",)

    def type(self, name: str) -> str:
        return str(self.nodes[name].get("type") or "?")

    def shape(self, name: str) -> Shape:
        return self.shapes.get(self.type(name), _UNKNOWN)

    @cached_property
    def links(self) -> list[Link]:
        links = []
        for name, node in self.nodes.items():
            for path, shape, text in self.shape(name).texts(node):
                source, _, port = (text, "", "") if text in self.nodes else text.partition(".")
                # A step's check names a table where an operator's names an input.
                is_link = shape.holds == "input" and (self.is_flow or path[0] == "after")
                if is_link and source in self.nodes:
                    links.append(Link(source, port, name, path))
        return links

    @cached_property
    def summaries(self) -> dict[str, str]:
        return {name: summary_of(node) for name, node in self.nodes.items()}

    def is_link(self, name: str, key: str) -> bool:
        shape = self.shape(name).child(key)
        return (shape.parts[0] if shape.kind == "list" else shape).holds == "input"

    def into(self, name: str) -> list[Link]:
        return [link for link in self.links if link.target == name]

    def out_of(self, name: str) -> list[Link]:
        return [link for link in self.links if link.source == name]

    def upstream(self, name: str) -> set[str]:
        """Returns the node and all the nodes that lead to it."""
        sources: dict[str, list[str]] = {}
        for link in self.links:
            sources.setdefault(link.target, []).append(link.source)
        return set(reachable([name], lambda node: sources.get(node, ())))

    def inlets(self, name: str) -> list[FieldPath]:
        """Returns where another link can go: the free inputs, or if there are none, those that it could take over."""
        places: list[FieldPath] = []
        for key, shape in self.shape(name).members().items():
            if self.is_link(name, key):
                value = self.nodes[name].get(key)
                length = len(value) if isinstance(value, list) else int(bool(value))
                places.append((key, length) if shape.kind == "list" else (key,))
        taken = {link.field for link in self.into(name)}
        return [place for place in places if place not in taken][:1] or places

    @cached_property
    def pins(self) -> dict[str, Slot]:
        pins = {}
        for name in self.nodes if self.data.get("layout") else ():
            match value_at(self.data, self._pin(name)):
                case [str(column), str(row)] if re.fullmatch(r"\d{1,4} \d{1,4}", f"{column} {row}"):
                    pins[name] = (min(int(column), MAX_SLOT), min(int(row), MAX_SLOT))
        return pins

    def free_name(self, stem: str) -> str:
        stem = re.sub(r"\W+", "_", stem).strip("_") or "node"
        stem = f"_{stem}" if stem[0].isdigit() else stem
        taken = {name.casefold() for name in self.nodes}
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def add(self, name: str, node: Data, after: str | None = None) -> list[Request]:
        """Returns the edits that add a node. `after` is the output that it reads, if it reads any."""
        added = Put((*self.at, name), node, after and after.partition(".")[0])
        inlets = self.edited(added).inlets(name)
        return [added, self._link(after, name, inlets[0], node)] if after and inlets else [added]

    def connect(self, output: str, target: str, inlet: FieldPath) -> list[Request]:
        source = output if output in self.nodes else output.partition(".")[0]
        if target in self.upstream(source):
            raise DefinitionError(Diagnostic(f"a link from '{source}' to '{target}' would close a cycle"))
        return [self._link(output, target, inlet, self.nodes[target])]

    def disconnect(self, *links: Link) -> list[Request]:
        requests: list[Request] = []
        for link in reversed(links):  # The later items go first, so that the earlier ones keep their indexes.
            path = (*self.at, link.target, *link.field)
            is_last = isinstance(path[-1], int) and len(value_at(applied(self.data, *requests), path[:-1])) == 1
            requests.append(Drop(path[:-1] if is_last else path))
        return requests

    def insert(self, name: str, node: Data, *links: Link, port: str = "") -> list[Request]:
        """Returns the edits that insert a node into links of one output. The links then read its output `port`."""
        requests = self.add(name, node, links[0].output)
        requests += [Put((*self.at, link.target, *link.field), f"{name}.{port}" if port else name) for link in links]
        if (when := self.nodes[links[0].target].get("when")) and len(self.into(links[0].target)) == 1:
            requests += [Put((*self.at, name, "when"), when), Drop((*self.at, links[0].target, "when"))]
        if links[0].target in self.pins:
            column, row = self.pins[links[0].target]
            further = {other: (c + 1, r) for other, (c, r) in self.pins.items() if c >= column}
            requests += self.pin(further | {name: (column, row)})
        return requests

    def delete(self, name: str, prefixed: Collection[str] = ()) -> list[Request]:
        """Returns the edits that delete a node, and join its readers to its input. `prefixed` is as for `rename`."""
        bypass = self._bypass_operator(name, prefixed) if self.is_flow else self._bypass_step(name)
        return [*bypass, Drop((*self.at, name)), *self.unpin(name)]

    def naming(self, name: str) -> list[str]:
        """Returns the fields of other nodes whose texts name this one, each as `node.field`."""
        fields = (put.path[len(self.at) :] for put in self._mentions(name, f"{name}_"))
        return list(dict.fromkeys(f"{node}.{key}" for node, key, *_ in fields if node != name))

    def duplicate(self, name: str, copy: str) -> list[Request]:
        return [Put((*self.at, copy), self.nodes[name], after=name)]

    def rename(self, name: str, new: str, prefixed: Collection[str] = ()) -> list[Request]:
        """Returns the edits that rename a node, also in links, in `name.column` of expressions, and in SQL.

        `prefixed` are the node's columns that a join calls `name_column`.
        """
        if not re.fullmatch(r"[^\W\d]\w*", new):
            raise DefinitionError(Diagnostic(f"'{new}' is no name", "Use letters, digits and underscores."))
        if new.casefold() in {other.casefold() for other in self.nodes if other != name}:
            raise DefinitionError(Diagnostic(f"there is already a '{new}'", "Choose another name."))
        return [
            *(
                Put((*self.at, out.target, *out.field), new + out.output.removeprefix(name))
                for out in self.out_of(name)
            ),
            *self._mentions(name, new, prefixed),
            Rename((*self.at, name), new),
            Rename(self._pin(name), self._pin(new)[1]),
        ]

    def pin(self, slots: Mapping[str, Slot]) -> list[Request]:
        moved = {self._pin(name)[1]: list(map(str, at)) for name, at in slots.items() if self.pins.get(name) != at}
        layout = self.data.get("layout")
        return [Put(("layout",), (layout if isinstance(layout, dict) else {}) | moved)] if moved else []

    def unpin(self, *names: str) -> list[Request]:
        paths, layout = [self._pin(name) for name in names], self.data.get("layout")
        if isinstance(layout, dict) and layout.keys() - {key for _, key in paths}:
            return [Drop(path) for path in paths]
        return [Drop(("layout",))]

    def _pin(self, name: str) -> tuple[str, str]:
        return ("layout", "/".join([*(str(key) for key in self.at if key not in ("steps", "operators")), name]))

    def edited(self, *requests: Request) -> "Graph":
        return self.of(applied(self.data, *requests))

    def of(self, data: Data) -> "Graph":
        """Returns the graph at the same place in other data. It keeps its caches if the nodes are unchanged."""
        graph = Graph(data, self.at, self.shapes)
        if value_at(data, self.at) is value_at(self.data, self.at):
            vars(graph).update((key, vars(self)[key]) for key in ("nodes", "links", "summaries") if key in vars(self))
        return graph

    def _link(self, output: str, target: str, inlet: FieldPath, node: Data) -> Put:
        earlier = [key for key in node if key in ("type", "input", "left")]
        path = (*self.at, target, inlet[0])
        if inlet[1:] == (0,):  # The list is made here, so that its key stands near the top.
            return Put(path, [output], earlier[-1] if earlier else None)
        return Put((*path, *inlet[1:]), output, earlier[-1] if earlier else None)

    def _mentions(self, name: str, new: str, prefixed: Collection[str] = ()) -> Iterator[Put]:
        readers = {link.target for link in self.out_of(name)}
        word = name.lower() if name.isascii() and name.isidentifier() else ""
        for other, node in self.nodes.items():
            if word not in str(node).lower():  # This spares most nodes a walk through their fields.
                continue
            for path, shape, text in self.shape(other).texts(node):
                changed = with_name(text, shape.holds, name, new, prefixed)
                if shape.holds == "sql" and other in readers and "connection" not in node:
                    changed = with_table(changed, name, new)
                if changed != text:
                    yield Put((*self.at, other, *path), changed)

    def _bypass_operator(self, name: str, prefixed: Collection[str]) -> list[Request]:
        inputs, readers = self.into(name), self.out_of(name)
        if len(inputs) != 1:
            return self.disconnect(*readers)
        source = inputs[0]
        requests: list[Request] = [Put((*self.at, link.target, *link.field), source.output) for link in readers]
        doubled = {link.target for link in self.links if link.output == source.output}
        if lost := [link for link in readers if link.target in doubled]:
            return [*requests, *self.disconnect(*lost)]
        return [*requests, *self._mentions(name, source.source, prefixed)]

    def _bypass_step(self, name: str) -> list[Request]:
        """The followers take the step's place. A `when` belongs to the link, so it must suit the new one."""
        inputs, requests = self.into(name), list[Request]()
        for follower in dict.fromkeys(link.target for link in self.out_of(name)):
            path, own = (*self.at, follower), self.into(follower)
            outputs = [new.output for link in own for new in (inputs if link.source == name else [link])]
            after = list(dict.fromkeys(outputs))
            is_lone = len(after) == 1 and isinstance(self.nodes[follower]["after"], str)
            requests.append(Put((*path, "after"), after[0] if is_lone else after) if after else Drop((*path, "after")))
            can_fail = any(not link.port for link in inputs)  # Neither Start nor a decision's way ever fails.
            if len(own) == 1 and self.type(follower) != "merge" and not (can_fail and "when" in self.nodes[follower]):
                when = self.nodes[name].get("when")
                requests.append(Put((*path, "when"), when, "after") if when else Drop((*path, "when")))
        return requests
