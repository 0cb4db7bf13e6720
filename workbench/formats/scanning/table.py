"""This module presents inferred files to DuckDB as one table."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from sqlglot import exp

from planner.columns.column import Column
from planner.facts import Table, TableColumn
from planner.formats import AS_JSON, AS_WRITTEN, REJECT_COLUMNS, REJECT_FILE, FileFormat, Reading
from planner.types import BIGINT, STRING, VOID, DataType
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.formats import sql
from workbench.formats.inference.combining import combine, declared_types, match_names, widens
from workbench.formats.inference.inferrer import InferredFile
from workbench.formats.inference.profile import ColumnProfile
from workbench.formats.partitions import partitions_of
from workbench.formats.scanning.queries import ROW_NUMBER, Group, Origin, ScannedFile, merge_groups, scan, select
from workbench.formats.scanning.row_counts import confirm_counts
from workbench.formats.schema import BadFile, FileColumn
from workbench.formats.sql import cast

if TYPE_CHECKING:
    import duckdb


class FileTable:
    def __init__(self, files: Sequence[InferredFile], reading: Reading, base: str = "") -> None:
        self._reading = reading
        self._parts = [_part(table, reading, base) for file in files for table in file.tables()]
        self.types, self._positions = combine([(part.file.name, part.fields) for part in self._parts], reading)
        self._added = {reading.file_name_column: STRING} if reading.file_name_column else {}
        self._added |= {reading.row_number_column: BIGINT} if reading.row_number_column else {}
        self._added |= REJECT_COLUMNS if reading.rejects else {}
        if clash := {name.casefold() for name in self.types} & {name.casefold() for name in self._added}:
            raise RunError(f"the files have a column '{clash.pop()}' of their own", "Rename it with a column rule.")
        if not self.types and files:
            fix = "Give the source a `schema` if it may be empty."
            raise BadFile(files[0].name, "has no columns left to read" if files[0].schema.fields else "is empty", fix)

    def table(self, size: int) -> Table:
        layouts = {part.fields: positions for part, positions in zip(self._parts, self._positions, strict=True)}
        spelt = {
            name for fields, positions in layouts.items() for name, at in positions.items() if fields[at].value_format
        }
        inferred = {name for name in spelt - dict(self._reading.schema).keys() if self.types[name] != STRING}
        from_json = {name for fields, places in layouts.items() for name, at in places.items() if fields[at].json_at}
        columns = tuple(
            TableColumn(name, type, inferred=name in inferred, from_json=name in from_json)
            for name, type in (self.types | self._added).items()
        )
        return Table((), columns, rows=sum(part.file.schema.rows for part in self._parts), size=size)

    def only(self, files: Sequence[InferredFile]) -> "FileTable":
        """Returns a table of some of the files, as another machine has them. They are read as in the whole."""
        places: dict[str, list[int]] = {}
        for at, part in enumerate(self._parts):
            places.setdefault(part.file.name, []).append(at)
        tables = [pair for file in files for pair in zip(places[file.name], file.tables(), strict=True)]
        share = copy(self)
        share._parts = [replace(self._parts[at], file=table) for at, table in tables]
        share._positions = [self._positions[at] for at, _ in tables]
        return share

    def check(self) -> None:
        for part in self._parts:
            if part.file.schema.first_error and not self._reading.rejects:
                raise RunError(*part.file.schema.first_error)

    def attach(self, duck: "duckdb.DuckDBPyConnection", name: str, columns: Sequence[Column]) -> None:
        import duckdb

        self.check()
        view = sql.text(exp.to_identifier(name, quoted=True))
        groups = self._groups(columns)
        queries = [scan(parts, origins, columns) for parts, origins in groups] or [_without_rows(columns)]
        query = " UNION ALL ".join(map(sql.text, queries))
        try:
            confirm_counts(duck, [parts for parts, _ in groups])
            duck.execute(f"CREATE OR REPLACE TEMP VIEW {view} AS {query}")
        except duckdb.Error as error:
            first, *others = (part.file.name for part in self._parts)
            names = f"{first} or one of {len(others):,} others" if others else first
            raise RunError(f"cannot read {names}: {str(error).splitlines()[0]}") from error

    def _groups(self, columns: Sequence[Column]) -> list[Group]:
        """Returns the files that have rows, in groups that are read alike."""
        asked = [each.name.removesuffix(AS_WRITTEN).removesuffix(AS_JSON) for each in columns]
        names = match_names(asked, [*self.types, *self._added])
        for each, name in zip(columns, names, strict=True):
            now = self.types.get(name or "")
            if now and not widens(now, each.type) and each.type != STRING and self._has_values(name or ""):
                message = f"column '{each.name}' turned from {each.type} into {now} while the run began"
                raise RunError(message, "The files are changing; run again.")
        groups: dict[object, Group] = {}
        named = {self._reading.file_name_column: REJECT_FILE, self._reading.row_number_column: ROW_NUMBER}
        notes = {name: named.get(name, name) for name in self._added}
        for part, positions in zip(self._parts, self._positions, strict=True):
            if part.file.schema.rows:
                origins: list[Origin] = [positions.get(name or "", notes.get(name or "")) for name in names]
                origins = [part.origin_of(each, at) for each, at in zip(columns, origins, strict=True)]
                groups.setdefault(part.group_key(origins, columns), ([], origins))[0].append(part)
        return merge_groups(groups.values())

    def _has_values(self, name: str) -> bool:
        pairs = zip(self._parts, self._positions, strict=True)
        return any(name in positions and part.fields[positions[name]].type != VOID for part, positions in pairs)


def check_damage(file: InferredFile, cancellation: Cancellation) -> None:
    """Raises for a damaged file that DuckDB reads in place, and of which inference has read only the footer."""
    schema = file.schema
    if schema.fields and not (schema.dialect or schema.is_json or schema.copied):
        from workbench.formats.parquet.reader import check_pages

        check_pages(file.name, file.path, cancellation)


def _without_rows(columns: Sequence[Column]) -> exp.Select:
    return select([cast(None, each.type) for each in columns], columns).where(exp.false())


def _part(file: InferredFile, reading: Reading, base: str) -> ScannedFile:
    labels = partitions_of(file.name, base) | dict(file.schema.labels)
    own = {field.name.casefold() for field in file.schema.fields}
    for name in (reading.format.sheet_column, reading.format.member_column) if reading.format else ():
        if name and name.casefold() in own:
            raise BadFile(file.name, f"has a column '{name}' of its own", "Give the added column another name.")
    texts = {key: text for key, text in labels.items() if key.casefold() not in own}
    if not texts or not own:
        return ScannedFile(file, file.schema.fields, ())
    declared = declared_types([*(field.name for field in file.schema.fields), *texts], reading)[-len(texts) :]
    fields = []
    for (key, text), type in zip(texts.items(), declared, strict=True):
        if (field := _partition_field(key, text, type)) is None:
            raise BadFile(
                file.name, f"the folder's {key} does not fit its type, {type}", "Correct the type in `schema`."
            )
        fields.append(field)
    return ScannedFile(file, (*file.schema.fields, *fields), tuple(texts.values()))


@lru_cache(4096)
def _partition_field(key: str, text: str | None, declared: DataType | None) -> FileColumn | None:
    profile = ColumnProfile(FileFormat(decimal="."), declared)
    if profile.observe([text]):
        return None
    field = profile.field(key)
    return FileColumn(key, STRING) if not declared and (field.ambiguity or field.padded) else field
