"""This module outlines an XML file: what the parts of its elements are called, and which elements are the records."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from planner.diagnostics import Problem, suggest
from workbench.formats.inference.nested import MAX_DEPTH
from workbench.formats.schema import ReadRequest
from workbench.formats.tables.records import describes_export, listing, too_deep
from workbench.formats.xml.parser import new_parser, parse

_INSTANCE = "http://www.w3.org/2001/XMLSchema-instance "
_SCHEMA = "http://www.w3.org/2001/XMLSchema schema"
NIL, _TYPE = _INSTANCE + "nil", _INSTANCE + "type"
_MOST_PATHS = 50_000


@dataclass(slots=True, eq=False)
class XmlElement:
    """All the elements at one path of local names. Children and attributes go by their names with namespaces."""

    path: tuple[str, ...]
    count: int = 0
    children: dict[str, "XmlElement"] = field(default_factory=dict)
    attributes: dict[str, str] = field(default_factory=dict)  # Each maps to the field that it fills.
    fields: dict[str, str] = field(default_factory=dict)  # Each child maps to the field that it fills.
    text: str = "value"  # This field takes the element's own text.
    is_record: bool = False
    holds_records: bool = False  # The element only wraps records, so nothing of its own is read.

    @property
    def has_parts(self) -> bool:
        return bool(self.children or self.attributes)

    def below(self) -> Iterator["XmlElement"]:
        for child in dict.fromkeys(self.children.values()):
            yield child
            yield from child.below()


def outline(request: ReadRequest) -> XmlElement:
    """Returns the element above the root."""
    known: dict[tuple[str, ...], XmlElement] = {}
    opened, prefixes = [XmlElement(())], {"http://www.w3.org/XML/1998/namespace": "xml"}

    def first_seen(name: str) -> XmlElement:
        path = (*opened[-1].path, _local(name))
        if len(path) > MAX_DEPTH:
            raise too_deep(request)
        if len(known) >= _MOST_PATHS:
            raise Problem(f"has more than the limit of {_MOST_PATHS:,} kinds of element")
        return opened[-1].children.setdefault(name, known.setdefault(path, XmlElement(path)))

    def start(name: str, attributes: dict[str, str]) -> None:
        element = opened[-1].children.get(name) or first_seen(name)
        element.count += 1
        if attributes:
            element.attributes.update(attributes)
        opened.append(element)

    parser = new_parser()
    parser.StartNamespaceDeclHandler = lambda prefix, uri: prefixes.setdefault(uri, prefix or "")
    for _ in parse(request, parser, start, lambda name: opened.pop()):
        pass
    for element in known.values():
        own = [name for name in element.attributes if not name.startswith(_INSTANCE)]
        is_typed = _TYPE in element.attributes and bool(own or element.children)  # On text, it only says "int".
        element.attributes = dict.fromkeys(own + [_TYPE] * is_typed, "")
    top = opened[0]
    for record in _named(top, request.format.records) if request.format.records else _found(top):
        record.is_record = True
    for element in known.values():
        _name_parts(element, prefixes)
    return top


def _name_parts(element: XmlElement, prefixes: Mapping[str, str]) -> None:
    """Parts go by their local names. Where two would share one, the later gets its prefix, or a word for its kind."""
    taken: set[str] = set()

    def prefix_of(name: str) -> str:
        return prefixes.get(name.rpartition(" ")[0], "")

    def free(name: str, prefix: str, kind: str) -> str:
        if name in taken:
            name = f"{prefix}_{name}" if prefix else f"{name}_{kind}"
        while name in taken:
            name += "_"
        taken.add(name)
        return name

    for name in sorted(element.children, key=lambda name: bool(prefix_of(name))):
        element.fields[name] = free(_local(name), prefix_of(name), "element")
    for name in sorted(element.attributes, key=lambda name: bool(prefix_of(name))):
        element.attributes[name] = free(_local(name), prefix_of(name), "attribute")
    element.text = free(element.path[-1] if element.is_record else "value", "", "text")


def _named(top: XmlElement, name: str) -> list[XmlElement]:
    tail = tuple(name.strip("/").split("/"))
    if found := [each for each in top.below() if each.path[-len(tail) :] == tail]:
        return found
    fix = suggest(tail[-1], (each.path[-1] for each in top.below() if each.has_parts), "elements")
    raise Problem(f"has no element '{name}'", fix)


def _found(top: XmlElement) -> list[XmlElement]:
    """Returns the one outermost element that repeats and has parts, or else the one record, if there is any."""
    [root] = top.children.values()
    outer = root
    while len(inner := set(outer.children.values())) == 1 and (only := next(iter(inner))).has_parts and only.count == 1:
        outer = only  # It is a wrapper, or the only record.
    is_record = outer is not root and not all(each.has_parts for each in inner)
    repeated = [each for each in outer.below() if each.count > 1 and (each.has_parts or inner == {each})]
    depth = min((len(each.path) for each in repeated), default=0)
    records = [each for each in repeated if len(each.path) == depth and not is_record] or [outer]
    if outer is root and not inner and all(describes_export(_local(name)) for name in root.attributes):
        root.holds_records = True
        return []
    _check_nothing_is_lost(root, records)
    return records


def _check_nothing_is_lost(root: XmlElement, records: Sequence[XmlElement]) -> None:
    record, holder = records[0], root
    kinds, lost = list(records), list[str]()
    while holder is not record:
        holder.holds_records = True
        inner = next(each for each in holder.children.values() if each.path[-1] == record.path[len(holder.path)])
        beside = {name: each for name, each in holder.children.items() if each is not inner and name != _SCHEMA}
        kinds += [each for child in beside.values() for each in (child, *child.below()) if each.count > 1][:1]
        lost += [name for name in map(_local, (*holder.attributes, *beside)) if not describes_export(name)]
        holder = inner
    fix = f"Name one as `format: {{records: NAME}}`, or use `records: {root.path[0]}` for the whole as one row."
    if len(names := list(dict.fromkeys(kinds))) > 1:
        raise Problem(f"has several kinds of record: {listing([each.path[-1] for each in names])}", fix)
    if lost:
        fix = fix.replace("Name one", "Name the records").replace("NAME", record.path[-1], 1)
        raise Problem(
            f"has values outside its '{record.path[-1]}' records, which they would lack: {listing(lost)}", fix
        )


def _local(name: str) -> str:
    """Returns a name without its namespace, and with the escapes of SQL/XML, such as _x0020_, undone."""
    return re.sub(r"_x([0-9A-F]{4})_", lambda found: chr(int(found[1], 16)), name.rpartition(" ")[2])
