"""This module gives a value, and a row, the text by which a database hashes it and in which it is fetched."""

from collections.abc import Sequence

from sqlglot import exp

from planner.columns.column import Column
from planner.comparison.pairs import Basis, ColumnPair, basis_of
from planner.sql.checksums import Checksums, Tree
from planner.sql.meanings import Meaning, TypeTrait, has_trait
from planner.sql.native_types import cast, function, meaning_of, text_length
from planner.types import DATE, STRING, Kind

_LONG_TEXT = 2000  # A longer text enters its row's text as a digest, since a server limits the size of a value.
_LONG_BYTES = 64
_DOUBLE_DIGITS = 15  # No two decimals of this many digits are the same double.


def value_text(value: Tree, column: Column, pair: ColumnPair, forms: Checksums) -> Tree:
    """Returns the text of one of the pair's columns. It is null only where the value is."""
    own = basis_of(column)
    if pair.basis is Basis.BYTES:
        data = value if own is Basis.BYTES else forms.utf8(_own_text(value, column, pair, forms))
        digest = forms.concat("sha256:", forms.sha256(data))
        return exp.case().when(forms.byte_count(data) > _LONG_BYTES, digest).else_(forms.hex(data))
    text = _own_text(value, column, pair, forms)
    if own is Basis.BITS and pair.basis is Basis.NUMBER:  # The bits 10 are not the number 10.
        return forms.concat("b", text)
    if own is Basis.NUMBER and column.type != STRING and Basis.FLOAT in pair.bases:
        as_double = forms.floating(cast(text.copy(), forms.double_type))
        return exp.case().when(forms.characters(text) <= _DOUBLE_DIGITS, as_double).else_(text)
    if column.type == DATE and all(each.type.is_temporal for each in pair.columns) and _has_times(pair):
        return forms.concat(text, " 00:00:00")
    return text


def row_text(values: Sequence[tuple[Tree, Column, ColumnPair]], forms: Checksums) -> Tree:
    """Returns a line of CSV in which only a null is empty and all free text is quoted, so no two rows share one."""
    parts = []
    for value, column, pair in values:
        part = text = value_text(value, column, pair, forms)
        if pair.is_free_text:
            part = forms.concat('"', function("REPLACE", text, '"', '""'), '"')
        if pair.is_free_text and pair.basis is not Basis.BYTES and not all(map(_is_short, pair.columns)):
            part = exp.case().when(forms.characters(text) > _LONG_TEXT, forms.sha256(forms.utf8(text))).else_(part)
        parts.append(function("COALESCE", part, "") if column.nullable else part)
    return forms.joined(parts)


def _own_text(value: Tree, column: Column, pair: ColumnPair, forms: Checksums) -> Tree:
    type = column.type
    if type == STRING:
        text = forms.string(value)
        is_padded = meaning_of(column) in (Meaning.NUMBER, Meaning.TIME)
        # Such a column may print an exponent, whose zeros matter.
        return (
            forms.without_zeros(text) if is_padded and not has_trait(column.native, TypeTrait.LOOSELY_TYPED) else text
        )
    if type.is_nested:
        return forms.nested(value, column)
    match basis_of(column):
        case Basis.NUMBER:
            text = forms.number(value, column)
            return forms.without_zeros(text) if type.kind is Kind.DECIMAL and not pair.has_same_places else text
        case Basis.FLOAT:
            return forms.floating(value)
        case Basis.BOOLEAN:
            return forms.boolean(value)
        case Basis.MOMENT:
            return forms.moment(value, column)
    return forms.text(value)


def _has_times(pair: ColumnPair) -> bool:
    return any(column.type != DATE for column in pair.columns)


def _is_short(column: Column) -> bool:
    is_unbounded = basis_of(column) in (Basis.TEXT, Basis.JSON, Basis.BITS)
    return (text_length(column) or _LONG_TEXT + 1) <= _LONG_TEXT if is_unbounded else True
