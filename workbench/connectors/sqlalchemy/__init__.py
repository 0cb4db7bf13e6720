"""This plug-in reads and writes any database that has a SQLAlchemy dialect. It pushes down what its probes prove."""

from typing import Annotated, Any, Literal

from pydantic import SecretStr

from planner.applicability import RARE
from workbench.connectors.sqlalchemy.dialect import SqlAlchemyDialect
from workbench.plugin import Plugin
from workbench.plugin.settings import ConnectionSettings


class SqlAlchemySettings(ConnectionSettings):
    """Any database that has a SQLAlchemy dialect. Its driver must be installed."""

    type: Literal["sqlalchemy"] = "sqlalchemy"
    url: SecretStr
    """SQLAlchemy's URL, such as `trino://etl@trino.example.com:8080/hive/sales`. TLS is set as the driver documents."""
    password: SecretStr | None = None
    """It replaces the URL's. Write `${env.NAME}`, `${file.PATH}` or `${keyring.SERVICE/USER}`."""
    connect_args: Annotated[dict[str, Any], RARE] = {}
    """Further arguments of the driver's `connect`."""
    on_connect: Annotated[list[str], RARE] = []
    """Statements that begin each session, such as one that sets its time zone to UTC."""
    guarantee: Literal["transaction", "none"] = "transaction"
    """With `none`, tables are also changed where the database cannot roll back, so a failed run may leave a part."""


PLUGIN = Plugin(
    title="SQLAlchemy",
    settings=SqlAlchemySettings,
    connector="workbench.connectors.sqlalchemy.connector:SqlAlchemyConnector",
    dialect=SqlAlchemyDialect,
    extra="sqlalchemy",
)
