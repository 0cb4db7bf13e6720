"""This module recognises Delta Lake, Iceberg and Hudi tables, whose folders also hold outdated files."""

import posixpath
import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from workbench.base.errors import RunError
from workbench.connectors.files.stores.base import Store
from workbench.plugin.files import StoredFile, single_slashes

# Each kind of table is known by a subfolder: the kind's name, and its type of connection.
MARKERS = {"_delta_log": ("a Delta Lake", "delta"), "metadata": ("an Iceberg", "iceberg"), ".hoodie": ("a Hudi", None)}
_DATA_ENDINGS = (".parquet", ".orc", ".avro")
_IN_A_MARKER = re.compile("|".join(f"{re.escape(name)}/" for name in MARKERS)).search


def refuse_lake_tables(store: Store, files: Sequence[StoredFile], base: str, markers: Collection[str]) -> None:
    """Raises if any of the files belongs to such a table.

    The files were found in `base` or below it, and the search passed the folders `markers` on its way. Only the folders
    from `base` upwards cost further requests.
    """
    suspects = [single_slashes(path) for path, *_ in files if path.endswith(_DATA_ENDINGS) or _IN_A_MARKER(path)]
    if not suspects:
        return
    steps = base.split("/") if base else []
    above = ("/".join(steps[:depth]) for depth in range(len(steps) + 1))
    for marker in sorted({*markers, *(posixpath.join(folder, name) for folder in above for name in MARKERS)}):
        table, name = posixpath.split(marker)
        if any(path.startswith(table and f"{table}/") for path in suspects) and _is_marker(store, marker):
            kind, type = MARKERS[name]
            place = f"'{table}'" if table else "the connection's folder"
            fix = f"Read it through a connection of `type: {type}`." if type else "Export the table to plain files."
            raise RunError(
                f"{place} is {kind} table, so its files may hold rows that were deleted or replaced",
                fix,
            )


def _is_marker(store: Store, folder: str) -> bool:
    with suppress(PermissionError):  # The user may be allowed to list only the folder that is read.
        if posixpath.basename(folder) == "metadata":
            return any(".metadata.json" in file.path for file in store.walk(folder, None))
        return store.is_folder(folder)
    return False
