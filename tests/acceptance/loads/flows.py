"""Random flows. Each step knows its operators, and computes the same rows in plain Python."""

from dataclasses import dataclass, field, replace

ORIGIN = "_origin"  # of a computed row: the (table, id) of each source row that it is made from

IDS = {"orders": "id", "archive": "id", "lines": "line_id", "customers": "customer_key"}
STAMPS = {"orders": "updated_at", "archive": "updated_at", "lines": "changed_at"}
GROUPS = ("customer_id", "region", "day")


@dataclass(frozen=True)
class Reading:
    """`kind` is `time`, `id`, `journal`, or `whole` for reference data."""

    kind: str
    fixed: tuple = ()

    def never_changes(self, column):
        """A journal cannot tell even a fixed value of a row that was deleted."""
        return self.kind == "id" or (self.kind == "time" and column in self.fixed)


class Step:
    """Every step gives a column `amount`, so that any other can follow it. An edit changes a step's `n`."""

    def operators(self, name, input):
        """The operators by name. The last one is called `name`."""
        raise NotImplementedError

    def compute(self, rows, tables):
        raise NotImplementedError


@dataclass(frozen=True)
class Above(Step):
    n: int

    def operators(self, name, input):
        return {name: {"type": "filter", "input": input, "condition": f"amount > {self.n}"}}

    def compute(self, rows, tables):
        return [row for row in rows if row["amount"] > self.n]


@dataclass(frozen=True)
class Equals(Step):
    column: str
    value: object
    is_parameter: bool = False

    @property
    def condition(self):
        return f"{self.column} = {':wanted' if self.is_parameter else repr(self.value)}"

    def operators(self, name, input):
        return {name: {"type": "filter", "input": input, "condition": self.condition}}

    def compute(self, rows, tables):
        return [row for row in rows if row[self.column] == self.value]


@dataclass(frozen=True)
class Derive(Step):
    column: str
    n: int

    def operators(self, name, input):
        return {name: {"type": "expression", "input": input, "derive": {self.column: f"amount + {self.n}"}}}

    def compute(self, rows, tables):
        return [row | {self.column: row["amount"] + self.n} for row in rows]


@dataclass(frozen=True)
class Join(Step):
    table: str
    how: str
    left: str
    right: str

    def operators(self, name, input):
        condition = f"{self.left} = {self.right}"
        if self.how == "lookup":
            return {name: {"type": "lookup", "input": input, "lookup": self.table, "condition": condition}}
        return {name: {"type": "join", "left": input, "right": self.table, "how": self.how, "condition": condition}}

    def compute(self, rows, tables):
        nulls = dict.fromkeys(tables.columns[self.table]) | {ORIGIN: frozenset()}
        joined = []
        for row in rows:
            matches = [other for other in tables.rows(self.table) if other[self.right] == row[self.left]]
            if self.how in ("semi", "anti"):
                joined += [row] * (bool(matches) == (self.how == "semi"))
            else:
                others = matches or [nulls] * (self.how != "inner")
                joined += [row | other | {ORIGIN: row[ORIGIN] | other[ORIGIN]} for other in others]
        return joined


@dataclass(frozen=True)
class OrZero(Step):
    """A key cannot be null."""

    column: str

    def operators(self, name, input):
        return {name: {"type": "expression", "input": input, "derive": {self.column: f"coalesce({self.column}, 0)"}}}

    def compute(self, rows, tables):
        return [row | {self.column: row[self.column] or 0} for row in rows]


@dataclass(frozen=True)
class LineTotals(Step):
    """Gives each order the sum of its lines."""

    how: str

    def operators(self, name, input):
        totals = {
            "type": "aggregate",
            "input": "lines",
            "group_by": "order_id",
            "aggregates": {"items": "sum(quantity)"},
        }
        join = {"type": "join", "left": input, "right": f"{name}_totals", "how": self.how, "condition": "id = order_id"}
        return {f"{name}_totals": totals, name: join | {"columns": [{"exclude": "order_id"}]}}

    def compute(self, rows, tables):
        lines = _groups(tables.rows("lines"), ["order_id"])
        return [
            row | {"items": sum(line["quantity"] for line in own) or None, ORIGIN: _origins([row, *own])}
            for row in rows
            if (own := lines.get((row["id"],), [])) or self.how == "left"
        ]


@dataclass(frozen=True)
class Union(Step):
    def operators(self, name, input):
        return {
            f"{name}_new": {"type": "expression", "input": input, "derive": {"part": "1"}},
            f"{name}_old": {"type": "expression", "input": "archive", "derive": {"part": "2"}},
            name: {"type": "union", "inputs": [f"{name}_new", f"{name}_old"], "all": True, "fill_missing": True},
        }

    def compute(self, rows, tables):
        nulls = dict.fromkeys(tables.columns["orders"])
        return [row | {"part": 1} for row in rows] + [nulls | row | {"part": 2} for row in tables.rows("archive")]


@dataclass(frozen=True)
class Aggregate(Step):
    by: tuple

    def operators(self, name, input):
        aggregates = {"most": "max(amount)", "members": "count(*)", "total": "sum(amount)"}
        operator = {"type": "aggregate", "input": input, "group_by": list(self.by), "aggregates": aggregates}
        return {name: operator | {"columns": [{"rename": "total", "to": "amount"}]}}

    def compute(self, rows, tables):
        totals = []
        for values, group in _groups(rows, self.by).items():
            amounts = [row["amount"] for row in group]
            measures = {"most": max(amounts), "members": len(group), "amount": sum(amounts), ORIGIN: _origins(group)}
            totals.append(dict(zip(self.by, values, strict=True)) | measures)
        return totals


@dataclass(frozen=True)
class Distinct(Step):
    by: tuple

    def operators(self, name, input):
        columns = [{"include": [*self.by, "amount"]}]
        return {
            f"{name}_narrow": {"type": "filter", "input": input, "condition": "true", "columns": columns},
            name: {"type": "distinct", "input": f"{name}_narrow"},
        }

    def compute(self, rows, tables):
        names = (*self.by, "amount")
        groups = _groups(rows, names).items()
        return [dict(zip(names, values, strict=True)) | {ORIGIN: _origins(group)} for values, group in groups]


@dataclass(frozen=True)
class Largest(Step):
    """Keeps the row with the largest amount of each group."""

    by: tuple
    key: tuple

    def operators(self, name, input):
        return {name: {"type": "distinct", "input": input, "by": list(self.by), "order_by": ["amount desc", *self.key]}}

    def compute(self, rows, tables):
        return [_ranked(group, self.key)[0] for group in _groups(rows, self.by).values()]


@dataclass(frozen=True)
class Window(Step):
    by: tuple
    key: tuple
    ranks: bool

    def operators(self, name, input):
        partition = f"partition by {', '.join(self.by)}"
        rank = f"row_number() over ({partition} order by amount desc, {', '.join(self.key)})"
        value = rank if self.ranks else f"sum(amount) over ({partition})"
        return {name: {"type": "expression", "input": input, "derive": {"standing": value}}}

    def compute(self, rows, tables):
        return [
            row | {"standing": rank if self.ranks else sum(each["amount"] for each in group)}
            for group in _groups(rows, self.by).values()
            for rank, row in enumerate(_ranked(group, self.key), 1)
        ]


@dataclass(frozen=True)
class Limit(Step):
    key: tuple
    n: int

    def operators(self, name, input):
        return {name: {"type": "sort", "input": input, "by": ["amount desc", *self.key], "limit": self.n}}

    def compute(self, rows, tables):
        return _ranked(rows, self.key)[: self.n]


@dataclass(frozen=True)
class Flow:
    readings: dict  # by table
    steps: tuple
    mode: str
    key: tuple
    is_row_by_row: bool  # so an append can take it
    is_provable: bool  # the rules plainly let a run compute only what changed
    latest_by: tuple = ()
    has_copy: bool = False  # a second target merges the orders as they are
    name: str = field(default="load", compare=False)
    prefix: str = field(default="step", compare=False)  # of the steps' names
    source: str = field(default="orders", compare=False)  # the name of the operator that reads the orders

    @property
    def scope(self):
        """The first filter, if it says which rows a run stands for."""
        first = self.steps[0] if self.steps else None
        return first if isinstance(first, Equals) and (first.is_parameter or self.mode == "overwrite") else None

    @property
    def parameters(self):
        return {"wanted": self.scope.value} if self.scope and self.scope.is_parameter else {}

    @property
    def wanted(self):
        return self.parameters.get("wanted")

    @property
    def targets(self):
        """For each target table, the flow that would write only that one."""
        copy = Flow({"orders": self.readings["orders"]}, (), "merge", ("id",), True, True)
        return {"result": self} | ({"plain_copy": copy} if self.has_copy else {})

    @property
    def kinds(self):
        return {reading.kind for reading in self.readings.values()} - {"whole"}

    @property
    def may_be_refused(self):
        has_limit = any(isinstance(step, Limit) for step in self.steps)
        return has_limit or (self.mode == "append" and not self.is_row_by_row)

    def compute(self, tables):
        rows = tables.rows("orders")
        for step in self.steps:
            rows = step.compute(rows, tables)
        if self.latest_by:
            groups = _groups(rows, self.key).values()
            return [max(group, key=lambda row: [row[name] for name in self.latest_by]) for group in groups]
        return rows

    def document(self, source, target):
        operators = {
            self.source if table == "orders" else table: self._source(source, table, reading)
            for table, reading in self.readings.items()
        }
        last = self.source
        for number, step in enumerate(self.steps):
            operators |= step.operators(name := f"{self.prefix}{number}", last)
            last = name
        out = {"type": "target", "input": last, "connection": target, "entity": "result", "mode": self.mode}
        if self.mode == "overwrite":
            out |= {"where": self.scope.condition, "allow_empty": True}
        elif self.mode != "append":
            out["key"] = list(self.key)
        if self.latest_by:
            out["latest_by"] = list(self.latest_by)
        if self.has_copy:
            copy = {"type": "target", "input": self.source, "connection": target, "entity": "plain_copy"}
            operators["copy"] = copy | {"mode": "merge", "key": "id", "create": True}
        declared = {name: {"type": "int" if isinstance(v, int) else "string"} for name, v in self.parameters.items()}
        return {"parameters": declared, "operators": operators | {"out": out | {"create": True}}}

    def _source(self, connection, table, reading):
        source = {"type": "source", "connection": connection, "entity": table}
        if reading.kind == "journal":
            source["journal"] = "mart"
            if table != "orders":
                source["columns"] = [{"exclude": "_deleted"}]
        elif reading.kind != "whole":
            source["incremental"] = {"column": (STAMPS if reading.kind == "time" else IDS)[table]}
        return source | ({"fixed": list(reading.fixed)} if reading.fixed else {})

    def edited(self, chance):
        """Changes a constant, or adds a filter or a column."""
        steps = list(self.steps)
        if (places := [at for at, step in enumerate(steps) if hasattr(step, "n")]) and chance.random() < 0.7:
            at = chance.choice(places)
            steps[at] = replace(steps[at], n=max(1, steps[at].n + chance.choice([-10, -1, 1, 10])))
        elif self.mode == "append" and "journal" in self.kinds:
            steps.append(Derive("bonus", 3))
        else:
            steps.append(chance.choice([Above(15), Derive("bonus", 3)]))
        return replace(self, steps=tuple(steps))

    def asking_for(self, value):
        return replace(self, steps=(replace(self.scope, value=value), *self.steps[1:])) if self.parameters else self


class _Maker:
    """Adds steps, and follows the columns that they leave."""

    def __init__(self, chance):
        self.chance = chance
        self.mode = chance.choices(["merge", "append", "scd2", "overwrite"], [55, 18, 14, 13])[0]
        fixed = tuple(column for column in GROUPS if chance.random() < 0.7) if chance.random() < 0.5 else ()
        self.orders = Reading(chance.choices(["time", "id", "journal"], [5, 2, 3])[0], fixed)
        self.readings, self.steps, self.key = {"orders": self.orders}, [], ("id",)
        self.groups = {column: self.orders.never_changes(column) for column in GROUPS}  # whether each is stable
        self.nullable = {"customer_id", "tier"}
        self.is_row_by_row = self.is_provable = True

    def flow(self):
        chance = self.chance
        if self.mode == "append" and self.orders.kind == "journal":  # a log of the changes
            self.steps += [Derive("net", 2)] * chance.randrange(2)
        else:
            self._scope()
            self._maybe(0.3, self._second_source)
            self._maybe(0.5, self._row_by_row)
            self._maybe(0.3, self._reference)
            if not (self.steps and getattr(self.steps[0], "is_parameter", False)) or self.mode == "overwrite":
                self._maybe(0.12 if self.mode == "append" else 0.55, self._many_rows)
                self._maybe(0.08 * (self.mode != "append"), self._many_rows)
            self._maybe(0.3, self._row_by_row)
        flow = Flow(self.readings, tuple(self.steps), self.mode, self.key, self.is_row_by_row, self.is_provable)
        if flow.scope:
            return flow
        is_plain_merge = self.mode == "merge" and self.is_row_by_row and len(self.readings) == 1
        if is_plain_merge and self.orders.kind != "journal" and chance.random() < 0.25:
            latest_by = ("updated_at", "id") if self.orders.kind == "time" else ("id",)
            flow = replace(flow, key=("region", "day"), latest_by=latest_by, is_provable=self.orders.kind == "id")
        return replace(flow, has_copy=chance.random() < 0.15)

    def _maybe(self, probability, add):
        if self.chance.random() < probability:
            add()

    def _scope(self):
        varies = self.orders.kind != "journal" and self.chance.random() < (0.5 if self.mode == "overwrite" else 0.12)
        if self.mode == "overwrite":
            self.steps.append(Equals("day", 1, varies))
            self.is_provable = False  # the range is read again
        elif varies:
            self.steps.append(Equals("region", "eu", True))

    def _row_by_row(self):
        options = [Above(self.chance.randrange(5, 25)), Derive("amount", 2), Derive("net", 5)]
        is_scoped = bool(self.steps) and isinstance(self.steps[0], Equals)
        self.steps.append(
            self.chance.choice(options + [Equals("region", "eu")] * ("region" in self.groups and not is_scoped))
        )

    def _reference(self):
        how = self.chance.choice(["inner", "left", "lookup", "semi", "anti"])
        self.readings["customers"] = Reading("whole")
        self.steps.append(Join("customers", how, "customer_id", "customer_key"))
        if how not in ("semi", "anti"):
            self.groups["tier"] = False

    def _second_source(self):
        chance, is_scoped = self.chance, bool(self.steps)
        others = ["time", "id", "whole"] + ["journal"] * (self.mode != "append" and not is_scoped)
        kind = self.orders.kind if chance.random() < 0.7 else chance.choice(others)
        if not is_scoped and chance.random() < 0.25:
            archive = self.readings["archive"] = Reading(kind, self.orders.fixed)
            self.steps.append(Union())
            self.key = ("part", "id")
            self.is_row_by_row = kind != "whole"  # or each run would give all rows of the archive again
            self.groups = {column: stable and archive.never_changes(column) for column, stable in self.groups.items()}
            self.is_provable &= len({self.orders.kind, kind} & {"journal"}) == 0 or self.orders.kind == kind
            return
        lines = self.readings["lines"] = Reading(kind, ("order_id",) * chance.randrange(2))
        how = chance.choices(["inner", "left", "semi", "anti", "totals"], [5, 2, 1, 1, 3])[0]
        if how == "totals":
            self.steps.append(LineTotals(chance.choice(["inner", "left"])))
        else:
            self.steps.append(Join("lines", how, "id", "order_id"))
        if how in ("inner", "left"):
            self.steps += [OrZero("line_id")] * (how == "left")
            self.key = ("line_id",) if how == "inner" and chance.random() < 0.5 else ("id", "line_id")
        if kind != "whole":
            self.is_row_by_row = how == "inner" and {kind, self.orders.kind} == {"id"}
            self.is_provable &= self.orders.kind != "journal" and (
                lines.never_changes("order_id") or (how == "inner" and kind == "time")
            )
            self.groups = {column: stable and lines.never_changes("order_id") for column, stable in self.groups.items()}
        elif self.orders.kind == "journal":  # the target's key does not follow from a deleted order's
            self.is_provable &= "line_id" not in self.key

    def _many_rows(self):
        chance = self.chance
        by = chance.sample(sorted(self.groups), min(len(self.groups), chance.choice([1, 1, 2])))
        by = tuple(dict.fromkeys(by + ["day"] * (self.mode == "overwrite")))
        kind = chance.choices(["aggregate", "distinct", "largest", "window", "limit"], [10, 2, 3, 5, 1])[0]
        self.is_row_by_row = False
        self.is_provable &= kind != "limit" and all(map(self.groups.get, by))
        if kind == "limit":
            self.steps.append(Limit(self.key, 3))
        elif kind == "window":
            self.steps.append(Window(by, self.key, chance.random() < 0.5))
        else:
            self.steps += map(OrZero, sorted(self.nullable.intersection(by)))
            self.nullable -= set(by)
            self.steps.append({"aggregate": Aggregate(by), "distinct": Distinct(by)}.get(kind, Largest(by, self.key)))
            self.key = (*by, "amount") if kind == "distinct" else by
            if kind != "largest":
                self.groups = {column: self.groups[column] for column in by}


def random_flow(chance):
    return _Maker(chance).flow()


def _groups(rows, by):
    groups = {}
    for row in rows:
        groups.setdefault(tuple(row[column] for column in by), []).append(row)
    return groups


def _origins(rows):
    return frozenset().union(*(row[ORIGIN] for row in rows))


def _ranked(rows, key):
    return sorted(rows, key=lambda row: (-row["amount"], *(row[column] for column in key)))
