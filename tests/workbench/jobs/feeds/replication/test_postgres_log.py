import threading
import time
from contextlib import closing

import pytest

from tests.support.databases import ScratchPostgres
from tests.support.log_servers import log_server
from tests.support.replicas import Mirror, moved

ITEMS = "CREATE TABLE items (id int PRIMARY KEY, name text); INSERT INTO items VALUES (1, 'a'), (2, 'b')"
OWN_SLOTS = "FROM pg_replication_slots WHERE database = current_database()"
NOISE = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, {}) n)"


@pytest.fixture
def feed(mirror):
    made = mirror("postgres", "log", "postgres")
    made.define(capture="auto")
    return made


def test_values_that_are_stored_out_of_line_survive_an_update(feed):
    feed.source.execute(f"""
        CREATE TABLE docs (body text, id text, part int, n int, PRIMARY KEY (id, part));
        INSERT INTO docs VALUES ({NOISE.format(2000)}, {NOISE.format(75)}, 1, 1), ({NOISE.format(2000)}, 'b', 1, 1)""")
    feed.run()
    feed.source.execute("UPDATE docs SET n = 2")
    assert moved(feed.level("docs")) == {"docs": 2}
    feed.source.execute("UPDATE docs SET part = 2")
    assert moved(feed.level("docs")) == {"docs": 4}


def test_keys_of_every_type_find_their_rows(feed):
    keys = {
        "uuid": ["a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "b0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"],
        "char(5)": ["a\\b", "é''"],
        "numeric(9,2)": ["-1.50", "2"],
        "timestamptz": ["2024-01-01 00:00:00.000001+05", "1999-12-31"],
        "bytea": ["\\x00ff", "\\x"],
        "boolean": ["t", "f"],
        "mood": ["sad", "ok"],
        "inet": ["10.0.0.1", "10.0.0.0/8"],
    }
    columns = ", ".join(f"c{at} {type}" for at, type in enumerate(keys))
    rows = (", ".join(f"'{values[at]}'" for values in keys.values()) for at in (0, 1))
    key = ", ".join(f"c{at}" for at in range(len(keys) - 1))
    feed.source.execute(f"""
        CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE TABLE wide (n int, {columns}, PRIMARY KEY ({key}));
        INSERT INTO wide VALUES {", ".join(f"({n}, {row})" for n, row in enumerate(rows))};
        CREATE TABLE odd AS SELECT n, c7 FROM wide; ALTER TABLE odd ADD PRIMARY KEY (c7)""")
    feed.run()
    feed.source.execute("UPDATE wide SET n = 5 WHERE n = 0; DELETE FROM wide WHERE n = 1; DELETE FROM odd WHERE n = 1")
    result = feed.level("wide", "odd")
    assert result["tables"]["wide"] == {"rows": 2, "inserts": 0, "updates": 1, "deletes": 1}
    assert "all of 'wide'" not in result["said"]


def test_partitions_are_followed_as_one_table(feed):
    feed.source.execute("""
        CREATE TABLE sales (n int, id int PRIMARY KEY) PARTITION BY RANGE (id);
        CREATE TABLE low (id int NOT NULL, n int); ALTER TABLE sales ATTACH PARTITION low FOR VALUES FROM (0) TO (10);
        CREATE TABLE high PARTITION OF sales FOR VALUES FROM (10) TO (20);
        INSERT INTO sales VALUES (1, 1), (2, 2), (3, 11)""")
    assert moved(feed.run()) == {"sales": 3}
    feed.source.execute("""
        UPDATE sales SET id = 12 WHERE id = 1;
        CREATE TABLE top (n int, id int NOT NULL); INSERT INTO top VALUES (9, 25);
        ALTER TABLE sales ATTACH PARTITION top FOR VALUES FROM (20) TO (30)""")
    assert moved(feed.level("sales")) == {"sales": 3}
    for change in ("TRUNCATE high", "DROP TABLE low"):
        feed.source.execute(change)
        assert "a partition was truncated" in feed.level("sales")["said"]


def test_no_table_is_published_whose_writes_would_then_fail(feed):
    tables = {
        "bare": "(id int, n int)",
        "deferred": "(id int PRIMARY KEY DEFERRABLE, n int)",
        "only_unique": "(id int NOT NULL UNIQUE, n int)",
        "computed": "(id int, n int, twice int GENERATED ALWAYS AS (id * 2) STORED PRIMARY KEY)",
        "nothing": "(id int PRIMARY KEY, n int); ALTER TABLE nothing REPLICA IDENTITY NOTHING",
        "parted": "(id int, n int) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF parted DEFAULT",
        "loses_key": "(id int PRIMARY KEY, n int)",
    }
    feed.source.execute("".join(f"CREATE TABLE {t} {d}; INSERT INTO {t} VALUES (1), (2);" for t, d in tables.items()))
    feed.run()
    assert [each["name"] for each in feed.status()["tables"] if each["capture"] == "log"] == ["loses_key"]
    feed.source.execute("ALTER TABLE loses_key DROP CONSTRAINT loses_key_pkey")
    feed.run()
    feed.source.execute("".join(f"UPDATE {t} SET n = 1; DELETE FROM {t} WHERE id = 2;" for t in tables))
    feed.level(*tables)


def test_a_write_that_began_before_its_table_was_published_is_not_lost(feed):
    feed.source.execute(ITEMS)
    feed.run()
    feed.source.execute("CREATE TABLE later (id int PRIMARY KEY)")
    with closing(feed.source.connect()) as connection:
        connection.execute("BEGIN; INSERT INTO later VALUES (1)")

        def commit():
            while not feed.source.rows("SELECT 1 FROM pg_publication_tables WHERE tablename = 'later'"):
                time.sleep(0.02)
            time.sleep(0.3)
            connection.execute("COMMIT")

        (committer := threading.Thread(target=commit)).start()
        feed.run()
        committer.join()
    feed.level("later")


def test_an_idle_slot_advances_and_goes_with_its_feed(feed):
    feed.source.execute(ITEMS)
    feed.define(tables=["items"])
    feed.run()
    feed.source.execute("CREATE TABLE other AS SELECT generate_series(1, 50000) AS n")
    [(end,)] = feed.source.rows("SELECT pg_current_wal_insert_lsn()")
    assert feed.status()["log_bytes"] > 1_000_000
    assert "Log that the source must keep for it" in feed("status").out
    assert moved(feed.run()) == {}
    assert feed.source.rows(f"SELECT confirmed_flush_lsn >= '{end}' {OWN_SLOTS}") == [(True,)]
    assert feed("drop").status == 0
    assert feed.source.rows(f"SELECT 1 {OWN_SLOTS} UNION SELECT 1 FROM pg_publication") == []
    assert feed.target.rows("SELECT count(*) FROM items") == [(2,)]


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (f"SELECT pg_drop_replication_slot(slot_name) {OWN_SLOTS}", "is gone"),
        (f"SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn()) {OWN_SLOTS}", "is ahead of the target"),
    ],
    ids=["dropped", "advanced"],
)
def test_a_lost_slot_stops_the_feed_until_it_is_reset(feed, loss, message):
    feed.source.execute(ITEMS)
    feed.run()
    feed.source.execute("DELETE FROM items WHERE id = 1")
    feed.source.execute(loss)
    stopped = feed("run-once")
    assert (stopped.status, message in stopped.err, "workbench feed reset mirror" in stopped.err) == (1, True, True)
    assert feed("reset").status == 0
    assert feed.level("items")["tables"]["items"]["deletes"] == 1


def test_doctor_names_what_the_log_needs(project, postgres, sqlite):
    feed = Mirror(project, postgres, sqlite, "log")
    postgres.execute(ITEMS)
    for called in (feed("run-once"), project.cli("doctor")):
        said = " ".join((called.out + called.err).split())
        assert called.status != 0
        assert "wal_level = logical" in said
    assert "max_slot_wal_keep_size" in said


@pytest.mark.extended
def test_auto_makes_no_slot_that_could_fill_the_disk_and_a_limit_ends_one(project, sqlite):
    with log_server("postgres", "--max_slot_wal_keep_size=-1") as server:
        feed = Mirror(project, source := ScratchPostgres("postgres", server.url), sqlite)
        source.execute(ITEMS)
        result = feed.level("items")
        assert (result["capture"], "max_slot_wal_keep_size is not set" in result["said"]) == ("triggers", True)
        assert source.rows(f"SELECT 1 {OWN_SLOTS}") == []
        feed.define(capture="log")
        assert feed.level("items")["capture"] == "log"
        assert source.rows("SELECT 1 FROM pg_trigger WHERE NOT tgisinternal") == []
    project.close()
    with log_server("postgres", "--max_slot_wal_keep_size=1MB") as server:
        feed = Mirror(project, source := ScratchPostgres("postgres", server.url), sqlite)
        source.execute(ITEMS)
        assert "is a replica of" in feed("run-once").err
        assert feed("reset").status == 0
        feed.run()
        for _ in range(4):
            source.execute("UPDATE items SET name = name || 'x'; SELECT pg_switch_wal()")
            source.execute("CHECKPOINT")
        assert "the server has given up the replication slot" in feed("run-once").err


@pytest.mark.extended
def test_a_commit_that_is_logged_but_not_yet_visible_arrives_later(project, sqlite):
    """A commit waits in that state for a synchronous standby, which never comes here."""
    with log_server("postgres", "--synchronous_standby_names=absent", "--synchronous_commit=local") as server:
        feed = Mirror(project, source := ScratchPostgres("postgres", server.url), sqlite)
        source.execute(ITEMS)
        feed.run()
        waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        late = "SET synchronous_commit = on; UPDATE items SET name = 'late' WHERE id = 1"
        (writer := threading.Thread(target=source.execute, args=(late,))).start()
        while not source.rows(f"SELECT 1 {waiting}"):
            time.sleep(0.02)
        source.execute("UPDATE items SET name = 'early' WHERE id = 2")
        feed.level("items")
        source.execute(f"SELECT pg_cancel_backend(pid) {waiting}")
        writer.join()
        feed.run()
        assert sqlite.rows("SELECT name FROM items ORDER BY id") == [("late",), ("early",)]
