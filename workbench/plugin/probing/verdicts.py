"""This module gives a probed dialect its verdicts, from the user's cache or else from the server."""

import hashlib
import inspect
import json
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from planner.facts import Facts
from planner.probing.dialect import ProbedDialect, Verdict, VerdictOn
from workbench.base.durable import replace_file
from workbench.base.layout import cache_folder

D = TypeVar("D", bound=ProbedDialect)
Fetch = Callable[[str], Sequence[Sequence[Any]]]

KEEP_SECONDS = 24 * 3600  # An administrator may change a setting that no client can see.


class ServerVerdicts(Generic[D]):
    def __init__(self, dialect: D, server: str, fetch: Fetch, ping: Callable[[], None]) -> None:
        """`server` names the server and every setting of its sessions that could change an answer."""
        self.dialect = replace(dialect, verdicts=Facts(fetch=self._probe))
        self._fetch, self._ping, self._lock = fetch, ping, threading.RLock()
        # A verdict is the place of a candidate in a list, so it holds only for the code that has that list.
        folders = {Path(inspect.getfile(each)).parent for each in (ProbedDialect, type(dialect))}
        files = sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".jsonl"))
        key = (server, dialect.version, sorted(dialect.traits), [path.stat().st_mtime_ns for path in files])
        self._path = cache_folder("probes") / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.json"
        self._since = time.time()
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(self._path.read_bytes())
            if 0 <= self._since - stored["since"] < KEEP_SECONDS:
                self.dialect.verdicts.answers |= {VerdictOn(key): Verdict(*each) for key, each in stored["of"].items()}
                self._since = stored["since"]

    def forget(self) -> None:
        with self._lock:
            self.dialect.verdicts.answers.clear()
            self._since = time.time()

    def record(self, verdicts: Mapping[str, Verdict]) -> None:
        with self._lock:
            self.dialect.verdicts.answers |= {VerdictOn(signature): each for signature, each in verdicts.items()}
            known: dict[Any, Verdict] = self.dialect.verdicts.answers
            stored = {"since": self._since, "of": {key.signature: astuple(each) for key, each in known.items()}}
            with suppress(OSError):  # Without the cache, the next run probes again.
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                replace_file(self._path, json.dumps(stored).encode(), sync=False)
                for other in self._path.parent.glob("*.json"):
                    if time.time() - other.stat().st_mtime > KEEP_SECONDS:
                        other.unlink()

    def _probe(self, questions: Sequence[Any]) -> None:
        from workbench.plugin.probing.prober import Prober

        with self._lock:
            known = self.dialect.verdicts.answers
            prober = Prober(self.dialect, self._fetch)
            found = prober.settle(each.signature for each in questions if each not in known)
            if prober.met_errors:
                self._ping()  # The errors of a server that has gone away prove nothing.
            self.record(found)
