"""Runs the command, and kills its own process just before or after a method's nth call."""

import itertools
import os
import pkgutil
import signal

from tui.main import main


def die(when, method, nth, arguments):
    place, _, name = method.rpartition(".")
    owner, calls = pkgutil.resolve_name(place), itertools.count(1)
    original = getattr(owner, name)

    def dying(*given, **named):
        due = next(calls) == nth
        result = None if due and when == "before" else original(*given, **named)
        return os.kill(os.getpid(), signal.SIGKILL) if due else result

    setattr(owner, name, dying)
    main(arguments)
