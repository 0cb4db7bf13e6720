"""What a file may hold. docs/limits.md states these."""

from typing import BinaryIO

from planner.diagnostics import Problem

MAX_COLUMNS = 20_000
MAX_ROW_SIZE = 64 << 20
MAX_PARTITIONS = 100_000
MAX_DOCUMENT = 512 << 20
MAX_UNPACKED, MAX_CELLS = 2 << 30, 50_000_000  # of a workbook, and of its sheet


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise Problem(f"has more than the limit of {MAX_COLUMNS:,} columns")


def rest_of_line(file: BinaryIO, so_far: int = 0) -> bytes:
    """Where lines end in a bare carriage return, the rest of the file."""
    line = file.readline(MAX_ROW_SIZE - so_far)
    if so_far + len(line) < MAX_ROW_SIZE or line.endswith(b"\n"):
        return line
    if b"\r" not in line:
        raise Problem(f"has a line that is longer than the limit of {MAX_ROW_SIZE >> 20} MB")
    return line + file.readline()
