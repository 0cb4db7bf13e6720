"""What a file may hold. docs/limits.md states these."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from planner.diagnostics import Problem

MAX_COLUMNS = 20_000
MAX_ROW_SIZE = 64 << 20
MAX_PARTITIONS = 100_000
MAX_DOCUMENT = 512 << 20
MAX_BLOCK = 256 << 20  # of Avro, unpacked
MAX_UNPACKED, MAX_CELLS = 2 << 30, 50_000_000  # of a workbook, and of its sheet
MAX_EXPANSION = 1_100  # gzip cannot pack tighter, so only a file of next to no content is refused

_HEAD = 64 << 10
_JSON_RECORDS = re.compile(rb"\[\s*\{|\}\s*\n\s*\{|\]\s*\n\s*\[")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise Problem(f"has more than the limit of {MAX_COLUMNS:,} columns")


def oversized_document() -> Problem:
    fix = "Save it as JSON Lines, which has no limit."
    return Problem(f"is larger than the limit of {MAX_DOCUMENT >> 20} MB for one JSON document", fix)


def within_limits(blocks: Iterable[bytes], format: str | None, packed_size: int) -> Iterator[bytes]:
    """Passes on the blocks of a file that is being unpacked, and stops before one that a reader would refuse."""
    is_json = format in ("json", "jsonl")
    ends = b"}]" if is_json else b">" if format == "xml" else b"\n\r" if format in ("csv", "tsv") else b""
    head, size, unended = b"", 0, 0
    for block in blocks:
        head += block[: _HEAD - len(head)]
        size += len(block)
        last = max(map(block.rfind, ends), default=len(block))
        unended = unended + len(block) if last < 0 else len(block) - last
        if is_json and size > MAX_DOCUMENT and (unended > MAX_ROW_SIZE or not _begins_with_records(head)):
            raise oversized_document()
        if not is_json and unended > MAX_ROW_SIZE:
            raise Problem(f"has a row that is longer than the limit of {MAX_ROW_SIZE >> 20} MB")
        check_expansion(size, packed_size)
        yield block


def check_expansion(size: int, packed_size: int) -> None:
    if size > max(MAX_DOCUMENT, MAX_EXPANSION * packed_size):
        limit = f"{MAX_DOCUMENT >> 20} MB and {MAX_EXPANSION:,} times its size"
        raise Problem(f"unpacks to more than the limit of {limit}", "If that is as intended, store it uncompressed.")


def _begins_with_records(head: bytes) -> bool:
    """A first record that fills the whole head may be a long line of JSON Lines."""
    head = head.replace(b"\0", b"")  # as UTF-16 has between its letters
    return bool(_JSON_RECORDS.search(head)) or (b"\n" not in head and b"{" in head[:4])


def rest_of_line(file: BinaryIO, so_far: int = 0) -> bytes:
    """Where lines end in a bare carriage return, the rest of the file."""
    line = file.readline(MAX_ROW_SIZE - so_far)
    if so_far + len(line) < MAX_ROW_SIZE or line.endswith(b"\n"):
        return line
    if b"\r" not in line:
        raise Problem(f"has a line that is longer than the limit of {MAX_ROW_SIZE >> 20} MB")
    return line + file.readline()
