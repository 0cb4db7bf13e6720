"""By the database's own plan, a check or a lookup on tables without indexes never compares each row with each."""

import pytest

LOOKUP = {"type": "lookup", "input": "facts", "lookup": "names", "condition": "facts.k = names.k", "missing": "fail"}
RULES = {"once": {"unique": "id"}, "known": {"exists": "names", "condition": "facts.k = names.k"}}


def plans(project, database, explain, operator, link):
    operators = {name: {"type": "source", "connection": "db", "entity": name} for name in ("facts", "names")}
    out = {"type": "target", "input": link, "connection": "db", "entity": "out", "mode": "append", "create": True}
    stages = project.connect(db=database).flow("f", operators | {"x": operator, "out": out}).json("explain", "f")
    return [row[-1] for stage in stages["stages"] for row in database.rows(f"{explain} {stage['sql']}")]


def test_postgres_does_not_bet_on_finding_a_bad_row_soon(project, postgres):
    postgres.execute("""
        CREATE TABLE facts AS SELECT id, id % 5000 AS k FROM generate_series(1, 30000) id;
        CREATE TABLE names AS SELECT k FROM generate_series(0, 4999) k;
        ANALYZE facts, names""")
    steps = plans(project, postgres, "EXPLAIN", {"type": "check", "input": "facts", "rules": RULES}, "x.passed")
    assert any("Join" in step for step in steps)
    assert not any("Nested Loop" in step for step in steps)


@pytest.mark.slow
def test_sqlite_indexes_the_other_side_of_an_anti_join(project, sqlite):
    sqlite.execute("CREATE TABLE facts (id int, k int); CREATE TABLE names (k int)")
    steps = plans(project, sqlite, "EXPLAIN QUERY PLAN", LOOKUP, "x")
    subquery = next(at for at, step in enumerate(steps) if "CORRELATED" in step)
    assert "AUTOMATIC" in next(step for step in steps[subquery:] if " names" in step)
