"""This module defines how a system's own types become Spark's, and back."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import sqlglot
from sqlglot import exp

from planner.columns.column import Column, NativeType
from planner.facts import TableColumn
from planner.sql.dialect import Dialect
from planner.sql.meanings import Meaning, TypeTrait
from planner.types import MAX_PRECISION, STRING, DataType, Kind, decimal, element_type

AnyColumn = Column | TableColumn

# A number that is declared with no precision gets this type. It holds any bigint, and the usual 18 places.
OPEN_DECIMAL = decimal(38, 18)
FLAT_KINDS = frozenset(Kind) - {Kind.ARRAY, Kind.MAP, Kind.STRUCT, Kind.MONTH_INTERVAL, Kind.DAY_INTERVAL}


@dataclass(frozen=True)
class NativeTypes:
    """The types of a system's columns. With the defaults, every column is text that cannot even be compared."""

    dialect: Dialect

    held: ClassVar[frozenset[Kind]] = frozenset()  # These are the kinds of type that `holds` accepts.
    name_limit: ClassVar[int | None] = None  # The limit is in bytes of UTF-8.
    declarations: ClassVar[dict[Kind, str]] = {}  # These types are not spelt as in Spark.
    open_numbers: ClassVar[tuple[str, ...]] = ()  # These declarations give a number no precision.
    # These are the meanings of the types that are read as text, by their names. None stands for plain text.
    meanings: ClassVar[dict[str, Meaning | None]] = {}
    unlisted_meaning: ClassVar[Meaning | None] = Meaning.OPAQUE
    traits: ClassVar[dict[TypeTrait, Collection[str]]] = {}  # Each trait has the names of the types that have it.
    common_traits: ClassVar[frozenset[TypeTrait]] = frozenset()  # All of the system's types have these.
    bounds: ClassVar[dict[str, tuple[int, int]]] = {}  # These integer types are read as wider ones.

    def name_fault(self, name: str) -> str | None:
        """Returns why a new table or column cannot have this name. A name that is cut short could be another's."""
        is_long = self.name_limit is not None and len(name.encode()) > self.name_limit
        return f"is too long for {self.dialect}, which keeps {self.name_limit} bytes" if is_long else None

    def stored_name(self, name: str) -> str:
        """Returns a new table's or column's name, in capitals where SQL without quotes would find no other."""
        strategy = sqlglot.Dialect.get_or_raise(self.dialect.sqlglot).NORMALIZATION_STRATEGY
        return name.upper() if strategy == "UPPERCASE" and re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) else name

    def staged_for(self, column: Column, target: TableColumn) -> Column:
        """Returns the column whose staging type the values for a target's column take."""
        return column

    @property
    def temporary_key(self) -> tuple[str, ...]:
        """Returns the definition of a hidden column, where even a temporary table must have a primary key."""
        return ()

    def temporary_options(self, columns: Collection[AnyColumn]) -> str:
        """Returns the clause that follows the columns of a temporary table."""
        return ""

    def holds(self, type: DataType) -> bool:
        """Tells whether such values can be sent, computed on and read back. Others are stored as JSON or numbers."""
        return type.kind in self.held

    def describe(self, declaration: str) -> tuple[DataType, NativeType]:
        """Returns the Spark type and the native type of a column that is declared so."""
        type, native = self.parse(declaration)
        return type, self.annotated(native)

    def parse(self, declaration: str) -> tuple[DataType, NativeType]:
        """Reads a declaration for `describe`. A type that Spark lacks is text."""
        return STRING, NativeType(self.dialect.name, split_declaration(declaration)[0], declaration)

    def annotated(self, native: NativeType) -> NativeType:
        """Returns the type with all that other systems must know of it, so that none has to ask this dialect."""
        meaning = self.meanings.get(native.name.removesuffix("[]"), self.unlisted_meaning)
        traits = self.common_traits.union(trait for trait, names in self.traits.items() if native.name in names)
        return replace(native, meaning=meaning, traits=traits, bounds=self.bounds.get(native.name))

    def read(self, ref: exp.Expression, column: AnyColumn) -> exp.Expression:
        """Returns a stored column as a value of its Spark type. It stays bare where it can, so that indexes work."""
        return ref

    def unpadded(self, text: exp.Expression) -> exp.Expression:
        return function("RTRIM", text)

    def restore(self, value: exp.Expression, target: TableColumn) -> exp.Expression:
        """Returns a value of the target's Spark type as the column stores it."""
        return value

    def alters(self, value: exp.Expression, source: AnyColumn, target: TableColumn) -> exp.Expression | None:
        """Returns a condition that is true where the database would store another value without complaint.

        It serves the types whose limits only the database knows. There is none where every value is safe.
        """
        return None

    def staging_type(self, column: AnyColumn) -> exp.DataType:
        """Returns a type that takes every value of the column's Spark type, and needs no `read`."""
        return verbatim(self.staging_declaration(column))

    def column_type(self, column: AnyColumn, key: bool = False) -> exp.DataType:
        """Returns the type for a table that a flow creates. It keeps what it can of the column's native type."""
        return verbatim(self.column_declaration(column, key))

    def created(self, column: AnyColumn, key: bool = False) -> TableColumn:
        """Returns the column that `column_type` makes."""
        type, native = self.describe(self.column_declaration(column, key))
        return self.taking(TableColumn(column.name, type, nullable=not key, native=native), column)

    def taking(self, target: TableColumn, source: AnyColumn) -> TableColumn:
        """A number declared with no precision takes any other as it is, whatever type its present rows give it."""
        if target.native is None or target.native.declaration.lower() not in self.open_numbers:
            return target
        is_number = family(source) == "number" or (source.native and source.native.name == "numeric[]")
        fits = (
            is_number or element_type(source.type).kind is Kind.DECIMAL
        ) and source.type.is_nested == target.type.is_nested
        return replace(target, type=source.type) if fits else target

    def staging_declaration(self, column: AnyColumn) -> str:
        return self.declaration(column.type)

    def column_declaration(self, column: AnyColumn, key: bool) -> str:
        return self.declaration(column.type)

    def declaration(self, type: DataType) -> str:
        return self.declarations.get(type.kind) or str(type)

    def own(self, column: AnyColumn) -> NativeType | None:
        return column.native if column.native and column.native.engine == self.dialect.name else None


def meaning_of(column: AnyColumn) -> Meaning | None:
    """Returns what a column that is carried as text stands for, or None for any other column."""
    return column.native.meaning if column.native and column.type == STRING else None


def computed(meaning: Meaning) -> NativeType:
    """Returns the type of a computed value that keeps a meaning, but belongs to no database."""
    return NativeType("spark", meaning.value, meaning.value, meaning=meaning)


def unsigned(bits: int) -> tuple[int, int]:
    return 0, 2**bits - 1


def family(column: AnyColumn) -> Literal["uuid", "json", "number"] | None:
    """Returns what a text column stands for, where several engines have a type for that."""
    if column.native is None or column.type != STRING:
        return None
    match column.native.name:
        case "uuid":
            return "uuid"
        case "json" | "jsonb" | "json text":
            return "json"
        case "numeric" | "decimal" | "decimal unsigned" | "decimal_text" | "decimal_blob" | "number" | "bignum":
            return "number" if column.native.meaning is Meaning.NUMBER else None
    return None


def text_length(column: AnyColumn) -> int | None:
    return column.native.length if column.native and column.type == STRING else None


def split_declaration(declaration: str) -> tuple[str, list[int]]:
    """`DECIMAL(10, 2) UNSIGNED` is `decimal unsigned` with 10 and 2."""
    arguments = re.search(r"\(([-+\d\s,]*)[a-z]*\)", declaration, re.I)
    name = " ".join(re.sub(r"\(.*\)", " ", declaration, flags=re.S).lower().split())
    return name, [int(number) for number in re.findall(r"-?\d+", arguments[1])] if arguments else []


def decimal_or_text(precision: int, scale: int) -> DataType:
    """A scale may be negative, or above the precision. More digits than Spark's 38 travel as text."""
    digits = max(precision - min(scale, 0), scale)
    return decimal(digits, max(scale, 0)) if digits <= MAX_PRECISION else STRING


def open_decimal(whole_digits: int, places: int) -> DataType:
    """Returns the type for a number that has no declared precision, given the size of the values that were seen."""
    if whole_digits + places > MAX_PRECISION:
        return STRING
    return decimal(MAX_PRECISION, min(max(places, OPEN_DECIMAL.scale), MAX_PRECISION - whole_digits))


def with_fitting(column: TableColumn, whole_digits: int, places: int) -> TableColumn:
    """Returns a number that is carried as text, with the type that it computes in, given the sizes of its values."""
    if column.type != STRING or column.native is None:
        return column
    type, declared = open_decimal(whole_digits, places), column.native.scale
    if type != STRING and declared is not None and declared < type.scale:
        type = decimal(MAX_PRECISION, max(declared, 0))
    return replace(column, native=replace(column.native, fitting=type, sampled_digits=(whole_digits, places)))


def drops_keys(written: exp.Expression, stored: exp.Expression) -> exp.Expression:
    """Tests whether stored JSON has lost a repeated key. Each key has a colon, and nothing else removes one."""

    def colons(text: exp.Expression) -> exp.Expression:
        return function("LENGTH", text) - function("LENGTH", function("REPLACE", text, ":", ""))

    return colons(stored) < colons(written)


def verbatim(declaration: str) -> exp.DataType:
    """Returns a type that sqlglot prints as it stands, where it might otherwise turn DECIMAL into REAL."""
    return exp.DataType(this=exp.DType.USERDEFINED, kind=declaration, nullable=False)


def cast(value: exp.Expression, declaration: str) -> exp.Expression:
    return exp.Cast(this=value, to=verbatim(declaration))


def function(name: str, *arguments: exp.Expr | str | int) -> exp.Expression:
    """Returns a call that sqlglot does not translate. Text and numbers become literals, and trees are copied."""
    return exp.Anonymous(this=name, expressions=[exp.convert(argument, copy=True) for argument in arguments])
