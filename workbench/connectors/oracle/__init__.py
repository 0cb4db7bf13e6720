"""This plug-in connects to Oracle through python-oracledb."""

from typing import Literal

from pydantic import SecretStr

from workbench.connectors.oracle.dialect import OracleDialect
from workbench.plugin import Plugin
from workbench.plugin.declaration import ScriptRules
from workbench.plugin.settings import ServerSettings


class OracleSettings(ServerSettings):
    """An Oracle database. `database` is its service name, or with a `wallet` and no `host`, an alias in there."""

    type: Literal["oracle"] = "oracle"
    tls: bool | None = None
    """Connect by TCPS, and verify the server. That is the default with a wallet, and for any host but this machine."""
    wallet: str | None = None
    """The folder of an unzipped wallet, with `ewallet.pem` and `tnsnames.ora`."""
    wallet_password: SecretStr | None = None
    """The password that the wallet was downloaded with."""
    thick: bool | str = False
    """Connect through Oracle's client libraries, as native encryption needs. A text is the folder that holds them."""


PLUGIN = Plugin(
    title="Oracle",
    settings=OracleSettings,
    connector="workbench.connectors.oracle.connector:OracleConnector",
    dialect=OracleDialect,
    change_capture="workbench.connectors.oracle.cdc:OracleTriggers",
    scripts=ScriptRules(has_procedures=True),
    tested_dialects=(OracleDialect((19,)).hoping(),),
    drivers={"oracledb": "oracledb"},
)
