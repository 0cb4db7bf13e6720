"""This module defines the functions of JSON that is held as text."""

from planner.functions.entry import Family

define = Family("JSON")


define(
    "get_json_object(json: string, path: string) -> string",
    "The value at a path such as '$.items[0].name', as text; null if there is none.",
    example="get_json_object(s, '$.a')",
    nulls="also otherwise",
)
define("json_array_length(json: string) -> int", "The number of elements of a JSON array.", nulls="also otherwise")
define("json_object_keys(json: string) -> array<string>", "The keys of a JSON object.", nulls="also otherwise")
