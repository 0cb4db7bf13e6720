"""This module makes one table of several files. Columns are matched by name, in a type that holds all their values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_

from planner import types
from planner.columns.rules import ColumnRule, apply_rules
from planner.diagnostics import suggest
from planner.formats import Reading
from planner.types import DOUBLE, MAX_PRECISION, STRING, VOID, DataType, Kind
from workbench.formats.limits import check_columns
from workbench.formats.schema import BadFile, FileColumn, naming_file

_INTEGER_DIGITS = {Kind.TINYINT: 3, Kind.SMALLINT: 5, Kind.INT: 10, Kind.BIGINT: 19}


@dataclass(frozen=True, slots=True)
class SelectedColumn:
    """One of a file's columns that a source reads."""

    position: int
    name: str  # This is the name after the rules, or as `schema` spells it.
    declared: DataType | None


def pick(names: Sequence[str], reading: Reading) -> tuple[SelectedColumn, ...]:
    return _pick(tuple(names), reading.rules, reading.schema, reading.drift)


@lru_cache(256)
def _pick(
    names: tuple[str, ...], rules: tuple[ColumnRule, ...], schema: tuple[tuple[str, DataType], ...], drift: bool
) -> tuple[SelectedColumn, ...]:
    named = [at for at, name in enumerate(names) if name]
    kept = apply_rules(rules, [names[at] for at in named])
    declared = dict(schema)
    picks = [
        SelectedColumn(named[at], match or name, declared.get(match or ""))
        for (at, name), match in zip(kept, match_names([name for _, name in kept], list(declared)), strict=True)
    ]
    return tuple(each for each in picks if each.declared or drift or not schema)


def declared_types(names: Sequence[str], reading: Reading) -> list[DataType | None]:
    """Returns each column's declared type, None if that is to be inferred, or void if the column is not read."""
    check_columns(len(names))
    picked = {each.position: each.declared for each in pick(names, reading)}
    return [picked.get(at, VOID) for at in range(len(names))]


def match_names(names: Sequence[str], known: Sequence[str]) -> list[str | None]:
    """Returns the known name for each name. Case never counts, and `Order Date` is `order_date` if nothing else is."""
    exact = {name.casefold(): name for name in known}
    matches = [exact.get(name.casefold()) for name in names]
    if None in matches:
        taken = set(matches)
        free = {_loosely(name): name for name in known if name not in taken}
        matches = [match or free.pop(_loosely(name), None) for name, match in zip(names, matches, strict=True)]
    return matches


def combine(
    files: Sequence[tuple[str, tuple[FileColumn, ...]]], reading: Reading
) -> tuple[dict[str, DataType], list[dict[str, int]]]:
    """Returns the table's columns, and for each file the position of those that it has."""
    found: dict[str, dict[FileColumn, str]] = {}
    layouts: dict[tuple[FileColumn, ...], dict[str, int]] = {}
    for file, fields in files:
        if fields in layouts:
            continue
        with naming_file(file):
            picks = pick([field.name for field in fields], reading)
        names = [each.name for each in picks]
        names = [match or name for name, match in zip(names, match_names(names, list(found)), strict=True)]
        layouts[fields] = {name: each.position for name, each in zip(names, picks, strict=True)}
        for name, position in layouts[fields].items():
            if ambiguity := fields[position].ambiguity:
                raise BadFile(file, f"column '{fields[position].name}' {ambiguity[0]}", ambiguity[1])
            found.setdefault(name, {}).setdefault(fields[position], file)
        if not reading.drift and fields:
            _check_locked(file, names, fields, reading)
    declared = dict(reading.schema)
    columns = {name: declared.get(name) or _column_type(name, fields) for name, fields in found.items()}
    if not found or (declared and not reading.drift):
        columns = declared
    return columns, [layouts[fields] for _, fields in files]


def widens(type: DataType, to: DataType) -> bool:
    """Returns whether every value of one type is a value of the other."""
    return type in (to, VOID) or (to != STRING and common_type(type, to) == to)


def common_type(one: DataType, other: DataType) -> DataType | None:
    """Returns the narrowest type that holds both: text for unlike plain values, and None for unlike shapes."""
    if one == other or VOID in (one, other):
        return other if one == VOID else one
    if one.is_nested or other.is_nested:
        return _common_nested(one, other) if one.kind is other.kind else None
    kinds = {one.kind, other.kind}
    if one.is_integral and other.is_integral:
        return max(one, other, key=lambda type: _INTEGER_DIGITS[type.kind])
    if one.is_numeric and other.is_numeric:
        whole = max(_INTEGER_DIGITS.get(type.kind, type.precision - type.scale) for type in (one, other))
        scale = max(one.scale, other.scale)
        if one.is_floating or other.is_floating:
            return DOUBLE if whole + scale <= 15 else STRING
        return types.decimal(whole + scale, scale) if whole + scale <= MAX_PRECISION else STRING
    if one.is_temporal and other.is_temporal:
        return types.TIMESTAMP if Kind.TIMESTAMP in kinds else types.TIMESTAMP_NTZ
    return None if Kind.BINARY in kinds else STRING


def without_void(type: DataType) -> DataType:
    """A column in which no value was seen is text."""
    if type == VOID:
        return STRING
    return DataType(type.kind, type.precision, type.scale, tuple(map(without_void, type.children)), type.names)


def holds_binary(type: DataType) -> bool:
    return type.kind is Kind.BINARY or any(map(holds_binary, type.children))


def _common_nested(one: DataType, other: DataType) -> DataType | None:
    children = dict(zip(one.names or map(str, range(2)), one.children, strict=False))
    for name, child in zip(other.names or map(str, range(2)), other.children, strict=False):
        name = next((known for known in children if known.casefold() == name.casefold()), name)
        if (common := common_type(children.get(name, VOID), child)) is None:
            return None
        children[name] = common
    return DataType(one.kind, children=tuple(children.values()), names=tuple(children) if one.names else ())


def _column_type(name: str, files: dict[FileColumn, str]) -> DataType:
    seen = [field for field in files if field.type != VOID]
    if seen and all(field.digits for field in seen):
        return reduce(or_, (field.digits for field in seen if field.digits)).type or STRING
    type = VOID
    for field in seen:
        if (common := common_type(type, field.type)) is None:
            message = f"column '{name}' is {field.type} here, but {type} in {files[seen[0]]}"
            raise BadFile(files[field], message, "Give it a type in `schema`, or exclude it.")
        type = common
    return without_void(type)


def _check_locked(file: str, names: Sequence[str], fields: Sequence[FileColumn], reading: Reading) -> None:
    for name, _ in reading.schema:
        if name not in names:
            fix = suggest(name, (field.name for field in fields if field.name), "columns")
            raise BadFile(file, f"has no column '{name}', which the locked `schema` names", fix)


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.casefold())
