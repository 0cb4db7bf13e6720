"""Surveys each version of a file once, and keeps the result, with any copy, in the workspace's cache."""

import hashlib
import json
import os
import shutil
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from planner.diagnostics import Problem
from planner.formats import FileFormat, Reading
from planner.types import parse_type
from workbench.connectors.files import text
from workbench.connectors.files.combining import declared_types
from workbench.connectors.files.stores import File, Store
from workbench.connectors.files.survey import BadFile, Dialect, Field, Job, Survey
from workbench.connectors.files.values.numbers import Digits
from workbench.durable import replace_file

_VERSION = 4  # of what is cached: a change to any reader's verdicts needs a new one
_WORTH_KEEPING = 64 << 10
_KEEP_SECONDS, _IN_USE_SECONDS, _KEEP_BYTES = 7 * 86_400, 6 * 3600, 2 << 30
_MOST_REMEMBERED = 50_000
_READERS = {
    "csv": "delimited",
    "tsv": "delimited",
    "json": "jsontext",
    "jsonl": "jsontext",
    "excel": "excel",
    "xml": "xmltext",
    "parquet": "columnar",
    "orc": "columnar",
    "avro": "columnar",
}
_TEXT = ("delimited", "jsontext")
_SURVEY, _DATA = "survey.json", "data"


@dataclass(frozen=True, slots=True)
class Surveyed:
    name: str
    path: Path  # what DuckDB reads
    survey: Survey


class Surveyor:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._known: dict[str, Surveyed] = {}
        self._locks = [threading.Lock() for _ in range(16)]
        self._pruned = 0.0

    def survey(self, store: Store, file: File, reading: Reading) -> Surveyed:
        file = file if file.version else store.stat(file.path) or file
        key = _key(store, file, reading)
        with self._locks[hash(key) % len(self._locks)]:
            found = self._known.get(key)
            if found is None or not (found.path == store.local(file.path) or _touch(found.path.parent)):
                found = self._load(store, file, key) or self._make(store, file, reading, key)
                if len(self._known) >= _MOST_REMEMBERED:
                    self._known.clear()
                self._known[key] = found
            return found

    def recall(self, store: Store, file: File, reading: Reading) -> Survey | None:
        folder = self._cache / _key(store, file, reading)
        with suppress(OSError, ValueError):
            os.utime(folder)
            return _survey_from(json.loads((folder / _SURVEY).read_bytes())["survey"])
        return None

    def remember(self, store: Store, file: File, reading: Reading, survey: Survey) -> None:
        """One that another machine made, and so without the data."""
        self._prune()
        kept = json.dumps({"has_data": False, "survey": _survey_to(survey)})
        replace_file(self._cache / _key(store, file, reading) / _SURVEY, kept.encode(), sync=False)

    def _load(self, store: Store, file: File, key: str) -> Surveyed | None:
        folder = self._cache / key
        try:
            kept = json.loads((folder / _SURVEY).read_bytes())
        except (OSError, ValueError):
            return None
        _touch(folder)
        path = folder / _DATA if kept["has_data"] else store.local(file.path)
        return Surveyed(file.path, path, _survey_from(kept["survey"])) if path and path.exists() else None

    def _make(self, store: Store, file: File, reading: Reading, key: str) -> Surveyed:
        work = _Workplace(self._cache)
        try:
            survey, path = _survey(store, file, reading, work)
            has_data = path.parent == work.folder
            if has_data or file.size >= _WORTH_KEEPING:
                self._prune()
                if has_data:
                    path.rename(work.path(_DATA))
                    path = self._cache / key / _DATA
                work.path(_SURVEY).write_text(json.dumps({"has_data": has_data, "survey": _survey_to(survey)}))
                work.keep_as(self._cache / key)
            return Surveyed(file.path, path, survey)
        finally:
            work.remove()

    def _prune(self) -> None:
        """Drops what was not used for a week, and then the oldest until the rest is small."""
        if (now := time.time()) - self._pruned < 3600:
            return
        self._pruned, total = now, 0
        with suppress(OSError):  # another process may be pruning too
            for used, folder in sorted(((each.stat().st_mtime, each) for each in self._cache.iterdir()), reverse=True):
                total += sum(file.lstat().st_size for file in folder.iterdir())
                unfinished = folder.name.startswith("tmp")
                if now - used > (_IN_USE_SECONDS if unfinished or total > _KEEP_BYTES else _KEEP_SECONDS):
                    shutil.rmtree(folder, ignore_errors=True)


class _Workplace:
    """A private folder that is made only if something is written."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self.folder: Path | None = None

    def path(self, name: str) -> Path:
        if self.folder is None:
            self._cache.mkdir(parents=True, exist_ok=True)
            self.folder = Path(tempfile.mkdtemp(dir=self._cache))
        return self.folder / name

    def keep_as(self, target: Path) -> None:
        assert self.folder
        for file in self.folder.iterdir():
            if file.name not in (_SURVEY, _DATA):
                file.unlink()
        if not (target / _SURVEY).exists() or (self.path(_DATA).exists() and not (target / _DATA).exists()):
            shutil.rmtree(target, ignore_errors=True)
        with suppress(OSError):  # another process was quicker, with the same result
            self.folder.rename(target)

    def remove(self) -> None:
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)


def _survey(store: Store, file: File, reading: Reading, work: _Workplace) -> tuple[Survey, Path]:
    try:
        format = (reading.format or _NO_FORMAT).of_file(file.path)
        reader = _READERS[format.type or ""]
        path = store.local(file.path)
        if path is None:
            store.download(file.path, path := work.path("download"))
        if format.compression in ("gzip", "zstd") and not _is_parquet(path):
            text.unpack(file.path, path, format.compression, path := work.path("unpacked"))
        is_text = reader in _TEXT or (reader == "xmltext" and format.encoding)  # XML declares its own
        encoding = format.encoding or text.encoding_of(file.path, path) if is_text else None
        if encoding and encoding not in ("utf-8", "utf-8-sig"):
            text.recode(file.path, path, encoding, path := work.path("recoded"))
        job = Job(
            file.path,
            path,
            format,
            partial(declared_types, reading=reading),
            reading.rejects,
            partial(work.path, "copy"),
        )
        survey: Survey = import_module(f"workbench.connectors.files.readers.{reader}").survey(job)
        if not str(path).isprintable() or "\\" in str(path):  # names that DuckDB cannot open
            work.path("link").symlink_to(path)
            path = work.path("link")
    except Problem as problem:
        raise BadFile(file.path, problem.diagnostic.message, problem.diagnostic.fix) from None
    return replace(survey, encoding=encoding), work.path("copy") if survey.copied or survey.relined else path


_NO_FORMAT = FileFormat.model_construct()


def _is_parquet(path: Path) -> bool:
    """For Parquet, `compression` may name what is used inside the file."""
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _key(store: Store, file: File, reading: Reading) -> str:
    asked = (reading.format, reading.rules, reading.schema, reading.drift, reading.rejects)
    return hashlib.sha256(repr((_VERSION, store.identity, file, _text_of(asked))).encode()).hexdigest()[:32]


@lru_cache(64)
def _text_of(asked: object) -> str:
    return repr(asked)


def _touch(folder: Path) -> bool:
    try:
        os.utime(folder)
    except OSError:
        return False
    return True


def _survey_to(survey: Survey) -> dict[str, Any]:
    fields = [asdict(field) | {"type": str(field.type)} for field in survey.fields]
    return asdict(replace(survey, fields=())) | {"fields": fields}


def _survey_from(kept: dict[str, Any]) -> Survey:
    fields = tuple(
        Field(
            each["name"],
            parse_type(each["type"]),
            each["spelling"],
            each["padded"],
            each["digits"] and Digits(**each["digits"]),
            each["doubt"] and tuple(each["doubt"]),
        )
        for each in kept["fields"]
    )
    dialect = kept["dialect"] and Dialect(**kept["dialect"] | {"nulls": tuple(kept["dialect"]["nulls"])})
    kept |= {"fields": fields, "dialect": dialect, "misfit": kept["misfit"] and tuple(kept["misfit"])}
    return Survey(**kept)
