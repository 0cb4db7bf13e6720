"""One function of the catalogue: its signature, its help, and its form in each engine that agrees with Spark."""

import re
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from planner.diagnostics import Problem
from planner.expressions.coercion import INTERVALS, Unlisted, as_flag, cast, common_type, literal, unheld
from planner.expressions.nodes import Call, Expr
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, DOUBLE, INT, STRING, TIMESTAMP, TIMESTAMP_NTZ, VOID, DataType, Kind, parse_type


@dataclass(frozen=True)
class Unsupported:
    """In place of a form: why the engine cannot give Spark's answer."""

    reason: str
    rewrite: str | None = None


@dataclass(frozen=True)
class Rewrite:
    """A form in Spark SQL, by other functions of the catalogue, over the parameters' names."""

    text: str

    def __call__(self, site: CallContext) -> Expr:
        return site.spark(self.text)


# A template whose holes are the parameters' names, or a function that gives a template, a tree, or an expression
# to compute instead. It may raise Refusal.
Form = str | Unsupported | Callable[[CallContext], Tree | Expr | str]
FunctionKind = typing.Literal["scalar", "aggregate", "window"]
# When the result is null: exactly when an argument is, then and at other times too, never, or by rules of its own.
Nulls = typing.Literal["with arguments", "also otherwise", "never", "own"]

_PARAMETER = re.compile(r"(\*?)(\w+)(\??): ([\w<>]+)(?: = ('[^']*'|[^,]+))?")


@dataclass(frozen=True)
class Parameter:
    """`accepts` is a type, or `any`, `operand` (of arithmetic), `numeric`, `integral`, `time`, `array`, `map` or `T`.

    All T meet in one type.
    """

    name: str
    accepts: str
    variadic: bool
    optional: bool
    default: str | None


@dataclass(frozen=True)
class Function:
    signature: str
    help: str
    family: str
    kind: FunctionKind
    forms: Mapping[str, Form]
    aliases: tuple[str, ...]
    example: str  # over the columns of `manual`, with {} for the name; empty where the signature suggests one
    typed: Callable[..., Expr] | None  # builds the call, or another expression, from the converted arguments
    raises: bool | Callable[[Call], bool]
    nulls: Nulls
    within: tuple[int, int] | None  # bounds of an integer result
    partial: bool  # Spark also takes other numbers of arguments

    @cached_property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @cached_property
    def result(self) -> str:
        return self.signature.rpartition(" -> ")[2]

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(
            Parameter(name, accepts, bool(star), bool(mark or default), default or None)
            for star, name, mark, accepts, default in _PARAMETER.findall(self.signature.rpartition(") -> ")[0])
        )

    @cached_property
    def holes(self) -> tuple[str, ...]:
        return tuple("*" * parameter.variadic + parameter.name for parameter in self.parameters)

    def form(self, dialect: Dialect) -> Form | None:
        if "mariadb" in dialect.traits and "mariadb" in self.forms:
            return self.forms["mariadb"]
        return self.forms.get(dialect.name, None if dialect.name in ("oracle", "spark") else self.forms.get("sql"))

    def applied(self, *args: Expr) -> Expr:
        """The typed call, with its arguments converted as Spark converts them."""
        pairs = [(p, arg if p.accepts == "operand" else unheld(arg)) for p, arg in self._paired(args)]
        shared = common_type(*(arg.type for parameter, arg in pairs if parameter.accepts == "T"))
        args = tuple(cast(arg, shared) if p.accepts == "T" else self._converted(p, arg) for p, arg in pairs)
        if self.typed:
            return self.typed(*args)
        if self.result == "same":
            return Call(self.name, args, args[0].type)
        return Call(self.name, args, shared if self.result == "T" else parse_type(self.result))

    def _paired(self, args: tuple[Expr, ...]) -> list[tuple[Parameter, Expr]]:
        fixed = [parameter for parameter in self.parameters if not parameter.variadic]
        rest = [parameter for parameter in self.parameters if parameter.variadic]
        if len(args) < sum(not p.optional for p in self.parameters) or (len(args) > len(fixed) and not rest):
            count = f"{len(args)} argument{'s' * (len(args) != 1)}"
            error = Unlisted if self.partial else Problem
            raise error(f"{self.name} does not take {count}", f"Write {self.signature.rpartition(' -> ')[0]}.")
        defaults = [_default(parameter.default) for parameter in fixed[len(args) :] if parameter.default]
        return list(zip([*fixed, *rest * len(args)], [*args, *defaults], strict=False))

    def _converted(self, parameter: Parameter, arg: Expr) -> Expr:
        arg = as_flag(arg) if parameter.accepts == "boolean" else arg
        given, accepts = arg.type, parameter.accepts
        if accepts in ("any", "operand") or given.kind == accepts:
            return arg
        message = f"the {parameter.name} of {self.name} must be {accepts}, not {given}"
        if given.is_nested or given.kind in (Kind.BINARY, *INTERVALS) or accepts in ("array", "map"):
            raise Unlisted(message)
        untyped = given in (STRING, VOID)
        if accepts == "numeric" and (untyped or given.is_numeric):
            return cast(arg, DOUBLE) if untyped else arg
        if accepts == "integral" and (untyped or given.is_integral):
            return cast(arg, BIGINT if given == STRING else INT) if untyped else arg
        if accepts == "time" and (untyped or given.is_temporal):
            # The session's zone is UTC, so an instant is its clock reading there.
            return cast(cast(arg, TIMESTAMP) if untyped else arg, TIMESTAMP_NTZ)
        if accepts not in ("numeric", "integral", "time"):
            wanted = parse_type(accepts)
            alike = (given.is_numeric and wanted.is_numeric) or (given.is_temporal and wanted.is_temporal)
            if untyped or alike or wanted == STRING:
                return cast(arg, wanted)
        raise Problem(message, "Cast it.")


# One module for each family, the most used first. Importing it defines its functions.
_FAMILIES = """
    comparisons logic arithmetic casts aggregates like text letters date_arithmetic date_parts windows rounding
    mathematics searching regexes date_formats number_formats time_zones bits hashes statistics collections sequences
    lists json carried wide_decimals
"""
_defined: dict[str, Function] = {}


class _Functions(Mapping[str, Function]):
    """By name and by alias. Families are imported until one has the name, which keeps a small run's start short."""

    def __getitem__(self, name: str) -> Function:
        return _defined.get(name) or self._up_to(name)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._up_to(None)))

    def __len__(self) -> int:
        return len(self._up_to(None))

    def _up_to(self, name: str | None) -> dict[str, Function]:
        for family in ["carried", "wide_decimals"] if name and name.startswith("carried:") else _FAMILIES.split():
            import_module(f"{__package__}.{family}")
            if name in _defined:
                break
        return _defined


FUNCTIONS: Mapping[str, Function] = _Functions()


class Family:
    """Defines the functions of one module."""

    def __init__(self, title: str, kind: FunctionKind = "scalar") -> None:
        self.title, self.kind = title, kind

    def __call__(
        self,
        signature: str,
        help: str,
        *,
        aliases: str = "",
        example: str = "",
        typed: Callable[..., Expr] | None = None,
        raises: bool | Callable[[Call], bool] = False,
        nulls: Nulls = "with arguments",
        within: tuple[int, int] | None = None,
        partial: bool = False,
        **forms: Form,
    ) -> None:
        """`forms` are by engine. `sql` serves DuckDB, PostgreSQL, MySQL and SQLite, and `mysql` serves MariaDB too.

        Spark's form is the call itself unless one is given. A result named as a type is cast to it; a form whose
        result is `T`, `same` (as the first argument) or `varies` sees to its own type.
        """
        others = tuple(aliases.split())
        function = Function(
            signature, help, self.title, self.kind, forms, others, example, typed, raises, nulls, within, partial
        )
        _defined.update(dict.fromkeys((function.name, *others), function))


def call(name: str, *args: Expr) -> Expr:
    """A typed call of a function of the catalogue."""
    return FUNCTIONS[name].applied(*args)


def require(holds: object, reason: str, rewrite: str | None = None) -> None:
    if not holds:
        raise Refusal(reason, rewrite)


def null(type: DataType) -> Expr:
    return literal(None, type)


def _default(text: str) -> Expr:
    if text.startswith("'"):
        return literal(text[1:-1])
    return literal({"null": None, "true": True, "false": False}[text] if text.isalpha() else int(text))
