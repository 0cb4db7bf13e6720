"""What a connector tells the planner."""

import pytest

from workbench.base.errors import DefinitionError, RunError

SERVERS = ["postgres", "mysql", "mariadb"]


def test_keys_defaults_and_references(database, link):
    generated = "STORED" if database.kind != "duckdb" else ""
    database.execute(f"""
        CREATE TABLE parent (a int NOT NULL, b int NOT NULL, code varchar(9) UNIQUE, n int DEFAULT 1,
                             twice int GENERATED ALWAYS AS (n * 2) {generated}, PRIMARY KEY (b, a));
        CREATE TABLE child (x int, y int, FOREIGN KEY (y, x) REFERENCES parent (b, a))""")
    table = link.describe("parent")
    assert (table.primary_key, table.unique_keys) == (("b", "a"), (("code",),))
    assert [column.nullable for column in table.columns] == [False, False, True, True, True]
    assert [column.has_default for column in table.columns[:4]] == [False, False, False, True]
    assert [column.generated for column in table.columns] == [False, False, False, False, True]
    (key,) = table.referenced_by
    assert (key.path, key.columns, key.referenced) == (link.describe("child").path, ("y", "x"), ("b", "a"))
    assert link.describe("child").referenced_by == ()
    assert table.transactional and not table.is_view


def test_names_match_without_case_and_keep_their_spelling(database, link):
    database.create("Orders", {"Unit Price": "int"})
    table = link.describe("oRDERS")
    assert (table.path[-1], table.columns[0].name) == ("Orders", "Unit Price")
    assert link.describe(".".join(table.path).upper()).path == table.path
    assert link.describe("order") is link.describe("elsewhere.orders") is None
    assert link.connector.entities() == ["Orders"]


@pytest.mark.parametrize("database", SERVERS, indirect=True)
def test_the_exact_spelling_wins_and_a_doubt_is_an_error(database, link):
    database.create("Orders", {"a": "int"})
    database.create("orders", {"b": "int"})
    assert link.describe("Orders").columns[0].name == "a"
    with pytest.raises(RunError, match=r"could be .*Orders or .*orders"):
        link.describe("ORDERS")


@pytest.mark.parametrize("database", ["postgres", "duckdb"], indirect=True)
def test_a_table_of_another_schema_needs_its_name(database, link):
    schema = "scratch.scratch" if database.kind == "duckdb" else "scratch"  # the file has that name too
    database.execute(f'CREATE SCHEMA {schema}; CREATE TABLE {schema}."net.amt" AS SELECT 1 AS n')
    assert link.describe("net.amt") is None
    assert link.connector.entities() == ['scratch."net.amt"']
    assert link.read('Scratch."net.amt"') == [(1,)]


def test_a_table_that_was_never_analysed_has_a_size(database, link):
    digits = " UNION ALL ".join(f"SELECT {n} AS n" for n in range(30))
    database.execute(f"""CREATE TABLE big (id int PRIMARY KEY, note varchar(40));
        INSERT INTO big SELECT a.n * 900 + b.n * 30 + c.n, 'some text' FROM ({digits}) a, ({digits}) b, ({digits}) c""")
    table = link.describe("big")
    assert 27_000 / 4 < table.rows < 27_000 * 4
    assert 27_000 * 4 < table.size < 27_000 * 200
    assert table.columns[0].distinct in (None, table.rows)
    if database.kind != "sqlite":
        assert (
            link.connector.estimate("SELECT * FROM big WHERE id = 5")
            < 100
            < link.connector.estimate("SELECT * FROM big")
        )


def test_views_and_queries(database, link):
    database.create("t", {"id": "bigint", "amount": "decimal(20,2)"}, [(1, 2), (1, 3)])
    query = "SELECT id, COUNT(*) AS n, SUM(amount) AS total FROM t GROUP BY id"
    database.execute(f"CREATE VIEW v AS {query}")
    assert link.describe("v").is_view
    assert link.read("v") == link.read(query=query) == [(1, 2, 5)]
    assert [column.name for column in link.describe(query=f"{query} -- why\n;").columns] == ["id", "n", "total"]
    with pytest.raises(DefinitionError, match="nope"):
        link.describe(query="SELECT nope FROM t")


@pytest.mark.parametrize(
    ("database", "definition"),
    [
        (
            "postgres",
            "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"
            "CREATE TABLE t (s text COLLATE loose)",
        ),
        ("mysql", "CREATE TABLE t (s varchar(5) COLLATE utf8mb4_bin)"),
        ("mariadb", "CREATE TABLE t (s varchar(5))"),
        ("sqlite", "CREATE TABLE t (s text collate nocase)"),
        ("duckdb", "CREATE TABLE t (s text collate nocase)"),
    ],
    indirect=["database"],
)
def test_a_collation_that_folds_is_not_exact(database, link, definition):
    database.execute(f"{definition}; CREATE VIEW v AS SELECT * FROM t")
    for table in (link.describe("t"), link.describe("v"), link.describe(query="SELECT s FROM t")):
        assert not table.columns[0].native.exact_text


def test_myisam_cannot_roll_back(mysql, connect):
    mysql.execute("CREATE TABLE t (n int) ENGINE = MyISAM")
    assert not connect(mysql).describe("t").transactional


def test_two_names_for_one_database_are_one_system(database, scratch, connect):
    path = database.settings.get("path", "").rpartition("/")
    alias = {"path": f"{path[0]}/../{path[0].rpartition('/')[2]}/{path[2]}"} if path[0] else {"host": "localhost"}
    first, second, other = connect(database), connect(database, **alias), connect(scratch(database.kind))
    assert first.connector.system() == second.connector.system() != other.connector.system()
    assert ("mariadb" in first.connector.system().dialect.traits) == (database.kind == "mariadb")
