"""This module says in a few words what a node does, and names it after that. It reads the fields as written."""

import re
from typing import Any

from workbench.base.secrets import hide_in_url
from workbench.project.editing.requests import Data

_LONGEST = 120
_NOT_TELLING = ("type", "description", "connection", "input", "inputs", "left", "right", "after", "when", "columns")
_EQUALITY = re.compile(r"\s*(?:\w+\.)*(\w+)\s*=\s*(?:\w+\.)*(\w+)\s*")


def summary_of(node: Data) -> str:
    """Returns the node's table, condition, keys or mode, whichever tells most about it."""

    def field(key: str, before: str = "") -> str:
        return before + text if (text := _listed(node.get(key))) else ""

    match node.get("type"):
        case "source":
            place = ": ".join(filter(None, (field("connection"), field("entity") or field("query"))))
            words = ["new rows of" * bool(field("incremental") or field("journal")), place]
        case "target":
            words = [field("mode"), field("entity"), field("key", "by ")]
        case "join" | "lookup":
            words = [field("how").replace("inner", ""), _keys(field("condition"))]
        case "aggregate":
            words = [field("aggregates"), field("group_by", "by ")]
        case "sort":
            words = [field("limit", "top "), field("by", "by " * bool(field("limit")))]
        case "distinct":
            words = [field("by", "by ") or "whole rows"]
        case "union" | "minus" | "intersect":
            words = ["with repeats" if field("all") == "true" else "without repeats"]
        case "merge":
            words = [(field("condition") or "all_success").replace("_", " ")]
        case "copy":
            words = [field("entities"), field("target", "to ")]
        case "variable":
            words = [field("variable"), field("set", "= ") or field("increment", "+= ") or field("query", "= ")]
        case "rest":
            words = [field("method") or "GET", field("url")]
        case _:
            telling = (field(key) for key in node if key not in _NOT_TELLING)
            words = [field(str(node.get("type"))) or field("statement") or field("query") or next(telling, "")]
    return hide_in_url(" ".join(" ".join(words).split()), "…")[:_LONGEST]


def name_for(node: Data) -> str | None:
    """Returns a name that tells what the node does, or None while its fields tell too little."""

    def first_word(key: str, before: str) -> str | None:
        word = re.search(r"(?<![\w:'])(?!not\b)([^\W\d]\w*)(?![\w.(])", _listed(node.get(key)), re.I)
        return word and before + word[1].lower()

    match node.get("type"):
        case "source" | "target":
            last = _listed(node.get("entity")).rstrip("/")
            parts = [re.sub(r"\$\{.*?\}|[*?]", "", part).strip("_-") for part in last.split("/")]
            return next(filter(None, map(_stem, reversed(parts))), None)
        case "filter":
            return first_word("condition", "where_")
        case "join" | "lookup":
            return first_word("right" if "right" in node else "lookup", "with_") if node.get("condition") else None
        case "aggregate":
            return first_word("group_by", "by_") or ("totals" if node.get("aggregates") else None)
        case "sort":
            return "sorted" if node.get("by") else None
        case "flow" | "pipeline":
            return _listed(node.get(node["type"])).partition("@")[0] or None
    return None


def _stem(name: str) -> str:
    """Returns a file's name without its endings, or a table's without its schema."""
    from planner.formats import type_of

    return name.partition(".")[0] if type_of(name) else name.rpartition(".")[2]


def _listed(value: Any) -> str:
    """Returns a text as it is, the items of a list, or the names of a map."""
    if isinstance(value, list | dict):
        return ", ".join(item for item, _ in zip(value, range(_LONGEST), strict=False) if isinstance(item, str))
    return value[: 4 * _LONGEST] if isinstance(value, str) else ""


def _keys(condition: str) -> str:
    """Shortens `a.sku = b.sku and a.day = b.date` to `on sku, day = date`."""
    pairs = [_EQUALITY.fullmatch(part) for part in re.split(r"\band\b", condition, flags=re.I)]
    if not all(pairs):
        return condition
    return "on " + ", ".join(" = ".join(dict.fromkeys(pair.groups())) for pair in pairs if pair)
