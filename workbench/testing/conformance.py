"""This suite checks that a database gives Spark's value and type for each recorded case, or refuses it."""

import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from sqlglot import exp

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.nodes import Expr, Literal, Ref
from planner.expressions.resolve import Environment, resolve
from planner.facts import Facts, Missing
from planner.probing.answers import is_same, normalized
from planner.sql.dialect import Refusal
from planner.sql.expressions.render import Renderer, to_sql
from planner.types import INT, DataType, Kind, parse_type
from workbench.base.errors import RunError
from workbench.testing.harness import ConnectorHarness
from workbench.testing.scratch import Rows, ScratchDatabase

CASES_FOLDER = Path(__file__).parent / "cases"
NOW = datetime(2024, 5, 17, 23, 30, 15, 250000, tzinfo=UTC)


@dataclass
class CaseTable:
    types: dict[str, DataType]
    rows: Rows

    @classmethod
    def load(cls, path: Path = CASES_FOLDER / "table.json") -> Self:
        table = json.loads(path.read_bytes())
        types = {column["name"]: parse_type(column["type"]) for column in table["columns"]}
        return cls(types, [tuple(map(normalized, row, types.values())) for row in table["rows"]])

    def columns(self) -> dict[str, Column]:
        return {name: Column(name, type) for name, type in self.types.items()}


def differences(expected: Mapping[Any, Any], found: Mapping[Any, Any], type: DataType) -> list[str]:
    keys = sorted({*expected, *found}, key=repr)
    wrong = [key for key in keys if not is_same(expected.get(key, "absent"), found.get(key, "absent"), type)]
    return [f"{key!r}: Spark {expected.get(key)!r}, here {found.get(key)!r}" for key in wrong]


def resolve_over(text: str, columns: Mapping[str, Column], facts: Facts | None = None, **environment: Any) -> Expr:
    """Returns the typed expression. It raises Missing for a function that only Spark has."""

    def column(parts: Any) -> tuple[Column, Any]:
        if parts[0] not in columns:
            raise Problem(f"There is no column '{parts[0]}'")
        return columns[parts[0]], parts[1:]

    env = Environment(column, facts=facts or Facts(), now=NOW, **environment)
    return resolve(text, env, aggregates=True, windows=True)


TABLE = CaseTable.load()
CASES = [json.loads(line) for line in (CASES_FOLDER / "cases.jsonl").read_bytes().splitlines()]


def expected_of(case: Mapping[str, Any]) -> dict[Any, Any]:
    """Returns Spark's answers, by the row's id or by the group."""
    type, answers = parse_type(case["type"]), case["expected"]
    if case["kind"] == "scalar":
        return {id: normalized(value, type) for id, value in enumerate(answers, 1)}
    return {key and normalized(key, TABLE.types[case["group_by"]]): normalized(value, type) for key, value in answers}


class ExpressionHarness(ExitStack):
    """The table `t`, in the server's default collation, through the product's own session."""

    def __init__(self, scratch: ScratchDatabase, data: CaseTable | None = None) -> None:
        super().__init__()
        if data:
            scratch.create("t", {name: str(type) for name, type in data.types.items()}, data.rows)
        link = ConnectorHarness(scratch.settings)
        self.callback(link.connector.close)
        self.engine, self._typeof = link.dialect, scratch.typeof
        self.columns = {
            c.name: Column(c.name, data.types[c.name] if data else c.type, c.nullable, c.native)
            for c in link.describe("t").columns
        }
        self.session = self.enter_context(link.session())
        self.renderer = Renderer(self.engine, lambda c: self.engine.types.read(exp.column(c.name), c))

    def sql(self, tree: exp.Expression) -> str:
        return to_sql(tree, self.engine)

    def values(self, expr: Expr, ids: Iterable[int] | None = None, group_by: str | None = "id") -> dict[Any, Any]:
        """Returns the answers by id or by group. It raises Refusal, or the database's error."""
        column = Ref(self.columns[group_by]) if group_by else Literal(None, INT)
        key, value = self.sql(self.renderer.key(column)), self.sql(self.renderer.value(expr))
        where = f" WHERE id IN ({', '.join(map(str, ids))})" if ids else ""
        grouping = f" GROUP BY {key}" if group_by not in (None, "id") else ""
        rows = self.session.fetch(f"SELECT {key}, {value} FROM t{where}{grouping}")
        return {normalized(key, column.type): normalized(value, expr.type) for key, value in rows}

    def has_planned_type(self, expr: Expr) -> bool:
        """In a database that computes by type, a value of another type would go wrong in the next step."""
        if not self._typeof or expr.type.kind is Kind.VOID:
            return True
        value = f"(SELECT {self.sql(self.renderer.value(expr))} FROM t WHERE id < 0 LIMIT 1)"
        wanted = f"CAST(NULL AS {self.engine.literals.type_name(expr.type)})"
        return bool(self.session.fetch(f"SELECT {self._typeof}({value}) = {self._typeof}({wanted})")[0][0])

    def faults_of(self, case: Mapping[str, Any]) -> list[str]:
        expr = resolve_over(case["expr"], self.columns)
        if str(expr.type) != case["type"]:
            return [f"its type is {expr.type}"]
        try:
            found = self.values(expr, group_by=case.get("group_by", "id"))
        except RunError as error:
            return [] if case["kind"] == "error" else [str(error)]
        if case["kind"] == "error":
            return ["it does not raise"]
        wrong_type = [] if self.has_planned_type(expr) else ["it has another type"]
        return differences(expected_of(case), found, expr.type) + wrong_type


class ConformanceSuite:
    def test_an_engine_agrees_or_refuses_and_computes_its_share(self, database: ScratchDatabase) -> None:
        faults = {}
        with ExpressionHarness(database, TABLE) as table:
            for number, case in enumerate(CASES):
                try:
                    faults[number, case["expr"]] = table.faults_of(case)
                except Refusal as refusal:
                    assert refusal.reason.startswith(f"{table.engine} cannot compute ")
                except Missing:
                    continue
        assert {case: found for case, found in faults.items() if found} == {}
        assert len(faults) / len(CASES) >= database.least_share

    def test_computed_values_arrive_as_arrow_of_the_planned_type(self, database: ScratchDatabase) -> None:
        selected, faults = [], {}
        with ExpressionHarness(database, TABLE) as table:
            for case in (case for case in CASES if case["kind"] == "scalar"):
                with suppress(Refusal, Missing):
                    expr = resolve_over(case["expr"], table.columns)
                    selected.append((case, expr.type, table.sql(table.renderer.value(expr))))
            for start in range(0, len(selected), 10):
                cases, types, values = zip(*selected[start : start + 10], strict=True)
                columns = [Column(f"c{at}", type) for at, type in enumerate(types)]
                select = ", ".join(f"{value} AS c{at}" for at, value in enumerate(values))
                answers = table.session.read(f"SELECT {select} FROM t ORDER BY id", columns).read_all()
                for case, type, found in zip(cases, types, answers.columns, strict=True):
                    by_id = {id: normalized(value, type) for id, value in enumerate(found.to_pylist(), 1)}
                    faults[case["expr"]] = differences(expected_of(case), by_id, type)
        assert {text: found for text, found in faults.items() if found} == {}
