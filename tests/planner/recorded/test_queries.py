"""The SQL of each shape of query stays as it was recorded."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from planner.expressions.nodes import Ref
from planner.relations import KeyFilter, rewrite
from planner.rules.simplify_joins import simplified
from planner.sql.expressions.render import to_sql
from planner.sql.queries.builder import QueryBuilder
from tests.support.described import errors, facts_of, lowered, table
from tests.support.dialects import ENGINES
from tests.support.recording import assert_recorded, outcome

TABLES = {
    "a": {"n": "int", "s": "string", "d": "decimal(9,2)", "day": "date"},
    "b": {"m": "int", "t": "string"},
}
QUERIES = [
    *(f"select s, t from a {how} join b on n = m" for how in ("inner", "left", "right", "full")),
    *(f"select s from a left {how} join b on n = m" for how in ("semi", "anti")),
    "select s, t from a cross join b",
    "select n, m from a join b on s = t",
    "select n, m from a join b on s <=> t",
    "select n, m from a full join b on n < m",
    "select n from a left semi join (select m from b where t = 'x') on n = m and d > m",
    "select n from a where n not in (select m from b)",
    "select n, one from a left join (select m, 1 one from b) on n = m",
    *(
        f"select n, s from a {kind} {rows} select m, t from b"
        for kind in ("union", "except", "intersect")
        for rows in ("distinct", "all")
    ),
    "(select n from a order by n limit 2) union all select m from b",
    "select distinct s, day from a",
    "select s, count(*) c, sum(d) total from a group by s having count(*) > 1",
    "select count(*) c from a",
    "select n, row_number() over (partition by s order by day desc) place from a",
    "select sum(d) over (order by n rows between 1 preceding and current row) total from a",
    "select n from (select n, rank() over (order by s nulls last) place from a) where place = 1",
    "select n from a limit 3",
    "select n from a limit 0",
    "select n from a order by s desc, day nulls last limit 3 offset 2",
    "select n from (select n from a order by n limit 3) where n > 1",
    "select n from a where n <> 0 and 10 % n = 1",
    "select n from a join b on n = m where 10 % n = 1",
    "select n from (select n from a group by n having count(*) > 1) where 10 % n = 1",
    "select n from a where rand() < 0.5",
    "with c as (select n from a) select x.n, y.n k from c x join c y on x.n < y.n",
    "with c as (select n, count(*) k from a group by n) select x.n from c x join c y on x.n = y.k",
    "select 1 one, 'x' letter",
    "select * from values (1, 'x'), (2, null) as v (n, s)",
    "select n, at, part from a lateral view posexplode(split(s, ',')) v as at, part",
    "select n, part from a lateral view outer explode(split(s, ',')) v as part",
    f"select n as {'long_name_' * 8} from a",
]
KEYS = {"n": [1, 2], "s": ["x", "O'B", "é\\", ""], "d": [Decimal("1.50")], "day": [date(2024, 2, 29)]}


def facts_for(engine):
    return facts_of(db=(engine, [table(engine, name, columns) for name, columns in TABLES.items()]))


def sql_of(query, engine):
    result = lowered({"q": {"type": "sql", "inputs": list(TABLES), "query": query}}, facts_for(engine))
    assert not errors(result)
    [relation] = rewrite([result.outputs["q"].relation], simplified)
    return to_sql(QueryBuilder(engine).query(relation)[0], engine)


def with_sent_keys(name, engine):
    rows = lowered({}, facts_for(engine)).outputs["a"].relation
    [column] = (column for column in rows.columns if column.name == name)
    builder = QueryBuilder(engine)
    query, _ = builder.query(KeyFilter(rows, Ref(column), rows, column))
    [slot] = builder.key_slots
    keys = slot.terms.renderer.among(slot.terms.local(slot.node.key), KEYS[name])
    return f"{to_sql(query, engine)}\n:{slot.name} is {to_sql(keys, engine)}"


def entries(engine):
    yield from ((query, outcome(sql_of, query, engine)) for query in QUERIES)
    yield from ((f"keys sent for {name}", outcome(with_sent_keys, name, engine)) for name in KEYS)


@pytest.mark.parametrize("name", ENGINES)
def test_queries_have_their_recorded_sql(name):
    assert_recorded(Path(__file__).parent / "queries" / f"{name}.sql", entries(ENGINES[name]))
