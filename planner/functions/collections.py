"""This module defines the functions of arrays, structs and maps."""

from collections.abc import Callable
from functools import partial

from planner.diagnostics import Problem, suggest
from planner.expressions.coercion import Unlisted, cast, common_type, literal, unified
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.date_arithmetic import MICROSECONDS, length_of
from planner.functions.entry import Family
from planner.types import BIGINT, BOOLEAN, DATE, INT, MONTH_INTERVAL, STRING, DataType, Kind, array, struct

define = Family("Arrays, structs and maps")


def _typed_array(*values: Expr) -> Expr:
    if not values:
        raise Unlisted("an empty array")
    values = unified(*values)
    return Call("array", values, array(values[0].type))


def _typed_size(value: Expr) -> Expr:
    if value.type.kind not in (Kind.ARRAY, Kind.MAP):
        raise Problem(f"size takes an array or a map, not {value.type}", "For text, use length.")
    return Call("size", (value,), INT)


def _typed_lookup(name: str, collection: Expr, key: Expr) -> Expr:
    type = collection.type
    if type.kind is Kind.STRUCT and name == "item":
        return _typed_field(collection, key)
    if type.kind is Kind.ARRAY and key.type.is_integral:
        return Call(name, (collection, cast(key, INT)), type.children[0])
    if type.kind is Kind.MAP and name != "get" and common_type(type.children[0], key.type) == type.children[0]:
        return Call(name, (collection, cast(key, type.children[0])), type.children[1])
    if not type.is_nested:
        raise Problem(f"{type} has no elements")
    raise Unlisted(f"{name} of {type} by {key.type}")


def _typed_field(value: Expr, name: Expr) -> Expr:
    type, wanted = value.type, str(getattr(name, "value", ""))
    if type.kind is Kind.MAP:
        return _typed_lookup("item", value, name)
    inner = type.children[0] if type.kind is Kind.ARRAY else type
    if inner.kind is not Kind.STRUCT:
        raise Problem(f"{type} has no field '{wanted}'")
    for field, child in zip(inner.names, inner.children, strict=True):
        if field.lower() == wanted.lower():
            return Call("field", (value, literal(field)), child if inner is type else array(child))
    raise Problem(f"there is no field '{wanted}'", suggest(wanted, inner.names, "fields"))


def _typed_struct(*args: Expr) -> Expr:
    names = [arg.value for arg in args[::2] if isinstance(arg, Literal) and arg.type == STRING and arg.value]
    if len(names) * 2 != len(args) or len({name.lower() for name in names}) < len(names):
        raise Problem("a struct takes distinct constant names and their values, by turns")
    return Call("named_struct", args, struct({name: value.type for name, value in zip(names, args[1::2], strict=True)}))


def _with_element(name: str, result: DataType | None, items: Expr, value: Expr) -> Expr:
    element = items.type.children[0]
    if STRING in (element, value.type) and element != value.type:
        raise Unlisted(f"{name} does not mix {element} and {value.type}")
    type = common_type(element, value.type)
    return Call(name, (cast(items, array(type)), cast(value, type)), result or array(type))


def _of(name: str, type: Callable[[DataType], DataType]) -> Callable[..., Expr]:
    return lambda *args: Call(name, args, type(args[0].type))


define(
    "array(*values?: any) -> varies",
    "An array of the values.",
    example="array(n, 1)",
    typed=_typed_array,
    nulls="never",
)
define(
    "size(value: any) -> int",
    "The number of elements of an array or a map.",
    example="size(tags)",
    aliases="cardinality array_size",
    typed=_typed_size,
    within=(0, 2**30),
)
for _name, _help in {
    "item": "array[index], from 0, which raises outside the array; or map[key].",
    "get": "The element at an index from 0, or null outside the array.",
    "element_at": "The element at a position from 1, or from the end if negative; or a map's value.",
    "try_element_at": "As element_at, but null outside the array.",
}.items():
    define(
        f"{_name}(collection: any, key: any) -> varies",
        _help,
        example="tags[0]" if _name == "item" else "{}(tags, 1)",
        typed=partial(_typed_lookup, _name),
        raises=lambda node: node.function != "get" and node.args[0].type.kind is Kind.ARRAY,
        nulls="also otherwise",
    )
define(
    "field(value: any, name: string) -> varies",
    "struct.name: a field of a struct, or of each struct in an array.",
    example="address.city",
    typed=_typed_field,
    nulls="also otherwise",
)
define(
    "named_struct(*parts: any) -> varies",
    "A struct from names and values by turns. Also written struct(a, b AS name).",
    example="named_struct('id', n)",
    typed=_typed_struct,
    nulls="never",
)
define(
    "array_contains(items: array, value: any) -> boolean",
    "Whether the array has the value; null if it has not and has a null.",
    example="array_contains(tags, 'a')",
    typed=partial(_with_element, "array_contains", BOOLEAN),
    nulls="also otherwise",
)
define(
    "array_position(items: array, value: any) -> bigint",
    "The position of the value, from 1, or 0.",
    example="array_position(tags, 'a')",
    typed=partial(_with_element, "array_position", BIGINT),
)
define(
    "array_remove(items: array, value: any) -> varies",
    "Without the elements that equal the value.",
    example="array_remove(tags, 'a')",
    typed=partial(_with_element, "array_remove", None),
)
define(
    "array_join(items: array, separator: string, for_null?: string) -> string",
    "The elements joined into one text. Nulls are skipped, unless a text is given for them.",
)
define("sort_array(items: array, ascending: boolean = true) -> same", "The elements in order, nulls lowest.")
define("array_compact(items: array) -> same", "Without the nulls.")
define("array_distinct(items: array) -> same", "Without repeats, in the order of first appearance.")
for _name, _word, _ascending in (("array_min", "least", "true"), ("array_max", "greatest", "false")):
    define(
        f"{_name}(items: array) -> varies",
        f"The {_word} element, skipping nulls.",
        typed=_of(_name, lambda type: type.children[0]),
        nulls="also otherwise",
        rewrite=f"get(sort_array(array_compact(items), {_ascending}), 0)",
    )
for _name, _help, _type in (
    ("map_keys", "The keys of a map.", lambda type: array(type.children[0])),
    ("map_values", "The values of a map.", lambda type: array(type.children[1])),
    (
        "map_entries",
        "A map as an array of structs with a key and a value.",
        lambda type: array(struct(dict(zip(("key", "value"), type.children, strict=True)))),
    ),
):
    define(f"{_name}(entries: map) -> varies", _help, typed=_of(_name, _type))


def _typed_sequence(start: Expr, stop: Expr, *step: Expr) -> Expr:
    """A step between dates is held as a number and its unit."""
    if all(arg.type.is_integral for arg in (start, stop, *step)):
        args = unified(start, stop, *step)
        return Call("sequence", args, array(args[0].type))
    if start.type == stop.type == DATE and not step:
        return Call("sequence", (start, stop), array(DATE))
    if start.type == stop.type == DATE and (length := length_of(step[0])):
        unit, size = ("MONTH", 1) if step[0].type == MONTH_INTERVAL else ("DAY", MICROSECONDS["DAY"])
        if length % size == 0:
            return Call("sequence", (start, stop, literal(length // size), literal(unit)), array(DATE))
    raise Unlisted(f"a sequence of {start.type}")


define(
    "sequence(start: any, stop: any, step?: any) -> varies",
    "The integers or dates from the start to the stop, both included. A step between dates is an interval.",
    example="sequence(1, n)",
    typed=_typed_sequence,
    raises=True,
)
