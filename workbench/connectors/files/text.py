"""Turns a file as it is stored into plain bytes, and its text into UTF-8."""

import codecs
import gzip
import re
import shutil
import zlib
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

from planner.formats import Compression
from workbench.connectors.files.survey import BadFile

_BLOCK = 1 << 20
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# These are known only so that they can be refused: a few words do not tell them apart.
_TO_BE_NAMED = (*(f"cp125{page}" for page in (0, 1, 3, 4, 5, 6, 7)), "cp932", "gb18030", "cp949", "cp850", "mac_roman")
_CLEAR_FACTOR, _NOISE = 3, 0.005  # of chardet's scores: a lone £ or è scores a little higher as Ł or č
# Polish and Turkish letters as Windows-1252 would have them, which chardet takes for no worse than their true reading.
_NOT_WESTERN = re.compile(
    r"[a-zó]{3}[³¹]|[a-zó][³¹¿Ÿ][a-zó]|[£¯][a-zó]{2}|[a-z]ñ(?![aeiouyáéíóúAEIOU])|ê[dct]z|[ýÝþÞð]".encode("cp1252")
)
_FIELD = re.compile(rb'[^,;"\0-\x1f]+')
_WIDE = re.compile(rb"\xff\xfe|\xfe\xff|.{0,3}\0", re.S)
_SAMPLED_FIELDS = 24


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
    """One of the usual encodings, unless chardet clearly prefers another that gives other text."""
    if not (sample := _beyond_ascii(path)):
        return "utf-8"
    import chardet

    read = _UNICODE if _NOT_WESTERN.search(sample) else (*_UNICODE, "cp1252")
    ranked = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=read + _TO_BE_NAMED
    )
    best = ranked[0]["encoding"] or "cp1250"
    for each in ranked:
        if (encoding := each["encoding"]) and encoding in read:
            is_close = _CLEAR_FACTOR * each["confidence"] + _NOISE >= ranked[0]["confidence"]
            if is_close or sample.decode(encoding, "replace") == sample.decode(best, "replace"):
                return encoding
    field = sample.partition(b"\n")[0][:30]
    readings = " and ".join(f"{field.decode(each, 'replace')!r} in {each}" for each in ("cp1252", best))
    fix = f"Name its encoding, as in `format: {{encoding: {best}}}`."
    raise BadFile(name, f"is not UTF-8, and its encoding is in doubt: it holds {readings}", fix)


def _beyond_ascii(path: Path) -> bytes:
    """The first fields that can tell an encoding, without the digits and English names that would drown them."""
    with path.open("rb") as file:
        if _WIDE.match(file.peek()):  # such characters cannot be cut at a byte
            return file.read(_BLOCK)
        while (block := file.read(_BLOCK)) and block.isascii():
            pass
        block += file.read(_BLOCK) + file.readline(_BLOCK)
    accents = re.sub(r"[\0-\x7f]+", "", block.decode(errors="replace"))
    if accents.count("\ufffd") <= 0.9 * len(accents):  # UTF-8, whose stray bytes then fail the reading with their line
        return codecs.BOM_UTF8 if block.startswith(codecs.BOM_UTF8) else b""
    fields = dict.fromkeys(field for field in _FIELD.findall(block) if not field.isascii())
    return b"".join(field + b"\n" for field in islice(fields, _SAMPLED_FIELDS))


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
