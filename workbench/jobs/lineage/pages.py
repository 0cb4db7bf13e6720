"""This module renders the static pages of a workspace: an index, and one page for each table and each flow."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib import resources

from planner.flow import Flow
from planner.graphs import reachable
from planner.operators.check import CheckOperator, Rule
from planner.operators.target import TargetOperator
from workbench.jobs.lineage.drawing import End, tree
from workbench.jobs.lineage.graph import ColumnName, LineageGraph, TableLoad, by_source, by_target
from workbench.project.table_names import TableName

GENERATOR = '<meta name="generator" content="Flow Workbench">'


class Html(str):
    """Text that is markup already. All other text is escaped where it enters an element."""


class Pages:
    def __init__(self, title: str, graph: LineageGraph, flows: Mapping[str, Flow], texts: Mapping[str, str]) -> None:
        """`texts` has the file of each flow, pipeline or feed that writes a table."""
        self._title, self._graph, self._flows, self._texts = title, graph, flows, texts
        self._into, self._out_of = by_target(graph.whole.edges), by_source(graph.whole.edges)
        self._conditions = by_source(graph.whole.conditions)
        self._loads: dict[TableName, list[TableLoad]] = {table: [] for table in graph.columns}
        for load in graph.loads:
            self._loads[load.table].append(load)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Yields each page's file name and content."""
        yield "index.html", self._page(self._title, self._index())
        for table in self._graph.columns:
            yield _file(table), self._page(str(table), self._table(table))
        for flow in self._texts:
            yield _file(flow), self._page(flow, self._flow(flow))

    def _index(self) -> Iterator[Html]:
        tables = sorted(self._graph.columns, key=lambda table: str(table).casefold())
        for connection in dict.fromkeys(table.connection for table in tables):
            yield _tag("h2", connection)
            rows = (
                (_link(table), len(self._graph.columns[table]) or "", self._writers(table), self._description(table))
                for table in tables
                if table.connection == connection
            )
            yield _grid(("Table", "Columns", "Written by", "Description"), rows)
        yield _tag("h2", "Flows")
        described = ((_link(name), getattr(self._flows.get(name), "description", "")) for name in sorted(self._texts))
        yield _grid(("Flow", "Description"), described)

    def _table(self, table: TableName) -> Iterator[Html]:
        yield _tag("p", self._description(table))
        yield _tag("p", *(("It is written by ", self._writers(table), ".") if self._loads[table] else ()))
        yield _tag("h2", "Columns")
        rows = (
            (
                Html(f'<span id="{_anchor(column)}">{escape(column.name)}</span>'),
                type,
                self._column_description(column),
                _links(edge.source for edge in self._into[column]),
                _links(edge.target for edge in self._out_of[column]),
                _links(edge.target for edge in self._conditions[column]),
            )
            for column, type in self._graph.columns[table].items()
        )
        yield _grid(("Column", "Type", "Description", "Comes from", "Goes to", "Decides the rows of"), rows)
        if checks := [check for load in self._loads[table] for check in self._checks(load)]:
            yield from (_tag("h2", "Checks"), _grid(("Check", "Rule", "Rows that may fail"), checks))
        for title, upstream in (("Upstream", True), ("Downstream", False)):
            if len(branches := list(tree(self._graph.whole, [table], upstream))) > 1:
                lines = (
                    _joined(each.guides, _link(each.end), *(("  (", _link(each.flow), ")") if each.flow else ()), "\n")
                    for each in branches
                )
                yield from (_tag("h2", title), _tag("pre", *lines))

    def _flow(self, name: str) -> Iterator[Html]:
        loads = [load for load in self._graph.loads if load.flow == name]
        yield _tag("p", getattr(self._flows.get(name), "description", None))
        if name in self._graph.errors:
            yield _tag("p", "This flow has an error, so its columns are not traced.")
        yield _grid(("Writes", "Reads"), ((_link(load.table), _links(sorted(load.reads))) for load in loads))
        yield from (_tag("h2", "Definition"), _tag("pre", self._texts[name]))

    def _writers(self, table: TableName) -> Html:
        return _links(load.flow for load in self._loads[table])

    def _target(self, load: TableLoad) -> TargetOperator | None:
        found = self._flows[load.flow].operators.get(load.operator) if load.flow in self._flows else None
        return found if isinstance(found, TargetOperator) else None

    def _description(self, table: TableName) -> str:
        targets = ((self._target(load), self._flows.get(load.flow)) for load in self._loads[table])
        texts = (target.description or flow.description for target, flow in targets if target and flow)
        return " ".join(dict.fromkeys(filter(None, texts)))

    def _column_description(self, column: ColumnName) -> str:
        """A column that has none takes the description of the one column of its name that it comes from."""

        def namesakes(end: ColumnName) -> list[ColumnName]:
            sources = [edge.source for edge in self._into[end]]
            return sources if len(sources) == 1 and sources[0].folded == end.folded else []

        for each in reachable([column], namesakes):
            for target in filter(None, map(self._target, self._loads[each.table])):
                if own := [text for name, text in target.descriptions.items() if name.casefold() == each.folded]:
                    return own[0]
        return ""

    def _checks(self, load: TableLoad) -> Iterator[tuple[str, Html, object]]:
        """Yields the rules that the rows of this target have passed."""
        if self._target(load):
            flow = self._flows[load.flow]
            links = {
                link for name in reachable([load.operator], flow.upstream) for _, link in flow.operators[name].links
            }
            for name, check in flow.operators.items():
                if isinstance(check, CheckOperator) and f"{name}.passed" in links:
                    yield from (
                        (key, _tag("code", _rule(rule)), check.max_rejects) for key, rule in check.rules.items()
                    )

    def _page(self, title: str, body: Iterable[Html]) -> str:
        style = resources.files(__package__).joinpath("pages.css").read_text("utf-8")
        head = f'<meta charset="utf-8">{GENERATOR}<meta name="viewport" content="width=device-width, initial-scale=1">'
        head += _tag("title", title)
        home = f'<nav><a href="index.html">{escape(self._title)}</a></nav>'
        main = "\n".join((_tag("h1", title), *body))
        return f'<!doctype html>\n<html lang="en">{head}\n<style>{style}</style>\n{home}\n{main}\n'


def _rule(rule: str | Rule) -> str:
    if isinstance(rule, str):
        return rule
    given = rule.model_dump(exclude_defaults=True)
    return "; ".join(f"{key}: {each if isinstance(each, str) else ', '.join(each)}" for key, each in given.items())


def _file(subject: TableName | str) -> str:
    """A name may hold any sign, and may differ from another only in case, so a digest keeps the files apart."""
    kind = "table" if isinstance(subject, TableName) else "flow"
    plain = re.sub(r"[^a-z0-9_]+", "-", str(subject).lower()).strip("-")[:80]
    return f"{kind}-{plain}-{_digest(str(subject))}.html"


def _anchor(column: ColumnName) -> str:
    return f"column-{_digest(column.folded)}"


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=4).hexdigest()


def _link(subject: End | str) -> Html:
    address = f"{_file(subject.table)}#{_anchor(subject)}" if isinstance(subject, ColumnName) else _file(subject)
    return Html(f'<a href="{address}">{escape(str(subject))}</a>')


def _links(subjects: Iterable[End | str]) -> Html:
    return Html(", ".join(map(_link, dict.fromkeys(subjects))))


def _grid(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    lines = (_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows)
    return _tag("table", _tag("tr", *(_tag("th", title) for title in header)), *lines)


def _tag(name: str, *content: object) -> Html:
    return Html(f"<{name}>{_joined(*content)}</{name}>")


def _joined(*content: object) -> Html:
    return Html("".join(each if isinstance(each, Html) else escape(str(each)) for each in content if each is not None))
