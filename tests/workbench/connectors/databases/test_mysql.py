"""What MySQL and MariaDB would alter in silence, and their two ways of loading."""

from decimal import Decimal

import pytest

from tests.support.databases import ScratchMySql
from tests.support.servers import MySqlServer
from workbench.base.errors import RunError
from workbench.testing.harness import batches_of, columns_of, rows_of
from workbench.testing.types import COLUMNS, ROWS

on_both = pytest.mark.parametrize("database", ["mysql", "mariadb"], indirect=True)


@on_both
@pytest.mark.parametrize(
    ("declaration", "type", "value"),
    [
        ("varchar(2)", "string", "abc"),
        ("tinyint", "int", 300),
        ("int not null", "int", None),
        ("decimal(5,1)", "decimal(5,2)", Decimal("1.25")),
        ("varchar(5) character set latin1", "string", "😀"),
        ("int check (odd > 0)", "int", -1),
    ],
)
def test_any_warning_takes_the_load_back(database, link, declaration, type, value):
    database.execute(f"CREATE TABLE t (odd {declaration})")
    columns = columns_of(odd=type)
    with link.session() as session:
        session.begin()
        with pytest.raises(RunError, match=r"odd|t_chk_1"):
            session.load(("t",), columns, batches_of(columns, [(value,)]))
        session.commit()
    assert database.rows("SELECT * FROM t") == []


@on_both
def test_a_value_that_a_query_made_up_is_an_error(link):
    with link.session() as session:
        session.execute("DROP TABLE IF EXISTS never_was")
        with pytest.raises(RunError, match="12abc"):
            session.read("SELECT CAST('12abc' AS SIGNED)", columns_of(n="bigint")).read_all()


@on_both
def test_no_file_of_ours_is_ever_sent(database, link, tmp_path):
    database.create("t", {"line": "string"})
    (file := tmp_path / "private.txt").write_text("private\n")
    with link.session() as session, pytest.raises(RunError, match="LOAD DATA LOCAL"):
        session.run(f"LOAD DATA LOCAL INFILE '{file}' INTO TABLE t", {})
    assert database.rows("SELECT * FROM t") == []


@pytest.mark.parametrize("size", [2**24 - 7, 2**24 - 6, 2**24 - 5, 2**24 + 1, 2**25 + 3])
def test_a_row_longer_than_a_packet(mysql, connect, size):
    sql = f"SELECT REPEAT('x', n), 1 FROM (SELECT 2 AS n UNION ALL SELECT {size} UNION ALL SELECT 3) AS t"
    with connect(mysql).reader() as reader:
        rows = rows_of(reader.read(sql, columns_of(s="string", n="int")))
    assert [(text.count("x"), n) for text, n in rows] == [(2, 1), (size, 1), (3, 1)]


@pytest.mark.servers
def test_a_server_without_local_infile_or_backslash_escapes(connect):
    with MySqlServer("--local-infile=0", "--sql-mode=NO_BACKSLASH_ESCAPES,ANSI", "--autocommit=0") as server:
        link = connect(ScratchMySql("mysql", server.url))
        with link.session() as session:
            session.load_temporary("sent", COLUMNS, batches_of(COLUMNS, ROWS))
            assert rows_of(session.read("SELECT * FROM sent ORDER BY 1", COLUMNS)) == ROWS
            session.execute("CREATE TABLE t (odd decimal(5,1))")
            columns = columns_of(odd="decimal(5,2)")
            with pytest.raises(RunError, match="odd"):
                session.load(("t",), columns, batches_of(columns, [(Decimal("1.25"),)]))
        assert link.read("t") == []


@on_both
def test_statistics_that_lag_behind_a_load_are_not_believed(database, link):
    database.execute("CREATE TABLE t (n int) STATS_AUTO_RECALC = 0")
    database.insert("t", [(n,) for n in range(3000)])
    database.execute("FLUSH TABLE t")
    assert link.describe("t").rows == 3000


@on_both
def test_received_rows_are_joined_by_hash(link):
    columns = columns_of(n="bigint")
    with link.session() as session:
        for name in "ab":
            session.load_temporary(name, columns, batches_of(columns, [(n,) for n in range(100)]))
        plan = "" if session.is_mariadb else "FORMAT=TREE"
        assert "hash" in str(session.fetch(f"EXPLAIN {plan} SELECT * FROM a JOIN b USING (n)"))
