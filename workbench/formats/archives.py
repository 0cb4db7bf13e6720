"""This module chooses the members of a zip archive that a source reads, and limits what they unpack to."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from planner.diagnostics import Problem, suggest
from planner.formats import type_of
from workbench.formats.limits import within_limits

MAX_MEMBERS = 10_000
MAX_RATIO, ANY_RATIO_SIZE = 200, 1 << 30  # Past this size, an archive may unpack to at most this ratio.

_HIDDEN = re.compile(r"(?:^|/)(?:__MACOSX/|\.(?!\.?/)|~\$|_SUCCESS$)")
_NOTES = re.compile(r"(?:^|/)(?:read_?me|licen[cs]e|copyright|changelog)(?:\.txt)?$", re.I)
_MOST_NAMED = 5


def members(path: Path, pattern: str | None, target: Callable[[], Path]) -> Iterator[tuple[str, Path]]:
    """Unpacks the members one by one. Each goes to a path of ours, so its own name never reaches the disk."""
    try:
        with zipfile.ZipFile(path) as archive:
            chosen = _chosen([each for each in archive.infolist() if not each.is_dir()], pattern)
            _check_limits(chosen, path.stat().st_size)
            for member in chosen:
                if member.flag_bits & 1:
                    raise Problem(f"its member {member.filename} is encrypted", "Unpack it first.")
                with archive.open(member) as packed, (unpacked := target()).open("wb") as plain:
                    blocks = iter(partial(packed.read, 1 << 20), b"")
                    plain.writelines(within_limits(blocks, type_of(member.filename), member.compress_size))
                yield member.filename, unpacked
    except NotImplementedError as error:
        raise Problem(f"is packed in a way that cannot be read ({error})", "Unpack it first.") from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeError) as error:
        raise Problem(f"is not a whole zip archive ({error})", "Copy it again.") from None


def _chosen(every: list[zipfile.ZipInfo], pattern: str | None) -> list[zipfile.ZipInfo]:
    shown = sorted((each for each in every if not _HIDDEN.search(each.filename)), key=lambda each: each.filename)
    if pattern is not None:
        found = [each for each in every if each.filename == pattern]
        if found := found or [each for each in shown if fnmatchcase(each.filename.casefold(), pattern.casefold())]:
            return found
        raise Problem(f"has no member '{pattern}'", suggest(pattern, (each.filename for each in shown), "members"))
    tables = [each for each in shown if not _is_note(each.filename)] or shown
    if len(tables) > 1:
        names = ", ".join(each.filename for each in tables[:_MOST_NAMED]) + ", ..." * (len(tables) > _MOST_NAMED)
        fix = 'Name one as `format: {member: NAME}`, or combine several by a pattern, as in `member: "*.csv"`.'
        raise Problem(f"has several members: {names}", fix)
    return tables


def _is_note(name: str) -> bool:
    """Returns whether a member is what people add to describe their data."""
    return name.lower().endswith((".md", ".pdf", ".html", ".rst", ".docx")) or bool(_NOTES.search(name))


def _check_limits(chosen: list[zipfile.ZipInfo], size: int) -> None:
    """The sizes that an archive states can be trusted here, because zipfile unpacks no more than those."""
    if len(chosen) > MAX_MEMBERS:
        raise Problem(f"has more than the limit of {MAX_MEMBERS:,} members", "Unpack it first.")
    if sum(each.file_size for each in chosen) > max(ANY_RATIO_SIZE, MAX_RATIO * size):
        limit = f"{ANY_RATIO_SIZE >> 30} GB or {MAX_RATIO} times its size"
        raise Problem(f"unpacks to more than the limit of {limit}", "Unpack it first.")
