"""Parses Python source safely on any thread."""

import ast
import gc
import threading

_LOCK = threading.RLock()


def parse_python(source: str | bytes) -> ast.Module:
    """Does what `ast.parse` does, and cannot be interrupted by another parse.

    CPython 3.11 has one depth counter for all parses, and raises SystemError if a second begins during the first.
    Only a garbage collection can run other code or another thread in that time, so the collector waits.
    """
    with _LOCK:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return ast.parse(source)
        finally:
            if was_enabled:
                gc.enable()
