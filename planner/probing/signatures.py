"""A signature names what one verdict covers: a function over certain types, a relational shape, or a spelling."""

from planner import relations
from planner.expressions.logic import conjuncts
from planner.expressions.nodes import AggregateCall, Call, Literal, WindowCall
from planner.expressions.properties import can_raise
from planner.functions import decimals
from planner.functions.casts import can_fail
from planner.sql.standard.dates import UNIT_ALIASES
from planner.types import BIGINT, MAX_PRECISION, DataType, Kind

AnyCall = Call | AggregateCall | WindowCall

GUARDS, RANGE_OFFSETS = "conditions that keep rows from raising", "RANGE offsets"

_OF_ANY_TYPE = ("and", "or", "not", "isnull", "isnotnull", "concat", "concat_ws")
_BY_RESULT = ("case", "coalesce")
# Many systems take only a constant after the text, so a call with constants has a verdict of its own.
_BY_CONSTANTS = "substring left right repeat lpad rpad instr replace translate trim ltrim rtrim split_part".split()  # noqa: SIM905
_BY_VALUE = {"timestampadd": 0, "date_trunc": 0, "trunc": 1, "sha2": 1, "first": 1, "last": 1}
_DOUBLE_DIGITS = 15


def kind_of(type: DataType) -> str:
    """Returns a type's name in a signature. The probes of `int` cover the narrower integers too."""
    return "int" if type.is_integral and type != BIGINT else type.kind.value


def of_key(use: str, type: DataType) -> str:
    return f"{use} by {kind_of(type)}"


def function_of(signature: str) -> str | None:
    return signature.partition("(")[0] if "(" in signature else None


def of_call(node: AnyCall) -> str:
    name, kinds = node.function, [kind_of(arg.type) for arg in node.args]
    is_distinct = isinstance(node, AggregateCall) and node.distinct
    if name in _OF_ANY_TYPE or (name == "count" and not is_distinct):
        kinds = ["any"]
    elif name in _BY_RESULT or name in ("greatest", "least"):
        kinds = [kind_of(node.type)]
    elif name in ("in", "lag", "lead"):
        kinds = kinds[:1]
    elif name in _BY_VALUE and isinstance(argument := node.args[_BY_VALUE[name]], Literal):
        word = str(argument.value).lower()
        kinds[_BY_VALUE[name]] = UNIT_ALIASES.get(word, word)
    return " ".join((f"{name}({'distinct ' * is_distinct}{', '.join(kinds)})", *_qualifiers(node)))


def _qualifiers(node: AnyCall) -> list[str]:
    name, types = node.function, [arg.type for arg in node.args]
    found = []
    if name in ("cast", "try_cast"):
        found.append(f"as {kind_of(node.type)}")
        found += ["rounded"] * (node.type.kind is Kind.DECIMAL and types[0].scale > node.type.scale)
        found += ["checked"] * (types[0].is_numeric and can_fail(types[0], node.type))
        if node.type.is_floating and types[0].precision > _DOUBLE_DIGITS:
            found.append(f"of over {_DOUBLE_DIGITS} digits")
    if name in _BY_CONSTANTS and len(types) > 1:
        others = node.args[:1] if name.endswith("trim") else node.args[1:]
        found += ["with constants"] * all(isinstance(arg, Literal) for arg in others)
    if name in ("round", "bround") and isinstance(places := node.args[-1], Literal):
        found += ["before the point"] * (len(types) > 1 and (places.value or 0) < 0)
    if name in ("like", "ilike"):
        pattern = node.args[1]
        is_known = isinstance(pattern, Literal) and pattern.value is not None
        found += ["with escapes"] * ("\\" in pattern.value) if isinstance(pattern, Literal) and is_known else ["by row"]
    if node.type.kind is Kind.DECIMAL and name in ("+", "-", "*", "/"):
        precision, scale = decimals.exact_digits(name, *types)
        found += ["past 38 digits"] * (precision > MAX_PRECISION)
        found += ["rounded"] * (name != "/" and scale != node.type.scale)
    if name == "sum" and types[0].precision + 10 > MAX_PRECISION:
        found.append("past 38 digits")
    if isinstance(node, WindowCall):
        found += ["ignoring nulls"] * node.ignore_nulls + ["over a window"]
    return found


def needed_by_call(node: AnyCall) -> list[str]:
    """Returns what a call relies on besides its own form."""
    if isinstance(node, WindowCall):
        has_offsets = node.frame and node.frame.unit == "range" and (node.frame.start or node.frame.end)
        return [RANGE_OFFSETS] if has_offsets else []
    is_lazy = node.function in ("case", "coalesce", "and", "or")
    return [GUARDS] if is_lazy and any(map(can_raise, node.args[1:])) else []


def needed_by_relation(node: relations.Relation) -> list[str]:
    """Returns the shapes of a relation's query. Its expressions and its keys are asked about as they are rendered."""
    match node:
        case relations.Filter():
            return ["filter", *[GUARDS] * can_raise(node.condition)]
        case relations.KeyFilter():
            return ["filter"]
        case relations.Aggregate():
            return ["groups" if node.keys else "one group"]
        case relations.Limit():
            return ["offset" if node.offset else "limit"]
        case relations.Shared():
            return ["rows that are read twice"]
        case relations.SetOperation():
            return [node.kind + " all" * node.all]
        case relations.Join():
            parts = conjuncts(node.condition)
            keys = [pair[0].type for part in parts if (pair := relations.equated(part, node))]
            how = "inner" if node.how == "cross" else node.how
            shape = f"{how} join" + (" on other conditions" if len(keys) < len(parts) or not keys else "")
            return [shape, *(of_key("joining", type) for type in keys), *[GUARDS] * any(map(can_raise, parts))]
    return []
