"""Which files an entity names: one file, a folder of parts, or a pattern."""

import posixpath
import re
from fnmatch import translate
from urllib.parse import quote, unquote

from planner.formats import is_folder
from workbench.connectors.files.stores import File, Store
from workbench.errors import RunError

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_WILDCARD = re.compile(r"[*?\[]")
_UNFINISHED = (".tmp", ".part", ".partial", ".crdownload", ".filepart", ".crc")


def inside(entity: str) -> str:
    """An entity as a plain path below the connection's root, with no `..`: a value in it may not leave its folder."""
    path = posixpath.normpath(entity)
    if path.startswith("/") or ".." in entity.split("/") or "\0" in path:
        fix = "Name it without `..`, on a connection whose `path` holds it."
        raise RunError(f"'{entity}' may lie outside the connection's folder", fix)
    return "" if path == "." else path


def find(store: Store, entity: str, literal: bool = False) -> list[File]:
    """In the order of their names. Only its exact name finds a hidden file."""
    path = inside(entity)
    if path and not is_folder(entity) and (file := store.stat(path)):
        return [file]
    base = path if literal else base_of(entity)
    if base == path:
        files = store.walk(base, lambda folder: _is_part(folder) or "=" in folder.rpartition("/")[2])
        return sorted(file for file in files if _is_part(file.path))
    steps = path.removeprefix(base).strip("/").split("/") + ["**"] * is_folder(entity)
    skipped = len(base) + bool(base)
    matches = re.compile(_regex(steps), re.S).fullmatch

    def enter(folder: str) -> bool:
        return not folder.rpartition("/")[2].startswith(".") and (
            "**" in steps or folder[skipped:].count("/") < len(steps) - 1
        )

    files = store.walk(base, enter if len(steps) > 1 or "**" in steps else None)
    visible = _is_part if steps[-1] in ("*", "**") else _is_visible
    return sorted(file for file in files if matches(file.path, skipped) and visible(file.path))


def base_of(entity: str) -> str:
    """The folder above an entity's first wildcard, or else the entity itself."""
    path = inside(entity)
    wildcard = _WILDCARD.search(path)
    return path[: wildcard.start()].rpartition("/")[0] if wildcard else path


def partitions_of(path: str, base: str) -> dict[str, str | None]:
    """The values in folder names such as `year=2024`, below the entity's own folder."""
    folders = (folder.partition("=") for folder in path.removeprefix(base).split("/")[:-1])
    return {
        unquote(key): None if text == _NULL_PARTITION else unquote(text) for key, sign, text in folders if key and sign
    }


def partition_folder(key: str, text: str | None) -> str:
    """Slashes are escaped and the key comes first, so no value can name another folder."""
    escaped = (
        _NULL_PARTITION if text is None else "%5F" + text[1:] if text == _NULL_PARTITION else quote(text, safe=" ")
    )
    return f"{quote(key, safe=' ').replace('.', '%2E')}={escaped}"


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


def _is_part(path: str) -> bool:
    """Leaves out what other tools put beside their parts, such as _SUCCESS, and what is still being copied."""
    return not path.rpartition("/")[2].startswith((".", "~$", "_")) and not path.endswith(_UNFINISHED)
