"""This table has what no probe can find out about a system. It holds no form of any function."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import sqlglot

from planner.types import Kind


@dataclass(frozen=True)
class KnownSystem:
    title: str
    sqlglot: str = ""
    package: str = ""  # This package has its SQLAlchemy dialect.
    enforces_keys: bool = False  # Many warehouses store a primary key, and let rows repeat it.
    is_file: bool = False
    takes_times_as_text: bool = False  # Its driver would drop the fraction of a second, or misspell an early year.
    second_digits: int | None = None  # A timestamp that is declared with no precision keeps this many.
    declarations: Mapping[Kind, str] = field(default_factory=dict)  # The types that sqlglot gives would lose values.


_LONG = {Kind.STRING: "LONGTEXT", Kind.BINARY: "LONGBLOB", Kind.TIMESTAMP: "DATETIME(6)"}
_NATIONAL = {Kind.STRING: "NVARCHAR(MAX)", Kind.BINARY: "VARBINARY(MAX)", Kind.FLOAT: "REAL"}
_NAMED = {
    Kind.BOOLEAN: "BOOLEAN",
    Kind.DECIMAL: "DECIMAL",
    Kind.TIMESTAMP_NTZ: "DATETIME",
    Kind.TIMESTAMP: "DATETIME",
}
_WIDE = {Kind.DATE: "Nullable(Date32)", Kind.TIMESTAMP: "Nullable(DateTime64(6, 'UTC'))"}
_UNSIZED = {Kind.TIMESTAMP_NTZ: "DATETIME", Kind.TIMESTAMP: "TIMESTAMP", Kind.DECIMAL: "BIGNUMERIC"}

_SYSTEMS = {
    "awsathena": KnownSystem("Athena", "athena", "PyAthena"),
    "bigquery": KnownSystem("BigQuery", "bigquery", "sqlalchemy-bigquery", declarations=_UNSIZED),
    "clickhouse": KnownSystem("ClickHouse", "clickhouse", "clickhouse-sqlalchemy", declarations=_WIDE),
    "clickhousedb": KnownSystem(
        "ClickHouse", "clickhouse", "clickhouse-connect", takes_times_as_text=True, declarations=_WIDE
    ),
    "databricks": KnownSystem("Databricks", "databricks", "databricks-sqlalchemy"),
    "db2": KnownSystem("Db2", package="ibm-db-sa", enforces_keys=True, declarations={Kind.STRING: "VARCHAR(4000)"}),
    "duckdb": KnownSystem("DuckDB", "duckdb", "duckdb-engine", True, is_file=True),
    "mariadb": KnownSystem("MariaDB", "mysql", "", True, second_digits=0, declarations=_LONG),
    "mssql": KnownSystem("SQL Server", "tsql", "", True, declarations=_NATIONAL),
    "mysql": KnownSystem("MySQL", "mysql", "", True, second_digits=0, declarations=_LONG),
    "postgresql": KnownSystem("PostgreSQL", "postgres", "", True),
    "redshift": KnownSystem("Redshift", "redshift", "sqlalchemy-redshift"),
    "snowflake": KnownSystem("Snowflake", "snowflake", "snowflake-sqlalchemy"),
    "sqlite": KnownSystem("SQLite", "sqlite", "", True, is_file=True, takes_times_as_text=True, declarations=_NAMED),
    "trino": KnownSystem("Trino", "trino", "trino", takes_times_as_text=True),
}
_SYSTEMS["ibm_db_sa"] = _SYSTEMS["db2"]
# These modules of drivers come in packages of other names.
DRIVER_PACKAGES = {"MySQLdb": "mysqlclient", "psycopg2": "psycopg2-binary", "psycopg": "'psycopg[binary]'"}


def system_named(backend: str) -> KnownSystem:
    """Takes the part of a URL's scheme that comes before the driver."""
    return _SYSTEMS.get(backend) or KnownSystem(backend, backend if sqlglot.Dialect.get(backend) else "")
