"""What an engineer would write with a driver and DuckDB: `by_hand.py JOB POSTGRES MYSQL WAREHOUSE FILES`."""

import sys

job, postgres, mysql, warehouse, files = sys.argv[1:]

NET = "sum(l_extendedprice * (1 - l_discount))"
MONTH = "o_orderdate >= DATE '1995-03-01' AND o_orderdate < DATE '1995-04-01'"


def revenue(lineitem: str, orders: str, customer: str, where: str = MONTH) -> str:
    return f"""SELECT c_mktsegment, {NET} AS revenue FROM {lineitem} JOIN {orders} ON l_orderkey = o_orderkey
        JOIN {customer} ON o_custkey = c_custkey WHERE {where} GROUP BY c_mktsegment ORDER BY c_mktsegment"""


def one_database() -> None:
    import psycopg

    with psycopg.connect(postgres) as connection:
        year = "o_orderdate >= DATE '1995-01-01' AND o_orderdate < DATE '1996-01-01'"
        connection.execute(f"CREATE TABLE result AS {revenue('lineitem', 'orders', 'customer', year)}")


def three_systems() -> None:
    import connectorx
    import duckdb

    items = "SELECT l_orderkey, l_extendedprice, l_discount FROM lineitem"
    lineitem = connectorx.read_sql(postgres, items, return_type="arrow", partition_on="l_orderkey", partition_num=2)
    orders = connectorx.read_sql(mysql, f"SELECT o_orderkey, o_custkey FROM orders WHERE {MONTH}", return_type="arrow")
    duckdb.register("read_items", lineitem)
    duckdb.register("orders", orders)
    exact = "SELECT l_orderkey, l_extendedprice::DECIMAL(15,2) l_extendedprice, l_discount::DECIMAL(15,2) l_discount"
    query = revenue(f"({exact} FROM read_items)", "orders", f"'{files}/customer.csv'", "true")
    duckdb.sql(f"COPY ({query}) TO 'result.csv'")


def csv_files() -> None:
    import duckdb

    money = "{'l_extendedprice': 'DECIMAL(15,2)', 'l_discount': 'DECIMAL(15,2)'}"
    lineitem = f"read_csv('{files}/lineitem.csv', types = {money})"
    query = revenue(lineitem, f"'{files}/orders.csv'", f"'{files}/customer.csv'")
    duckdb.sql(f"COPY ({query}) TO 'result.csv'")


def export() -> None:
    import connectorx
    import pyarrow.parquet as pq

    parts = {"partition_on": "l_orderkey", "partition_num": 2}
    batches = connectorx.read_sql(postgres, "SELECT * FROM lineitem", return_type="arrow_stream", **parts)
    with pq.ParquetWriter("result.parquet", batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def merge() -> None:
    import psycopg

    with psycopg.connect(postgres) as source, psycopg.connect(warehouse) as target:
        target.execute("CREATE TEMPORARY TABLE changes (LIKE result)")
        rows, load = source.cursor(), target.cursor()
        with (
            rows.copy("COPY changes TO STDOUT (FORMAT binary)") as out,
            load.copy("COPY changes FROM STDIN (FORMAT binary)") as into,
        ):
            for block in out:
                into.write(block)
        names = [column.name for column in target.execute("SELECT * FROM changes LIMIT 0").description]
        changes = ", ".join(f"{name} = excluded.{name}" for name in names[1:])
        target.execute(f"INSERT INTO result SELECT * FROM changes ON CONFLICT (o_orderkey) DO UPDATE SET {changes}")


globals()[job]()
