"""This module translates defaults and conditions between databases. It refuses what may change its meaning."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

import sqlglot
from sqlglot import exp

from planner.conversions.pairs import TypeFamily, kind_of
from planner.facts import TableColumn
from planner.sql.dialect import Dialect, Refusal
from planner.sql.meanings import Meaning
from planner.structure.ddl import Ddl
from planner.structure.model import TableStructure
from planner.types import BIGINT, BOOLEAN, DATE, STRING, Kind

# These match an expression from which the casts, and all but the letters, have been taken.
_NOW = re.compile(
    "(current|local|getcurrent|transaction|statement|clock)timestamp|now|currentdate|curdate|today|date(time)?now"
)
_NEW_UUID = re.compile("genrandomuuid|uuid|uuidv|(public)?uuidgeneratev")
_CASTS = re.compile(r'::[\w ".]+|^\(*cast(?=\()| as [\w ]+\)+$', re.I)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_TRUTHS = {"1": True, "t": True, "true": True, "0": False, "f": False, "false": False}
_EQUALITIES = {exp.EQ: "=", exp.NEQ: "<>"}
_COMPARISONS = _EQUALITIES | {exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="}
_ORDERED = (TypeFamily.INTEGER, TypeFamily.FRACTION, TypeFamily.MOMENT, Meaning.NUMBER)
_EQUATED = (*_ORDERED, TypeFamily.TEXT, TypeFamily.BOOLEAN, Meaning.LABEL)
_A_DATE = TableColumn("", DATE)
_UNKNOWN = "it has no known translation"


def translated_default(text: str, given: TableColumn, made: TableColumn, source: Dialect, ddl: Ddl) -> str | None:
    """Returns the default for the new column, or None if it is null. Constants, the clock and new uuids translate."""
    tree = _bare(_parsed(text, source))
    words = re.sub("[^a-z]", "", _CASTS.sub("", text).lower())
    if isinstance(tree, exp.Null):
        return None
    if made.type.is_temporal and _NOW.fullmatch(words):
        return ddl.now(made if made.type == DATE or "date" not in words.replace("datetime", "") else _A_DATE)
    if _NEW_UUID.fullmatch(words) and not isinstance(tree, exp.Literal) and ddl.new_uuid() and made.type == STRING:
        return ddl.new_uuid()
    if given.type.is_nested:
        is_empty = (isinstance(tree, exp.Array) and not tree.expressions) or (tree.is_string and tree.name == "{}")
        if not is_empty or given.type.kind is not Kind.ARRAY:
            raise Refusal(_UNKNOWN)
        return "ARRAY[]::" + made.native.declaration if made.native and made.type.is_nested else "('[]')"
    return ddl.as_default(_constant(tree, made, ddl), made)


@dataclass
class ConditionTranslator:
    """Translates comparisons of a column, or of its length, with constants or other columns, and logic over those."""

    table: TableStructure  # This is the new table.
    source: Dialect
    ddl: Ddl
    columns: list[str] = field(default_factory=list)  # The conditions so far have named these.

    def translated(self, text: str) -> str:
        return self._condition(_parsed(text, self.source))

    def _condition(self, tree: exp.Expr) -> str:
        match tree := tree.unnest():
            case exp.And() | exp.Or():
                return f"({self._condition(tree.left)} {tree.key.upper()} {self._condition(tree.right)})"
            case exp.Not():
                return f"(NOT {self._condition(tree.this)})"
            case exp.Is() if isinstance(tree.expression, exp.Null):
                return f"({self._operand(tree.this)[0]} IS {'NOT ' * bool(tree.args.get('negate'))}NULL)"
            case exp.Between() if not tree.args.get("symmetric"):
                ends = {">=": tree.args["low"], "<=": tree.args["high"]}
                return f"({' AND '.join(self._comparison(tree.this, *end) for end in ends.items())})"
            case exp.In() if tree.expressions:
                return self._among(tree.this, tree.expressions)
            case exp.EQ() if isinstance(tree.right, exp.Any) and isinstance(items := _bare(tree.right.this), exp.Array):
                return self._among(tree.left, items.expressions)
            case exp.Binary() if type(tree) in _COMPARISONS:
                return self._comparison(tree.left, _COMPARISONS[type(tree)], tree.right)
            case exp.Column() if self._operand(tree)[1].type == BOOLEAN or self._operand(tree)[1].type.is_integral:
                return self._comparison(tree, "<>", exp.false())
        raise Refusal(_UNKNOWN)

    def _among(self, subject: exp.Expr, items: list[exp.Expr]) -> str:
        sql, column = self._operand(subject)
        if kind_of(column) not in _EQUATED:
            raise Refusal(_UNKNOWN)
        return f"({sql} IN ({', '.join(_constant(_bare(item), column, self.ddl) for item in items)}))"

    def _comparison(self, left: exp.Expr, operator: str, right: exp.Expr) -> str:
        """Text has no order that all databases share."""
        sql, column = self._operand(left)
        if right.find(exp.Column):
            other, partner = self._operand(right)
            if kind_of(partner) != kind_of(column) and not (partner.type.is_numeric and column.type.is_numeric):
                raise Refusal(_UNKNOWN)
        else:
            other = _constant(_bare(right), column, self.ddl)
        if kind_of(column) not in (_EQUATED if operator in _EQUALITIES.values() else _ORDERED):
            raise Refusal(_UNKNOWN)
        return f"({sql} {operator} {other})"

    def _operand(self, tree: exp.Expr) -> tuple[str, TableColumn]:
        tree = tree.unnest()
        if isinstance(tree, exp.Cast) and tree.to.is_type("text"):  # A database may show the casts that it has added.
            sql, column = self._operand(tree.this)
            if column.type == STRING:
                return sql, column
        if isinstance(tree, exp.Length) and not tree.args.get("binary"):
            sql, column = self._operand(tree.this)
            if kind_of(column) is TypeFamily.TEXT and column.type == STRING:
                return f"{self.ddl.length_function}({sql})", TableColumn("", BIGINT)
        for each in self.table.columns if isinstance(tree, exp.Column) else ():
            if each.name.casefold() == tree.name.casefold():
                self.columns.append(each.name)
                return self.ddl.quote(each.name), each.column
        raise Refusal(_UNKNOWN)


def _parsed(text: str, dialect: Dialect) -> exp.Expr:
    try:
        return sqlglot.parse_one(f"({text})", dialect.sqlglot)
    except sqlglot.errors.SqlglotError:
        raise Refusal(_UNKNOWN) from None


def _bare(tree: exp.Expr) -> exp.Expr:
    while isinstance(tree, exp.Paren | exp.Cast | exp.Introducer):
        tree = tree.expression if isinstance(tree, exp.Introducer) else tree.this
    return tree


def _constant(tree: exp.Expr, column: TableColumn, ddl: Ddl) -> str:
    """Returns a constant as a value of the column, or refuses one that the column would not hold as it is."""
    match tree:
        case exp.Neg() if _bare(tree.this).is_number:
            text = f"-{_bare(tree.this).name}"
        case exp.Boolean():
            text = str(int(tree.this))
        case exp.BitString() if column.type != STRING:
            text = str(int(tree.name, 2))
        case exp.Literal() | exp.National():
            text = tree.name
        case _:
            raise Refusal(_UNKNOWN)
    if column.type == BOOLEAN and text.lower() in _TRUTHS:
        return "TRUE" if _TRUTHS[text.lower()] else "FALSE"
    if column.type.is_integral and text.lower() in _TRUTHS:
        return str(int(_TRUTHS[text.lower()]))
    if (column.type.is_numeric or kind_of(column) is Meaning.NUMBER) and _NUMBER.fullmatch(text):
        return text
    if column.type.is_temporal and re.match(r"\d{4}-", text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text)
            moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
            return ddl.text(str(moment).removesuffix(" 00:00:00") if column.type == DATE else str(moment))
    if column.type == STRING and kind_of(column) is not Meaning.NUMBER and "\0" not in text:
        return ddl.text(text)
    raise Refusal(f"it is no value of {column.native.declaration if column.native else column.type}")
