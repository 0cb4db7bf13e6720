"""Turns a file as it is stored into plain bytes, and its text into UTF-8."""

import gzip
import re
import shutil
import zlib
from pathlib import Path
from typing import BinaryIO, cast

from planner.formats import Compression
from workbench.connectors.files.survey import BadFile

_BLOCK = 1 << 20
_READ = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# These are known only so that they can be refused: a few words do not tell them apart.
_TO_BE_NAMED = (*(f"cp125{page}" for page in (0, 1, 3, 4, 5, 6, 7)), "cp932", "gb18030", "cp949", "cp850", "mac_roman")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{2,}")
_WIDE = re.compile(rb"\xff\xfe|\xfe\xff|.{0,3}\0", re.S)
_ALIKE = bytes(range(128)) + "€‘’“”–—°µ®«»ÁÄÇÉËÍÓÖÚÜßáâäçéëíîóôöúü".encode("cp1252")  # in cp1250 and cp1254 too


def open_packed(path: Path, compression: Compression | None, mode: str = "rb") -> BinaryIO:
    if compression == "gzip":
        return cast(BinaryIO, gzip.GzipFile(path, mode, compresslevel=4, mtime=0))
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


def encoding_of(name: str, path: Path) -> str:
    if (sample := _beyond_ascii(path)) is None:
        return "utf-8"
    import chardet

    found = chardet.detect(
        sample, compat_names=False, include_encodings=_READ + _TO_BE_NAMED, empty_input_encoding="cp1252"
    )["encoding"]
    if found and found in _READ:
        return found
    word, other = sample.partition(b"\n")[0][:30], found or "cp1250"
    readings = " and ".join(f"{word.decode(each, 'replace')!r} in {each}" for each in ("cp1252", other))
    fix = "Name its encoding, as in `format: {encoding: cp1252}`."
    raise BadFile(name, f"is not UTF-8, and its encoding is in doubt: it holds {readings}", fix)


def _beyond_ascii(path: Path) -> bytes | None:
    """The first words that can tell an encoding, without the digits and English names that would drown them."""
    with path.open("rb") as file:
        if _WIDE.match(file.peek()):  # such characters cannot be cut at a byte
            return file.read(_BLOCK)
        while (block := file.read(_BLOCK)) and block.isascii():
            pass
        block += file.read(_BLOCK) + file.readline(_BLOCK)
    if not block:
        return None
    if not (text := block.decode(errors="ignore")).isascii():  # a stray byte then fails the reading, with its line
        return re.sub(r"[\0-\x7f]+", " ", text)[:100].encode()
    return b"".join(word + b"\n" for word in dict.fromkeys(_WORD.findall(block)) if word.translate(None, _ALIKE))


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
        name, f"is not text in {encoding}", "Name its encoding, as in `format: {encoding: windows-1252}`.", line
    )
