"""This module builds the DuckDB query for a group of files that are read alike. Inference has checked them already."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from sqlglot import exp

from planner.columns.column import Column
from planner.formats import AS_JSON, REJECT_FILE, REJECT_LINE, REJECT_REASON, REJECT_RECORD
from planner.types import BIGINT, BOOLEAN, STRING, VOID, DataType
from workbench.formats import sql
from workbench.formats.inference.combining import without_void
from workbench.formats.inference.inferrer import InferredFile
from workbench.formats.inference.profile import BLANKS
from workbench.formats.inference.value_formats import named
from workbench.formats.scanning import json_text
from workbench.formats.schema import LINE, REASON, RECORD, FileColumn, stored
from workbench.formats.sql import Node, call, cast, column, listed

_NOTES = {REJECT_LINE: LINE, REJECT_REASON: REASON, REJECT_RECORD: RECORD}

ROW_NUMBER = "row number"
_FEW_GROUPS = 16

# A column's values are at a position among the fields, in ROW_NUMBER or one of REJECT_COLUMNS, or nowhere.
Origin = int | str | None


@dataclass(frozen=True, slots=True)
class ScannedFile:
    file: InferredFile
    fields: tuple[FileColumn, ...]  # The file's own fields come first, and then those in its folders' names.
    partitions: tuple[str | None, ...] = ()

    def group_key(self, origins: Sequence[Origin], columns: Sequence[Column]) -> object:
        """Returns a key that is equal for files that one query can read."""
        schema = self.file.schema
        fields = (self.fields[at] if isinstance(at, int) else None for at in origins)
        keys = tuple(field and _read_key(field, is_text=schema.dialect is not None) for field in fields)
        is_numbered = schema.estimated and ROW_NUMBER in origins  # Numbering several files needs their exact counts.
        alone = (is_numbered or any(map(self.needs_line, origins, (each.type for each in columns)))) and self.file.path
        return schema.dialect, schema.is_json, schema.copied, len(schema.fields), tuple(origins), keys, alone

    def origin_of(self, column: Column, origin: Origin) -> Origin:
        """Returns the field that holds a column's JSON text, if it is asked for as JSON and the file has one."""
        if isinstance(origin, int) and column.name.endswith(AS_JSON):
            return self.fields[origin].json_at or origin
        return origin

    def needs_line(self, origin: Origin, type: DataType) -> bool:
        """Returns whether the value is text that DuckDB's reader of JSON would print anew, with doubles for numbers."""
        schema = self.file.schema
        if not (schema.is_json and type == STRING and isinstance(origin, int) and origin < len(schema.fields)):
            return False
        field = self.fields[origin]
        return not field.name or (field.type.is_numeric and field.type != BIGINT)


Group = tuple[list[ScannedFile], list[Origin]]  # One query reads the files of a group.


def merge_groups(groups: Collection[Group]) -> list[Group]:
    """Where delimited files gained columns one after another, a single query reads them, and pads the narrow ones.

    Each query lists all the columns, so one for each file would take time and memory by the square of their number.
    """
    if len(groups) <= _FEW_GROUPS:
        return list(groups)
    hosts: list[Group] = []
    for parts, origins in sorted(groups, key=lambda group: -len(group[0][0].fields)):
        if host := next((each for each in hosts if _is_start_of((parts, origins), each)), None):
            host[0].extend(parts)
        else:
            hosts.append((list(parts), origins))
    return [(sorted(parts, key=lambda part: part.file.name), origins) for parts, origins in hosts]


def _is_start_of(group: Group, host: Group) -> bool:
    narrow, wide = group[0][0], host[0][0]
    own, other = narrow.file.schema, wide.file.schema
    if not own.dialect or (own.dialect, own.copied) != (other.dialect, other.copied):
        return False

    def agrees(origin: Origin, hosts: Origin) -> bool:
        if not isinstance(hosts, int):
            return origin == hosts
        if hosts >= len(other.fields):  # It is a partition, which follows the file's own fields.
            is_same = origin == hosts - len(other.fields) + len(own.fields)
        elif hosts >= len(own.fields):
            return origin is None
        else:
            is_same = origin == hosts
        return (
            is_same
            and isinstance(origin, int)
            and _read_key(narrow.fields[origin], True) == _read_key(wide.fields[hosts], True)
        )

    return all(map(agrees, group[1], host[1]))


def scan(parts: Sequence[ScannedFile], origins: Sequence[Origin], columns: Sequence[Column]) -> exp.Select:
    widest = _widest(parts)
    schema, fields = widest.file.schema, widest.fields
    parsed: dict[str, DataType] = {}  # DuckDB's reader of text is told to give the columns these types.
    as_text = {origin for origin, each in zip(origins, columns, strict=True) if each.type == STRING}
    from_line = {origin for origin in as_text if parts[0].needs_line(origin, STRING)}
    as_text -= from_line

    def value(origin: Origin, type: DataType) -> Node:
        if not isinstance(origin, int):
            return _note(origin, type, parts)
        field = fields[origin]
        if origin >= len(schema.fields):
            return _from_text(_per_file([part.partitions[origin - len(schema.fields)] for part in parts]), field, type)
        if origin in from_line and type == STRING:
            field = next((each for each in fields if each.json_at == origin), field)
            parsed[field.name] = field.type
            return json_text.member_text(field.name)
        name = stored(origin) if schema.dialect or schema.copied else field.name
        if schema.dialect and (type == STRING or (origin not in as_text and _is_plain(field))):
            parsed[name] = type
            return column(name)
        if field.type == VOID:
            return cast(None, type)
        is_typed = field.type.is_nested or (origin not in as_text and (field.type.is_numeric or field.type == BOOLEAN))
        if schema.dialect or (schema.is_json and not is_typed):
            parsed[name] = STRING
            return _from_text(column(name), field, type)
        parsed[name] = field.type
        return cast(column(name), type)

    def asked(origin: Origin, each: Column) -> Node:
        if each.name.endswith(AS_JSON) and isinstance(origin, int) and fields[origin].name:
            return cast(call("to_json", value(origin, without_void(fields[origin].type))), STRING)
        return value(origin, each.type)

    query = select(list(map(asked, origins, columns)), columns)
    joins = [json_text.lines(part.file.path for part in parts)] if from_line else None
    return query.from_(exp.Table(this=reader(parts, parsed), joins=joins), copy=False)


def select(values: Sequence[Node], columns: Sequence[Column]) -> exp.Select:
    pairs = zip(values, columns, strict=True)
    aliased = [exp.alias_(value, each.name, quoted=True, copy=False) for value, each in pairs]
    return exp.Select(expressions=aliased or [exp.alias_(exp.true(), "present")])


def reader(parts: Sequence[ScannedFile], parsed: Mapping[str, DataType]) -> Node:
    schema = _widest(parts).file.schema
    paths = listed(sql.path(part.file.path) for part in parts)
    if schema.is_json:
        types = _types(parsed or {"": STRING})
        options = {"format": "newline_delimited", "records": "true", "compression": "uncompressed"}
        return call("read_json", paths, columns=types, hive_partitioning=False, **options)
    if (dialect := schema.dialect) is None:
        return call("read_parquet", paths, hive_partitioning=False)
    notes = {LINE: BIGINT, REASON: STRING, RECORD: STRING} if schema.copied else {}
    is_padded = any(len(part.file.schema.fields) < len(schema.fields) for part in parts)
    return call(
        "read_csv",
        paths,
        columns=_types({**notes, **dict.fromkeys(map(stored, range(len(schema.fields))), STRING), **parsed}),
        auto_detect=False,
        hive_partitioning=False,
        compression="none",
        header=dialect.header,
        delim=dialect.delimiter,
        quote=dialect.quote,
        escape=dialect.quote,
        new_line=dialect.newline.encode("unicode_escape").decode(),
        nullstr=listed(["", *dialect.nulls]),
        allow_quoted_nulls=dialect.quoted_nulls,
        **({"max_line_size": 2 * dialect.longest_line} if dialect.longest_line else {}),
        **({"null_padding": True, "parallel": False} if is_padded else {}),  # Parallel padding fails on line breaks.
    )


def _widest(parts: Sequence[ScannedFile]) -> ScannedFile:
    return max(parts, key=lambda part: len(part.file.schema.fields))


def _types(types: Mapping[str, DataType]) -> Node:
    return sql.record({name or "none": sql.type_name(type) for name, type in types.items()})


def _note(origin: str | None, type: DataType, parts: Sequence[ScannedFile]) -> Node:
    if origin == REJECT_FILE:
        return _per_file([part.file.name.encode(errors="replace").decode() for part in parts])
    if origin == ROW_NUMBER:
        # A window without an order keeps to the order of the files and their rows.
        before = list(accumulate((part.file.schema.rows for part in parts[:-1]), initial=0))
        return exp.Sub(this=exp.Window(this=exp.RowNumber()), expression=_per_file(before, BIGINT))
    if origin and parts[0].file.schema.copied:
        return column(_NOTES[origin])
    if origin == REJECT_LINE:
        return exp.Add(this=column("file_row_number"), expression=sql.node(1))
    return cast(None, type)


def _read_key(field: FileColumn, is_text: bool) -> object:
    """Returns the parts of a field that decide the expression that reads it."""
    if is_text and not field.type.is_nested:
        return field.value_format, field.padded, field.type == VOID
    return replace(field, digits=None)


def _is_plain(field: FileColumn) -> bool:
    return field.value_format is not None and not field.padded and named(field.value_format).is_plain


def _from_text(text: Node, field: FileColumn, type: DataType) -> Node:
    if type == STRING:
        return text
    if field.type.is_nested:
        as_json = exp.Cast(this=text, to=exp.DataType(this=exp.DataType.Type.JSON))
        return cast(cast(as_json, without_void(field.type)), type)
    if field.value_format is None:
        return cast(None, type)
    if field.padded:
        text = call("nullif", call("trim", text, BLANKS), "")
    return named(field.value_format).convert(text, type)


def _per_file(values: Sequence[str | int | None], type: DataType = STRING) -> Node:
    if len(set(values)) == 1:
        return cast(values[0], type)
    position = exp.Add(this=cast(column("file_index"), BIGINT), expression=sql.node(1))
    return call("list_extract", listed(values), position)
