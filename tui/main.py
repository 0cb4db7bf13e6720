"""This is the `workbench` program: the commands of `workbench.cli`, and the screen.

Nothing else is imported until Ctrl+C is taken care of.
"""

import signal
import sys
from collections.abc import Sequence
from types import FrameType


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command. Without arguments it owns the whole process, and so decides what Ctrl+C does."""
    if arguments is not None or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return _run(arguments)
    try:
        signal.signal(signal.SIGINT, _interrupt_outside_imports)
        status = _run(arguments)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        print("error: canceled", file=sys.stderr)
        return 1
    return status


def _run(arguments: Sequence[str] | None) -> int:
    from workbench.cli import main as cli
    from workbench.cli.commands import COMMANDS, Command

    return cli.main(arguments, {"open": Command("tui.command:open_command", "Open the screen."), **COMMANDS})


def _interrupt_outside_imports(number: int, frame: FrameType | None) -> None:
    """A library that is interrupted while it loads may swallow the interrupt, or report it as a fault of its own."""
    outermost = None
    while frame:
        outermost = frame if "importlib._bootstrap" in frame.f_code.co_filename else outermost
        frame = frame.f_back
    if outermost is None:
        raise KeyboardInterrupt

    def interrupt_on_return(frame: FrameType, event: str, value: object) -> None:
        if frame is outermost and event == "return":
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl+C does not wait.
    sys.setprofile(interrupt_on_return)
