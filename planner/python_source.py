"""This module parses Python source safely on any thread."""

import ast
import gc


def parse_python(source: str | bytes) -> ast.Module:
    """Does what `ast.parse` does, but does not fail when another parse interrupts it.

    CPython 3.11 has one depth counter for all parses, and raises SystemError if a second begins during the first.
    Only a garbage collection can run other code or another thread in that time, so the collector is paused. Another
    thread may end the pause, and then the parse is repeated.
    """
    while True:
        if is_ours := gc.isenabled():
            gc.disable()
        try:
            return ast.parse(source)
        except SystemError as error:
            if "recursion depth mismatch" not in str(error):
                raise
        finally:
            if is_ours:
                gc.enable()
