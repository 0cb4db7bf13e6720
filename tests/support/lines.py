"""What can stand between the product and a server: a line that goes silent, and a real PgBouncer."""

import select
import signal
import socket
import threading
from contextlib import suppress

import psycopg

from tests.support.programs import from_debian
from tests.support.servers import Server


class SilentLine:
    """A proxy that stops carrying anything once a client has sent `trigger`, and keeps every connection open.

    It first lets `grace` more bytes pass. `settings` are those of the database behind it.
    """

    def __init__(self, database):
        self.trigger, self.grace = None, 0
        self.silent, self._closed = threading.Event(), threading.Event()
        self._port = database.settings["port"]
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.settings = database.settings | {"port": self._listener.getsockname()[1]}
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=self._listener.accept()[:1], daemon=True).start()

    def _carry(self, client):
        with client, socket.create_connection(("127.0.0.1", self._port)) as server, suppress(OSError):
            other, left = {client: server, server: client}, None
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (end := select.select(other, [], [])[0][0]).recv(65536):
                if left is None and end is client and self.trigger and self.trigger in data:
                    left = self.grace
                if left is not None and (left := left - len(data)) < 0:
                    self.silent.set()
                if self.silent.is_set():
                    self._closed.wait()
                    return
                other[end].sendall(data)


class PgBouncer(Server):
    """Stands before a scratch database. The options are lines of its configuration."""

    scheme = "pgbouncer"
    stop_signal = signal.SIGKILL

    def __init__(self, database, *configuration):
        super().__init__()
        self.database, self.configuration = database, configuration
        self.settings = database.settings | {"port": self.port}

    def initialize(self):
        self.base = from_debian("pgbouncer")
        self.environment["LD_LIBRARY_PATH"] = ":".join(map(str, self.base.glob("usr/lib/*-linux-gnu")))

    def command(self):
        login = self.database.login
        users = self.write("users", f'"{login["user"]}" "{login["password"]}"\n')
        lines = (
            *("[databases]", f"* = host={login['host']} port={login['port']}", "[pgbouncer]"),
            *("listen_addr = 127.0.0.1", f"listen_port = {self.port}", "unix_socket_dir =", f"auth_file = {users}"),
            *("auth_type = scram-sha-256", *self.configuration),
        )
        return self.base / "usr/sbin/pgbouncer", self.write("pgbouncer.ini", "\n".join(lines))

    def connect(self):
        return psycopg.connect(**self.database.login | {"port": self.port}, dbname=self.database.name, autocommit=True)
