"""This tab shows an operator's incoming and outgoing columns, its column rules, and what has drifted."""

from planner.columns.column import Column
from planner.columns.patterns import exactly, pattern, verbatim
from planner.diagnostics import Problem
from planner.lineage.steps import trace
from tui.dialogs.picker import Picker, choices
from tui.dialogs.prompt import Prompt
from tui.dialogs.text_viewer import TextViewer
from tui.panels.columns import outputs_of
from tui.panels.panel import Panel
from tui.rows.columns import ask_filter, group_of, within
from tui.state.document import OpenDocument
from tui.state.formatting import pluralize
from tui.widgets.grid import Cell, Grid, Heading
from tui.widgets.highlighting import highlighted
from tui.widgets.lines import Line
from workbench.project.editing.preparing import items_of, with_items
from workbench.project.editing.requests import Data, Put
from workbench.project.editing.yaml_text import inline

_SIDES = ("outgoing", "incoming", "rules", "drift")


class AttributesPanel(Panel):
    scope = "attributes"

    def __init__(self) -> None:
        self.grid = Grid()
        super().__init__(self.grid)
        self.side, self.filter = _SIDES[0], ""
        self.marked: set[str] = set()
        self.listed: list[tuple[str, Column]] = []  # Each column comes with the name of its output.
        self._node: str | None = None

    def update(self, document: OpenDocument) -> None:
        if document.node != self._node:
            self._node, self.marked, self.grid.row = document.node, set(), 0
        review, node = document.review, document.node
        if not (review and node):
            self.listed = []
            self.grid.fill((), (), "Checking…" if node else "Select an operator to see its columns.")
            self.note.say("")
            return
        inputs = [link.output for link in document.graph.into(node)]
        is_target = document.graph.type(node) == "target"
        sides = {
            "outgoing": [(output, column) for output in outputs_of(document)[:1] for column in review.columns(output)],
            "incoming": [(output, column) for output in inputs for column in review.columns(output)],
        }
        rules, drift = self._rules(), [change for change in review.drift if change.startswith(f"{node}:")]
        every = sides.get(self.side, [])
        listed = self.listed = [every[index] for index in within(group_of(self.filter), [c for _, c in every])]
        arriving = {column: column.name for _, column in sides["incoming"]}
        names = {column.name for column in arriving}

        def cell(row: int, at: int) -> Cell:
            output, column = listed[row]
            was = arriving.get(column, column.name)
            is_new = inputs and not is_target and column.name not in names
            change = f"was {was}" if was != column.name else "new" * bool(is_new)
            origin = f"from {output}" if self.side == "incoming" else change
            return (
                [("✓ " if column.name in self.marked else "  ", "key"), (column.name, "")],
                (str(column.type), "engine"),
                ("" if column.nullable else "not null", "muted"),
                (column.native.declaration if column.native else "", "muted"),
                (origin, "muted"),
            )[at]

        if self.side == "rules":
            self.grid.fill(["Rule"], [[inline(rule)] for rule in rules], "No column rules.")
        elif self.side == "drift":
            self.grid.fill(
                ["Change"], [[(change, "warning")] for change in drift], "Nothing has changed since the last run."
            )
        else:
            headings = [Heading(title) for title in ("  Column", "Type", "Nulls", "Stored as", "Origin")]
            self.grid.show(
                headings,
                len(listed),
                cell,
                "No columns, until its problems are mended." if not every else "None match.",
            )
        counts = {side: len(found) for side, found in sides.items()} | {"rules": len(rules), "drift": len(drift)}
        line: Line = [
            (f"{side} {count}  ", "key" if side == self.side else "warning" if side == "drift" and count else "muted")
            for side, count in counts.items()
        ]
        self.note.show(
            [[*line, (f"{pluralize(len(listed), 'column')} match {self.filter}" if self.filter else "", "warning")]]
        )

    def do_mark(self) -> None:
        self.marked ^= {self._current()[1].name}
        self.grid.go(self.grid.row + 1)

    async def do_filter(self) -> None:
        review = self.document.review
        columns = [
            column for output in outputs_of(self.document)[:1] for column in (review.columns(output) if review else ())
        ]
        self.filter = await ask_filter(self.app, self.filter, columns)
        self.update(self.document)

    async def do_side(self) -> None:
        self.side = await self.app.ask(Picker("Show", choices(_SIDES), current=self.side))
        self.update(self.document)

    def do_exclude(self) -> None:
        if self.side == "rules":
            self._set_rules([rule for index, rule in enumerate(self._rules()) if index != self.grid.row])
        else:
            names = [exactly(name) for name in self._chosen()]
            self._add_rules({"exclude": names[0] if len(names) == 1 else names})

    def do_exclude_all(self) -> None:
        if not self.filter:
            raise Problem("filter the columns first")
        self._add_rules({"exclude": group_of(self.filter).pattern} | self._typed())

    async def do_rename(self) -> None:
        names = self._chosen()
        if len(names) == 1:
            if (new := await self.app.ask(Prompt(f"Rename {names[0]}", names[0]))) not in ("", names[0]):
                self._add_rules({"rename": exactly(names[0]), "to": verbatim(new)})
        else:
            to = await self._ask_template("*", names)
            self._add_rules(*({"rename": exactly(name), "to": to.replace("$1", "$0")} for name in names))

    async def do_rename_all(self) -> None:
        text = group_of(self.filter).pattern
        to = await self._ask_template(text, [column.name for _, column in self.listed])
        self._add_rules({"rename": text, "to": to} | self._typed())

    async def do_trace(self) -> None:
        output, column = self._current()
        lowered = self.document.review and self.document.review.lowered
        steps = trace(lowered.outputs[output].relation, column) if lowered else []
        lines: list[Line] = [
            [
                ("  " * step.depth + "← " * bool(step.depth), "muted"),
                (step.operator, "heading"),
                (f"  {step.column} = ", "name"),
                *([(step.how, "")] if step.entity else highlighted(step.how)),
            ]
            for step in steps
        ]
        await self.app.ask(TextViewer(f"Where {column.name} comes from", lines))

    def do_lock(self) -> None:
        document = self.document
        if not (document.node and document.review) or "drift" not in document.graph.shape(document.node).members():
            raise Problem("only a source has a shape to lock")
        if not (schema := {column.name: str(column.type) for column in document.review.columns(document.node)}):
            raise Problem("the source has no columns to lock yet")
        self.app.state.edit(
            Put((*document.at, document.node, "drift"), "false"), Put((*document.at, document.node, "schema"), schema)
        )
        self.app.tell(f"Locked {pluralize(len(schema), 'column')}")

    async def _ask_template(self, text: str, names: list[str]) -> str:
        def preview(to: str) -> list[Line]:
            return [
                [(name, ""), (" → ", "muted"), (pattern(text).rename(name, to) or "", "name")] for name in names[:50]
            ]

        note = "$0 is the old name, and $1 what the first * matched."
        return (
            await self.app.ask(Prompt(f"Rename {pluralize(len(names), 'column')}", "$0", note=note, preview=preview))
            or "$0"
        )

    def _current(self) -> tuple[str, Column]:
        if not self.listed:
            raise Problem("choose a column first")
        return self.listed[self.grid.row]

    def _chosen(self) -> list[str]:
        return [column.name for _, column in self.listed if column.name in self.marked] or [self._current()[1].name]

    def _typed(self) -> Data:
        return {"type": type} if (type := group_of(self.filter).type) else {}

    def _rules(self) -> list[Data]:
        return items_of(self.document.graph.nodes.get(self.document.node or "", {}), "columns")

    def _add_rules(self, *rules: Data) -> None:
        self._set_rules([*self._rules(), *rules])

    def _set_rules(self, rules: list[Data]) -> None:
        self.marked = set()
        if node := self.document.node:
            self.app.state.edit(with_items(self.document.graph, node, "columns", rules))
