"""This module keeps the keys that are typed while the program is still starting."""

import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_INPUT_FLAGS, _LOCAL_FLAGS = 0, 3


@contextmanager
def keys_typed_ahead() -> Iterator[str]:
    """Gives what has been typed so far, and has the terminal pass all later keys on as they are.

    Until then the terminal takes Ctrl+S and Ctrl+Q for itself, and turns Enter into Ctrl+J, which would start a run.
    """
    if sys.platform == "win32" or not (sys.__stdin__ and sys.__stdin__.isatty()):
        yield ""  # The Windows console queues keys as events, which Textual reads later.
        return
    import termios

    terminal = sys.__stdin__.fileno()
    before, raw = termios.tcgetattr(terminal), termios.tcgetattr(terminal)
    raw[_INPUT_FLAGS] &= ~(termios.IXON | termios.ICRNL)
    raw[_LOCAL_FLAGS] &= ~(termios.ICANON | termios.ECHO | termios.ISIG | termios.IEXTEN)
    termios.tcsetattr(terminal, termios.TCSANOW, raw)
    try:
        typed = os.read(terminal, 4096) if select.select([terminal], [], [], 0)[0] else b""
        yield typed.decode(errors="replace").replace("\n", "\r")
    finally:
        with suppress(termios.error):  # The terminal has hung up.
            termios.tcsetattr(terminal, termios.TCSANOW, before)
