"""Random flows over awkward tables, each with the Spark SQL that says the same in one statement."""

import random
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

COLUMNS = {"id": "int primary key", "k": "int", "big": "bigint", "s": "string", "d": "decimal(9,2)", "dt": "date"}
KINDS = {"id": "int", "k": "int", "big": "int", "s": "text", "d": "decimal", "dt": "date"}
SIZES = {"large": 240, "medium": 40, "small": 7, "empty": 0}
TEXTS = [
    "apple",
    "Apple",
    "apple ",
    "APPLE",
    "café",
    "cafe",
    "",
    " ",
    "50%",
    "a_b",
    "O'Brien",
    "C:\\x",
    "東京",
    "ß",
    "ss",
]

CONDITIONS = {
    "int": [
        "{0} > 3",
        "{0} IN (0, 1, 2, 5, 7)",
        "{0} <> 2",
        "{0} BETWEEN 1 AND 9",
        "pmod({0}, 2) = 0",
        "{0} NOT IN (4, 6)",
    ],
    "text": ["{0} >= 'a'", "{0} <> 'apple'", "{0} LIKE '%p%'", "{0} RLIKE '^[a-c]'", "initcap({0}) <> 'Apple'"],
    "decimal": ["{0} >= 0", "{0} * 2 < 30.5", "round({0}) <> 3"],
    "date": ["{0} >= DATE '2024-02-01'", "year({0}) = 2024", "dayofweek({0}) <> 1"],
}
VALUES = {
    "int": [("coalesce({0}, 0)", "int"), ("{0} + 1", "int"), ("cast({0} AS string)", "text"), ("7", "int")],
    "text": [
        ("upper({0})", "text"),
        ("length({0})", "int"),
        ("initcap({0})", "text"),
        ("substr(md5({0}), 1, 1)", "text"),
    ],
    "decimal": [("cast({0} * 2 AS decimal(18,2))", "decimal"), ("CASE WHEN {0} > 0 THEN 'up' ELSE 'down' END", "text")],
    "date": [("month({0})", "int"), ("date_add({0}, 1)", "date")],
}
MEASURES = {
    "int": [("sum({0})", "int"), ("max({0})", "int"), ("count({0})", "int"), ("count(DISTINCT {0})", "int")],
    "text": [("min({0})", "text"), ("count(DISTINCT {0})", "int"), ("count(*)", "int")],
    "decimal": [("sum({0})", "decimal"), ("cast(avg({0}) AS decimal(18,4))", "decimal"), ("count(*)", "int")],
    "date": [("max({0})", "date"), ("count(*)", "int")],
}
CASTS = {"int": "bigint", "text": "string", "decimal": "decimal(15,4)", "date": "date"}


def table_rows(name):
    chance = random.Random(name)

    def maybe(value):
        return None if chance.random() < 0.12 else value

    return [
        (
            id,
            maybe(chance.randrange(12)),
            maybe(chance.choice([chance.randrange(30), 2**33 + chance.randrange(3)])),
            maybe(chance.choice(TEXTS)),
            maybe(Decimal(chance.randrange(-500, 2500)).scaleb(-2)),
            maybe(date.fromordinal(738870 + chance.randrange(90))),
        )
        for id in range(SIZES[name])
    ]


@dataclass
class Node:
    name: str
    columns: dict
    rows: int  # at most
    is_ordered: bool = False


class RandomFlow:
    """`operators` lacks its targets; `sql(node)` is the statement for one of `results`."""

    def __init__(self, seed, connections, spark_only=False):
        self.chance = random.Random(seed)
        self.connections = self.chance.sample(connections, self.chance.choice([1, 2, 2, 3]))
        self.spark_only = spark_only
        self.operators, self.nodes, self._definitions = {}, [], []
        self.results = [self._grow(self.chance.randint(2, 5))]
        if self.chance.random() < 0.25:
            self.results.append(self._filter(self.chance.choice(self.nodes)))

    def sql(self, node):
        order = f" ORDER BY {node.is_ordered}" if node.is_ordered else ""
        return f"WITH {', '.join(self._definitions)} SELECT * FROM {node.name}{order}"

    def _grow(self, depth):
        if depth == 0:
            return self._source()
        steps = [self._filter, self._expression, self._aggregate, self._sort, self._distinct, self._window]
        steps += [self._join, self._set]
        [step] = self.chance.choices(steps, [4, 3, 3, 2, 1, 1, 7, 2])
        node = self._grow(depth - 1)
        return step(node, depth) if step in (self._join, self._set) else step(node)

    def _other(self, depth):
        if self.chance.random() < 0.2:
            return self.chance.choice(self.nodes)
        return self._grow(self.chance.randrange(min(depth, 3)))

    def _add(self, operator, sql, columns, rows, is_ordered=False):
        node = Node(f"n{len(self.nodes)}", columns, rows, is_ordered)
        self.operators[node.name] = operator
        self._definitions.append(f"{node.name} AS ({sql})")
        self.nodes.append(node)
        return node

    def _name(self, stem):
        return f"{stem}{len(self.nodes)}"

    def _column(self, node, kind=None):
        return self.chance.choice([name for name, own in node.columns.items() if kind in (None, own)])

    def _source(self):
        [table] = self.chance.choices(list(SIZES), [8, 6, 5, 1])
        connection, prefix = self.chance.choice(self.connections), self._name("t") + "_"
        entity = f"{table}.parquet" if connection == "files" else table
        rule = {"rename": "*", "to": prefix + "$1"}
        operator = {"type": "source", "connection": connection, "entity": entity, "columns": [rule]}
        sql = f"SELECT {', '.join(f'{name} AS {prefix}{name}' for name in KINDS)} FROM {table}"
        return self._add(operator, sql, {prefix + name: kind for name, kind in KINDS.items()}, SIZES[table])

    def _condition(self, node):
        column = self._column(node)
        choices = [*CONDITIONS[node.columns[column]], "{0} IS NOT NULL", "({0} IS NULL OR {0} = {0})"]
        if self.spark_only and self.chance.random() < 0.2:
            choices = ["pmod(xxhash64(cast({0} AS string)), 4) > 0"]
        return self.chance.choice(choices).format(column)

    def _filter(self, node):
        shape = self.chance.choice(["{0}", "{0}", "{0} AND {1}", "{0} OR {1}", "({0} AND {1}) OR ({0} AND {2})"])
        condition = shape.format(*(self._condition(node) for _ in range(3)))
        operator = {"type": "filter", "input": node.name, "condition": condition}
        return self._add(
            operator, f"SELECT * FROM {node.name} WHERE {condition}", node.columns, node.rows, node.is_ordered
        )

    def _derive(self, node, derived, only=False):
        listed = ", ".join(f"{text} AS {name}" for name, (text, _) in derived.items())
        operator = {"type": "expression", "input": node.name, "derive": {n: text for n, (text, _) in derived.items()}}
        if only:
            operator["columns"] = [{"exclude": name} for name in node.columns]
        columns = ({} if only else node.columns) | {name: kind for name, (_, kind) in derived.items()}
        return self._add(operator, f"SELECT {'' if only else '*, '}{listed} FROM {node.name}", columns, node.rows)

    def _pick(self, node, forms, stem):
        picked = {}
        for at in range(self.chance.randint(1, 3)):
            column = self._column(node)
            form, kind = self.chance.choice(forms[node.columns[column]])
            if self.spark_only and forms is VALUES and self.chance.random() < 0.15:
                form, kind = "soundex(cast({0} AS string))", "text"
            picked[f"{self._name(stem)}_{at}"] = (form.format(column), kind)
        return picked

    def _expression(self, node):
        return self._derive(node, self._pick(node, VALUES, "e"))

    def _window(self, node):
        form = self.chance.choice(
            ["rank() OVER (PARTITION BY {0} ORDER BY {1} DESC)", "count({1}) OVER (PARTITION BY {0})"]
        )
        return self._derive(node, {self._name("w"): (form.format(self._column(node), self._column(node)), "int")})

    def _aggregate(self, node):
        keys = list(dict.fromkeys(self._column(node) for _ in range(self.chance.choice([0, 1, 1, 1, 2]))))
        measures = self._pick(node, MEASURES, "m")
        texts = {name: text for name, (text, _) in measures.items()}
        operator = {"type": "aggregate", "input": node.name, "group_by": keys, "aggregates": texts}
        listed = ", ".join([*keys, *(f"{text} AS {name}" for name, text in texts.items())])
        sql = f"SELECT {listed} FROM {node.name}" + (f" GROUP BY {', '.join(keys)}" if keys else "")
        columns = {key: node.columns[key] for key in keys} | {name: kind for name, (_, kind) in measures.items()}
        return self._add(operator, sql, columns, min(node.rows, 300) if keys else 1)

    def _sort(self, node):
        names = self.chance.sample(list(node.columns), len(node.columns))
        by = [name + self.chance.choice(["", " DESC", " NULLS LAST", " DESC NULLS FIRST"]) for name in names]
        limit = self.chance.choice([None, 3, 25])
        operator = {"type": "sort", "input": node.name, "by": by} | ({"limit": limit} if limit else {})
        sql = f"SELECT * FROM {node.name} ORDER BY {', '.join(by)}" + (f" LIMIT {limit}" if limit else "")
        return self._add(operator, sql, node.columns, min(node.rows, limit or node.rows), ", ".join(by))

    def _distinct(self, node):
        node = self._derive(node, self._pick(node, VALUES, "u"), only=True)
        operator = {"type": "distinct", "input": node.name}
        return self._add(operator, f"SELECT DISTINCT * FROM {node.name}", node.columns, node.rows)

    def _join(self, left, depth):
        right = self._other(depth)
        if left.columns.keys() & right.columns.keys():
            renamed = {f"{self._name('r')}_{at}": item for at, item in enumerate(right.columns.items())}
            right = self._derive(right, renamed, only=True)
        kinds = [
            kind
            for kind in ("int", "int", "int", "text", "date")
            if all(kind in n.columns.values() for n in (left, right))
        ]
        if not kinds or left.rows * right.rows > 400_000:
            return self._filter(left)
        kind = self.chance.choice(kinds)
        condition = f"{self._column(left, kind)} = {self._column(right, kind)}"
        if self.chance.random() < 0.3:
            condition += f" AND {self._condition(self.chance.choice([left, right]))}"
        [how] = self.chance.choices(["inner", "left", "right", "full", "semi", "anti"], [8, 3, 1, 1, 1, 1])
        operator = {"type": "join", "left": left.name, "right": right.name, "how": how, "condition": condition}
        sql = f"SELECT * FROM {left.name} {how} JOIN {right.name} ON {condition}"
        if how in ("semi", "anti"):
            return self._add(operator, sql, left.columns, left.rows)
        return self._add(operator, sql, left.columns | right.columns, max(left.rows * right.rows // 10, left.rows))

    def _set(self, first, depth):
        second = self._other(depth)
        kinds = [kind for kind in CASTS if kind in first.columns.values() and kind in second.columns.values()]
        if not kinds:
            return first
        kinds = self.chance.sample(kinds, self.chance.randint(1, len(kinds)))
        parts = [
            self._derive(
                node,
                {f"{self._name('c')}_{k}": (f"cast({self._column(node, k)} AS {CASTS[k]})", k) for k in kinds},
                only=True,
            )
            for node in (first, second)
        ]
        kind, keeps_all = (
            self.chance.choice(["union", "union", "union", "minus", "intersect"]),
            self.chance.random() < 0.6,
        )
        operator = {"type": kind, "inputs": [part.name for part in parts], "match": "position", "all": keeps_all}
        sql = f" {kind}{' ALL' * keeps_all} ".join(f"SELECT * FROM {part.name}" for part in parts)
        return self._add(operator, sql, parts[0].columns, first.rows + second.rows)
