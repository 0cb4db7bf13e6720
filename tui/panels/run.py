"""This tab shows the progress of the open file's latest run."""

from tui.panels.panel import Panel
from tui.state.document import OpenDocument
from tui.state.formatting import clock, duration, pluralize, rough_duration, status_mark, status_piece
from tui.state.progress import RunProgress
from tui.widgets.lines import Line, TextLines, split_lines
from tui.widgets.painting import fit
from workbench.base.secrets import redact

_SHOWN_PARTS = 300
_BAR = 24


class RunPanel(Panel):
    scope = "run"

    def __init__(self) -> None:
        self.lines = TextLines()
        super().__init__(self.lines)

    def update(self, document: OpenDocument) -> None:
        if not (run := document.run):
            self.lines.show([[("It has not run since it was opened. Earlier runs are in the history.", "muted")]])
            self.note.say("")
            return
        first, *more = split_lines([(redact(run.summary), "")])
        if run.running and not run.summary:
            first = _progress(run)
        lines: list[Line] = [[status_piece(run.status), ("  ", ""), *first], *more]
        self.note.say("" if run.running else f"Started {clock(run.started)}{', from the history' * run.is_recalled}")
        if run.status == "PAUSED" and not run.is_recalled:
            lines += [
                [(f"  {name} = ", "name"), ("∅ NULL", "null") if text is None else (text, "")]
                for name, text in run.result.values.items()
            ]
        for path, part in run.listed()[-_SHOWN_PARTS:]:
            rows = "" if part.rows is None else pluralize(part.rows, "row")
            glyph, tone = status_mark(part.status)
            name = fit(f"{'  ' * (len(path) - 2)}{glyph} {path[-1]}", 24)
            lines.append(
                [
                    (f"  {name} {part.status:9}", tone),
                    (f"{rows:>14}{duration(part.seconds):>10}  ", ""),
                    (fit(part.began.title, max(1, self.size.width - 64)), "muted"),
                ]
            )
            lines += split_lines([(redact(part.error), "error")], "      ") if part.error else []
        for message in run.messages:
            role = "warning" if message.kind in ("warning", "drift") else "muted"
            lines += split_lines(
                [(f"{message.path[-1]}: " if message.path else "", "name"), (redact(message.text), role)]
            )
        self.lines.show(lines)

    def do_inspect(self) -> None:
        self.app.perform("running.inspect")


def _progress(run: RunProgress) -> Line:
    elapsed = (f"{rough_duration(run.seconds)} so far", "muted")
    if (share := run.share()) is None:
        return [elapsed]
    filled, left = round(share * _BAR), run.seconds_left()
    return [
        ("━" * filled, "running"),
        ("─" * (_BAR - filled), "guide"),
        (f" {share:.0%}{'' if left is None else f', about {rough_duration(max(left, 1))} left'}  ", ""),
        elapsed,
    ]
