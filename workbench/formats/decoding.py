"""This module turns a file as it is stored into plain bytes, and its text into UTF-8."""

import codecs
import gzip
import re
import shutil
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from planner.formats import Compression, FileFormat, encoding_named
from workbench.formats.limits import within_limits
from workbench.formats.schema import BadFile

_BLOCK = 1 << 20
_MARKS = {  # UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_DECLARATION = re.compile(rb"<\?xml[^>]*\sencoding\s*=\s*[\"']([\w.:-]+)")
_WIDE = re.compile(rb"(?:[^\0]\0){2}|\0[^\0]\0|.\0\0\0|\0\0", re.S)  # It finds wide letters that have no mark.
_OFFERED = (
    *(f"windows-125{page}" for page in "201345678"),
    *("iso-8859-15", "iso-8859-2", "cp850", "cp852", "cp866", "koi8-r", "mac-roman", "cp874"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949", "utf-8"),
)
_OFFERED_WIDE = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_EXCERPT = 72  # This many characters of a line are shown in each encoding.
_NAME_IT = "Name its encoding, as in `format: {encoding: %s}`."


def open_packed(path: Path, compression: Compression | None, mode: str = "rb") -> BinaryIO:
    if compression == "gzip":
        return cast(BinaryIO, gzip.GzipFile(path, mode, compresslevel=4, mtime=0))
    if compression == "zstd":
        import pyarrow as pa

        stream = pa.input_stream if mode == "rb" else pa.output_stream
        return cast(BinaryIO, stream(str(path), compression="zstd"))
    return cast(BinaryIO, path.open(mode))


def unpack(name: str, source: Path, format: FileFormat, target: Path) -> None:
    def read(packed: BinaryIO) -> bytes:
        try:
            return packed.read(_BLOCK)
        except (OSError, EOFError, zlib.error) as error:
            raise BadFile(name, f"is not a whole {format.compression} file ({error})", "Copy it again.") from None

    with open_packed(source, format.compression) as packed, target.open("wb") as plain:
        plain.writelines(within_limits(iter(partial(read, packed), b""), format.type, source.stat().st_size))


def encoding_of(name: str, path: Path, of_source: str | None, of_connection: str | None) -> str:
    """Returns the encoding of a byte-order mark, the source, an XML declaration or the connection, or else UTF-8.

    The source comes before the declaration, so that a file which declares the wrong encoding can still be read.
    """
    with path.open("rb") as file:
        start = file.read(256)
    if named := next((encoding for mark, encoding in _MARKS.items() if start.startswith(mark)), of_source):
        return named
    if wide := next((each for each in _OFFERED_WIDE if start.startswith("<?xml".encode(each))), None):
        return wide
    is_ebcdic = start.startswith("<?xml".encode("cp037"))
    if declared := _DECLARATION.match(start.decode("cp037").encode() if is_ebcdic else start):
        try:
            return encoding_named(declared[1].decode())
        except ValueError:
            raise BadFile(name, f"declares the unknown encoding {declared[1].decode()}", _NAME_IT % "utf-8") from None
    encoding = of_connection or "utf-8"
    if _WIDE.match(start) and not encoding.startswith(("utf-16", "utf-32")):
        wide = "utf-16-le" if start[0] else "utf-16-be"
        error = BadFile(name, f"is not text in {encoding}, since it starts with null bytes", _NAME_IT % wide, 1)
        raise _with_choices(error, start, _OFFERED_WIDE)
    return encoding


def recode(name: str, source: Path, encoding: str, target: Path) -> None:
    try:
        with source.open(encoding=encoding, newline="") as text, target.open("w", encoding="utf-8", newline="") as out:
            shutil.copyfileobj(text, out, _BLOCK)
    except UnicodeError:
        raise undecodable(name, source, encoding) from None


def undecodable(name: str, path: Path, encoding: str) -> BadFile:
    """Returns the error for bytes that do not fit. It names their line, and shows it in other encodings."""
    number, line = _first_undecodable(path, encoding)
    error = BadFile(name, f"is not text in {encoding}", _NAME_IT % "windows-1252", number)
    return _with_choices(error, line, _OFFERED)


def _first_undecodable(path: Path, encoding: str) -> tuple[int | None, bytes]:
    """Returns the number and the bytes of the first line that the encoding cannot read."""
    is_wide = encoding.startswith(("utf-16", "utf-32"))
    errors, undecoded = ("replace", "\ufffd") if is_wide else ("surrogateescape", "[\udc80-\udcff]")
    with suppress(UnicodeError), path.open(encoding=encoding, errors=errors) as text:
        for number, line in enumerate(text, 1):
            if not line.isascii() and re.search(undecoded, line):
                return number, b"" if is_wide else line.encode(encoding.removesuffix("-sig"), errors)
    return None, b""


def _with_choices(error: BadFile, line: bytes, encodings: tuple[str, ...]) -> BadFile:
    choices = []
    for encoding in encodings if line else ():
        with suppress(UnicodeError):
            text = line.decode(encoding).splitlines()[0]
            first = next((at for at, character in enumerate(text) if not character.isascii()), 0)
            shown = text[max(first - _EXCERPT // 3, 0) :][:_EXCERPT]
            choices.append((encoding, "".join(each if each.isprintable() else " " for each in shown)))
    error.diagnostics = (replace(error.diagnostics[0], field=("format", "encoding"), choices=tuple(choices)),)
    return error
