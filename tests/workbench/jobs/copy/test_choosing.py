"""Which tables a wildcard of `copy` takes."""

import pytest

pytestmark = pytest.mark.slow


def targets(project, *arguments):
    return [load["target"] for load in project.json("copy", *arguments, "--mode=overwrite")["loads"]]


def test_a_view_in_the_target_is_not_written_through(project, scratch, database):
    source = scratch("sqlite")
    for each, rows in ((source, [(1, "Ann", "ann@example.com")]), (database, [])):
        each.create("customer", {"id": "int", "name": "string", "email": "string"}, rows)
        each.execute("CREATE VIEW names AS SELECT id, name FROM customer")
    source.execute("CREATE VIEW emails AS SELECT email FROM customer")
    called = project.connect(src=source, dst=database).cli("copy", "src:*", "dst", "--mode=overwrite")
    assert called.status == 0 and "'names' is left out, because 'names' is a view in dst" in called.err
    assert database.rows("SELECT * FROM customer") == [(1, "Ann", "ann@example.com")]
    assert database.rows("SELECT * FROM emails") == [("ann@example.com",)]


def test_a_view_that_is_named_is_written_through(project, sqlite, postgres):
    sqlite.create("names", {"id": "int"}, [(1,)])
    postgres.execute("CREATE TABLE customer (id int); CREATE VIEW names AS SELECT id FROM customer")
    project.connect(src=sqlite, dst=postgres).json("copy", "src:names", "dst", "--mode=append")
    assert postgres.rows("SELECT * FROM customer") == [(1,)]


def test_our_own_tables_are_neither_read_nor_written(project, postgres, sqlite):
    own = ("workbench_spark_0123456789ab", "workbench_0123456789ab_rows")
    for name in ("orders", "workbench_tools", "workbench_journal_entries", *own):
        postgres.execute(f"CREATE TABLE {name} (id int PRIMARY KEY); INSERT INTO {name} VALUES (1)")
    project.connect(src=postgres, dst=sqlite, dump={"type": "files", "path": "dump"})
    assert project.cli("journal", "start", "src", "orders", "--subscriber", "mart").status == 0
    assert postgres.rows("SELECT count(*) FROM workbench_ledger") != [(0,)]
    assert targets(project, "src:*", "dst") == ["orders", "workbench_journal_entries", "workbench_tools"]
    for name in ("orders", "workbench_ledger"):
        project.write(f"dump/{name}.csv", "id\n2\n")
    assert targets(project, "dump:*", "src") == ["orders"]


def test_partitions_are_not_copied_beside_their_parent(project, scratch):
    source, target = scratch("postgres"), scratch("postgres")
    for each in (source, target):
        each.execute("""
            CREATE TABLE sales (id int) PARTITION BY RANGE (id);
            CREATE TABLE sales_all PARTITION OF sales DEFAULT;
            CREATE TABLE visits (id int);
            CREATE TABLE visits_2024 () INHERITS (visits);
            CREATE TABLE visits_2024_01 () INHERITS (visits_2024)""")
    source.execute("INSERT INTO sales VALUES (1); INSERT INTO visits_2024_01 VALUES (2)")
    project.connect(src=source, dst=target)
    assert targets(project, "src:*", "dst") == ["sales", "visits"]
    assert target.rows("SELECT * FROM sales UNION ALL SELECT * FROM visits") == [(1,), (2,)]
    assert targets(project, "src:visits_*_*", "dst") == ["visits_2024_01"]


def test_a_target_that_is_part_of_another_target_stops_the_copy(project, sqlite, postgres):
    for name in ("cities", "capitals"):
        sqlite.create(name, {"id": "int"}, [(1,)])
    postgres.execute("CREATE TABLE cities (id int); CREATE TABLE capitals (state text) INHERITS (cities)")
    called = project.connect(src=sqlite, dst=postgres).cli("copy", "src:*", "dst", "--mode=append")
    assert called.status == 2 and "the rows of 'capitals' are also rows of 'cities'" in called.err
    assert postgres.rows("SELECT * FROM cities") == []


def test_journals_start_for_the_keyed_tables_that_a_pattern_matches(project, postgres):
    postgres.execute("""
        CREATE TABLE orders (id int PRIMARY KEY); CREATE TABLE other (id int); CREATE TABLE stock (id int PRIMARY KEY);
        CREATE TABLE offers (id int PRIMARY KEY) PARTITION BY RANGE (id);
        CREATE TABLE offers_all PARTITION OF offers DEFAULT""")
    called = project.connect(src=postgres).cli("journal", "start", "src", "o*")
    assert (called.status, called.err.strip()) == (0, "'other' is left out, because it has no primary key")
    assert [line.split("'")[1].removeprefix("public.") for line in called.out.splitlines()] == ["offers", "orders"]
