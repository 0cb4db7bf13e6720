"""This module spells types, constants and errors in the ways that have passed their probes."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone

from sqlglot import exp

from planner.expressions.nodes import Call, Literal
from planner.sql.dialect import Refusal
from planner.sql.expressions.render import Renderer, to_sql
from planner.sql.expressions.templates import Tree
from planner.sql.literals import AnyCall, Literals, iso_text, number, string, types_computed
from planner.types import BINARY, BOOLEAN, STRING, TIMESTAMP, DataType, Kind
from workbench.connectors.sqlalchemy.dialect import SqlAlchemyDialect
from workbench.connectors.sqlalchemy.dialect.spellings import NAN, TEXT, failure_template, type_signature

_ODD_ZONE = timezone(timedelta(hours=-9, minutes=-30))
_DIGESTS = ("md5", "sha1", "sha2", "crc32", "octet_length")


@dataclass(frozen=True)
class ProbedLiterals(Literals):
    dialect: SqlAlchemyDialect

    @property
    def has_nan(self) -> bool:  # type: ignore[override]
        return self.dialect.has(NAN)

    def type_name(self, type: DataType) -> str:
        return with_digits(self._listed(type), type)

    def cast(self, tree: Tree, type: DataType, lenient: bool = False) -> Tree:
        if lenient:
            raise Refusal("it has no cast that is known to give null for a bad value")
        is_probed = self.dialect.on_trial == type_signature(type)
        return super().cast(tree, type) if type != STRING or is_probed else self._exact(super().cast(tree, type))

    def checked(self, renderer: Renderer, call: AnyCall) -> AnyCall:
        """A digest is given the text that Spark would first turn into bytes."""
        for type in types_computed(call):
            is_encoded = type == BINARY and call.function in _DIGESTS and isinstance(call.args[0], Call)
            if type.kind not in (Kind.VOID, Kind.BOOLEAN) and not is_encoded:
                self.type_name(type)
        return call

    def failure(self, reason: str, message: str, type: DataType) -> str:
        """The result depends on the failing part, so that no optimizer can drop that part."""
        value = to_sql(self.cast(string("2000-01-01" if type.is_temporal else "0"), type), self.dialect)
        return f"CASE WHEN {failure_template(self.dialect, reason)} = 0 THEN {value} END"

    def bare(self, literal: Literal) -> Tree:
        """Returns a constant as a cast takes it, which relies on no probe of its type."""
        value = literal.value
        if isinstance(value, str):
            spelt: Tree = self.dialect.chosen(TEXT)(value)
            return spelt
        if (
            isinstance(value, datetime)
            and literal.type == TIMESTAMP
            and self.dialect.on_trial
            and 1 < value.year < 9999
        ):
            # A stored instant may keep a zone of its own, which must not show in a result.
            return string(value.replace(tzinfo=UTC).astimezone(_ODD_ZONE).isoformat(" "))
        if isinstance(value, date):
            return string(iso_text(value) + "+00:00" * (literal.type == TIMESTAMP))
        if value is None or isinstance(value, bool):
            return exp.Null() if value is None else number(str(int(value)))
        return string(repr(value) if isinstance(value, float) else f"{value:f}" if literal.type.scale else str(value))

    def null(self, type: DataType, loose: bool) -> Tree:
        return (
            exp.Null() if type == BOOLEAN and not self.dialect.has(type_signature(type)) else super().null(type, loose)
        )

    def boolean(self, value: bool) -> Tree:
        if self.dialect.capabilities.boolean_values:
            return exp.Boolean(this=value)
        return exp.EQ(this=number("1"), expression=number(str(int(value))))

    def text(self, value: str) -> Tree:
        super().text(value)
        return self.bare(Literal(value, STRING))

    def constant(self, literal: Literal, loose: bool = False) -> Tree:
        """A loose text is a pattern or a unit, which is never compared."""
        tree = super().constant(literal, loose)
        return self._exact(tree) if isinstance(literal.value, str) and not loose else tree

    def exact(self, text: str, type: DataType, loose: bool) -> Tree:
        """Some systems read digits with a point as a double, so a decimal is cast from text."""
        if type.kind is Kind.DECIMAL or abs(int(text)) >= 2**63 - 1:
            return self.cast(string(text), type)
        return super().exact(text, type, loose)

    def moment(self, value: date, type: DataType) -> Tree:
        return self.cast(self.bare(Literal(value, type)), type)

    def _exact(self, text: Tree) -> Tree:
        exact: Tree = self.dialect.collation.computed(text)
        return exact

    def _listed(self, type: DataType) -> str:
        name: str = self.dialect.chosen(type_signature(type))
        return name


def with_digits(name: str, type: DataType) -> str:
    """Gives a decimal's name its digits. They go inside any brackets that wrap the name."""
    bare = name.rstrip(")")
    return f"{bare}({type.precision}, {type.scale}){name[len(bare) :]}" if type.kind is Kind.DECIMAL else name
