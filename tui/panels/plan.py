"""This tab shows the stages, their SQL, the rows that move, and why each operator runs where it does."""

from collections.abc import Iterable, Iterator, Mapping

from planner.plan import Plan, Reason, Stage
from planner.relations import Write
from tui.panels.panel import Panel
from tui.state.document import OpenDocument
from tui.state.formatting import duration, pluralize
from tui.widgets.highlighting import highlighted
from tui.widgets.lines import Line, TextLines, split_lines
from workbench.runtime.results import Measure


class PlanPanel(Panel):
    scope = "plan"

    def __init__(self) -> None:
        self.lines = TextLines()
        super().__init__(self.lines)
        self._plan: Plan | None = None

    def update(self, document: OpenDocument) -> None:
        plan = document.review.plan if document.review else None
        if plan is not self._plan or not plan:
            self._plan = plan
            self.lines.show(
                plan_lines(plan, {}) if plan and plan.stages else [[("Nothing can be planned yet.", "muted")]]
            )
        wrong = document.review and any(found.severity == "error" for found in document.review.diagnostics)
        why = [
            f"{each.operator}: {each.reason}"
            for each in (plan.reasons if plan else ())
            if each.operator == document.node
        ]
        self.note.say(
            "! The plan leaves out the operators that have errors." if wrong else " ".join(why),
            "warning" if wrong else "muted",
        )

    async def do_measure(self) -> None:
        reviewer, data = self.app.state.reviewer(self.document), self.document.draft.data
        self.note.say("Running the stages. Nothing is written.")

        async def measure() -> None:
            self.lines.show(plan_lines(*await self.app.in_thread(lambda stop: reviewer.measure(data, stop))))
            self.note.say("")

        self.app.start(measure(), replacing="measure")

    def do_copy(self) -> None:
        self.app.copy_to_clipboard(self.lines.text)
        self.app.tell("Copied")


def plan_lines(plan: Plan, measures: Mapping[str, Measure]) -> list[Line]:
    def rows(stage: Stage) -> str:
        if measure := measures.get(stage.name):
            return f"{pluralize(measure.rows, 'row')} in {duration(measure.seconds)}"
        return "rows" if stage.estimated_rows is None else f"about {pluralize(stage.estimated_rows, 'row')}"

    lines: list[Line] = [
        [(f"Pushdown: {plan.pushdown}", "heading"), (f", in {pluralize(len(plan.stages), 'stage')}", "muted")]
    ]
    lines += _reason_lines(reason for reason in plan.reasons if reason.is_held_back)
    for stage in plan.stages:
        lines += [
            [],
            [
                (stage.name, "name"),
                (" on ", "muted"),
                (str(stage.place), "heading"),
                (f"  {', '.join(stage.operators)}", "selected"),
            ],
        ]
        lines += [
            [(f"  ← {rows(source)} from {source.name}", "warning" if source.place != stage.place else "muted")]
            for source in stage.inputs
        ]
        lines += [[(f"  ← keys from {source.name}", "warning")] for source in stage.key_sources]
        lines += split_lines(highlighted(stage.sql, stage.place.dialect.sqlglot), "    ")
        written = (root for root, source in plan.results if source is stage and isinstance(root, Write))
        lines += [
            [(f"  → {root.load.mode} {rows(stage)} into {root.load.connection}: {root.load.entity}", "success")]
            for root in written
        ]
    others = [reason for reason in plan.reasons if not reason.is_held_back]
    return [*lines, [], [("Why", "heading")], *_reason_lines(others)]


def _reason_lines(reasons: Iterable[Reason]) -> Iterator[Line]:
    for reason in reasons:
        mark = ("  ! ", "warning") if reason.is_held_back else ("  ", "")
        yield [mark, (f"{reason.operator}: ", "name"), (reason.reason, "")]
        if reason.rewrite:
            yield [("    This would be pushed: ", "muted"), (reason.rewrite, "success")]
