import threading
import time

import pytest

from tests.support.replicas import Mirror, moved, rows_of
from workbench.jobs import feeds
from workbench.project import OpenProject

ITEMS = "CREATE TABLE items (id int PRIMARY KEY, name text); INSERT INTO items VALUES (1, 'a'), (2, 'b')"


@pytest.fixture
def feed(mirror):
    made = mirror("sqlite", "auto")
    made.source.execute(ITEMS)
    return made


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_filled_table_is_taken_over_only_when_asked(feed):
    feed.target.execute("CREATE TABLE items (id int PRIMARY KEY, name text); INSERT INTO items VALUES (9, 'mine')")
    for refused in (feed("run-once"), feed("start"), feed.project.cli("validate")):
        assert (refused.status, "replace: true" in refused.out + refused.err) == (2, True)
    assert rows_of(feed.target, "items") == [(9, "mine")]
    assert feed.source.rows("SELECT name FROM sqlite_master WHERE type = 'trigger'") == []
    feed.define(to={"replace": True})
    feed.level("items")


def test_migrated_tables_are_taken_over_unless_others_have_written_to_them(feed):
    feed.source.execute("CREATE TABLE notes (id int PRIMARY KEY); INSERT INTO notes VALUES (1)")
    feed.project.json("migrate", "shop:*", "mart")
    feed.source.execute("DELETE FROM items WHERE id = 1")
    feed.target.execute("INSERT INTO notes VALUES (9)")
    assert "'notes' has rows that this feed did not write" in feed("run-once").err
    feed.target.execute("DELETE FROM notes WHERE id = 9")
    feed.level("items", "notes")


@pytest.mark.servers
@pytest.mark.parametrize("target", ["sqlite", "postgres", "mysql", "mariadb"])
def test_a_new_parent_may_take_the_unique_value_of_a_deleted_one(mirror, target):
    feed = mirror("sqlite", "triggers", target)
    feed.source.execute("""
        CREATE TABLE users (id int PRIMARY KEY, email varchar(20) UNIQUE);
        CREATE TABLE posts (id int PRIMARY KEY, author int REFERENCES users (id));
        INSERT INTO users VALUES (1, 'a'), (2, 'b'); INSERT INTO posts VALUES (1, 1), (2, 2)""")
    feed.project.json("migrate", "shop:*", "mart")
    feed.run()
    feed.source.execute("""
        DELETE FROM posts WHERE id = 1; DELETE FROM users; INSERT INTO users VALUES (3, 'a'), (4, 'c');
        UPDATE posts SET author = 4""")
    assert feed.level("users", "posts")["tables"]["users"]["deletes"] == 2


def test_a_flow_validates_against_a_table_that_the_feed_will_make(feed):
    feed.project.write("flows/names.sql", "/* connection: mart */ select name from items")
    assert feed.project.json("validate")["diagnostics"] == []
    feed.project.json("validate", "--save-schemas")
    assert feed.project.json("validate", "--offline")["diagnostics"] == []
    feed.project.write("flows/names.sql", "/* connection: mart */ select nmae from items")
    assert "Did you mean 'name'?" in feed.project.cli("validate").err


def test_existing_tables_keep_their_foreign_keys(mirror):
    feed = mirror("sqlite", "triggers", "postgres")
    child = "CREATE TABLE a_child (id int PRIMARY KEY, item int NOT NULL REFERENCES items (id))"
    feed.source.execute(f"{ITEMS}; {child}; INSERT INTO a_child VALUES (1, 1)")
    feed.target.execute(f"CREATE TABLE items (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text); {child}")
    feed.level("items", "a_child")
    feed.source.execute("UPDATE items SET id = 7 WHERE id = 1; UPDATE a_child SET item = 7")
    feed.level("items", "a_child")


@pytest.mark.parametrize("loss", ["DELETE FROM items", "DROP TABLE items"])
def test_a_target_that_has_lost_its_rows_is_filled_again(feed, loss):
    feed.run()
    feed.target.execute(loss)
    assert "all of 'items' is read, because 'items'" in feed.level("items")["said"]


def test_triggers_that_were_dropped_come_back(feed):
    feed.run()
    names = feed.source.rows("SELECT name FROM sqlite_master WHERE type = 'trigger'")
    feed.source.execute("".join(f"DROP TRIGGER {name};" for (name,) in names) + "DELETE FROM items WHERE id = 1")
    assert "were off for a while" in feed.level("items")["said"]
    feed.source.execute("DELETE FROM items")
    assert moved(feed.level("items")) == {"items": 1}


def test_a_value_that_cannot_arrive_names_its_table_and_changes_nothing(feed):
    feed.source.execute("CREATE TABLE sums (id int PRIMARY KEY, n int); INSERT INTO sums VALUES (1, 1)")
    feed.run()
    feed.source.execute("DELETE FROM items WHERE id = 1; UPDATE sums SET n = 'many'")
    failed = feed("run-once")
    assert (failed.status, "sums" in failed.err, "column 'n' holds 'many'" in failed.err) == (1, True, True)
    assert len(rows_of(feed.target, "items")) == 2
    feed.source.execute("UPDATE sums SET n = 2")
    feed.level("items", "sums")


def test_drop_leaves_the_journal_that_a_flow_reads(feed):
    feed.source.execute("CREATE TABLE other (id int PRIMARY KEY)")
    assert feed.project.cli("journal", "start", "shop", "items", "--subscriber", "flow").status == 0
    feed.run()
    assert feed("drop").status == 0
    journals = feed.project.json("journal", "status", "shop")["journals"]
    assert [(each["journal"].rpartition(".")[2], each["subscriber"]) for each in journals] == [("items", "flow")]
    assert feed.target.rows("SELECT * FROM workbench_ledger") == []


def test_a_renamed_feed_goes_on_and_a_purge_empties(feed):
    feed.run()
    (feed.project.root / "feeds/mirror.yaml").rename(feed.project.root / "feeds/copy.yaml")
    assert feed.project.json("feed", "run-once", "copy")["tables"] == {}
    assert feed.project.cli("feed", "reset", "copy", "--purge").status == 0
    assert rows_of(feed.target, "items") == []
    assert feed.project.json("feed", "run-once", "copy")["rows_written"] == 2


def test_copies_within_one_database_are_not_copied_again(project, postgres):
    feed = Mirror(project, postgres, postgres)
    postgres.execute(ITEMS)
    assert "both read and written" in feed("run-once").err
    feed.define(to={"entity": "copy_of_$0"})
    assert moved(feed.run()) == {"copy_of_items": 2}
    postgres.execute("DELETE FROM items WHERE id = 1")
    assert moved(feed.run()) == {"copy_of_items": 1}


@pytest.mark.parametrize(
    ("kind", "capture"),
    [("postgres", "log"), *(pytest.param("mariadb", each, marks=pytest.mark.extended) for each in ("log", "triggers"))],
)
def test_a_started_feed_streams_until_it_is_stopped(mirror, kind, capture):
    feed = mirror(kind, capture, "postgres")
    feed.define(interval="1h")
    feed.source.execute(ITEMS)
    assert feed("start").status == 0
    results = []

    def stream():
        with OpenProject(feed.project.root) as workspace:
            results.append(feeds.run_once(workspace, "mirror", scheduled=True))

    (thread := threading.Thread(target=stream)).start()
    try:
        until(lambda: feed.status()["lag_seconds"] is not None)
        for change in (
            "DELETE FROM items WHERE id = 1",
            "ALTER TABLE items ADD n int DEFAULT 3",
            "UPDATE items SET n = 4",
        ):
            feed.source.execute(change)
            until(lambda: rows_of(feed.target, "items") == rows_of(feed.source, "items"))
        assert feed.status()["running"]
    finally:
        feed("stop")
        thread.join()
    assert [(result.status, result.totals["deletes"]) for result in results] == [("SUCCESS", 1)]
