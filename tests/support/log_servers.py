"""Servers that keep a log of changes. `python -m tests.support.log_servers` keeps one of each running."""

import signal
from contextlib import ExitStack

from tests.support.servers import SERVERS, obtainable, variable

_OPTIONS = {
    "postgres": ("--wal_level=logical", "--max_slot_wal_keep_size=4GB", "--max_replication_slots=50"),
    "mysql": ("--log-bin=binlog", "--sync-binlog=0", "--gtid-mode=ON", "--enforce-gtid-consistency=ON"),
    "mariadb": ("--log-bin=binlog", "--server-id=1", "--binlog-format=ROW"),
}


def log_server(kind, *options):
    return SERVERS[kind](*_OPTIONS[kind], *options)


def log_variable(kind):
    """Holds the URL of an existing server that has these settings."""
    return f"{variable(kind)}_LOG"


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as running:
        for kind in filter(obtainable, SERVERS):
            print(f"export {log_variable(kind)}={running.enter_context(log_server(kind)).url}", flush=True)
        signal.pause()
