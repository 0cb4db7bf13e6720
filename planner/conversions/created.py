"""A wide decimal stays a number in a column that a flow creates, since later flows would sort its text as text."""

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.carried.keys import fits_decimal, number_type
from planner.expressions.nodes import Ref
from planner.formats import FORMATS
from planner.sql.dialect import Dialect
from planner.sql.meanings import Meaning
from planner.sql.native_types import meaning_of
from planner.types import MAX_PRECISION, quoted


def kept_as_number(column: Column, dialect: Dialect | None, format: str | None) -> Column:
    """Returns a decimal in place of a wide one for which the database, or the format of the file, has no type."""
    if column.native is None or meaning_of(column) is not Meaning.NUMBER:
        return column
    if dialect and meaning_of(dialect.types.created(column)) is Meaning.NUMBER:
        return column
    has_types = dialect is not None or (format is not None and FORMATS[format].has_types)
    if fits_decimal(Ref(column)) and (has_types or column.native.fitting):
        return Column(column.name, number_type(Ref(column)))
    if not has_types:
        return column
    message = f"column '{column.name}' needs more than the {MAX_PRECISION} digits of a decimal in {dialect or format}"
    as_text = f"cast({quoted(column.name)} AS string)"
    raise Problem(message, f"Round it in an expression. To keep all its digits as text, write {as_text}.")
