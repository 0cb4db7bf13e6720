"""The command on a small shop. What the target holds is read from its own catalog."""

import os
import signal
import subprocess
import sys
import threading

import pymysql
import pytest

pytestmark = pytest.mark.slow

SHOP = """
CREATE TABLE customers (
    id int unsigned AUTO_INCREMENT PRIMARY KEY,
    email varchar(50) NOT NULL COMMENT 'It''s how we write',
    tier enum('basic', 'gold') NOT NULL DEFAULT 'basic',
    joined timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE KEY by_email (email)
) COMMENT 'Who buys';
CREATE TABLE orders (
    id bigint AUTO_INCREMENT PRIMARY KEY, customer int unsigned NOT NULL, total decimal(9,2) DEFAULT 0,
    KEY by_total (total),
    CONSTRAINT placed_by FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE
);
CREATE VIEW gold AS SELECT * FROM customers WHERE tier = 'gold';
CREATE TRIGGER rounded BEFORE INSERT ON orders FOR EACH ROW SET NEW.total = round(NEW.total, 1);
INSERT INTO customers (email, tier) VALUES ('a@example.com', 'gold'), ('b@example.com', 'basic');
INSERT INTO orders VALUES (1, 1, 9.5), (40, 2, 1)"""


@pytest.fixture
def shop(project, mariadb, postgres):
    mariadb.execute(SHOP)
    return project.connect(shop=mariadb, mart=postgres)


def tables(postgres):
    found = postgres.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1")
    return [name for (name,) in found if name != "workbench_ledger"]


def assert_whole(postgres):
    kinds = "SELECT conrelid::regclass::text, contype::text FROM pg_constraint WHERE contype IN ('p', 'f')"
    assert set(postgres.rows(kinds)) >= {("customers", "p"), ("orders", "p"), ("orders", "f")}
    assert {("by_email",), ("by_total",)} <= set(postgres.rows("SELECT indexname FROM pg_indexes"))
    assert postgres.rows("SELECT id, customer FROM orders ORDER BY 1") == [(1, 1), (40, 2)]
    assert postgres.rows("INSERT INTO orders (customer) VALUES (1) RETURNING id, total") == [(41, 0)]


def test_tables_arrive_with_their_structure(shop, postgres):
    result = shop.json("migrate", "shop:*", "mart")
    assert result["status"] == "SUCCESS" and all(table["compared"] for table in result["tables"].values())
    assert {"view gold", "trigger rounded of orders"} <= set(result["left_out"])
    assert_whole(postgres)
    added = "INSERT INTO customers (email) VALUES ('c') RETURNING id, tier::text, joined IS NOT NULL"
    assert postgres.rows(added) == [(3, "basic", True)]
    assert postgres.rows("SELECT enumlabel FROM pg_enum ORDER BY enumsortorder") == [("basic",), ("gold",)]
    comments = "SELECT obj_description('customers'::regclass), col_description('customers'::regclass, 2)"
    assert postgres.rows(comments) == [("Who buys", "It's how we write")]
    postgres.execute("DELETE FROM customers WHERE id = 1")
    assert postgres.rows("SELECT id FROM orders") == [(40,)]


def test_a_dry_run_prints_statements_that_work_and_changes_nothing(shop, postgres):
    called = shop.cli("migrate", "shop:*", "mart", "--dry-run")
    assert called.status == 0 and postgres.rows("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == [(0,)]
    postgres.execute(called.out)
    assert tables(postgres) == ["customers", "orders"]


def test_a_filled_table_is_replaced_only_when_asked(shop, postgres):
    postgres.execute("CREATE TABLE orders (id int); INSERT INTO orders VALUES (7)")
    called = shop.cli("migrate", "shop:*", "mart")
    assert called.status == 1 and "mart has other rows in 'orders'" in called.err
    assert (tables(postgres), postgres.rows("SELECT * FROM orders")) == (["orders"], [(7,)])
    shop.json("migrate", "shop:*", "mart", "--replace")
    assert_whole(postgres)


def test_rows_written_after_a_migration_are_not_lost_to_the_next(shop, postgres):
    shop.json("migrate", "shop:*", "mart")
    assert shop.json("migrate", "shop:*", "mart")["rows_written"] == 0
    postgres.execute("INSERT INTO orders (customer) VALUES (1)")
    assert "other rows in 'orders'" in shop.cli("migrate", "shop:*", "mart").err
    assert postgres.rows("SELECT count(*) FROM orders") == [(3,)]


def test_a_source_is_never_its_own_target(shop, mariadb):
    called = shop.connect(again=mariadb).cli("migrate", "shop:*", "again", "--replace")
    assert called.status == 2 and "would be both read and written" in called.err
    assert mariadb.rows("SELECT count(*) FROM orders") == [(2,)]


def test_a_key_that_the_rows_break_is_named(shop, mariadb, postgres):
    mariadb.execute("SET foreign_key_checks = 0; INSERT INTO orders VALUES (2, 77, 0)")
    called = shop.cli("migrate", "shop:*", "mart")
    assert called.status == 1 and "`--without placed_by`" in called.err
    assert shop.json("migrate", "shop:*", "mart", "--without", "placed_by")["status"] == "SUCCESS"
    assert postgres.rows("SELECT count(*) FROM orders") == [(3,)]


def test_a_key_that_would_empty_a_required_column_still_guards_its_parent(project, postgres, mysql):
    postgres.execute("""
        CREATE TABLE parent (id int PRIMARY KEY);
        CREATE TABLE child (id int NOT NULL REFERENCES parent ON DELETE SET NULL);
        INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1)""")
    assert project.connect(src=postgres, dst=mysql).json("migrate", "src:*", "dst")["left_out"] == []
    with pytest.raises(pymysql.IntegrityError):
        mysql.execute("DELETE FROM parent")


@pytest.mark.parametrize(
    ("when", "method", "nth"),
    [
        ("after", "workbench.jobs.migrate.building:Builder._create", 1),
        ("after", "workbench.jobs.migrate.loading:TableLoader._load", 1),
        ("after", "workbench.jobs.migrate.building:Builder._add", 2),
    ],
)
def test_a_killed_migration_goes_on(shop, mariadb, postgres, when, method, nth):
    call = when, method, nth, ["migrate", "shop:*", "mart"]
    code, paths = f"from tests.support.dying import die; die{call}", {"PYTHONPATH": os.pathsep.join(sys.path)}
    killed = subprocess.run([sys.executable, "-c", code], cwd=shop.root, env=os.environ | paths, capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    mariadb.execute("UPDATE customers SET email = 'new' WHERE id = 1")
    assert shop.json("migrate", "shop:*", "mart")["status"] == "SUCCESS"
    assert postgres.rows("SELECT email FROM customers WHERE id = 1") == [("new",)]
    assert_whole(postgres)


@pytest.mark.parametrize("database", ["postgres", "mysql"], indirect=True)
def test_all_tables_come_from_one_moment(project, database, scratch):
    names, ending, target = [f"t{number}" for number in range(6)], threading.Event(), scratch("postgres")
    for name in names:
        database.create(name, {"n": "int"}, [(0,)])

    def count_up():
        while not ending.is_set():
            database.execute("; ".join(["BEGIN", *(f"UPDATE {name} SET n = n + 1" for name in names), "COMMIT"]))

    (writer := threading.Thread(target=count_up)).start()
    try:
        project.connect(src=database, dst=target).json("migrate", "src:*", "dst")
    finally:
        ending.set()
        writer.join()
    [[(seen,)]] = {tuple(target.rows(f"SELECT n FROM {name}")) for name in names}
    assert seen < database.rows("SELECT n FROM t0")[0][0]
