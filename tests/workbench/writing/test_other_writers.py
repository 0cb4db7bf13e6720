"""A row that another program writes during a run cannot slip between a check and the write."""

import sqlite3
from contextlib import closing, suppress

import psycopg
import pymysql

from tests.support.loads import places
from workbench.events import Message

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
