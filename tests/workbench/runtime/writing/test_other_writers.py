"""A row that another program writes during a run cannot slip between a check and the write."""

import sqlite3
from contextlib import closing, suppress

import psycopg
import pymysql
import pytest

from tests.support.loads import places
from workbench.base.errors import RunError
from workbench.base.events import Message, Started

_IMPATIENCE = {
    "postgres": "SET lock_timeout = 100",
    "mysql": "SET innodb_lock_wait_timeout = 1",
    "sqlite": "PRAGMA busy_timeout = 0",
}


def intruding(database, statement, before):
    """A listener that tries the statement just before the first of the run's that has this text."""
    tries = []

    def listen(event):
        if isinstance(event, Message) and event.path[-1] == "out" and before in event.text and not tries:
            tries.append(event)
            locked_out = (psycopg.errors.LockNotAvailable, pymysql.OperationalError, sqlite3.OperationalError)
            with closing(database.connect()) as connection, suppress(*locked_out):
                cursor = connection.cursor()
                cursor.execute(_IMPATIENCE[database.engine])
                cursor.execute(statement)

    listen.tries = tries
    return listen


@places("pushed", kinds=("postgres", "mysql"))
def test_an_overwrite_does_not_cascade_into_a_row_that_has_just_arrived(loads):
    loads.db.create("dst", {"id": "int primary key"}, [(1,), (2,)])
    loads.db.execute("CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES dst (id) ON DELETE CASCADE)")
    loads.db.execute("CREATE TABLE sent (id int)")
    loads.given({"id": "int"}, [(1,)])
    listener = intruding(loads.db, "INSERT INTO child VALUES (2); INSERT INTO sent VALUES (2)", "DELETE")
    loads.define({"rows": loads.reads(), "out": loads.writes("overwrite")}).go(listener=listener)
    assert listener.tries and loads.rows("SELECT * FROM child") == loads.rows("SELECT * FROM sent")


@pytest.mark.parametrize("mode", [{"mode": "append"}, {"mode": "merge", "key": "id"}])
@places("pushed", kinds=("sqlite", "postgres", "mysql", "mariadb"))
def test_a_check_and_its_write_see_the_same_rows(loads, mode):
    loads.given({"id": "int"}, [(1,)])
    loads.db.create("dst", {"id": "int"})
    checked = {"type": "check", "input": "rows", "rules": {"positive": "id > 0"}}
    loads.define({"rows": loads.reads(), "checked": checked, "out": loads.writes(input="checked.passed", **mode)})
    listener = intruding(loads.db, "INSERT INTO src VALUES (2), (-1)", loads.db.quote("src"))
    try:
        loads.go(listener=listener)
    except RunError as error:
        assert "max_rejects" in str(error) and loads.rows() == []
    else:
        assert listener.tries and loads.rows() == [(1,)]


@places("pushed", kinds=("postgres",))
def test_a_check_that_leaves_the_database_sees_the_rows_that_are_written(loads):
    loads.given({"id": "int"}, [(1,)])
    loads.db.create("dst", {"id": "int"})
    checked = {"type": "check", "input": "rows", "rules": {"near": "levenshtein(cast(id as string), '1') < 2"}}
    loads.define({"rows": loads.reads(), "checked": checked, "out": loads.writes("append")})

    def intrude(event):
        if isinstance(event, Started) and event.kind == "target":
            loads.db.execute("INSERT INTO src VALUES (999)")

    loads.go(listener=intrude)
    assert (loads.rows(), loads.rows("SELECT count(*) FROM src")) == ([(1,)], [(2,)])


@places("pushed", kinds=("sqlite",))
def test_sqlites_types_are_verified_on_the_rows_that_are_written(loads):
    loads.given({"id": "int"}, [(1,)])
    plus = {"type": "expression", "input": "rows", "derive": {"id": "id + 1"}}
    loads.define({"rows": loads.reads(), "plus": plus, "out": loads.writes("append", "plus", create=True)})

    def intrude(event):
        if isinstance(event, Started) and event.kind == "target":
            loads.db.execute("INSERT INTO src VALUES ('n/a')")

    with pytest.raises(RunError, match="'n/a'"):
        loads.go(listener=intrude)
