"""This module finds the files that an entity names: one file, a folder of parts, or a pattern."""

import re
from collections.abc import Callable
from fnmatch import translate

from planner.formats import is_folder
from workbench.connectors.files.lakes import MARKERS, refuse_lake_tables
from workbench.connectors.files.stores.base import Store
from workbench.plugin.files import StoredFile, above_wildcard, base_of, inside, single_slashes

_UNFINISHED = (".tmp", ".part", ".partial", ".crdownload", ".filepart", ".crc")


def as_listed(store: Store, path: str) -> str:
    """Checks a file's path as `inside` does, but keeps the doubled slashes that are part of an object's key."""
    if store.is_object_store and inside(single_slashes(path)) == single_slashes(path):
        return path
    return inside(path)


def find(store: Store, entity: str, literal: bool = False, any_kind: bool = False) -> list[StoredFile]:
    """Returns the files in the order of their names. Only its exact name finds a hidden file, or one of a lake table.

    With `any_kind`, the files of lake tables are listed like any others.
    """
    path = inside(entity)
    base = path if literal else base_of(entity)
    if path and not is_folder(entity) and (file := _named(store, entity, may_be_pattern=base != path)):
        return [file]
    enter, is_wanted = (_is_part_folder, _is_part) if base == path else _pattern(path, base, is_folder(entity))
    markers = set()

    def entering(folder: str) -> bool:
        if folder.rpartition("/")[2] in MARKERS:
            markers.add(folder)
        return bool(enter and enter(folder))

    folders = {base}
    if store.is_object_store and "//" in entity:
        folders.add(as_listed(store, entity.rstrip("/") if base == path else above_wildcard(entity)))
    found = {file for folder in folders for file in store.walk(folder, enter and entering)}
    files = sorted(file for file in found if is_wanted(single_slashes(file.path)))
    if not any_kind:
        refuse_lake_tables(store, files, base, markers)
    return files


def _named(store: Store, entity: str, may_be_pattern: bool) -> StoredFile | None:
    """A key with doubled slashes goes before the one without."""
    try:
        return next(filter(None, map(store.stat, dict.fromkeys([as_listed(store, entity), inside(entity)]))), None)
    except PermissionError:
        if may_be_pattern:  # S3 denies, instead of missing, a key that the user may not list.
            return None
        raise


def _pattern(path: str, base: str, is_deep: bool) -> tuple[Callable[[str], bool] | None, Callable[[str], bool]]:
    """Returns the test for the folders that may hold a match, if any may, and the test for a file."""
    steps = path.removeprefix(base).strip("/").split("/") + ["**"] * is_deep
    skipped = len(base) + bool(base)
    matches = re.compile(_regex(steps), re.S).fullmatch
    visible = _is_part if steps[-1] in ("*", "**") else _is_visible

    def enter(folder: str) -> bool:
        return not folder.rpartition("/")[2].startswith(".") and (
            "**" in steps or folder[skipped:].count("/") < len(steps) - 1
        )

    def is_wanted(file: str) -> bool:
        return bool(matches(file, skipped)) and visible(file)

    return enter if len(steps) > 1 or "**" in steps else None, is_wanted


def _regex(steps: list[str]) -> str:
    pieces = []
    for at, step in enumerate(steps, 1):
        last = at == len(steps)
        if step == "**":
            pieces.append(".+" if last else "(?:[^/]+/)*")
        else:
            stem, dot, ending = step.rpartition(".") if last else (step, "", "")
            pieces.append(_step(stem + dot) + f"(?i:{_step(ending)})" + ("" if last else "/"))
    return "".join(pieces)


def _step(text: str) -> str:
    """What lies between two stars is taken where it first matches, so that many stars cannot take for ever."""
    runs = [""]
    for token in re.findall(r"\[[^\]]+\]|\*+|.", text, re.S):
        if token[0] == "*":
            runs.append("")
        else:
            runs[-1] += "[^/]" if token == "?" else translate(token).removesuffix(r"\Z").removesuffix(r"\z")
    return runs[0] + "".join(f"(?>[^/]*?{run})" for run in runs[1:-1]) + (f"[^/]*{runs[-1]}" if runs[1:] else "")


def _is_visible(path: str) -> bool:
    return not path.rpartition("/")[2].startswith((".", "~$"))


def _is_part_folder(folder: str) -> bool:
    return _is_part(folder) or "=" in folder.rpartition("/")[2]


def _is_part(path: str) -> bool:
    """Leaves out what other tools put beside their parts, such as _SUCCESS, and what is still being copied."""
    return not path.rpartition("/")[2].startswith((".", "~$", "_")) and not path.endswith(_UNFINISHED)
