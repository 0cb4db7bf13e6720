"""This module stores variables in the history. A file outside it lists them, so that a lost value is noticed."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from planner.diagnostics import Problem
from workbench.base.durable import replace_file
from workbench.base.layout import FOLDERS, definition_files
from workbench.runtime.history.history import History

LIST_FILE = "stored-variables.txt"
_HEADING = """\
# These variables have a value in the history. A run that finds none there stops, rather than take the default.
# Commit this file. Each line holds a pipeline, a variable and perhaps a context, with tabs between them.
"""


class VariableKey(NamedTuple):
    pipeline: str
    variable: str
    context: str = ""


class StoredVariables:
    """The stored variables of one pipeline in one context."""

    def __init__(self, history: History, pipeline: str, context: str | None) -> None:
        self._history, self._pipeline, self._context = history, pipeline, context or ""

    def read(self, names: Collection[str], given: Mapping[str, str | None]) -> dict[str, str | None]:
        """Returns the stored values. A lost value is taken from `given`, and raises Problem if it is not there."""
        found = {name: text for name, text in self._history.state(self._scope).items() if name in names}
        for name in names:
            if name not in found and (loss := self._loss(name)):
                if name not in given:
                    raise Problem(loss, self._fix(name))
                self.save(name, found.setdefault(name, given[name]))
        return found

    def save(self, name: str, text: str | None) -> None:
        self._history.save_state(self._scope, name, text)

    def put_on_list(self, names: Collection[str]) -> None:
        """Adds the variables to the list. Raises OSError in a workspace that cannot be written."""
        entries = {VariableKey(self._pipeline, name, self._context) for name in names}
        if not entries <= _listed(self._history):
            _change_list(self._history, entries.union)

    @property
    def _scope(self) -> str:
        return f"variables/{self._pipeline}/{self._context}"

    def _fix(self, name: str) -> str:
        context = f" --context {self._context}" if self._context else ""
        rerun = f"Give it once with `workbench run {self._pipeline}{context} -p {name}=VALUE`"
        return f"{rerun}. To start from the default, delete its line in {LIST_FILE}."

    def _loss(self, name: str) -> str | None:
        """Returns why a variable without a value should have one, or None if it never had one."""
        root, listed = self._history.root, _listed(self._history)
        if VariableKey(self._pipeline, name, self._context) in listed:
            return f"the value of the stored variable '{name}' is no longer in {self._history.store.place}"
        existing = {path.stem for path in definition_files(root / FOLDERS["pipeline"])}
        for other in sorted(listed):
            is_gone = other.pipeline not in existing and not (root / "published" / other.pipeline).exists()
            if is_gone and (other.variable, other.context) == (name, self._context):
                last = self._history.state(f"variables/{other.pipeline}/{other.context}").get(name)
                message = f"'{name}' was stored by '{other.pipeline}', which may be this pipeline's former name"
                return message + (f"; its value there is {last}" if last else "")
        return None


def rename_pipeline(history: History, name: str, new: str) -> None:
    def renamed(listed: set[VariableKey]) -> set[VariableKey]:
        return {entry._replace(pipeline=new) if entry.pipeline == name else entry for entry in listed}

    history.move_state(f"variables/{name}/", f"variables/{new}/")
    if any(entry.pipeline == name for entry in _listed(history)):
        _change_list(history, renamed)


def _listed(history: History) -> set[VariableKey]:
    path = history.root / LIST_FILE
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
    return {VariableKey(*line.split("\t")[:3]) for line in lines if "\t" in line and not line.startswith("#")}


def _change_list(history: History, change: Callable[[set[VariableKey]], set[VariableKey]]) -> None:
    with history.lock(LIST_FILE).held():
        lines = ("\t".join(entry).rstrip("\t") + "\n" for entry in sorted(change(_listed(history))))
        replace_file(history.root / LIST_FILE, (_HEADING + "".join(lines)).encode())
