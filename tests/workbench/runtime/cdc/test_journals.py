"""Change capture, through the commands and real flows."""

import random
import threading
import uuid
from contextlib import closing

import pytest

from tests.workbench.runtime.cdc.mirror import on_all, on_each_engine, on_servers

pytestmark = pytest.mark.slow


@on_all
def test_a_merge_follows_inserts_updates_moved_keys_and_deletes(started):
    started.source.execute("""
        INSERT INTO t VALUES (4, 'new'), (5, 'brief'); UPDATE t SET note = 'changed' WHERE id = 1;
        UPDATE t SET id = 20 WHERE id = 2; DELETE FROM t WHERE id IN (3, 5)""")
    previewed = started.project.json("preview", "follow", "--at", "changes")["rows"]
    assert sorted(previewed) == [
        [1, "changed", False],
        [2, None, True],
        [3, None, True],
        [4, "new", False],
        [5, None, True],
        [20, "old", False],
    ]
    assert started.waiting() == {"mart": 7}
    assert started.run()["rows_moved"] == 6
    assert started.is_level()
    assert started.waiting() == {"mart": 0}
    assert started.run()["rows_moved"] == 0
    assert "Purged 0" in started.journal("purge", "t")  # the run has


@on_each_engine
def test_subscribers_keep_their_own_places(started):
    started.source.execute("INSERT INTO t VALUES (4, 'before')")
    started.journal("subscribe", "T", "audit")
    started.define("audit", subscriber="audit", entity="log", mode="append", key=None)
    started.source.execute("DELETE FROM t WHERE id = 1")
    started.run()
    assert started.waiting() == {"audit": 1, "mart": 0}
    for _ in range(2):
        started.run("audit")
    assert started.mart.rows("SELECT * FROM log") == [(1, None, True)]
    started.source.execute("DELETE FROM t WHERE id = 2")
    started.run()
    started.journal("unsubscribe", "t", "audit")
    assert "Purged 1 change" in started.journal("purge", "t")


@on_servers
def test_a_change_that_commits_late_is_neither_lost_nor_waited_for(started):
    with closing(started.source.connect()) as slow:
        slow.cursor().execute("BEGIN")
        slow.cursor().execute("INSERT INTO t VALUES (4, 'late')")
        started.source.execute("INSERT INTO t VALUES (5, 'prompt')")
        started.run()
        assert started.mart.rows("SELECT id FROM t WHERE id > 3") == [(5,)]
        slow.cursor().execute("COMMIT")
    started.run()
    assert started.is_level()


@on_all
def test_nothing_is_lost_beside_busy_writers(started):
    stop, failures = threading.Event(), []

    def write(seed):
        chance = random.Random(seed)
        with closing(started.source.connect()) as connection:
            while not stop.wait(0.002):
                id = 10 + seed + 3 * chance.randrange(40)
                try:
                    connection.cursor().execute(f"DELETE FROM t WHERE id = {id}")
                    if chance.random() < 0.7:
                        connection.cursor().execute(f"INSERT INTO t VALUES ({id}, '{chance.random()}')")
                except Exception as error:
                    failures.append(error)

    writers = [threading.Thread(target=write, args=[seed]) for seed in range(3)]
    for writer in writers:
        writer.start()
    try:
        for _ in range(4):
            started.run()
    finally:
        stop.set()
        for writer in writers:
            writer.join()
    started.run()
    assert started.is_level() and not failures


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
class TestConsumers:
    def test_one_that_fails_gets_its_changes_again(self, started):
        started.source.execute("UPDATE t SET note = 'new'; DELETE FROM t WHERE id = 3")
        started.define(
            "follow", between={"type": "expression", "derive": {"note": "cast(cast(note as int) as string)"}}
        )
        assert started.project.cli("run", "follow").status == 1
        started.define("follow")
        started.run()
        assert started.is_level()

    @pytest.mark.parametrize("name", ["follow", "renamed"])
    def test_one_that_dies_after_its_commit_repeats_nothing(self, mirror, name):
        mirror.journal("start", "t", "--subscriber", "mart")
        mirror.define("follow", mode="append", key=None)
        mirror.source.execute("""
            INSERT INTO t VALUES (4, 'once');
            CREATE TRIGGER dies BEFORE INSERT ON workbench_ledger WHEN NEW.value LIKE '%"has_loaded": true%'
            BEGIN SELECT RAISE(ABORT, 'died'); END""")
        assert "died" in mirror.project.cli("run", "follow").err
        mirror.source.execute("DROP TRIGGER dies")
        mirror.define(name, mode="append", key=None)
        mirror.run(name)
        assert mirror.mart.rows("SELECT * FROM t") == [(4, "once", False)]

    def test_a_held_run_consumes_only_once_it_is_committed(self, started):
        started.source.execute("DELETE FROM t WHERE id = 1")
        assert started.project.cli("reject", started.run("follow", "--hold")["id"]).status == 0
        held = started.run("follow", "--hold")
        assert started.waiting() == {"mart": 1} and not started.is_level()
        assert started.project.cli("commit", held["id"]).status == 0
        assert started.run()["rows_moved"] == 0 and started.is_level()

    @pytest.mark.parametrize(
        ("changes", "message"),
        [
            ({"mode": "overwrite", "key": None}, "would remove all others"),
            ({"missing": "delete"}, "would remove all others"),
            ({"subscriber": "mrat"}, "Did you mean 'mart'"),
        ],
    )
    def test_a_flow_that_would_lose_rows_is_refused(self, started, changes, message):
        started.define("wrong", **changes)
        called = started.project.cli("run", "wrong")
        assert called.status == 2 and message in called.err

    def test_deletes_pass_through_other_operators(self, started):
        started.define("follow", between={"type": "expression", "derive": {"note": "lower(note)"}})
        started.source.execute("DELETE FROM t WHERE id = 1")
        started.run()
        assert started.is_level()

    @pytest.mark.parametrize("loss", ["DROP TABLE t", None])
    def test_a_target_without_the_earlier_changes_stops_the_run(self, started, loss):
        started.mart.execute(loss) if loss else started.define("follow", entity="other")
        assert "subscribe anew with --all-rows" in started.project.cli("run", "follow").err

    def test_changes_that_another_flow_took_are_missed_aloud(self, started):
        started.define("thief", entity="other")
        assert "went to 't', and not to 'other'" in started.project.cli("run", "thief").err
        started.define("thief", entity="log", mode="append", key=None)
        started.source.execute("DELETE FROM t WHERE id = 1")
        started.run("thief")
        assert "have not had" in started.project.cli("run", "follow").err

    def test_two_targets_end_level_after_one_fails_to_commit(self, started, scratch):
        other = scratch("sqlite")
        other.execute("""CREATE TABLE known (id int PRIMARY KEY);
            CREATE TABLE t (id int PRIMARY KEY REFERENCES known DEFERRABLE INITIALLY DEFERRED, note text)""")
        target = {"type": "target", "input": "changes", "entity": "t", "mode": "merge", "key": "id"}
        source = {"type": "source", "connection": "shop", "entity": "t", "journal": "mart"}
        operators = {"changes": source, "a": target | {"connection": "mart"}, "b": target | {"connection": "other"}}
        started.project.connect(other=other).flow("follow", operators)
        started.source.execute("INSERT INTO t VALUES (4, 'new')")
        assert "new to the flow" in started.project.cli("run", "follow").err
        started.journal("resync", "t", "mart")
        assert "FOREIGN KEY" in started.project.cli("run", "follow").err
        other.execute("INSERT INTO known VALUES (1), (2), (3), (4)")
        started.run()
        assert started.is_level() and sorted(other.rows("SELECT * FROM t")) == started.source.rows("SELECT * FROM t")

    def test_a_row_whose_key_a_check_rejects_stops_the_run(self, started):
        check = {"type": "check", "rules": {"known": "id < 4"}}
        started.define("follow", between=check, input="middle.passed")
        started.run()
        started.source.execute("INSERT INTO t VALUES (4, 'unknown')")
        called = started.project.cli("run", "follow")
        assert called.status == 1 and "a row was rejected" in called.err

    def test_a_row_that_leaves_a_filter_is_deleted(self, started):
        between = {"type": "filter", "condition": "note = 'old'", "columns": [{"exclude": "_deleted"}]}
        started.define("follow", between=between)
        started.run()
        started.source.execute("UPDATE t SET note = 'new' WHERE id = 1; DELETE FROM t WHERE id = 2")
        assert "reads all rows" not in str(started.run())
        assert started.mart.rows("SELECT * FROM t") == [(3, "old")]


@on_each_engine
def test_a_set_moves_only_when_it_is_told_to(mirror):
    mirror.source.create("child", {"id": "int primary key", "parent": "int"})
    mirror.journal("start", "t", "child", "--set", "sales", "--subscriber", "mart")
    mirror.define("children", "child")
    mirror.source.execute("INSERT INTO t VALUES (4, 'in'); INSERT INTO child VALUES (1, 4)")
    assert "has not locked" in mirror.project.cli("run", "follow").err
    assert "Name the set" in mirror.journal("extend", "child", status=2)
    mirror.journal("extend", "sales")
    mirror.journal("lock", "sales", "mart")
    mirror.run()
    mirror.source.execute("INSERT INTO t VALUES (5, 'after'); INSERT INTO child VALUES (2, 5)")
    mirror.journal("extend", "sales")
    mirror.run("children")
    assert (mirror.mart.rows("SELECT id FROM t"), mirror.mart.rows("SELECT * FROM child")) == ([(4,)], [(1, 4)])
    assert "Purged 0" in mirror.journal("purge", "sales")
    mirror.journal("unlock", "sales", "mart")
    assert "Purged 2" in mirror.journal("purge", "sales")
    mirror.journal("lock", "sales", "mart")
    assert mirror.run("children")["rows_moved"] == 1 and mirror.is_level("child")


@on_each_engine
def test_stopping_leaves_the_table_as_it_was(started):
    started.journal("start", "t", "--subscriber", "mart")
    assert started.run()["rows_moved"] == 0
    started.journal("stop", "t")
    started.source.execute("INSERT INTO t VALUES (4, 'free')")
    assert started.project.open().runtime().connectors["shop"].entities() == ["t", "workbench_ledger"]
    assert "workbench journal start shop t" in started.project.cli("run", "follow").err


@on_each_engine
def test_a_table_that_was_made_anew_stops_the_run(started):
    started.source.execute("DROP TABLE t")
    started.source.create("t", {"id": "int primary key", "note": "string"}, [(1, "a"), (2, "b"), (3, "c")])
    assert "changes may have been missed" in started.project.cli("run", "follow").err
    assert "triggers are gone" in started.journal("status")
    started.journal("start", "t")
    started.run()
    assert started.is_level()


@on_all
def test_awkward_names_text_keys_and_new_columns(mirror):
    table, key = "it's 50% $$ a.b", ["order", "Unit {0}"]
    quoted, (first, second) = mirror.source.quote(table), map(mirror.source.quote, key)
    mirror.source.execute(
        f"CREATE TABLE {quoted} ({first} varchar(9), {second} date, n int, PRIMARY KEY ({first}, {second}))"
    )
    mirror.source.execute(f"INSERT INTO {quoted} VALUES ('a', '2024-01-01', 1)")
    mirror.journal("start", table, "--subscriber", "mart", "--all-rows")
    mirror.define("follow", table, key=key, entity="copy")
    mirror.run()
    mirror.source.execute(f"ALTER TABLE {quoted} RENAME COLUMN n TO m; UPDATE {quoted} SET {first} = 'A'")
    mirror.run()
    assert mirror.mart.rows('SELECT "order", m FROM copy') == [("A", 1)]


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_postgres_truncates_and_writers_without_rights_on_the_journal(started):
    role = f"clerk_{uuid.uuid4().hex[:8]}"
    started.source.execute(f"""TRUNCATE t; CREATE ROLE {role}; GRANT INSERT ON t TO {role};
        SET ROLE {role}; INSERT INTO t VALUES (9, 'clerk'); RESET ROLE; DROP OWNED BY {role}; DROP ROLE {role}""")
    started.run()
    assert started.mart.rows("SELECT * FROM t") == [(9, "clerk")]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_row_that_sqlites_replace_removes(mirror):
    mirror.source.execute("UPDATE t SET note = id; CREATE UNIQUE INDEX one ON t (note)")
    mirror.journal("start", "t", "--subscriber", "mart", "--all-rows")
    mirror.run()
    mirror.source.execute("REPLACE INTO t VALUES (9, '1'); UPDATE OR REPLACE t SET note = '2' WHERE id = 3")
    mirror.run()
    assert mirror.is_level()


@pytest.mark.parametrize("database", ["mysql"], indirect=True)
def test_what_triggers_cannot_follow_is_refused(mirror):
    mirror.source.execute("""CREATE TABLE loose (n int);
        CREATE TABLE child (id int PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)""")
    assert "no primary key" in mirror.journal("start", "t", "loose", status=2)
    assert "without firing triggers" in mirror.journal("start", "t", "child", status=2)
    assert "Did you mean 'child'" in mirror.journal("start", "chlid", status=2)
    assert mirror.source.rows("SHOW TRIGGERS") == []
