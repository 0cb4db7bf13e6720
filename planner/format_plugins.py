"""This module defines how a file format declares itself, and finds the formats that are installed."""

from dataclasses import dataclass

from planner.definition import Definition
from planner.registry import Registry


@dataclass(frozen=True, slots=True)
class Format:
    """A file format. A function is named as `module:function`, and is imported when it is first called."""

    endings: tuple[str, ...]  # The files that a target writes get the first one.
    reader: str  # It takes a ReadRequest, and returns a FileSchema or yields several, each with its file.
    writer: str | None = None  # It takes a path, the columns, their Arrow batches and the FileFormat.
    options: type[Definition] | None = None  # Its fields, which need defaults, become fields of FileFormat.
    implied_by: str | None = None  # A source that sets this option is of this format.
    is_text: bool = False  # The reader gets the file in UTF-8, whatever its encoding was.
    has_types: bool = False  # A file tells a number from its text.
    embeds_json: bool = False  # A column of JSON text keeps its structure, instead of becoming a string.
    prints_nested_as_json: bool = False
    holds_nested_binary: bool = False
    container_magic: bytes = b""  # A format that compresses inside the file is recognised by these first bytes.
    row_ends: bytes = b""  # Unpacking stops at a row that is too long. A row ends with one of these bytes.
    unpack_check: str | None = None  # It takes and yields the blocks being unpacked, and raises past a limit.
    stored_options: str | None = None  # It takes a FileSchema, and returns the options that write such a file again.
    rank: int = 100  # Formats are listed in this order, and the first of two that share an ending has it.


FORMAT_PLUGINS = Registry("flow_workbench.formats", Format, "format")
