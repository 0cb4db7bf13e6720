"""Arrays, structs and maps."""

from collections.abc import Callable

from sqlglot import exp

from planner.diagnostics import Problem, suggest
from planner.expressions.coercion import Unlisted, cast, common_type, literal, unified
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family, Rewrite, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, BOOLEAN, INT, STRING, DataType, Kind, array, struct

define = Family("Arrays, structs and maps")

_SIZES = (0, 2**30)


def _typed_array(*values: Expr) -> Expr:
    if not values:
        raise Unlisted("an empty array")
    values = unified(*values)
    return Call("array", values, array(values[0].type))


def _typed_size(name: str) -> Callable[[Expr], Expr]:
    def typed(value: Expr) -> Expr:
        if value.type.kind not in (Kind.ARRAY, Kind.MAP):
            raise Problem(f"{name} takes an array or a map, not {value.type}", "For text, use length.")
        return Call("size", (value,), INT)

    return typed


def _typed_lookup(name: str) -> Callable[[Expr, Expr], Expr]:
    def typed(collection: Expr, key: Expr) -> Expr:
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

    return typed


def _lookup(site: CallContext) -> Tree:
    name = site.name
    if site["collection"].type.kind is Kind.MAP:
        return site.sql("map_extract_value(:collection, :key)")
    size = site.spark("size(collection)")
    from_zero = name in ("item", "get")
    place = ":key + 1" if from_zero else "CASE WHEN :key < 0 THEN :size + :key + 1 ELSE :key END"
    inside = ":key >= 0 AND :key < :size" if from_zero else ":key <> 0 AND :key BETWEEN -:size AND :size"
    # A PostgreSQL array need not start at 1.
    element = (
        f":collection[{place} + array_lower(:collection, 1) - 1]"
        if site.on == "postgres"
        else f"list_extract(:collection, {place})"
    )
    wrong = {"get": "", "try_element_at": ":key = 0 AND :size >= 0"}.get(name, ":key IS NOT NULL AND :size >= 0")
    failure = wrong and f"WHEN {wrong} THEN FAIL('an array has no such element')"
    return site.sql(f"CASE WHEN {inside} THEN {element} {failure} END", size=size)


def _typed_field(value: Expr, name: Expr) -> Expr:
    type, wanted = value.type, str(getattr(name, "value", ""))
    if type.kind is Kind.MAP:
        return _typed_lookup("item")(value, name)
    inner = type.children[0] if type.kind is Kind.ARRAY else type
    if inner.kind is not Kind.STRUCT:
        raise Problem(f"{type} has no field '{wanted}'")
    for field, child in zip(inner.names, inner.children, strict=True):
        if field.lower() == wanted.lower():
            return Call("field", (value, literal(field)), child if inner is type else array(child))
    raise Problem(f"there is no field '{wanted}'", suggest(wanted, inner.names, "fields"))


def _field(site: CallContext) -> str:
    if site["value"].type.kind is Kind.ARRAY:
        return "list_transform(:value, lambda element: struct_extract(element, :name))"
    return "struct_extract(:value, :name)"


def _typed_struct(*args: Expr) -> Expr:
    names = [arg.value for arg in args[::2] if isinstance(arg, Literal) and arg.type == STRING and arg.value]
    if len(names) * 2 != len(args) or len({name.lower() for name in names}) < len(names):
        raise Problem("a struct takes distinct constant names and their values, by turns")
    return Call("named_struct", args, struct({name: value.type for name, value in zip(names, args[1::2], strict=True)}))


def _struct(site: CallContext) -> Tree:
    pairs = zip(site.type.names, site.args[1::2], strict=True)
    fields = [
        exp.PropertyEQ(this=exp.to_identifier(name, quoted=True), expression=site.tree(value)) for name, value in pairs
    ]
    return site.typed(exp.Anonymous(this="struct_pack", expressions=fields))


def _flat(template: str) -> Callable[[CallContext], str]:
    def form(site: CallContext) -> str:
        require(not site.args[0].type.children[0].is_nested, "it compares the nulls inside elements in another way")
        return template

    return form


def _with_element(name: str, result: DataType | None) -> Callable[[Expr, Expr], Expr]:
    def typed(items: Expr, value: Expr) -> Expr:
        element = items.type.children[0]
        if STRING in (element, value.type) and element != value.type:
            raise Unlisted(f"{name} does not mix {element} and {value.type}")
        type = common_type(element, value.type)
        return Call(name, (cast(items, array(type)), cast(value, type)), result or array(type))

    return typed


def _of(name: str, type: Callable[[DataType], DataType]) -> Callable[..., Expr]:
    return lambda *args: Call(name, args, type(args[0].type))


def _sorted(site: CallContext) -> Tree:
    order = "ASC NULLS FIRST" if site.constant("ascending") else "DESC NULLS LAST"
    require(not site.type.children[0].is_nested, "it compares the nulls inside elements in another way")
    if site.on == "duckdb":
        return site.sql(
            "list_sort(:items, :direction, :nulls)", direction=order.split()[0], nulls=order.partition(" ")[2]
        )
    require(site.dialect.version >= (18,), "it has no array_sort before version 18")
    items = ':items COLLATE "C"' if site.type == array(STRING) else ":items"
    return site.sql(f"array_sort({items}, {'FALSE, TRUE' if site.constant('ascending') else 'TRUE, FALSE'})")


def _removed_on_duckdb(site: CallContext) -> str:
    site.constant("value")
    return "list_filter(:items, lambda item: item IS DISTINCT FROM :value)"


def _joined(site: CallContext) -> str:
    require(site["items"].type == array(STRING), "it prints the elements otherwise than Spark")
    require("for_null" not in site or site.known("for_null") is not None, "its text for null is not a constant")
    if site.on == "postgres":
        return f"array_to_string(:items, :separator{', :for_null' * ('for_null' in site)})"
    site.constant("separator")
    items = "list_transform(:items, lambda item: coalesce(item, :for_null))" if "for_null" in site else ":items"
    return f"CASE WHEN :items IS NOT NULL THEN coalesce(list_aggr({items}, 'string_agg', :separator), '') END"


define(
    "array(*values?: any) -> varies",
    "An array of the values.",
    example="array(n, 1)",
    typed=_typed_array,
    nulls="never",
    duckdb=lambda site: site.typed(site.sql("list_value(:values)")),
    postgres=lambda site: site.typed(exp.Array(expressions=[site.tree(value) for value in site.args])),
)
define(
    "size(value: any) -> int",
    "The number of elements of an array or a map.",
    example="size(tags)",
    aliases="cardinality array_size",
    typed=_typed_size("size"),
    within=_SIZES,
    duckdb=lambda site: "cardinality(:value)" if site["value"].type.kind is Kind.MAP else "len(:value)",
    postgres="cardinality(:value)",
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
        typed=_typed_lookup(_name),
        raises=lambda node: node.function != "get" and node.args[0].type.kind is Kind.ARRAY,
        nulls="also otherwise",
        duckdb=_lookup,
        postgres=_lookup,
        spark=":collection[:key]" if _name == "item" else f"{_name}(:collection, :key)",
    )
define(
    "field(value: any, name: string) -> varies",
    "struct.name: a field of a struct, or of each struct in an array.",
    example="address.city",
    typed=_typed_field,
    nulls="also otherwise",
    duckdb=_field,
    spark=":value[:name]",
)
define(
    "named_struct(*parts: any) -> varies",
    "A struct from names and values by turns. Also written struct(a, b AS name).",
    example="named_struct('id', n)",
    typed=_typed_struct,
    nulls="never",
    duckdb=_struct,
)
define(
    "array_contains(items: array, value: any) -> boolean",
    "Whether the array has the value; null if it has not and has a null.",
    example="array_contains(tags, 'a')",
    typed=_with_element("array_contains", BOOLEAN),
    nulls="also otherwise",
    duckdb=_flat(
        "CASE WHEN list_contains(:items, :value) THEN TRUE "
        "WHEN :value IS NOT NULL AND list_count(:items) = len(:items) THEN FALSE END"
    ),
    postgres="CASE WHEN :value IS NOT NULL THEN :value = ANY (:items) END",
)
define(
    "array_position(items: array, value: any) -> bigint",
    "The position of the value, from 1, or 0.",
    example="array_position(tags, 'a')",
    typed=_with_element("array_position", BIGINT),
    duckdb=_flat(
        "CASE WHEN :items IS NOT NULL AND :value IS NOT NULL THEN coalesce(list_position(:items, :value), 0) END"
    ),
)
define(
    "array_remove(items: array, value: any) -> varies",
    "Without the elements that equal the value.",
    example="array_remove(tags, 'a')",
    typed=_with_element("array_remove", None),
    postgres="CASE WHEN :value IS NOT NULL THEN array_remove(:items, :value) END",
    duckdb=_removed_on_duckdb,
)
define(
    "array_join(items: array, separator: string, for_null?: string) -> string",
    "The elements joined into one text. Nulls are skipped, unless a text is given for them.",
    duckdb=_joined,
    postgres=_joined,
)
define(
    "sort_array(items: array, ascending: boolean = true) -> same",
    "The elements in order, nulls lowest.",
    duckdb=_sorted,
    postgres=_sorted,
)
define(
    "array_compact(items: array) -> same",
    "Without the nulls.",
    duckdb="list_filter(:items, lambda item: item IS NOT NULL)",
    postgres="array_remove(:items, NULL)",
)
define(
    "array_distinct(items: array) -> same",
    "Without repeats, in the order of first appearance.",
    duckdb=_flat(
        "list_transform([:items], lambda l: list_filter(l, lambda item, place: list_position(l, item) = place))[1]"
    ),
)
for _name, _word, _ascending in (("array_min", "least", "true"), ("array_max", "greatest", "false")):
    define(
        f"{_name}(items: array) -> varies",
        f"The {_word} element, skipping nulls.",
        typed=_of(_name, lambda type: type.children[0]),
        nulls="also otherwise",
        sql=Rewrite(f"get(sort_array(array_compact(items), {_ascending}), 0)"),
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
    define(f"{_name}(entries: map) -> varies", _help, typed=_of(_name, _type), duckdb=f"{_name}(:entries)")
