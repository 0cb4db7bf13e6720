"""A program in a pseudo-terminal, with what it prints and when."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

WORKBENCH = Path(sys.executable).with_name("workbench")

_ESCAPES = re.compile(r"\x1b(?:\[[0-9;?<>=$]*[A-Za-z]|\][^\a\x1b]*(?:\a|\x1b\\))")


class Terminal:
    def __init__(self, *command, size=(160, 48), cwd=None):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        environment = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES")}
        self._printed, self._since = b"", time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=cwd,
            env=environment | {"TERM": "xterm-256color"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        """What was printed since the last keys."""
        return _ESCAPES.sub("", self._printed.decode(errors="replace"))

    def send(self, keys):
        self._printed, self._since = b"", time.perf_counter()
        os.write(self._master, keys.encode())
        return self

    def wait_for(self, text, timeout=45):
        """The seconds from the last keys, or the start, until the text was printed."""
        arrived = time.perf_counter()
        while text not in self.text:
            assert self._read(timeout), f"'{text}' did not appear in:\n{self.text[-8000:]}"
            arrived = time.perf_counter()
        return arrived - self._since

    def rest(self, seconds):
        """Until nothing has been printed for this long."""
        while self._read(seconds):
            pass

    def wait_for_exit(self, timeout=60):
        self.rest(timeout)
        return self.process.wait(timeout)

    def hang_up(self):
        if self._master is not None:
            os.close(self._master)
            self._master = None

    def _read(self, timeout):
        if not select.select([self._master], [], [], timeout)[0]:
            return False
        try:
            chunk = os.read(self._master, 1 << 20)
        except OSError:  # the program has ended
            return False
        self._printed += chunk
        return bool(chunk)
