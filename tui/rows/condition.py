"""This module asks for a condition on a grid's rows, in the editor of expressions."""

from collections.abc import Sequence
from dataclasses import replace

from planner.columns.column import Column
from planner.diagnostics import Diagnostic
from planner.types import quoted
from tui.forms.expression import ExpressionEditor
from tui.host import Host
from workbench.base.errors import WorkbenchError
from workbench.jobs.browsing.conditions import Condition
from workbench.jobs.browsing.rows import Rows
from workbench.jobs.browsing.view import View
from workbench.jobs.editing.completion import Completion, Vocabulary
from workbench.project.editing.shapes import Shape


async def ask_condition(app: Host, rows: Rows, columns: Sequence[Column]) -> str:
    def check(text: str) -> tuple[Diagnostic | None, str]:
        try:
            replace(rows, view=View((Condition(text, text),))).columns()
        except WorkbenchError as error:
            return error.diagnostics[0], ""
        return None, "boolean"

    names = [Completion(quoted(column.name), str(column.type)) for column in columns]
    words = Vocabulary(names, rows.workspace.settings.functions)
    shape = Shape(holds="expression", help="The rows for which this is true stay.")
    return await app.ask(ExpressionEditor("Keep the rows where", "", shape, words, check))
