"""This module describes Oracle's types, which are spelt as CREATE TABLE takes them."""

from dataclasses import replace

from sqlglot import exp

from planner import types
from planner.columns.column import Column, NativeType
from planner.diagnostics import Problem
from planner.facts import TableColumn
from planner.sql.meanings import Meaning, TypeTrait
from planner.sql.native_types import (
    FLAT_KINDS,
    OPEN_DECIMAL,
    AnyColumn,
    NativeTypes,
    cast,
    decimal_or_text,
    family,
    function,
    split_declaration,
    text_length,
)
from planner.types import STRING, DataType, Kind
from workbench.connectors.oracle.dialect.limits import LARGE_OBJECTS

_TYPES = {
    "number": OPEN_DECIMAL,
    "float": OPEN_DECIMAL,  # It is a NUMBER whose precision is given in bits.
    "binary_float": types.FLOAT,
    "binary_double": types.DOUBLE,
    "boolean": types.BOOLEAN,
    "raw": types.BINARY,
    "blob": types.BINARY,
    "date": types.TIMESTAMP_NTZ,  # It has a time of day.
    "timestamp": types.TIMESTAMP_NTZ,
    "timestamp with time zone": types.TIMESTAMP,
    "timestamp with local time zone": types.TIMESTAMP,
    **dict.fromkeys(("varchar2", "nvarchar2", "char", "nchar", "clob", "nclob", "json", "xmltype"), STRING),
    **dict.fromkeys(("rowid", "interval year to month", "interval day to second"), STRING),
}
_STAGED_AS = {"raw": "RAW(2000)", "nvarchar2": "NVARCHAR2(2000)", "nchar": "NVARCHAR2(2000)"}
_LONGEST_VARCHAR = 4000


class OracleTypes(NativeTypes):
    held = FLAT_KINDS
    name_limit = 128
    open_numbers = ("number",)
    meanings = {
        **dict.fromkeys(("varchar2", "nvarchar2", "char", "nchar", "clob", "nclob")),
        **dict.fromkeys(("number", "float"), Meaning.NUMBER),
        **dict.fromkeys(("timestamp", "timestamp with local time zone"), Meaning.CANONICAL),
        **dict.fromkeys(("interval year to month", "interval day to second"), Meaning.CANONICAL),
        "rowid": Meaning.LABEL,
        "json": Meaning.JSON_TEXT,
    }
    traits = {TypeTrait.PADDED: ("char", "nchar")}
    declarations = {
        Kind.VOID: "VARCHAR2(1)",
        Kind.BOOLEAN: "NUMBER(1)",
        Kind.TINYINT: "NUMBER(3)",
        Kind.SMALLINT: "NUMBER(5)",
        Kind.INT: "NUMBER(10)",
        Kind.BIGINT: "NUMBER(19)",
        Kind.FLOAT: "BINARY_FLOAT",
        Kind.DOUBLE: "BINARY_DOUBLE",
        Kind.STRING: f"VARCHAR2({_LONGEST_VARCHAR} CHAR)",
        Kind.BINARY: "BLOB",
        Kind.DATE: "DATE",
        Kind.TIMESTAMP_NTZ: "TIMESTAMP(6)",
        Kind.TIMESTAMP: "TIMESTAMP(6) WITH LOCAL TIME ZONE",  # One WITH TIME ZONE cannot be in a key.
        Kind.MONTH_INTERVAL: "NUMBER(10)",
        Kind.DAY_INTERVAL: "NUMBER(19)",
    }

    def parse(self, declaration: str) -> tuple[DataType, NativeType]:
        # An interval has two pairs of brackets.
        name, arguments = split_declaration(declaration.replace(" BYTE)", ")"))
        if name.startswith("interval"):
            name = "interval year to month" if "year" in name else "interval day to second"
        native = NativeType(self.dialect.name, name, declaration, exact_text=name in ("varchar2", "nvarchar2"))
        match name, arguments:
            case "number", [precision, *rest]:
                scale = rest[0] if rest else 0
                is_whole = scale == 0 and precision <= 18
                type = (
                    (types.INT if precision <= 9 else types.BIGINT) if is_whole else decimal_or_text(precision, scale)
                )
                return type, replace(native, precision=precision, scale=scale)
            case "varchar2" | "nvarchar2" | "char" | "nchar" | "raw", [length]:
                native = replace(native, length=length)
            case _ if name == "date" or name.startswith("timestamp"):
                native = replace(native, precision=arguments[0] if arguments else 0 if name == "date" else 6)
                if arguments and arguments[0] > 6:
                    return STRING, native
        return _TYPES.get(name, STRING), native

    def read(self, ref: exp.Expression, column: AnyColumn) -> exp.Expression:
        native = self.own(column)
        if native is None:
            return ref
        if native.name not in _TYPES:
            raise Problem(
                f"column '{column.name}' has the type {native.declaration}, which cannot be read",
                "Exclude the column, or convert it in a `query` source.",
            )
        match native.name:
            case "char" | "nchar":
                return self.unpadded(ref)
            case "boolean":
                return function("TO_NUMBER", ref)
            case "json":
                return function("JSON_SERIALIZE", exp.Var(this=f"{ref.sql('oracle')} RETURNING CLOB"))
            case "xmltype":
                return function("XMLSERIALIZE", exp.Var(this=f"CONTENT {ref.sql('oracle')} AS CLOB"))
            case "rowid":
                return function("ROWIDTOCHAR", ref)
            case "varchar2" | "nvarchar2" | "clob" | "nclob":
                return ref
        return function("TO_CHAR", ref) if column.type == STRING else ref

    def unpadded(self, text: exp.Expression) -> exp.Expression:
        """A text of blanks keeps one, since it would be null without it."""
        return function("NVL", function("RTRIM", text), function("SUBSTR", text, 1, 1))

    def staged_for(self, column: Column, target: TableColumn) -> Column:
        return replace(column, native=target.native) if column.type == target.type else column

    def staging_declaration(self, column: AnyColumn) -> str:
        """A staging column is of its target's kind, so that the two can be compared. A number keeps all its digits."""
        name = native.name if (native := self.own(column)) else ""
        if column.type.kind is Kind.DECIMAL:
            return "NUMBER"
        if column.type == STRING and name in LARGE_OBJECTS:
            return "NCLOB" if name == "nclob" else "CLOB"
        return _STAGED_AS.get(name) or self.declaration(column.type)

    def alters(self, value: exp.Expression, source: AnyColumn, target: TableColumn) -> exp.Expression | None:
        """A NUMBER without a precision may have more places than the type that its first rows gave it."""
        own, scale = self.own(source), target.native.scale if target.native else None
        is_open = own and own.name in ("number", "float") and own.precision is None and source.type != STRING
        return function("ROUND", value, scale).neq(value.copy()) if is_open and scale is not None else None

    def restore(self, value: exp.Expression, target: TableColumn) -> exp.Expression:
        native = self.own(target)
        if native and target.type == STRING and native.name.startswith(("interval", "timestamp")):
            return cast(value, native.declaration)
        return value

    def column_declaration(self, column: AnyColumn, key: bool) -> str:
        native, length = self.own(column), text_length(column)
        if (
            native
            and native.name in _TYPES
            and not (key and native.name in (*LARGE_OBJECTS, "timestamp with time zone"))
        ):
            return native.declaration
        if family(column) == "uuid":
            return "VARCHAR2(36 CHAR)"
        if length and length <= _LONGEST_VARCHAR:
            return f"VARCHAR2({length} CHAR)"
        if key and column.type in (STRING, types.BINARY):
            return "VARCHAR2(255 CHAR)" if column.type == STRING else "RAW(255)"
        return self.declaration(column.type)

    def declaration(self, type: DataType) -> str:
        if type.kind is Kind.DECIMAL:
            return f"NUMBER({type.precision},{type.scale})"
        return "CLOB" if type.is_nested else super().declaration(type)
