"""File formats, their options, and all else that decides which rows a source of files gives."""

import codecs
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from planner.definition import Definition
from planner.diagnostics import Problem
from planner.facts import Entity
from planner.types import BIGINT, STRING, DataType

FormatName = Literal["csv", "tsv", "json", "jsonl", "parquet", "excel", "xml", "avro", "orc"]
Compression = Literal["none", "gzip", "zstd"]

# A format's first ending is the one that written parts get.
FORMAT_ENDINGS: dict[FormatName, tuple[str, ...]] = {
    "csv": (".csv", ".txt"),
    "tsv": (".tsv", ".tab"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet", ".pq"),
    "excel": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "xml": (".xml",),
    "avro": (".avro",),
    "orc": (".orc",),
}
COMPRESSION_ENDINGS: dict[Compression, tuple[str, ...]] = {"gzip": (".gz", ".gzip"), "zstd": (".zst", ".zstd")}
READ_ONLY: tuple[FormatName, ...] = ("avro", "orc")

# What a source that sets rows aside gains. The reason is null for a good row.
REJECT_FILE, REJECT_LINE, REJECT_REASON, REJECT_RECORD = "_file", "_line", "_reason", "_record"
REJECT_COLUMNS = {REJECT_FILE: STRING, REJECT_LINE: BIGINT, REJECT_REASON: STRING, REJECT_RECORD: STRING}
AS_WRITTEN = "_workbench_as_written"  # after a column's name, asks a scan for the text that it was inferred from

_DELIMITERS = {"\\t": "\t", "tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


class FileFormat(Definition):
    """How files are read or written. What is left out is taken from the file's name and content."""

    type: FormatName | None = None
    """The format, where the file's ending does not tell."""
    compression: Compression | None = None
    """Where the file's ending does not tell."""
    encoding: str | None = None
    """Of text, such as `utf-8` or `windows-1252`."""
    delimiter: str | None = None
    """The character between fields, or `tab`."""
    quote: Annotated[str, Field(max_length=1)] = '"'
    """The character around fields; empty if fields are never quoted."""
    header: bool = True
    """Whether a row names the columns. Without one they are `column1`, `column2` and so on."""
    skip: Annotated[int, Field(ge=0)] | None = None
    """The number of lines above the header."""
    footer: Annotated[int, Field(ge=0)] | None = None
    """The number of rows below the data, such as totals."""
    empty_rows: Literal["skip", "keep"] | None = None
    """Whether a row without any value is a row of nulls. By default only in a file of one column."""
    nulls: tuple[str, ...] = ()
    """Texts that stand for null, such as `NA`. The first is the one written."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """The order of day, month and year in dates such as 01/02/2024."""
    infer: bool = True
    """With false, a column of a text format is a string unless `schema` names it."""
    sheet: str | None = None
    """Excel: the sheet's name."""
    records: str | None = None
    """JSON: the dotted path to the list of records. XML: the name of a record's element."""
    part_name: Annotated[str, Field(pattern=r"^[^./_\x00][^/\x00]*$")] | None = None
    """Of the file that a run adds to a folder, without its ending. By default a new one each time."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"type": data} if isinstance(data, str) else data

    @field_validator("type", mode="before")
    @classmethod
    def _from_ending(cls, name: Any) -> Any:
        return (_by_ending(f".{name}", FORMAT_ENDINGS) or name.lower()) if isinstance(name, str) else name

    @field_validator("nulls", mode="before")
    @classmethod
    def _listed(cls, texts: Any) -> Any:
        return (texts,) if isinstance(texts, str) else texts

    @field_validator("delimiter")
    @classmethod
    def _one_character(cls, text: str | None) -> str | None:
        text = text and _DELIMITERS.get(text.lower(), text)
        if text is not None and (len(text) != 1 or text in '\r\n"' or not text.isascii()):
            raise ValueError("a delimiter is one ASCII character, such as ; or tab")
        return text

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")  # base64 and rot13 are codecs too
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"'{name}' is not an encoding; utf-8, utf-16 and windows-1252 are common") from None

    def of_file(self, name: str) -> "FileFormat":
        """This format with the type and compression that a file's name implies, where they were left out."""
        compression = _by_ending(name, COMPRESSION_ENDINGS)
        type = self.type or _by_ending(name.rpartition(".")[0] if compression else name, FORMAT_ENDINGS)
        if type is None:
            raise Problem(
                f"the ending of '{name}' names no format",
                f"Set `format` to one of: {', '.join(FORMAT_ENDINGS)}.",
                field=("format",),
            )
        return self.model_copy(update={"type": type, "compression": self.compression or compression or "none"})

    def of_target(self, entity: str) -> "FileFormat":
        """The format in which a target is written. A folder's parts are Parquet unless told otherwise."""
        format = self.of_file("part.parquet" if is_folder(entity) else entity)
        if format.type in READ_ONLY:
            raise Problem(f"{format.type} files can be read but not written", "Write Parquet.", field=("format",))
        return format

    @property
    def ending(self) -> str:
        """Of a part written in this format. Parquet compresses inside the file."""
        packed = COMPRESSION_ENDINGS.get(self.compression or "none") if self.type != "parquet" else None
        return FORMAT_ENDINGS[self.type or "parquet"][0] + (packed[0] if packed else "")


@dataclass(frozen=True, slots=True)
class Reading:
    """What a source asks of its files or its REST path, beyond their name."""

    format: FileFormat | None = None
    rules: tuple[Hashable, ...] = ()  # the column rules that go by name alone, applied to each file
    schema: tuple[tuple[str, DataType], ...] = ()  # by the names after the rules
    drift: bool = True  # without it, `schema` is the locked shape
    file_name_column: str | None = None
    rejects: bool = False  # a row that does not fit comes with REJECT_COLUMNS instead of failing the read
    files: tuple[str, ...] | None = None  # exactly these paths below the connection, in place of the pattern

    @classmethod
    def of(cls, entity: Entity) -> "Reading":
        return entity.reading if isinstance(entity.reading, Reading) else cls()


def is_folder(entity: str) -> bool:
    return entity.endswith("/")


def _by_ending(name: str, endings: dict[Any, tuple[str, ...]]) -> Any:
    return next((key for key, known in endings.items() if name.lower().endswith(known)), None)
