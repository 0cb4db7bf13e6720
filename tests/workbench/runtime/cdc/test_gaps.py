"""Changes that fire no trigger, and targets that lose their rows."""

import shutil
import uuid

import duckdb
import pytest

from tests.support.databases import ScratchMySql
from tests.support.servers import MySqlServer
from tests.workbench.runtime.cdc.mirror import on_each_engine
from workbench.runtime.cdc import Journals

pytestmark = pytest.mark.slow

on_postgres = pytest.mark.parametrize("database", ["postgres"], indirect=True)
on_mysql = pytest.mark.parametrize("database", ["mysql", "mariadb"], indirect=True)
on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

UNSEEN = "DELETE FROM t WHERE id = 1; UPDATE t SET note = 'unseen' WHERE id = 2; INSERT INTO t VALUES (7, 'unseen')"
PARTITIONED = {
    "postgres": """CREATE TABLE t (id int PRIMARY KEY, note text) PARTITION BY RANGE (id);
        CREATE TABLE a PARTITION OF t FOR VALUES FROM (0) TO (10);
        CREATE TABLE b PARTITION OF t FOR VALUES FROM (10) TO (20)""",
    "mysql": """CREATE TABLE t (id int PRIMARY KEY, note text) PARTITION BY RANGE (id)
        (PARTITION a VALUES LESS THAN (10), PARTITION b VALUES LESS THAN (20))""",
}


def reason(mirror):
    """Why the next run must read everything."""
    journals = Journals(mirror.project.open().runtime().connectors, "shop")
    return journals.of_table(journals.all()[0].tables[0].path).subscriber("mart").resync


def comes_level(mirror, why, columns="*"):
    """The run after a gap brings the mirror level, and the one after that is incremental again."""
    assert why in reason(mirror)
    mirror.run()
    query = f"SELECT {columns} FROM t ORDER BY id"
    assert mirror.mart.rows(query) == mirror.source.rows(query)
    assert reason(mirror) is None
    assert mirror.run()["rows_moved"] == 0


def start(mirror):
    mirror.journal("start", "t", "--subscriber", "mart", "--all-rows")
    mirror.run()
    return mirror


@pytest.fixture
def partitioned(mirror):
    mirror.source.execute(f"""DROP TABLE t; {PARTITIONED[mirror.source.engine]};
        INSERT INTO t VALUES (1, 'a'), (2, 'a'), (11, 'b'); CREATE TABLE c (id int PRIMARY KEY, note text)""")
    return start(mirror)


@pytest.fixture
def without_process(mirror):
    """The connection's user has every right on its own database, and none on the server."""
    user, source = f"owner_{uuid.uuid4().hex[:8]}", mirror.source
    source.execute(f"CREATE USER {user} IDENTIFIED BY 'owner-secret'; GRANT ALL ON {source.name}.* TO {user}")
    mirror.project.connect(shop=source.settings | {"user": user, "password": "owner-secret"})
    yield mirror
    source.execute(f"DROP USER {user}")


@on_each_engine
def test_columns_that_are_added_renamed_and_dropped(started):
    started.source.execute("ALTER TABLE t ADD COLUMN n int DEFAULT 5")
    comes_level(started, "definition")
    started.source.execute("ALTER TABLE t RENAME COLUMN note TO remark")
    started.define("follow", between={"type": "expression", "derive": {"note": "upper(remark)"}})
    comes_level(started, "definition", "id, remark, n")
    started.source.execute("ALTER TABLE t DROP COLUMN n; ALTER TABLE t ADD COLUMN n int DEFAULT 6")
    comes_level(started, "definition", "id, remark, n")


@on_postgres
def test_values_that_a_change_of_type_rewrites(started):
    started.source.execute("ALTER TABLE t ALTER note TYPE text USING upper(note)")
    comes_level(started, "definition")
    started.source.execute("CREATE TYPE age AS ENUM ('OLD'); ALTER TABLE t ALTER note TYPE age USING note::age")
    comes_level(started, "definition")
    started.source.execute("ALTER TYPE age RENAME VALUE 'OLD' TO 'vintage'")
    comes_level(started, "definition")


@on_postgres
def test_upkeep_is_no_gap(started):
    started.source.execute("CREATE INDEX ON t (note); ANALYZE t; GRANT SELECT ON t TO PUBLIC; UPDATE t SET note = 'n'")
    started.source.execute("VACUUM FULL t")
    assert reason(started) is None


@on_postgres
def test_postgres_triggers_that_were_off(started):
    started.source.execute(f"ALTER TABLE t DISABLE TRIGGER ALL; {UNSEEN}")
    assert "gone or off" in started.project.cli("run", "follow").err
    started.source.execute("ALTER TABLE t ENABLE TRIGGER ALL")
    comes_level(started, "were off")
    started.source.execute("SET session_replication_role = replica; DELETE FROM t WHERE id = 2")
    assert started.run()["rows_moved"] == 1


@pytest.mark.parametrize("database", ["mysql", "mariadb", "sqlite"], indirect=True)
def test_triggers_that_were_dropped_and_put_back_by_hand(started):
    source = started.source
    if source.engine == "sqlite":
        triggers = source.rows("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
    else:
        triggers = [source.rows(f"SHOW CREATE TRIGGER {name}")[0][:3:2] for name, *_ in source.rows("SHOW TRIGGERS")]
    drops, creations = (f"DROP TRIGGER {name}" for name, _ in triggers), (sql for _, sql in triggers)
    for statement in (*drops, UNSEEN, *creations):
        source.execute(statement)
    comes_level(started, "were off")


@on_postgres
def test_postgres_partitions(partitioned):
    execute = partitioned.source.execute
    execute("INSERT INTO c VALUES (21, 'c'); ALTER TABLE t ATTACH PARTITION c FOR VALUES FROM (20) TO (30)")
    assert partitioned.run()["rows_moved"] == 1 and partitioned.is_level()
    execute("TRUNCATE b")
    comes_level(partitioned, "truncated")
    execute("ALTER TABLE t DETACH PARTITION c")
    comes_level(partitioned, "detached")
    execute(f"ALTER TABLE a DISABLE TRIGGER ALL; {UNSEEN}; ALTER TABLE a ENABLE TRIGGER ALL")
    comes_level(partitioned, "were off")
    execute("ALTER TABLE t DETACH PARTITION a; DELETE FROM a WHERE id = 2")
    execute("ALTER TABLE t ATTACH PARTITION a FOR VALUES FROM (0) TO (10)")
    comes_level(partitioned, "were off")


@on_mysql
def test_mysql_partitions(partitioned):
    execute = partitioned.source.execute
    execute("""INSERT INTO c VALUES (21, 'c'); ALTER TABLE t ADD PARTITION (PARTITION Late VALUES LESS THAN (30));
        ALTER TABLE t EXCHANGE PARTITION Late WITH TABLE c""")
    assert partitioned.run()["rows_moved"] == 1 and partitioned.is_level()
    execute("INSERT INTO c VALUES (1, 'swapped'); ALTER TABLE t EXCHANGE PARTITION a WITH TABLE c")
    comes_level(partitioned, "partition")
    execute("ALTER TABLE t TRUNCATE PARTITION b")
    comes_level(partitioned, "truncated")
    execute("ALTER TABLE t DROP PARTITION a")
    comes_level(partitioned, "detached")


@on_mysql
@pytest.mark.parametrize("user", ["mirror", "without_process"])
def test_a_mysql_table_that_is_truncated(request, user, database):
    mirror = start(request.getfixturevalue(user))
    database.execute("UPDATE t SET note = 'new' WHERE id < 3")
    assert mirror.run()["rows_moved"] == 2
    database.execute("TRUNCATE t; INSERT INTO t VALUES (1, 'again'), (9, 'new')")
    mirror.journal("extend", "t")  # as another subscriber's run does
    comes_level(mirror, "truncated")
    database.execute("TRUNCATE t")
    comes_level(mirror, "truncated")


@on_mysql
def test_every_run_reads_all_rows_while_a_cascade_can_change_them_unseen(started):
    started.source.execute("""CREATE TABLE u (id int PRIMARY KEY) SELECT id FROM t;
        ALTER TABLE t ADD CONSTRAINT up FOREIGN KEY (id) REFERENCES u (id) ON DELETE CASCADE""")
    started.run()
    started.source.execute("DELETE FROM u WHERE id = 1")
    assert "foreign key up" in reason(started)
    started.run()
    assert started.is_level()
    started.source.execute("ALTER TABLE t DROP FOREIGN KEY up")
    comes_level(started, "")


@on_sqlite
def test_a_unique_index_that_is_newer_than_the_triggers(started):
    started.source.execute("UPDATE t SET note = id; CREATE UNIQUE INDEX one ON t (note)")
    started.run()
    started.source.execute("REPLACE INTO t VALUES (9, '1')")
    assert "unique index" in reason(started)
    started.journal("start", "t")
    comes_level(started, "were off")


@on_sqlite
def test_a_gap_stays_until_a_run_has_committed(started):
    started.source.execute("ALTER TABLE t ADD COLUMN n int DEFAULT 5")
    assert started.project.cli("reject", started.run("follow", "--hold")["id"]).status == 0
    held = started.run("follow", "--hold")
    started.source.execute("ALTER TABLE t ADD COLUMN m int DEFAULT 6")
    started.journal("extend", "t")
    assert started.project.cli("commit", held["id"]).status == 0
    comes_level(started, "definition")


@on_sqlite
def test_a_log_repeats_nothing_for_a_new_column(mirror):
    mirror.define("follow", mode="append", key=None)
    start(mirror).source.execute("ALTER TABLE t ADD COLUMN n int DEFAULT 5; DELETE FROM t WHERE id = 1")
    assert "`workbench state accept follow`" in mirror.project.cli("run", "follow").err
    assert mirror.project.cli("state", "accept", "follow").status == 0
    mirror.run()
    assert mirror.mart.rows("SELECT count(*) FROM t") == [(4,)]


@on_sqlite
def test_a_source_that_is_restored(started, tmp_path):
    shutil.copy(started.source.path, tmp_path / "backup")
    started.source.execute(UNSEEN)
    started.run()
    started.run()
    shutil.copy(tmp_path / "backup", started.source.path)
    started.source.execute("INSERT INTO t VALUES (8, 'after')")
    started.run()
    assert started.is_level()


@on_sqlite
class TestLostTargets:
    def stops_until_resync(self, mirror):
        mirror.source.execute("UPDATE t SET note = 'last' WHERE id = 3")
        called = mirror.project.cli("run", "follow")
        assert called.status and "`workbench journal resync shop t mart`" in called.err
        mirror.journal("resync", "t", "mart")
        mirror.run()

    def test_a_database_file_that_is_deleted(self, started):
        started.mart.path.unlink()
        self.stops_until_resync(started)
        assert started.is_level()

    @pytest.mark.parametrize("mode", ["merge", "append"])
    def test_a_table_that_is_emptied(self, mirror, mode):
        mirror.define("follow", mode=mode, key="id" if mode == "merge" else None)
        start(mirror).mart.execute("DELETE FROM t")
        self.stops_until_resync(mirror)
        assert sorted(mirror.mart.rows("SELECT id, note FROM t")) == mirror.source.rows("SELECT * FROM t")

    def test_a_database_file_that_is_restored(self, started, tmp_path):
        shutil.copy(started.mart.path, tmp_path / "backup")
        started.source.execute(UNSEEN)
        started.run()
        shutil.copy(tmp_path / "backup", started.mart.path)
        self.stops_until_resync(started)
        assert started.is_level()

    @pytest.mark.parametrize("whole_folder", [False, True])
    def test_a_parquet_file_that_is_deleted(self, mirror, tmp_path, whole_folder):
        lake = tmp_path / "lake"
        lake.mkdir()
        mirror.project.connect(lake={"type": "files", "path": str(lake)})
        mirror.define("follow", connection="lake", entity="t.parquet", create=None)
        start(mirror)
        for file in lake.iterdir() if whole_folder else [lake / "t.parquet"]:
            shutil.rmtree(file) if file.is_dir() else file.unlink()
        self.stops_until_resync(mirror)
        assert sorted(duckdb.read_parquet(str(lake / "t.parquet")).fetchall()) == mirror.source.rows("SELECT * FROM t")

    def test_the_mirror_of_a_set_gets_all_rows(self, mirror):
        def cycle():
            mirror.journal("extend", "sales")
            mirror.journal("lock", "sales", "mart")
            moved = mirror.run()["rows_moved"]
            mirror.journal("unlock", "sales", "mart")
            return moved

        mirror.journal("start", "t", "--set", "sales", "--subscriber", "mart", "--all-rows")
        cycle()
        mirror.mart.path.unlink()
        cycle()
        assert mirror.is_level()
        assert cycle() == 0


@pytest.mark.servers
def test_a_binary_log_without_the_super_right(project):
    with MySqlServer("--log-bin=changes") as server:
        source = ScratchMySql("mysql", server.url)
        source.execute(f"""CREATE TABLE t (id int PRIMARY KEY);
            CREATE USER owner IDENTIFIED BY 'owner-secret'; GRANT ALL ON {source.name}.* TO owner""")
        project.connect(shop=source.settings | {"user": "owner", "password": "owner-secret"})
        called = project.cli("journal", "start", "shop", "t")
        assert called.status == 1 and "log_bin_trust_function_creators" in called.err
        assert source.rows("SHOW TABLES") == [("t",)]
        source.execute("SET GLOBAL log_bin_trust_function_creators = 1")
        assert project.cli("journal", "start", "shop", "t").status == 0
