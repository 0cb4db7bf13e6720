"""PySpark over JDBC, with partitioned reads: `with_pyspark.py JOB POSTGRES MYSQL FILES JARS`."""

import csv
import sys
from pathlib import Path
from urllib.parse import urlsplit

from pyspark.sql import SparkSession

job, postgres, mysql, files, jars = sys.argv[1:]
settings = {
    "spark.jars": jars,
    "spark.driver.memory": "4g",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": 4,
}
spark = SparkSession.builder.config(map=settings).getOrCreate()


def jdbc(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    is_mysql = parts.scheme == "mysql"
    return {
        "url": f"jdbc:{parts.scheme}://{parts.hostname}:{parts.port}{parts.path}"
        + ("?permitMysqlScheme&allowPublicKeyRetrieval=true" if is_mysql else ""),
        "driver": "org.mariadb.jdbc.Driver" if is_mysql else "org.postgresql.Driver",
        "user": parts.username,
        "password": parts.password,
    }


def from_database(url: str, table: str, key: str) -> None:
    reader = spark.read.format("jdbc").options(**jdbc(url), fetchsize=10_000)
    [(last,)] = reader.load(dbtable=f"(SELECT max({key}) AS last_key FROM {table}) t").collect()
    partitions = {"partitionColumn": key, "lowerBound": 0, "upperBound": last, "numPartitions": 2}
    reader.load(dbtable=table, **partitions).createTempView(table)


def from_csv(table: str, schema: str) -> None:
    spark.read.csv(f"{files}/{table}.csv", header=True, schema=schema).createTempView(table)


def revenue(first: str, end: str) -> str:
    return f"""SELECT c_mktsegment, sum(l_extendedprice * (1 - l_discount)) AS revenue FROM lineitem
        JOIN orders ON l_orderkey = o_orderkey JOIN customer ON o_custkey = c_custkey
        WHERE o_orderdate >= DATE '{first}' AND o_orderdate < DATE '{end}' GROUP BY 1 ORDER BY 1"""


def to_csv(query: str) -> None:
    result = spark.sql(query)
    with Path("result.csv").open("w", newline="") as file:
        csv.writer(file).writerows((result.columns, *result.collect()))


CUSTOMER = "c_custkey long, a string, b string, c int, d string, e string, c_mktsegment string, f string"
if job == "csv_files":
    items = "l_orderkey long, a long, b long, c int, d int, l_extendedprice decimal(15,2), l_discount decimal(15,2)"
    from_csv("lineitem", items + "".join(f", more_{at} string" for at in range(9)))
    from_csv(
        "orders",
        "o_orderkey long, o_custkey long, a string, b string, o_orderdate date, c string, d string, e int, f string",
    )
else:
    from_database(postgres, "lineitem", "l_orderkey")
if job == "one_database":
    from_database(postgres, "orders", "o_orderkey")
    from_database(postgres, "customer", "c_custkey")
    spark.sql(revenue("1995-01-01", "1996-01-01")).write.format("jdbc").options(
        **jdbc(postgres), dbtable="result"
    ).save()
elif job == "spark_function":
    to_csv("SELECT soundex(l_comment) AS sound, count(*) AS items FROM lineitem GROUP BY 1 ORDER BY 1")
else:
    if job == "three_systems":
        from_database(mysql, "orders", "o_orderkey")
    from_csv("customer", CUSTOMER)
    to_csv(revenue("1995-03-01", "1995-04-01"))
