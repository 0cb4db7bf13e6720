"""Turns a file as it is stored into plain bytes, and its text into UTF-8."""

import codecs
import gzip
import shutil
import zlib
from pathlib import Path
from typing import BinaryIO, cast

from planner.formats import Compression
from workbench.connectors.files.survey import BadFile

_BLOCK = 1 << 20
# In a few words, other code pages cannot be told from this one; they take `format.encoding`.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def open_packed(path: Path, compression: Compression | None, mode: str = "rb") -> BinaryIO:
    if compression == "gzip":
        return cast(BinaryIO, gzip.GzipFile(path, mode, compresslevel=6, mtime=0))
    if compression == "zstd":
        import pyarrow as pa

        stream = pa.input_stream if mode == "rb" else pa.output_stream
        return cast(BinaryIO, stream(str(path), compression="zstd"))
    return cast(BinaryIO, path.open(mode))


def unpack(name: str, source: Path, compression: Compression, target: Path) -> None:
    with open_packed(source, compression) as packed, target.open("wb") as plain:
        while True:
            try:
                block = packed.read(_BLOCK)
            except (OSError, EOFError, zlib.error) as error:
                raise BadFile(name, f"is not a whole {compression} file ({error})", "Copy it again.") from None
            if not block:
                return
            plain.write(block)


def encoding_of(path: Path) -> str:
    """Only the first stretch that is more than ASCII can tell."""
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            if not block.isascii() or b"\0" in block[:4]:
                import chardet

                start = next(
                    at
                    for at in range(0, len(block), 4096)
                    if at + 4096 >= len(block) or not block[at : at + 4096].isascii()
                )
                sample = (
                    (block + file.readline(_BLOCK))[start:][: 1 << 16] if b"\0" not in block[:4] else block[: 1 << 16]
                )
                return codecs.lookup(chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8").name
    return "utf-8"


def recode(name: str, source: Path, encoding: str, target: Path) -> None:
    try:
        with source.open(encoding=encoding, newline="") as text, target.open("w", encoding="utf-8", newline="") as out:
            shutil.copyfileobj(text, out, _BLOCK)
    except UnicodeError:
        raise undecodable(name, source, encoding) from None


def undecodable(name: str, path: Path, encoding: str) -> BadFile:
    with path.open(encoding=encoding, errors="replace") as text:
        line = next((number for number, content in enumerate(text, 1) if "\ufffd" in content), None)
    return BadFile(
        name, f"is not text in {encoding}", "Name its encoding, as in `format: {encoding: windows-1250}`.", line
    )
