"""Surveyed files as one table, and the DuckDB query that reads it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from sqlglot import exp

from planner.columns.column import Column
from planner.facts import Table, TableColumn
from planner.formats import REJECT_COLUMNS, REJECT_FILE, REJECT_LINE, REJECT_REASON, REJECT_RECORD, FileFormat, Reading
from planner.types import BIGINT, STRING, VOID, DataType, Kind
from workbench.connectors.files import sql
from workbench.connectors.files.combining import combine, declared_types, match_names, widens, without_void
from workbench.connectors.files.patterns import partitions_of
from workbench.connectors.files.sql import Node, call, cast, column, listed
from workbench.connectors.files.survey import LINE, REASON, RECORD, BadFile, Dialect, Field, stored
from workbench.connectors.files.surveyor import Surveyed
from workbench.connectors.files.values.profile import BLANKS, Profile
from workbench.connectors.files.values.spellings import named
from workbench.errors import RunError

if TYPE_CHECKING:
    import duckdb

_NOTES = {REJECT_LINE: LINE, REJECT_REASON: REASON, REJECT_RECORD: RECORD}


@dataclass(frozen=True, slots=True)
class _Part:
    file: Surveyed
    fields: tuple[Field, ...]  # the file's own, and then those in its folders' names
    partitions: tuple[str | None, ...]


class Source:
    def __init__(self, files: Sequence[Surveyed], reading: Reading, base: str = "") -> None:
        self._reading = reading
        self._parts = [_part(file, reading, base) for file in files]
        self._types, self._positions = combine([(part.file.name, part.fields) for part in self._parts], reading)
        self._added = {reading.file_name_column: STRING} if reading.file_name_column else {}
        self._added |= REJECT_COLUMNS if reading.rejects else {}
        if clash := {name.casefold() for name in self._types} & {name.casefold() for name in self._added}:
            raise RunError(f"the files have a column '{clash.pop()}' of their own", "Rename it with a column rule.")
        if not self._types and files:
            fix = "Give the source a `schema` if it may be empty."
            raise BadFile(files[0].name, "has no columns left to read" if files[0].survey.fields else "is empty", fix)

    def table(self, size: int) -> Table:
        columns = tuple(TableColumn(name, type) for name, type in (self._types | self._added).items())
        return Table((), columns, rows=sum(part.file.survey.rows for part in self._parts), size=size)

    def attach(self, duck: "duckdb.DuckDBPyConnection", name: str, columns: Sequence[Column]) -> None:
        for part in self._parts:
            if part.file.survey.misfit and not self._reading.rejects:
                raise RunError(*part.file.survey.misfit)
        view = sql.text(exp.to_identifier(name, quoted=True))
        duck.execute(
            f"CREATE OR REPLACE TEMP VIEW {view} AS {' UNION ALL '.join(map(sql.text, self._queries(columns)))}"
        )

    def _queries(self, columns: Sequence[Column]) -> list[exp.Select]:
        """One for each group of files that are read alike."""
        names = match_names([each.name for each in columns], [*self._types, *self._added])
        for each, name in zip(columns, names, strict=True):
            now = self._types.get(name or "")
            if now and not widens(now, each.type) and each.type != STRING and self._has_values(name or ""):
                message = f"column '{each.name}' turned from {each.type} into {now} while the run began"
                raise RunError(message, "The files are changing; run again.")
        groups: dict[object, tuple[list[_Part], list[int | None]]] = {}
        for part, positions in zip(self._parts, self._positions, strict=True):
            if part.file.survey.rows:
                wanted = [positions.get(name or "") for name in names]
                survey = part.file.survey
                how = tuple(None if at is None else (at, _how(part.fields[at], survey.dialect)) for at in wanted)
                key = (survey.dialect, survey.copied, len(survey.fields), how)
                groups.setdefault(key, ([], wanted))[0].append(part)
        if not groups:
            return [_select([cast(None, each.type) for each in columns], columns).where(exp.false())]
        return [self._query(parts, wanted, columns) for parts, wanted in groups.values()]

    def _has_values(self, name: str) -> bool:
        pairs = zip(self._parts, self._positions, strict=True)
        return any(name in positions and part.fields[positions[name]].type != VOID for part, positions in pairs)

    def _query(self, parts: list[_Part], wanted: list[int | None], columns: Sequence[Column]) -> exp.Select:
        first = parts[0]
        survey = first.file.survey
        parsed = dict.fromkeys(map(stored, range(len(survey.fields))), STRING)  # by DuckDB's CSV reader
        values = []
        for each, at in zip(columns, wanted, strict=True):
            if at is None:
                value = self._added_value(each, parts)
            elif at >= len(survey.fields):
                value = _from_text(
                    _per_file([part.partitions[at - len(survey.fields)] for part in parts]), first.fields[at], each.type
                )
            elif survey.dialect is None:
                value = column(stored(at) if survey.copied else first.fields[at].name)
                value = cast(value, each.type) if first.fields[at].type != VOID else cast(None, each.type)
            elif _is_parsed_by_duckdb(first.fields[at], each.type):
                parsed[stored(at)], value = each.type, column(stored(at))
            else:
                value = _from_text(column(stored(at)), first.fields[at], each.type)
            values.append(value)
        paths = listed(re.sub(r"[*?\[]", r"[\g<0>]", str(part.file.path)) for part in parts)
        if survey.dialect is None:
            return _select(values, columns).from_(
                exp.Table(this=call("read_parquet", paths, hive_partitioning=False)), copy=False
            )
        notes = {LINE: BIGINT, REASON: STRING, RECORD: STRING} if survey.copied else {}
        return _select(values, columns).from_(
            exp.Table(this=_read_csv(paths, notes | parsed, survey.dialect)), copy=False
        )

    def _added_value(self, wanted: Column, parts: list[_Part]) -> Node:
        if wanted.name in self._added and wanted.name in (self._reading.file_name_column, REJECT_FILE):
            return _per_file([part.file.name for part in parts])
        if wanted.name in self._added and parts[0].file.survey.copied:
            return column(_NOTES[wanted.name])
        if wanted.name in self._added and wanted.name == REJECT_LINE:
            return exp.Add(this=column("file_row_number"), expression=sql.node(1))
        return cast(None, wanted.type)


def _part(file: Surveyed, reading: Reading, base: str) -> _Part:
    own = {field.name.casefold() for field in file.survey.fields}
    texts = {key: text for key, text in partitions_of(file.name, base).items() if key.casefold() not in own}
    if not texts or not own:
        return _Part(file, file.survey.fields, ())
    declared = declared_types([*(field.name for field in file.survey.fields), *texts], reading)[-len(texts) :]
    fields = []
    for (key, text), type in zip(texts.items(), declared, strict=True):
        if (field := _partition_field(key, text, type)) is None:
            raise BadFile(
                file.name, f"the folder's {key} does not fit its type, {type}", "Correct the type in `schema`."
            )
        fields.append(field)
    return _Part(file, (*file.survey.fields, *fields), tuple(texts.values()))


@lru_cache(4096)
def _partition_field(key: str, text: str | None, declared: DataType | None) -> Field | None:
    profile = Profile(FileFormat(decimal="."), declared)
    if profile.absorb([text]):
        return None
    field = profile.field(key)
    return Field(key, STRING) if not declared and (field.doubt or field.padded) else field


def _how(field: Field, dialect: Dialect | None) -> object:
    """What decides the expression that reads a field."""
    if dialect is None or field.type.is_nested:
        return replace(field, digits=None)
    return (field.spelling, field.padded, field.type == VOID)


def _is_parsed_by_duckdb(field: Field, type: DataType) -> bool:
    if type == STRING:
        return True
    return field.spelling is not None and not field.padded and named(field.spelling).is_plain


def _from_text(text: Node, field: Field, type: DataType) -> Node:
    if type == STRING:
        return cast(text, STRING)
    if field.type.is_nested:
        as_json = exp.Cast(this=text, to=exp.DataType(this=exp.DataType.Type.JSON))
        return cast(cast(as_json, without_void(field.type)), type)
    if field.spelling is None:
        return cast(None, type)
    if field.padded and type.kind is not Kind.BINARY:
        text = call("nullif", call("trim", text, BLANKS), "")
    return named(field.spelling).convert(text, type)


def _per_file(texts: list[str | None]) -> Node:
    if len(set(texts)) == 1:
        return cast(texts[0], STRING)
    position = exp.Add(this=cast(column("file_index"), BIGINT), expression=sql.node(1))
    return call("list_extract", listed(texts), position)


def _read_csv(paths: Node, types: dict[str, DataType], dialect: Dialect) -> Node:
    return call(
        "read_csv",
        paths,
        columns=sql.record({name: sql.type_name(type) for name, type in types.items()}),
        auto_detect=False,
        hive_partitioning=False,
        compression="none",
        header=dialect.header,
        delim=dialect.delimiter,
        quote=dialect.quote,
        escape=dialect.quote,
        nullstr=listed(["", *dialect.nulls]),
        allow_quoted_nulls=dialect.quoted_nulls,
        **({"max_line_size": 2 * dialect.longest_line} if dialect.longest_line else {}),
    )


def _select(values: list[Node], columns: Sequence[Column]) -> exp.Select:
    aliased = [
        exp.alias_(value, each.name, quoted=True, copy=False) for value, each in zip(values, columns, strict=True)
    ]
    return exp.Select(expressions=aliased or [exp.alias_(exp.true(), "present")])
