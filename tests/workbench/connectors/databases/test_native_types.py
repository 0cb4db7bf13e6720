"""Each database's own types: read exactly or refused by column, and restored when copied."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from workbench.base.errors import RunError
from workbench.plugin.connector import PendingQuery
from workbench.testing.harness import ConnectorHarness, batches_of, columns_of

LONG = "123456789012345678901234567890.123456789012345678901234567890"
UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"

# declaration, literal, Spark's type, value
POSTGRES = [
    ("numeric", "1.50", "decimal(38,18)", Decimal("1.5")),
    ("numeric", "0.12345678901234567890123", "decimal(38,23)", Decimal("0.12345678901234567890123")),
    ("numeric", "1" * 30, "decimal(38,8)", Decimal("1" * 30)),
    ("numeric", LONG, "string", LONG),
    ("numeric(60,30)", LONG, "string", LONG),
    ("numeric(3,-2)", "12300", "decimal(5,0)", Decimal(12300)),
    ("money", "12.34", "decimal(19,2)", Decimal("12.34")),
    ("oid", "4294967295", "bigint", 4294967295),
    ("char(5)", "'ab'", "string", "ab"),
    ("varchar(5)", "'ab '", "string", "ab "),
    ("uuid", f"'{UUID}'", "string", UUID),
    ("jsonb", """'{"a": 1.10}'""", "string", '{"a": 1.10}'),
    ("json", """'{"b":1,  "a":2}'""", "string", '{"b":1,  "a":2}'),
    ("inet", "'10.0.0.1'", "string", "10.0.0.1"),
    ("bit(4)", "B'0101'", "string", "0101"),
    ("interval", "'1 year -2 days 3.000001 seconds'", "string", "1 year -2 days +00:00:03.000001"),
    ("time(3)", "'23:00:00.5'", "string", "23:00:00.5"),
    ("int4range", "'[1,5)'", "string", "[1,5)"),
    ("mood", "'sad'", "string", "sad"),
    ("price", "2.5", "decimal(8,2)", Decimal("2.50")),
    ("price[]", "'{2.5}'", "array<decimal(8,2)>", [Decimal("2.50")]),
    ("int[]", "'{1,NULL}'", "array<int>", [1, None]),
    ("boolean[]", "'{t,f,NULL}'", "array<boolean>", [True, False, None]),
    ("uuid[]", f"'{{{UUID}}}'", "array<string>", [UUID]),
    ("mood[]", "'{ok}'", "array<string>", ["ok"]),
    ("numeric[]", f"'{{{LONG}}}'", "array<string>", [LONG]),
    ("timestamp(0)", "'2024-03-10 02:30'", "timestamp_ntz", datetime(2024, 3, 10, 2, 30)),
    ("timestamptz", "'1850-01-01 05:45+05:45'", "timestamp", datetime(1850, 1, 1, tzinfo=UTC)),
]
MYSQL = [
    ("bigint unsigned", "18446744073709551615", "decimal(20,0)", Decimal(2**64 - 1)),
    ("int unsigned", "4294967295", "bigint", 4294967295),
    ("int(6) zerofill", "42", "bigint", 42),
    ("tinyint unsigned", "255", "smallint", 255),
    ("tinyint(1)", "4", "tinyint", 4),
    ("float", "1234567.875", "float", 1234567.875),
    ("double(10,2)", "0.1", "double", 0.1),
    (
        "decimal(38,20)",
        "123456789012345678.12345678901234567891",
        "decimal(38,20)",
        Decimal("123456789012345678.12345678901234567891"),
    ),
    ("decimal(60,30)", LONG, "string", LONG),
    ("time(6)", "'-838:59:58.000001'", "string", "-838:59:58.000001"),
    ("year", "2024", "smallint", 2024),
    ("bit(1)", "1", "boolean", True),
    ("bit(64)", "18446744073709551615", "decimal(20,0)", Decimal(2**64 - 1)),
    ("enum('z','a (1)')", "'a (1)'", "string", "a (1)"),
    ("set('x','y')", "'x,y'", "string", "x,y"),
    ("json", """'{"a": 1}'""", "string", '{"a": 1}'),
    ("char(5)", "'ab'", "string", "ab"),
    ("varchar(5) character set latin1", "'é '", "string", "é "),
    ("varbinary(4)", "x'00ff'", "binary", b"\x00\xff"),
    ("datetime", "'2024-03-10 02:30'", "timestamp_ntz", datetime(2024, 3, 10, 2, 30)),
    ("timestamp(3) null", "'2024-03-10 02:30:00.5'", "timestamp", datetime(2024, 3, 10, 2, 30, 0, 500000, UTC)),
]
SQLITE = [
    ("int", "9007199254740993", "bigint", 9007199254740993),
    ("", "9007199254740993", "bigint", 9007199254740993),
    ("", "0.1 + 0.2", "double", 0.1 + 0.2),
    ("", "'007'", "string", "007"),
    ("numeric", "3", "double", 3.0),
    ("decimal(10,2)", "0.1 + 0.2", "decimal(10,2)", Decimal("0.30")),
    ("decimal(18,2)", "9.3", "decimal(18,2)", Decimal("9.30")),
    ("decimal(38,18)", "9.3", "decimal(38,18)", Decimal("9.3")),
    ("decimal(19)", "9007199254740993", "decimal(19,0)", Decimal(9007199254740993)),
    ("varchar(2)", "'longer'", "string", "longer"),
    ("string", "12", "string", "12"),
    ("boolean", "1", "boolean", True),
    ("date", "'2024-02-29'", "date", date(2024, 2, 29)),
    ("date", "'2024-02-29 10:00:00'", "timestamp_ntz", datetime(2024, 2, 29, 10)),
    ("datetime", "'2024-02-29T23:59:59.9999'", "timestamp_ntz", datetime(2024, 2, 29, 23, 59, 59, 999900)),
    ("datetime", "'2024-02-29'", "timestamp_ntz", datetime(2024, 2, 29)),
    ("datetime", "'2024-02-29 10:30'", "timestamp_ntz", datetime(2024, 2, 29, 10, 30)),
    ("timestamp", "'2024-02-29T01:00:00.5+02:00'", "timestamp", datetime(2024, 2, 28, 23, 0, 0, 500000, UTC)),
    ("timestamp", "1700000000", "bigint", 1700000000),
]
DUCKDB = [
    ("ubigint", "18446744073709551615", "decimal(20,0)", Decimal(2**64 - 1)),
    ("uinteger", "4294967295", "bigint", 4294967295),
    ("hugeint", "1" * 38, "decimal(38,0)", Decimal("1" * 38)),
    ("uuid", f"'{UUID}'", "string", UUID),
    ("json", """'{"a":  1}'""", "string", '{"a":  1}'),
    ("enum('z', 'a, (b')", "'z'", "string", "z"),
    ("time", "'10:00:00.5'", "string", "10:00:00.5"),
    ("interval", "'1 year 2 days'", "string", "1 year 2 days"),
    ("varchar collate nocase", "'Ab'", "string", "Ab"),
    ("timestamp_s", "'2024-03-10 02:30'", "timestamp_ntz", datetime(2024, 3, 10, 2, 30)),
    ("timestamp_ns", "'2024-03-10 02:30:00.000001'", "timestamp_ntz", datetime(2024, 3, 10, 2, 30, 0, 1)),
    ("int[2]", "[1, 2]", "array<int>", [1, 2]),
    (
        'struct("a b" uuid, n utinyint[])',
        f"row('{UUID}', [255])",
        "struct<`a b`:string,n:array<smallint>>",
        {"a b": UUID, "n": [255]},
    ),
    ("map(varchar, decimal(4,1))", "map {'k': 1.5}", "map<string,decimal(4,1)>", [("k", Decimal("1.5"))]),
]
CASES = {"postgres": POSTGRES, "mysql": MYSQL, "mariadb": MYSQL, "sqlite": SQLITE, "duckdb": DUCKDB}
POSTGRES_TYPES = "CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE DOMAIN price AS numeric(8,2);"


@pytest.fixture
def cases(database):
    """Fills the table `odd` with one row of them and one of nulls, and makes the empty `twin`."""
    cases = CASES[database.kind]
    listed = ", ".join(f"c{index} {case[0]}" for index, case in enumerate(cases))
    database.execute(f"""{POSTGRES_TYPES if database.kind == "postgres" else ""}
        CREATE TABLE odd ({listed}); CREATE TABLE twin ({listed});
        INSERT INTO odd VALUES ({", ".join(case[1] for case in cases)}), ({", ".join(["NULL"] * len(cases))})""")
    return cases


def expected_rows(cases):
    return [tuple(case[3] for case in cases), (None,) * len(cases)]


def test_types_and_values(link, cases):
    assert [str(column.type) for column in link.describe("odd").columns] == [case[2] for case in cases]
    assert link.read("odd") == expected_rows(cases)


@pytest.mark.parametrize("database", ["mysql", "mariadb", "sqlite", "duckdb"], indirect=True)
def test_a_query_and_a_view_read_as_the_table_does(database, link, cases):
    database.execute("CREATE VIEW seen AS SELECT * FROM odd")
    wide = {index for index, case in enumerate(cases) if case[0] == "decimal(60,30)"}
    assert not wide or link.describe("seen").columns[min(wide)].type.kind == "string"
    assert link.read("seen") == link.read(query="SELECT * FROM odd") == expected_rows(cases)


def test_a_postgres_query_reads_as_the_table_does(postgres, connect):
    cases = [case for case in POSTGRES if case[0] not in ("numeric", "numeric[]")]
    postgres.execute(POSTGRES_TYPES)
    query = f"SELECT {', '.join(f'CAST({case[1]} AS {case[0]}) AS c{n}' for n, case in enumerate(cases))}, 1 / 3.0 AS q"
    assert connect(postgres).read(query=query) == [(*expected_rows(cases)[0], Decimal("0." + "3" * 20))]


@pytest.mark.parametrize("database", ["postgres", "mysql", "mariadb", "duckdb"], indirect=True)
def test_values_are_restored_into_their_own_types(database, link, cases):
    columns = link.scan("odd")[0].columns
    link.write("twin", columns, batches_of(columns, link.read("odd")))
    assert database.rows("SELECT * FROM twin") == database.rows("SELECT * FROM odd")


@pytest.mark.parametrize("target", ["postgres", "mysql", "sqlite", "duckdb"])
@pytest.mark.parametrize("database", ["postgres", "mysql", "sqlite", "duckdb"], indirect=True)
def test_a_copy_to_any_database_loses_nothing(link, cases, target, scratch, connect):
    other = connect(scratch(target))
    scan, sql = link.scan("odd")
    other.create("copy", scan.columns)
    with link.reader() as reader, other.session() as session:
        assert session.load(("copy",), scan.columns, PendingQuery(reader, sql, scan.columns)) == 2
    for column, copied, case in zip(scan.columns, other.read("copy")[0], cases, strict=True):
        if other.dialect.types.holds(column.type):
            assert (copied.replace(tzinfo=UTC) if case[2] == "timestamp" else copied) == case[3], case


def test_a_copy_within_postgres_keeps_the_declarations(postgres, scratch, connect):
    declared = ["uuid", "jsonb", "character(3)", "character varying(9)", "numeric", "numeric(50,2)", "integer[]"]
    postgres.execute(f"CREATE TABLE t ({', '.join(f'c{n} {type}' for n, type in enumerate(declared))})")
    other = connect(scratch("postgres"))
    other.create("t", connect(postgres).scan("t")[0].columns)
    assert [column.native.declaration for column in other.describe("t").columns] == declared


@pytest.mark.parametrize("key", ["int", "uuid"])  # binary, and text
def test_rows_relayed_between_postgres_databases_are_untouched(postgres, scratch, connect, key):
    other = scratch("postgres")
    for database in (postgres, other):
        database.execute(f"CREATE TABLE t (k {key}, n numeric, d date, c char(3), m int[])")
    postgres.execute("INSERT INTO t SELECT NULL, 'NaN', 'infinity', 'a', '{{1},{2}}' FROM generate_series(1, 40000)")
    link, told = connect(postgres), []
    scan, sql = link.scan("t")
    with link.reader() as reader, connect(other).session() as session:
        assert (
            session.load(("t",), scan.columns, PendingQuery(reader, sql, scan.columns, told.append))
            == sum(told)
            == 40000
        )
    assert other.rows("SELECT DISTINCT t::text FROM t") == postgres.rows("SELECT DISTINCT t::text FROM t")


def test_a_relay_never_lets_the_target_round(postgres, connect):
    postgres.execute("CREATE TABLE t (n numeric); CREATE TABLE narrow (n numeric(38,18))")
    link = connect(postgres)
    scan, sql = link.scan("t")
    postgres.execute("INSERT INTO t VALUES (1e-19)")
    with link.reader() as reader, link.session() as session, pytest.raises(RunError, match="column 'n'"):
        session.load(("narrow",), scan.columns, PendingQuery(reader, sql, scan.columns))


@pytest.mark.parametrize(
    ("database", "declaration", "good", "bad"),
    [
        ("postgres", "date", "'2024-01-01'", "'infinity'"),
        ("postgres", "date", "'2024-01-01'", "'0044-03-15 BC'"),
        ("postgres", "timestamptz", "'2024-01-01'", "'-infinity'"),
        ("postgres", "date[]", "'{}'", "'{infinity}'"),
        ("postgres", "numeric(8,2)", "1", "'NaN'"),
        ("postgres", "int[]", "'{1}'", "'{{1,2},{3,4}}'"),
        ("mysql", "date", "'2024-01-01'", "'0000-00-00'"),
        ("mariadb", "datetime", "'2024-01-01'", "'2024-00-00'"),
        ("sqlite", "int", "1", "'n/a'"),
        ("sqlite", "int", "1", "'12 '||'x'"),
        ("sqlite", "int", "1", "1.5"),
        ("sqlite", "real", "1", "''"),
        ("sqlite", "boolean", "1", "2"),
        ("sqlite", "decimal(5,2)", "1", "1.005"),
        ("sqlite", "decimal(5,2)", "1", "1000"),
        ("sqlite", "decimal(25,2)", "1", "'n/a'"),
        ("sqlite", "date", "'2024-01-01'", "'2023-02-29'"),
        ("sqlite", "date", "'2024-01-01'", "'01/02/2024'"),
        ("sqlite", "datetime", "'2024-01-01'", "'2024-01-01 00:00:00.1234567'"),
        ("sqlite", "text", "'a'", "x'ff'"),
        ("sqlite", "", "'a'", "0.1 + 0.2"),
        ("duckdb", "date", "'2024-01-01'", "'infinity'"),
        ("duckdb", "timestamp[]", "[]", "['-infinity']"),
        ("duckdb", "hugeint", "1", "1" * 39),
        ("duckdb", "timestamp_ns", "'2024-01-01'", "'2024-01-01 00:00:00.000000001'"),
    ],
    indirect=["database"],
)
def test_a_value_that_spark_has_no_room_for_names_its_column(database, link, declaration, good, bad):
    lax = "SET sql_mode = '';" if database.engine == "mysql" else ""
    database.execute(
        f"{lax} CREATE TABLE t (odd {declaration}); INSERT INTO t VALUES ({good}); INSERT INTO t VALUES ({bad})"
    )
    with pytest.raises(RunError, match=r"column '?odd"):
        link.read("t")


@pytest.mark.parametrize("value", ["1e-19", "1e20", "1111111111111111111111111", "1e60"])
def test_a_numeric_that_outgrows_its_first_rows_is_never_garbled(postgres, connect, value):
    postgres.execute(f"CREATE TABLE t AS SELECT 1.5 AS odd FROM generate_series(1, 10000) UNION ALL SELECT {value}")
    with pytest.raises(RunError, match="column 'odd'"):
        connect(postgres).read("t")


def test_sqlite_refuses_digits_that_its_column_would_drop(sqlite):
    sqlite.execute("CREATE TABLE t (amount decimal(20,2))")
    link = ConnectorHarness(sqlite.settings)
    columns = link.scan("t")[0].columns
    link.write("t", columns, batches_of(columns, [(Decimal("1234567890123.45"),)]))
    with pytest.raises(RunError, match="column 'amount' keeps 15 digits"):
        link.write("t", columns, batches_of(columns, [(Decimal("12345678901234567.89"),)]))
    assert sqlite.rows("SELECT * FROM t") == [(1234567890123.45,)]


def test_sqlite_columns_that_would_convert_a_value(sqlite):
    sqlite.execute("CREATE TABLE t (code string, anything, n numeric)")
    link, columns = ConnectorHarness(sqlite.settings), columns_of(code="string", anything="int", n="bigint")
    rows = [("7", 1, 2**53 + 1), ("7a", None, None)]
    link.write("t", columns, batches_of(columns, rows))
    assert link.read("t") == rows
    with pytest.raises(RunError, match="column 'code' would make a number of 007"):
        link.write("t", columns, batches_of(columns, [("007", 1, 1)]))


@pytest.mark.parametrize("target", ["postgres", "sqlite"])
@pytest.mark.parametrize("database", ["postgres", "mysql", "duckdb"], indirect=True)
@pytest.mark.slow
def test_a_flow_merges_them_again_and_again(project, database, cases, target, scratch, connect):
    is_twin = target == database.kind
    other = database if is_twin else scratch(target)
    database.execute("DELETE FROM odd WHERE c0 IS NULL; ALTER TABLE twin ADD COLUMN k int")
    out = {"connection": "b", "entity": "twin", "mode": "merge", "key": "k", "create": True}
    operators = {
        "odd": {"type": "source", "connection": "a", "entity": "odd"},
        "keyed": {"type": "expression", "input": "odd", "derive": {"k": "1"}},
        "out": {"type": "target", "input": "keyed", **out},
    }
    project.connect(a=database, b=other).flow("copy", operators)
    project.json("run", "copy")
    project.json("run", "copy")
    ((*copied, _),) = connect(other).read("twin")
    for column, value, case in zip(connect(database).describe("odd").columns, copied, cases, strict=True):
        assert column.type.is_nested or value == case[3], case
