"""What every way of capturing must do."""

from contextlib import closing

import pytest

from tests.support.replicas import moved, rows_of

EXTENDED = pytest.mark.extended
every_capture = pytest.mark.parametrize(
    ("kind", "capture"),
    [
        ("postgres", "log"),
        ("mariadb", "log"),
        ("sqlite", "triggers"),
        pytest.param("mysql", "log", marks=EXTENDED),
        pytest.param("postgres", "triggers", marks=EXTENDED),
        pytest.param("mysql", "triggers", marks=EXTENDED),
        pytest.param("mariadb", "triggers", marks=EXTENDED),
        pytest.param("postgres", "compare", marks=EXTENDED),
        pytest.param("mysql", "compare", marks=EXTENDED),
        pytest.param("sqlite", "compare", marks=EXTENDED),
        pytest.param("duckdb", "compare", marks=EXTENDED),
    ],
)
ITEMS = """CREATE TABLE items (id int PRIMARY KEY, name varchar(20));
    INSERT INTO items VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e')"""


@every_capture
def test_only_the_changed_rows_move(mirror, kind, capture):
    feed = mirror(kind, capture)
    feed.source.execute(f"""{ITEMS};
        CREATE TABLE pairs (n int, a varchar(9), b int, PRIMARY KEY (b, a));
        INSERT INTO pairs VALUES (1, 'x', 1), (2, 'it''s', 1), (3, 'x', 2);
        CREATE TABLE notes (n int, words varchar(9)); INSERT INTO notes VALUES (1, 'x'), (1, 'x'), (NULL, 'y')""")
    first = feed.level("items", "pairs", "notes")
    assert (first["capture"], moved(first)) == (capture, {"items": 5, "pairs": 3, "notes": 3})
    feed.source.execute("""
        INSERT INTO items VALUES (6, 'f'); UPDATE items SET name = NULL WHERE id = 1; DELETE FROM items WHERE id = 2;
        UPDATE items SET id = 30 WHERE id = 3; UPDATE pairs SET a = 'X' WHERE n = 1; UPDATE pairs SET n = 9 WHERE n = 2;
        INSERT INTO notes VALUES (1, 'x'); UPDATE notes SET words = 'z' WHERE n IS NULL""")
    second = feed.level("items", "pairs", "notes")["tables"]
    assert second["items"] == {"rows": 5, "inserts": 2, "updates": 1, "deletes": 2}
    assert second["pairs"] == {"rows": 3, "inserts": 1, "updates": 1, "deletes": 1}
    assert moved(feed.run()) == {}


@every_capture
def test_tables_and_their_definitions_are_followed(mirror, kind, capture):
    feed = mirror(kind, capture)
    feed.define(exclude=["tmp_*"])
    source = feed.source
    source.execute(f"{ITEMS}; CREATE TABLE old (id int PRIMARY KEY); INSERT INTO old VALUES (1)")
    feed.level("items", "old")
    source.execute("""
        ALTER TABLE items ADD COLUMN size int DEFAULT 7; UPDATE items SET size = 8 WHERE id = 1; DROP TABLE old;
        CREATE TABLE tmp_1 (id int); CREATE VIEW seen AS SELECT 1 AS n;
        CREATE TABLE later (id int PRIMARY KEY); INSERT INTO later VALUES (1)""")
    result = feed.level("items", "later")
    assert set(result["tables"]) == {"items", "later"}
    assert "'old' is gone or no longer matches" in result["said"]
    assert rows_of(feed.target, "old") == [(1,)]
    source.execute("ALTER TABLE items RENAME COLUMN name TO title; INSERT INTO later VALUES (2)")
    feed.run()
    assert feed.target.rows("SELECT id, title FROM items WHERE id = 2") == [(2, "b")]
    source.execute("ALTER TABLE items DROP COLUMN title")
    source.execute(f"{'DELETE FROM' if kind == 'sqlite' else 'TRUNCATE'} later; INSERT INTO later VALUES (3)")
    feed.level("items", "later")


@pytest.mark.parametrize(
    ("kind", "capture"),
    [
        ("postgres", "log"),
        *(pytest.param(*each, marks=EXTENDED) for each in [("mysql", "log"), ("mariadb", "triggers")]),
    ],
)
def test_a_transaction_that_commits_late_arrives_whole(mirror, kind, capture):
    feed = mirror(kind, capture)
    feed.source.execute(f"{ITEMS}; CREATE TABLE other (id int PRIMARY KEY)")
    feed.run()
    with closing(feed.source.connect()) as connection:
        cursor = connection.cursor()
        for statement in ("BEGIN", "DELETE FROM items WHERE id = 1", "INSERT INTO other VALUES (1)"):
            cursor.execute(statement)
        feed.source.execute("INSERT INTO other VALUES (2)")
        assert moved(feed.level("items", "other")) == {"other": 1}
        cursor.execute("COMMIT")
    assert moved(feed.level("items", "other")) == {"items": 1, "other": 1}


@pytest.mark.parametrize(
    "target", ["postgres", *(pytest.param(each, marks=EXTENDED) for each in ("mysql", "mariadb", "duckdb", "sqlite"))]
)
def test_another_key_or_type_makes_the_table_anew(mirror, target):
    feed = mirror("postgres", "log", target)
    feed.source.execute(ITEMS)
    feed.run()
    feed.source.execute("ALTER TABLE items ALTER id TYPE bigint, ALTER name TYPE varchar(30)")
    feed.level("items")
    feed.source.execute(f"INSERT INTO items VALUES (5000000000, '{'x' * 30}')")
    assert moved(feed.level("items")) == {"items": 1}
    feed.source.execute("""ALTER TABLE items ALTER id TYPE text, DROP CONSTRAINT items_pkey, ADD PRIMARY KEY (id, name);
        INSERT INTO items VALUES ('1', 'again'), ('one', 'a')""")
    feed.level("items")
    feed.source.execute("DELETE FROM items WHERE name = 'again'")
    assert moved(feed.level("items")) == {"items": 1}


@pytest.mark.parametrize(
    "target", ["postgres", *(pytest.param(each, marks=EXTENDED) for each in ("mysql", "mariadb", "duckdb", "sqlite"))]
)
def test_a_table_without_a_key_is_read_only_around_its_changes(mirror, target):
    feed = mirror("postgres", "log", target)
    feed.source.execute("""
        CREATE TABLE events (n int, at timestamptz, day date, seen timestamp, words text);
        ALTER TABLE events REPLICA IDENTITY FULL;
        INSERT INTO events SELECT n / 2, t, t, t, 'x'
        FROM generate_series(0, 99) n,
             LATERAL (SELECT timestamptz '2024-01-01 00:00:00.5' + n / 2 * interval '1 day') s (t)""")
    feed.run()
    feed.source.execute("""
        INSERT INTO events VALUES (49, NULL, NULL, NULL, 'y');
        DELETE FROM events WHERE ctid = (SELECT min(ctid) FROM events WHERE n = 48);
        UPDATE events SET words = 'z' WHERE n = 49""")
    assert moved(feed.run()) == {"events": 4}
    assert rows_of(feed.target, "(SELECT n, words FROM events) t") == rows_of(
        feed.source, "(SELECT n, words FROM events) t"
    )


def test_files_are_a_target_too(mirror):
    import pyarrow.parquet as pq

    feed = mirror("sqlite", "triggers")
    feed.project.connect(mart={"type": "files", "path": "lake"})
    feed.source.execute(ITEMS)
    feed.run()
    feed.source.execute("DELETE FROM items WHERE id > 2; UPDATE items SET name = 'z' WHERE id = 1")
    assert moved(feed.run()) == {"items.parquet": 4}
    rows = pq.read_table(feed.project.root / "lake/items.parquet").sort_by("id").to_pylist()
    assert rows == [{"id": 1, "name": "z"}, {"id": 2, "name": "b"}]


def test_comparing_mends_a_target_that_was_edited(mirror):
    feed = mirror("duckdb", "auto")
    feed.source.execute(ITEMS)
    assert "captured by comparing, because the connector for DuckDB reads no log" in feed.run()["said"]
    feed.target.execute("UPDATE items SET name = 'x' WHERE id = 2; INSERT INTO items VALUES (9, 'y')")
    assert moved(feed.level("items")) == {"items": 2}
