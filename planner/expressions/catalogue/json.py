"""JSON held as text."""

from planner.expressions.catalogue.entry import Family, No

define = Family("JSON")

_OWN_READING = No("Spark reads JSON that it refuses, such as single quotes, and prints numbers in another way")

define(
    "get_json_object(json: string, path: string) -> string",
    "The value at a path such as '$.items[0].name', as text; null if there is none.",
    example="get_json_object(s, '$.a')",
    nulls="also otherwise",
    sql=_OWN_READING,
)
define(
    "json_array_length(json: string) -> int",
    "The number of elements of a JSON array.",
    nulls="also otherwise",
    sql=_OWN_READING,
)
define(
    "json_object_keys(json: string) -> array<string>",
    "The keys of a JSON object.",
    nulls="also otherwise",
    sql=_OWN_READING,
)
