"""An entry of the catalogue holds a function's signature, typing, null rule and help, and perhaps a rewrite."""

import re
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from planner.diagnostics import Problem
from planner.expressions.coercion import INTERVALS, Unlisted, as_flag, cast, common_type, literal, unheld
from planner.expressions.nodes import Call, Expr
from planner.sql.forms import CallContext
from planner.types import BIGINT, DOUBLE, INT, STRING, TIMESTAMP, TIMESTAMP_NTZ, VOID, Kind, parse_type

# A rewrite defines a function by others. It is Spark SQL over the parameters, or a function that may raise Refusal.
Rewrite = str | Callable[[CallContext], Expr]
FunctionKind = typing.Literal["scalar", "aggregate", "window"]
# A result is null exactly when an argument is, or then and at other times too, or never, or by rules of its own.
Nulls = typing.Literal["with arguments", "also otherwise", "never", "own"]

_PARAMETER = re.compile(r"(\*?)(\w+)(\??): ([\w<>]+)(?: = ('[^']*'|[^,]+))?")


@dataclass(frozen=True)
class FunctionParameter:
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
    aliases: tuple[str, ...]
    example: str  # The support matrix shows this, with the name for {}. If it is empty, the signature suggests one.
    typed: Callable[..., Expr] | None  # This builds the call, or another expression, from the converted arguments.
    raises: bool | Callable[[Call], bool]
    nulls: Nulls
    within: tuple[int, int] | None  # These are the bounds of an integer result.
    overloaded: bool  # Spark also takes other numbers of arguments.
    rewrite: Rewrite | None

    @cached_property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @cached_property
    def result(self) -> str:
        return self.signature.rpartition(" -> ")[2]

    @cached_property
    def parameters(self) -> tuple[FunctionParameter, ...]:
        return tuple(
            FunctionParameter(name, accepts, bool(star), bool(mark or default), default or None)
            for star, name, mark, accepts, default in _PARAMETER.findall(self.signature.rpartition(") -> ")[0])
        )

    @cached_property
    def holes(self) -> tuple[str, ...]:
        return tuple("*" * parameter.variadic + parameter.name for parameter in self.parameters)

    def applied(self, *args: Expr) -> Expr:
        """Returns the typed call, with its arguments converted as Spark converts them."""
        pairs = [(p, arg if p.accepts == "operand" else unheld(arg)) for p, arg in self._paired(args)]
        shared = common_type(*(arg.type for parameter, arg in pairs if parameter.accepts == "T"))
        args = tuple(cast(arg, shared) if p.accepts == "T" else self._converted(p, arg) for p, arg in pairs)
        if self.typed:
            return self.typed(*args)
        if self.result == "same":
            return Call(self.name, args, args[0].type)
        return Call(self.name, args, shared if self.result == "T" else parse_type(self.result))

    def _paired(self, args: tuple[Expr, ...]) -> list[tuple[FunctionParameter, Expr]]:
        fixed = [parameter for parameter in self.parameters if not parameter.variadic]
        rest = [parameter for parameter in self.parameters if parameter.variadic]
        if len(args) < sum(not p.optional for p in self.parameters) or (len(args) > len(fixed) and not rest):
            count = f"{len(args)} argument{'s' * (len(args) != 1)}"
            error = Unlisted if self.overloaded else Problem
            raise error(f"{self.name} does not take {count}", f"Write {self.signature.rpartition(' -> ')[0]}.")
        defaults = [_default(parameter.default) for parameter in fixed[len(args) :] if parameter.default]
        return list(zip([*fixed, *rest * len(args)], [*args, *defaults], strict=False))

    def _converted(self, parameter: FunctionParameter, arg: Expr) -> Expr:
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


# Each family has one module, and the most used come first. Importing a module defines its functions.
_FAMILIES = """
    comparisons logic arithmetic casts aggregates like text date_arithmetic date_parts windows rounding mathematics
    searching regexes date_formats number_formats time_zones bits hashes collections json carried wide_decimals
"""
_defined: dict[str, Function] = {}


class _Functions(Mapping[str, Function]):
    """The functions by name and alias. Families are imported until one has the name, for a quick start."""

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
    """A group of functions in the manual. Calling it defines one of them."""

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
        overloaded: bool = False,
        rewrite: Rewrite | None = None,
    ) -> None:
        """A form's result is cast to the type that the signature names.

        A form whose result is `T`, `same` (as the first argument) or `varies` sees to its own type.
        """
        others = tuple(aliases.split())
        function = Function(
            signature, help, self.title, self.kind, others, example, typed, raises, nulls, within, overloaded, rewrite
        )
        _defined.update(dict.fromkeys((function.name, *others), function))


def call(name: str, *args: Expr) -> Expr:
    """Returns a typed call of a function of the catalogue."""
    return FUNCTIONS[name].applied(*args)


def _default(text: str) -> Expr:
    if text.startswith("'"):
        return literal(text[1:-1])
    return literal({"null": None, "true": True, "false": False}[text] if text.isalpha() else int(text))
