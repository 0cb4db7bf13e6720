"""Views, indexes, and a flow's own table that follows its query."""

from datetime import date
from decimal import Decimal

import pytest

from workbench import DefinitionError, RunError

INDEXES = {
    "postgres": "select indexname from pg_indexes where tablename = 't'",
    "mysql": "select distinct index_name from information_schema.statistics where table_schema = database()",
    "sqlite": "select name from sqlite_master where type = 'index'",
    "duckdb": "select index_name from duckdb_indexes()",
}


class Models:
    def __init__(self, project, database):
        self.project, self.database = project.connect(dw=database), database
        rows = [(1, "a", date(2024, 1, 31), Decimal("1.50")), (2, "A", date(2024, 2, 1), Decimal("2.25"))]
        database.create("raw", {"id": "int", "name": "string", "day": "date", "price": "decimal(8,2)"}, rows)

    def run(self, name, text, **call):
        self.project.write(f"flows/{name}.sql", text)
        with self.project.open() as workspace:
            return workspace.run(name, **call)

    def table(self, name):
        """The table as a flow sees it."""
        with self.project.open() as workspace:
            flow = workspace.query_flow(f"select * from {name} order by 1")
            found = workspace.runtime().preview(flow, workspace.options(flow), "query")
        return [(column.name, str(column.type)) for column in found.columns], found.rows


@pytest.fixture
def models(project, database):
    return Models(project, database)


@pytest.fixture
def on_postgres(project, postgres):
    return Models(project, postgres)


def test_a_view_has_the_rows_of_a_table_and_follows_its_sources(models):
    query = """
        with r as (select * from raw)
        select a.id, a.day, a.price, case when a.id > 1 then a.day end as later, b.n
        from r a join (select name, count(*) as n from r group by name) b on a.name = b.name"""
    models.run("v", f"/* mode: view */ {query}")
    models.database.insert("raw", [(3, "a", date(2024, 3, 1), Decimal("0.10"))])
    models.run("t", query)
    assert models.table("v") == models.table("t")
    assert len(models.table("v")[1]) == 3
    models.run("v", "/*\nnative: true\nmode: view\n*/ select id + 1 as other from raw -- a last comment")
    assert sorted(models.database.rows("select other from v")) == [(2,), (3,), (4,)]
    models.run("t", "/* mode: view */ select id from raw")
    models.database.execute("delete from raw")
    assert models.database.rows("select * from t") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("/* mode: view */ select * from raw where day < current_date - 7", "keep the date and time of this run"),
        ("/* mode: view */ select * from other.t", "a view reads only its own database"),
        ("/* target: {mode: view, entity: raw} */ select 1 as a", "'raw' is a table, which the flow v did not make"),
        ("/* target: {mode: view, indexes: id} */ select id from raw", "`indexes` is for the mode append"),
        ("/* target: {indexes: [di]} */ select id from raw", "the target has no column 'di'"),
    ],
)
def test_what_a_view_or_an_index_cannot_be(project, sqlite, duckdb_file, text, message):
    duckdb_file.create("t", {"a": "int"})
    models = Models(project.connect(other=duckdb_file).configure(default_connection="dw"), sqlite)
    with pytest.raises(DefinitionError, match=message):
        models.run("v", text)


def test_a_view_waits_for_its_checks_and_for_a_commit(on_postgres):
    models, exists = on_postgres, "select count(*) from pg_views where viewname = 'v'"
    with pytest.raises(RunError, match="small"):
        models.run("v", "/*\nmode: view\nchecks: {small: id < 2}\n*/ select id from raw")
    held = models.run(
        "v", "/*\ntarget: {mode: view, entity: s.v}\nchecks: {small: id < 3}\n*/ select id from raw", hold=True
    )
    assert models.database.rows(exists) == [(0,)]
    models.project.json("commit", held.id)
    assert models.database.rows("select count(*) from s.v") == [(2,)]


def test_indexes_are_made_once(models):
    def names():
        return sorted(name[:-12] for (name,) in models.database.rows(INDEXES[models.database.engine]))

    query = "select id, concat(name, '!') as name, day from raw"
    models.run("t", f"/* target: {{indexes: [name]}} */ {query}")
    for _ in range(2):
        models.run("t", f"/* target: {{indexes: [name, [day, ID], {{columns: id, unique: true}}]}} */ {query}")
    assert names() == ["t_day_id", "t_id", "t_name"]
    with pytest.raises(RunError):
        models.run("t", f"/* target: {{indexes: {{columns: id, unique: true}}}} */ {query} union all {query}")
    assert len(models.table("t")[1]) == 2
    models.run("t", "/* target: {indexes: name} */ select concat(name, '!') as name from raw")
    assert names() == ["t_name"]


def test_a_flows_own_table_has_the_columns_of_a_first_run(models):
    wide = "id, name, day, price, price * 2 as twice, id > 1 as flag, upper(name) as big, id / 2 as half, null as none"
    wide += ", cast(day as timestamp) as moment, cast(day as timestamp_ntz) as clock, cast(id as bigint) as long"
    edits = [wide, wide, "id, name", "id, name, day", "name, id", "cast(id as string) as id, price as cost"]
    for at, columns in enumerate(edits):
        notes = models.run("t", f"select {columns} from raw").notes
        assert any("made anew" in note for note in notes) == (at in (2, 4, 5))
        if at > 1:
            models.run(f"fresh_{at}", f"select {columns} from raw")
            assert models.table("t") == models.table(f"fresh_{at}")
    with pytest.raises(RunError):
        models.run("t", "select id div (id - 2) as fails from raw")
    assert models.table("t") == models.table("fresh_5")


def test_a_table_that_is_made_anew_keeps_what_hung_on_it(on_postgres):
    models, database = on_postgres, on_postgres.database
    models.run("t", "select id, name, day from raw")
    models.run("kept", "/* mode: view */ select id from t")
    models.run("above", "/* mode: view */ select id from kept")
    models.run("broken", "/* mode: view */ select name from t")
    database.execute("grant select on t, above to public; create index by_hand on t (day)")
    models.run("t", "select day, id from raw")
    views = "select viewname from pg_views where schemaname = 'public' order by 1"
    assert database.rows(views) == [("above",), ("kept",)]
    assert database.rows(INDEXES["postgres"]) == [("by_hand",)]
    grants = "select relname from pg_class where relnamespace = 'public'::regnamespace and relacl::text ~ '[{,]=r'"
    assert sorted(database.rows(grants)) == [("above",), ("t",)]
    models.run("kept", "/* mode: view */ select day, id from t")
    models.run("kept", "select id from t")
    assert database.rows(views) == [("above",)]
    for statement, message in (
        ("create view theirs as select * from t", "theirs"),
        ("alter table t enable row level security", "row security"),
    ):
        database.execute(statement)
        with pytest.raises(RunError, match=message):
            models.run("t", "select id from raw")
