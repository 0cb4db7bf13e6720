from contextlib import closing

import pytest

from tests.support.databases import ScratchMySql
from tests.support.log_servers import log_server
from tests.support.replicas import Mirror, moved

EXTENDED = pytest.mark.extended
both = pytest.mark.parametrize("kind", ["mariadb", pytest.param("mysql", marks=EXTENDED)])
ITEMS = "CREATE TABLE items (id int PRIMARY KEY, name text); INSERT INTO items VALUES (1, 'a'), (2, 'b')"
KEYS = {
    "bigint unsigned": ("18446744073709551615", "0"),
    "mediumint": ("-8388608", "1"),
    "decimal(25,11)": ("-12345678901234.00000000001", "0.5"),
    "char(70)": ("'a\\\\''b'", "''"),
    "varchar(9) character set latin1": ("'€é'", "'x '"),
    "binary(4)": ("x'0100'", "x'ff'"),
    "datetime(3)": ("'2024-02-29 23:59:59.123'", "'1000-01-01'"),
    "timestamp(6)": ("'2024-01-01 00:00:00.000001'", "'2038-01-01'"),
    "date": ("'9999-12-31'", "'2000-01-01'"),
    "year": ("2155", "1901"),
    "enum('a','b''c')": ("'b''c'", "'a'"),
}
SKIPPED = {
    "json": "'{\"a\": [1]}'",
    "longblob": "REPEAT('x', 70000)",
    "tinytext": "'x'",
    "bit(13)": "5",
    "set('a','b')": "'a,b'",
    "time(2)": "'-10:00:00.25'",
    "float": "1.5",
    "double": "2.5",
    "point": "POINT(1, 2)",
    "varchar(300)": "'long'",
}


@both
def test_keys_of_every_type_are_found_behind_values_of_every_type(mirror, kind):
    feed = mirror(kind, "log", kind)
    keys = dict(KEYS)
    if kind == "mariadb":
        keys["uuid"] = ("'123e4567-e89b-12d3-a456-426614174000'", "'0188a7b2-1c2d-4e3f-8a4b-5c6d7e8f9a00'")
    columns = ", ".join(f"c{at} {type}" for at, type in enumerate([*SKIPPED, *keys]))
    key = ", ".join(f"c{at + len(SKIPPED)}" for at in range(len(keys)))
    feed.source.execute(f"CREATE TABLE wide (n int, {columns}, PRIMARY KEY ({key}))")
    other = [values[at % 2] for at, values in enumerate(keys.values())]
    feed.source.execute(f"INSERT INTO wide (n, {key}) VALUES (2, {', '.join(other)})")
    feed.run()
    rows = [["0", *SKIPPED.values()], ["1", *["NULL"] * len(SKIPPED)]]
    rows = [", ".join([*row, *(values[at] for values in keys.values())]) for at, row in enumerate(rows)]
    feed.source.execute(f"INSERT INTO wide VALUES ({rows[0]}), ({rows[1]})")
    for change, counted in [
        ("DO 0", {"inserts": 2, "updates": 0, "deletes": 0}),
        (
            "SET binlog_row_image = MINIMAL; UPDATE wide SET n = 5 WHERE n = 0; DELETE FROM wide WHERE n = 1",
            {"inserts": 0, "updates": 1, "deletes": 1},
        ),
    ]:
        feed.source.execute(change)
        result = feed.run()
        assert "all of" not in result["said"]
        assert result["tables"]["wide"] == {"rows": 2, **counted}
    assert feed.target.rows(f"SELECT n, {key} FROM wide") == feed.source.rows(f"SELECT n, {key} FROM wide")


@both
def test_what_the_log_does_not_show_is_compared(mirror, kind):
    feed = mirror(kind, "log")
    feed.define(tables=["items", "seen", "joined"])
    feed.source.execute(f"""{ITEMS}; CREATE VIEW seen AS SELECT id FROM items;
        CREATE TABLE part (id int PRIMARY KEY) ENGINE = MyISAM; INSERT INTO part VALUES (1);
        CREATE TABLE joined (id int PRIMARY KEY) ENGINE = MERGE UNION = (part)""")
    assert "'seen' is compared, because its changes are not logged" in feed.level("seen", "joined")["said"]
    feed.source.execute("DELETE FROM items WHERE id = 1; INSERT INTO part VALUES (2)")
    feed.level("items", "seen", "joined")


@pytest.mark.parametrize(
    ("kind", "capture"),
    [
        ("mariadb", "log"),
        ("mariadb", "triggers"),
        pytest.param("mysql", "log", marks=EXTENDED),
        pytest.param("mysql", "triggers", marks=EXTENDED),
    ],
)
def test_cascades_are_followed_without_reading_whole_tables(mirror, kind, capture):
    feed = mirror(kind, capture)
    both = "ON DELETE CASCADE ON UPDATE CASCADE"
    feed.source.execute(f"""
        CREATE TABLE orders (id int PRIMARY KEY);
        CREATE TABLE parts (o int, n int, PRIMARY KEY (o, n), FOREIGN KEY (o) REFERENCES orders (id) {both});
        CREATE TABLE boxes (id int PRIMARY KEY, o int, FOREIGN KEY (o) REFERENCES orders (id) {both});
        CREATE TABLE labels (id int PRIMARY KEY, box int, FOREIGN KEY (box) REFERENCES boxes (id) ON DELETE SET NULL);
        INSERT INTO orders VALUES (1), (20), (30), (40); INSERT INTO parts VALUES (1, 1), (1, 2), (20, 1), (40, 1);
        INSERT INTO boxes VALUES (1, 1), (20, 40), (40, 40); INSERT INTO labels VALUES (1, 1), (2, 20), (3, 40)""")
    tables = ("orders", "parts", "boxes", "labels")
    feed.run()
    feed.source.execute("""
        DELETE FROM orders WHERE id = 1; INSERT INTO orders VALUES (1); UPDATE orders SET id = 21 WHERE id = 20;
        UPDATE boxes SET o = 30 WHERE id = 20; DELETE FROM orders WHERE id = 30""")
    assert moved(feed.level(*tables)) == {"orders": 4, "parts": 4, "boxes": 2, "labels": 2}
    feed.define(exclude=["orders"])
    assert "'labels' is compared, because a foreign key cascades from 'boxes'" in feed.run()["said"]
    feed.source.execute("DELETE FROM orders")
    feed.level(*tables[1:])


@both
def test_changes_that_are_logged_without_their_rows(mirror, kind):
    feed = mirror(kind, "log")
    feed.source.execute(ITEMS)
    feed.run()
    feed.source.execute("SET binlog_format = STATEMENT; UPDATE items SET name = 's'")
    assert "a session has logged statements" in feed.level("items")["said"]
    with closing(feed.source.connect()) as connection, connection.cursor() as cursor:
        name = f"'{feed.source.name}'"
        for statement in (f"XA START {name}", "DELETE FROM items WHERE id = 1", f"XA END {name}", f"XA PREPARE {name}"):
            cursor.execute(statement)
        feed.level("items")
        cursor.execute(f"XA COMMIT {name}")
    assert feed.level("items")["tables"]["items"]["deletes"] == 1
    feed.source.execute("CREATE INDEX by_name ON items (name(3)); ANALYZE TABLE items; CREATE TABLE items_2 (id int)")
    assert moved(feed.run()) == {"items_2": 0}


@EXTENDED
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("mariadb", ["--log-bin-compress", "--log-bin-compress-min-len=10", "--binlog-checksum=NONE"]),
        ("mysql", ["--binlog-transaction-compression", "--gtid-mode=OFF"]),
    ],
)
def test_a_packed_log_is_read_across_files_until_it_is_purged(project, sqlite, kind, options):
    with log_server(kind, *options) as server:
        feed = Mirror(project, source := ScratchMySql(kind, server.url), sqlite)
        source.execute(f"{ITEMS}; INSERT INTO items VALUES (3, 'c')")
        assert feed.run()["capture"] == "log"
        source.execute(
            "UPDATE items SET name = REPEAT('x', 900) WHERE id = 1; FLUSH LOGS; DELETE FROM items WHERE id = 2"
        )
        assert moved(feed.level("items")) == {"items": 2}
        assert moved(feed.run()) == {}
        source.execute("DELETE FROM items WHERE id = 3; FLUSH LOGS; DO SLEEP(1.5); FLUSH LOGS")
        source.execute(f"PURGE BINARY LOGS TO '{source.rows('SHOW BINARY LOGS')[-1][0]}'")
        stopped = feed("run-once")
        assert (stopped.status, "purged" in stopped.err, "feed reset mirror" in stopped.err) == (1, True, True)
        assert feed("reset").status == 0
        feed.level("items")


@EXTENDED
@pytest.mark.parametrize("kind", ["mariadb", "mysql"])
def test_a_user_who_may_only_read_is_told_what_to_ask_for(mirror, kind):
    feed = mirror(kind, "log")
    source, user = feed.source, feed.source.name
    source.execute(f"""{ITEMS};
        CREATE TABLE parts (id int PRIMARY KEY, FOREIGN KEY (id) REFERENCES items (id) ON DELETE CASCADE);
        INSERT INTO parts VALUES (1), (2);
        CREATE USER {user} IDENTIFIED BY 'pw-{user}'; GRANT SELECT ON {user}.* TO {user}""")
    feed.project.connect(shop=source.settings | {"user": user, "password": f"pw-{user}"})
    feed.define(capture="auto")
    result = feed.level("items")
    assert result["capture"] == "compare"
    assert "lacks the right REPLICATION CLIENT" in result["said"] and "lacks the right TRIGGER" in result["said"]
    source.execute(f"GRANT REPLICATION CLIENT ON *.* TO {user}")
    assert "lacks the right REPLICATION SLAVE" in " ".join(feed.project.cli("doctor").out.split())
    source.execute(f"GRANT REPLICATION SLAVE ON *.* TO {user}")
    feed("reset")
    assert feed.run()["capture"] == "log"
    source.execute("DELETE FROM items WHERE id = 1")
    assert moved(feed.level("items", "parts")) == {"items": 1, "parts": 1}
