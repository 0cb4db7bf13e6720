"""This module reads the names of tables as users write them."""

import re
from collections.abc import Collection, Iterable

from planner.diagnostics import Problem

Path = tuple[str, ...]

_PART = re.compile(r'"((?:[^"]|"")*)"(?=\.|$)|`((?:[^`]|``)*)`(?=\.|$)|([^.]+)')


def split_name(name: str) -> Path:
    """`sales."net.amt"` has the parts `sales` and `net.amt`."""
    return tuple(
        double.replace('""', '"') or back.replace("``", "`") or bare for double, back, bare in _PART.findall(name)
    )


def spell_name(path: Iterable[str]) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' if re.search('[."`]', part) else part for part in path)


def last_parts(name: str) -> list[str]:
    """Returns what the table itself may be called, since a dot can belong to its name."""
    return [name, *split_name(name)[-1:]]


def find_table(name: str, tables: Collection[tuple[Path, bool]]) -> Path | None:
    """Returns the path that a name means. Each path says whether it needs no schema. The exact spelling wins."""
    for fold in (str, str.casefold):
        for parts in (split_name(name), (name,)):
            wanted = list(map(fold, parts))
            found = [
                path
                for path, is_visible in tables
                if list(map(fold, path[-len(parts) :])) == wanted and (is_visible or len(parts) > 1)
            ]
            if len(found) > 1:
                spellings = " or ".join(sorted(map(spell_name, found)))
                raise Problem(f"'{name}' could be {spellings}", "Write the one that you mean exactly.")
            if found:
                return found[0]
    return None
