"""A run stops where row security, a rule or a trigger keeps the server from changing a row."""

import pytest

from tests.support.loads import places
from tests.workbench.runtime.writing.test_server_settings import as_user, each_mode_works  # noqa: F401
from workbench.testing.harness import Loads

PEOPLE = {"id": "int", "name": "string"}
TABLE = (
    "CREATE TABLE dst (id int, name text, valid_from timestamp, valid_to timestamp, is_current boolean DEFAULT true)"
)
STORED = "INSERT INTO dst VALUES (1, 'old', '2020-01-01', NULL, true), (9, 'old', '2020-01-01', NULL, true)"
HISTORY = {"mode": "scd2", "key": "id"}
MERGE = {"mode": "merge", "key": "id", "missing": "delete"}
OVERWRITE = {"mode": "overwrite", "on_drift": {"removed": "set_null"}}
NEEDS = {
    "INSERT": [{"mode": "append"}, OVERWRITE, MERGE, HISTORY],
    "UPDATE": [MERGE, HISTORY],
    "DELETE": [OVERWRITE, OVERWRITE | {"where": "id > 0"}, MERGE],
}
SWALLOWERS = {
    "trigger": """CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
                  CREATE TRIGGER skip BEFORE {0} ON dst FOR EACH ROW EXECUTE FUNCTION skip()""",
    "rule": "CREATE TABLE log (n int); CREATE RULE skip AS ON {0} TO dst DO INSTEAD INSERT INTO log VALUES (1)",
    "sqlite": "CREATE TRIGGER skip BEFORE {0} ON dst BEGIN SELECT RAISE(IGNORE); END",
}


def each_load_stops(loads, command):
    loads.given(PEOPLE, [(1, "new"), (2, "new")])
    before = loads.rows()
    for fields in NEEDS[command]:
        assert "changed fewer rows of 'dst' than it had to" in loads.failure(**fields), fields
    assert loads.rows() == before


@pytest.mark.slow
@pytest.mark.parametrize("command", NEEDS)
@pytest.mark.parametrize(
    ("kind", "way", "swallower"),
    [("postgres", "streamed", "trigger"), ("postgres", "pushed", "rule"), ("sqlite", "pushed", "sqlite")],
)
def test_a_swallowed_row_stops_every_mode(loads, swallower, command):
    loads.db.execute(f"{TABLE}; {STORED}; {SWALLOWERS[swallower].format(command)}")
    each_load_stops(loads, command)
    loads.run(**NEEDS[command][0], verify_counts=False)


@pytest.mark.parametrize("lacking", ["DELETE", "UPDATE", "SELECT"])
def test_row_security_without_a_policy_stops_the_loads_that_need_it(postgres, as_user, lacking):  # noqa: F811
    policies = {"SELECT": "USING", "UPDATE": "USING", "DELETE": "USING", "INSERT": "WITH CHECK"}
    postgres.execute(f"{TABLE}; {STORED}; ALTER TABLE dst ENABLE ROW LEVEL SECURITY")
    for command in policies.keys() - {lacking}:
        postgres.execute(f"CREATE POLICY may_{command} ON dst FOR {command} {policies[command]} (true)")
    loads = as_user(postgres, "SELECT, INSERT, UPDATE, DELETE ON dst")
    if lacking == "SELECT":  # The stored rows are hidden, so a merge would add each row again and again.
        loads.given(PEOPLE, [(1, "new")])
        assert "0 of the 1 that had to be inserted" in loads.failure(**MERGE)
    else:
        each_load_stops(loads, lacking)
    assert loads.run("append")[0] > 0


@places("pushed", "streamed", kinds=("postgres",))
def test_a_trigger_may_route_rows_to_a_child_table_and_alter_them(loads):
    loads.db.execute("""
        CREATE TABLE dst (id int, name text); CREATE TABLE part () INHERITS (dst);
        CREATE FUNCTION route() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN INSERT INTO part VALUES (NEW.id, lower(NEW.name)); RETURN NULL; END';
        CREATE TRIGGER route BEFORE INSERT ON dst FOR EACH ROW EXECUTE FUNCTION route()""")
    each_mode_works(loads)


def test_sqlites_views_count_their_rows_and_its_conflicts_are_not_ignored(project, sqlite):
    sqlite.execute("""
        CREATE TABLE base (id int UNIQUE ON CONFLICT IGNORE, name text); CREATE VIEW dst AS SELECT * FROM base;
        CREATE TRIGGER adds INSTEAD OF INSERT ON dst BEGIN INSERT INTO base VALUES (NEW.id, NEW.name); END""")
    loads = Loads(project, sqlite, sqlite, "pushed")
    loads.given(PEOPLE, [(1, "a")])
    assert loads.run("append") == (1, 0, 0)
    assert "0 of the 1 that had to be inserted" in loads.failure("append", entity="base")
