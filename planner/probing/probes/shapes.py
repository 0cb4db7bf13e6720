"""These probes are whole queries. Each gives two integers a row."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from planner.columns.column import Column
from planner.expressions.nodes import Expr, Ref, SortKey
from planner.probing.probes.table import COLUMNS, VALUES, resolved
from planner.probing.signatures import GUARDS, RANGE_OFFSETS, of_key
from planner.relations import (
    Aggregate,
    Filter,
    Join,
    Limit,
    Project,
    Relation,
    SetOperation,
    Sort,
    Values,
    Window,
    share,
)
from planner.types import INT

Shape = Callable[[], Relation]
_KEYS = "x l d w f o s t b dt ts tz"


def _rows(*names: str, suffix: str = "", part: slice = slice(None)) -> Values:
    columns = tuple(COLUMNS[name].fresh().renamed(name + suffix) for name in ("id", *names))
    return Values(columns, tuple(zip(*(VALUES[name] for name in ("id", *names)), strict=True))[part])


def _over(text: str, *inputs: Relation) -> Expr:
    return resolved(text, {column.name: column for rows in inputs for column in rows.columns})


def _defined(rows: Relation, *texts: str) -> tuple[tuple[Column, Expr], ...]:
    values = (_over(text, rows) for text in texts)
    return tuple((Column(name, value.type), value) for name, value in zip("ab", values, strict=False))


def _pairs(rows: Relation, first: str = "id", second: str = "id") -> Relation:
    return Project(rows, _defined(rows, first, second))


def _filtered(*conditions: str, value: str = "id") -> Relation:
    rows: Relation = _rows("i", "j")
    for condition in conditions:
        rows = Filter(rows, _over(condition, rows))
    return _pairs(rows, second=value)


def _grouped(*keys: str, where: str = "") -> Relation:
    rows: Relation = _rows(*keys)
    rows = Filter(rows, _over(where, rows)) if where else rows
    grouped = Aggregate(rows, rows.columns[1:], _defined(rows, "min(id)", "count(*)"))
    return _pairs(grouped, "a", "b")


def _joined(how: Any, condition: str, key: str = "j", value: str = "id2") -> Relation:
    """The right side has a constant, which is null where that side has no row."""
    left, stored = _rows(key), _rows(key, suffix="2", part=slice(0, 12))
    right = Project(stored, (*((c, Ref(c)) for c in stored.columns), (Column("one", INT, False), _over("1"))))
    joined = Join(left, right, how, _over(condition, left, right) if condition else None)
    return _pairs(joined, second="id" if how in ("semi", "anti") else value)


def _sorted(key: str, descending: bool = False, nulls_first: bool = True) -> Relation:
    rows = _rows(key)
    by = (SortKey(Ref(rows.columns[1]), descending, nulls_first), SortKey(Ref(rows.columns[0])))
    return _pairs(Sort(rows, by))


def _limited(offset: int) -> Relation:
    return _pairs(Filter(rows := Limit(_sorted("i", True, False), 6, offset), _over("a > 2", rows)), "a", "b")


def _combined(kind: Any, all: bool) -> Relation:
    parts = tuple(_pairs(_rows("g", part=part), "g", "g") for part in (slice(None), slice(3, 7), slice(5, 13)))
    return SetOperation(parts, tuple(column.fresh() for column in parts[0].columns), kind, all)


def _read_twice() -> Relation:
    rows = _filtered("i > 0")
    return SetOperation((share(rows), share(rows)), tuple(column.fresh() for column in rows.columns), "union", True)


def _ranged() -> Relation:
    rows = _rows("j")
    counted = _defined(rows, "count(*) OVER (ORDER BY j RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING)")
    return _pairs(Window(rows, counted), second="a")


def _joins(how: str) -> list[tuple[str, Shape]]:
    values = ("id2", "one") if how in ("left", "full") else ("id2",)
    others = ("j = j2 AND id < id2", "j < j2", "j = j2 OR id = id2", *[""] * (how == "inner"))
    return [
        *((f"{how} join", partial(_joined, how, "j = j2", value=value)) for value in values),
        *(
            (f"{how} join on other conditions", partial(_joined, how if each else "cross", each, value=values[-1]))
            for each in others
        ),
    ]


def _of_keys(key: str) -> list[tuple[str, Shape]]:
    type = COLUMNS[key].type
    return [
        (of_key("grouping", type), partial(_grouped, key)),
        (of_key("joining", type), partial(_joined, "inner", f"{key} = {key}2", key)),
        (of_key("ordering", type), partial(_sorted, key)),
    ]


_LISTED: Sequence[tuple[str, Shape]] = (
    ("filter", partial(_filtered, "i > 0 AND (j < 3 OR j IS NULL)", "NOT (i = 5)")),
    ("groups", partial(_grouped, "g", "j")),
    ("groups", partial(_grouped, "g", where="id < 0")),
    ("one group", _grouped),
    ("one group", partial(_grouped, where="id < 0")),
    ("limit", partial(_limited, 0)),
    ("offset", partial(_limited, 4)),
    ("rows that are read twice", _read_twice),
    (RANGE_OFFSETS, _ranged),
    (GUARDS, partial(_filtered, "j <> 0 AND i % j = 1")),
    (GUARDS, partial(_filtered, "j = 0 OR i % j = 1")),
    (GUARDS, partial(_filtered, "j <> 0", value="i % j")),
    (GUARDS, partial(_filtered, value="CASE WHEN j = 0 THEN 0 ELSE i % j END")),
    (GUARDS, partial(_filtered, value="coalesce(j, i % j)")),
    *(
        (of_key("ordering", INT), partial(_sorted, "i", down, first))
        for down in (False, True)
        for first in (False, True)
    ),
    *((k + " all" * all, partial(_combined, k, all)) for k in ("union", "minus", "intersect") for all in (False, True)),
    *(each for how in ("inner", "left", "full", "semi", "anti") for each in _joins(how)),
    *(each for key in _KEYS.split() for each in _of_keys(key)),
)
SHAPES = {f"{signature} #{number}": (signature, shape) for number, (signature, shape) in enumerate(_LISTED, 1)}


def keeps_order(signature: str) -> bool:
    return signature.startswith("ordering")
