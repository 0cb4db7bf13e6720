"""Wide decimals keep their places in arithmetic, and stay numbers in the tables and files that a flow creates."""

import random
from decimal import ROUND_HALF_UP, Context, Decimal

import pytest

from tests.acceptance.types.natives import WIDE
from workbench.base.errors import WorkbenchError

EXACT = Context(prec=200, rounding=ROUND_HALF_UP)
PUSHED, LOCAL, SPARK = {}, {"pushdown": False, "engine": "duckdb"}, {"pushdown": False, "engine": "spark"}
FORMULAS = {
    "a * b": lambda a, b, n: EXACT.multiply(a, b),
    "a * n": lambda a, b, n: EXACT.multiply(a, n),
    "coalesce(a, 0) * b * 2": lambda a, b, n: EXACT.multiply(rounded(EXACT.multiply(a, b)), 2),
    "a / b": lambda a, b, n: EXACT.divide(a, b),
    "a + b": lambda a, b, n: EXACT.add(a, b),
    "n - a": lambda a, b, n: EXACT.subtract(n, a),
}


def rounded(number):
    return EXACT.quantize(number, Decimal("1e-18"))


def computed(project, database, rows, formulas, call):
    listed = ", ".join(f"({id}, {a:f}, {b:f}, {n})" for id, (a, b, n) in enumerate(rows))
    database.execute(
        f"CREATE TABLE t (id int, a decimal(65,30), b decimal(65,30), n int); INSERT INTO t VALUES {listed}"
    )
    query = f"select id, {', '.join(f'{formula} c{at}' for at, formula in enumerate(formulas))} from t"
    operators = {
        "t": {"type": "source", "connection": "db", "entity": "t"},
        "q": {"type": "sql", "inputs": ["t"], "query": query},
        "out": {"type": "target", "input": "q", "connection": "db", "entity": "o", "mode": "append", "create": True},
    }
    project.connect(db=database).flow("f", operators).open().run("f", **call)
    return [list(values) for _, *values in database.rows("SELECT * FROM o ORDER BY id")]


WAYS = pytest.mark.parametrize(
    ("kind", "call"),
    [
        ("postgres", PUSHED),
        ("mysql", {"engine": "duckdb"}),
        ("mariadb", LOCAL),
        pytest.param("postgres", SPARK, marks=pytest.mark.spark),
    ],
    ids=str,
)


@WAYS
def test_arithmetic_keeps_18_places(project, scratch, kind, call):
    pick = random.Random(kind)

    def number():
        places = pick.choice([0, 2, 9, 18])
        return EXACT.scaleb(Decimal(pick.choice([-1, 1]) * pick.randrange(1, 10 ** (places + 6))), -places)

    rows = [(number(), number(), pick.randrange(-999, 999)) for _ in range(200)]
    rows += [(Decimal(sign + "1e-18"), Decimal("0.5"), 0) for sign in "+-"]
    expected = [[rounded(formula(*row)) for formula in FORMULAS.values()] for row in rows]
    assert computed(project, scratch(kind), rows, FORMULAS, call) == expected


@WAYS
def test_a_product_has_more_places_if_the_first_rows_need_them(project, scratch, kind, call):
    a, b = Decimal("12.000000000007"), Decimal("-0.000000000003")
    assert computed(project, scratch(kind), [(a, b, 0)], ["a * b"], call) == [[EXACT.multiply(a, b)]]


def copying(project, source, target, entity, mode="overwrite", **fields):
    """Returns a function that copies `src` to the target, and then reads its ids back in the order of `n`."""
    project.connect(source=source, target=target, result=source)
    copy = {"type": "target", "input": "src", "connection": "target", "entity": entity, "mode": mode, **fields}
    project.flow("copy", {"src": {"type": "source", "connection": "source", "entity": "src"}, "out": copy})
    operators = {
        "t": {"type": "source", "connection": "target", "entity": entity},
        "q": {"type": "sql", "inputs": ["t"], "query": "select id, n, rank() over (order by n) place from t"},
        "out": {"type": "target", "input": "q", "connection": "result", "entity": "o", "mode": "overwrite"},
    }
    source.execute("CREATE TABLE o (id int, n decimal(65,30), place int)")
    workspace = project.flow("later", operators).open()

    def run():
        workspace.run("copy", engine="duckdb")
        workspace.run("later", engine="duckdb")
        return source.rows("SELECT n FROM o ORDER BY place")

    return run


@pytest.mark.parametrize("target", ["duckdb", "sqlite", "mysql", "t.parquet", "t.csv", "t.jsonl"])
def test_a_created_column_is_sorted_as_a_number_by_later_flows(project, postgres, scratch, target):
    postgres.execute("""CREATE TABLE src (id int, n numeric(65,30));
        INSERT INTO src VALUES (1, 9), (2, 10), (3, 12345678901.5), (4, -0.25)""")
    files = {"type": "files", "path": "out"}
    place, entity = (files, target) if "." in target else (scratch(target), "dst")
    run = copying(project, postgres, place, entity, "merge", key="n", create=True)
    assert run() == postgres.rows("SELECT n FROM src ORDER BY n")
    postgres.execute("INSERT INTO src VALUES (5, 100.125)")
    assert run() == postgres.rows("SELECT n FROM src ORDER BY n")


@pytest.mark.parametrize("target", ["sqlite", "mysql"])
def test_a_database_that_can_keep_every_digit_does(project, postgres, scratch, target):
    postgres.execute(f"CREATE TABLE src (id int, n numeric); INSERT INTO src VALUES (1, 9), (2, {WIDE}), (3, -1)")
    assert copying(project, postgres, scratch(target), "dst", create=True)() == [(-1,), (9,), (Decimal(WIDE),)]


def test_duckdb_keeps_a_long_integer(project, postgres, duckdb_file):
    postgres.execute("CREATE TABLE src (id int, n numeric(78,0)); INSERT INTO src VALUES (1, 9), (2, 1e45)")
    run = copying(project, postgres, duckdb_file, "dst", create=True)
    postgres.execute("ALTER TABLE o ALTER n TYPE numeric(78,0)")
    assert run() == [(9,), (10**45,)]


@pytest.mark.parametrize("target", ["duckdb", "t.parquet"])
def test_more_digits_than_the_target_has_are_refused_with_the_cast(project, postgres, scratch, target):
    postgres.execute(f"CREATE TABLE src (id int, n numeric(65,30)); INSERT INTO src VALUES (1, {WIDE})")
    place, entity = ({"type": "files", "path": "out"}, target) if "." in target else (scratch(target), "dst")
    with pytest.raises(WorkbenchError, match=r"(?s)column 'n' needs more than the 38 digits.*cast\(n AS string\)"):
        copying(project, postgres, place, entity, create=True)()


def test_a_number_that_sqlite_prints_with_an_exponent_is_not_cast_by_its_first_digit(project, sqlite):
    with pytest.raises(WorkbenchError, match="column 'a'"):
        computed(project, sqlite, [(Decimal("1.5e-7"), Decimal(1), 0)], ["cast(a as int)"], LOCAL)
