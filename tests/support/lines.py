"""What can stand between the product and a server: a line that goes silent, and a real PgBouncer."""

import select
import signal
import socket
import threading
from contextlib import suppress

import psycopg

from tests.support.programs import from_debian
from tests.support.servers import Server


class Line:
    """A proxy before a server. `settings` are those of the database behind it."""

    def __init__(self, database):
        self._port = database.settings["port"]
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.settings = database.settings | {"port": self._listener.getsockname()[1]}
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def passed(self, chunks):
        """Yields those of one connection's (is from the client, data) pairs that get through, and then hangs up."""
        raise NotImplementedError

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=self._listener.accept()[:1], daemon=True).start()

    def _carry(self, client):
        def chunks():
            while data := (end := select.select((client, server), [], [])[0][0]).recv(8192):
                yield end is client, data

        with client, socket.create_connection(("127.0.0.1", self._port)) as server, suppress(OSError):
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for is_from_client, data in self.passed(chunks()):
                (server if is_from_client else client).sendall(data)


class SilentLine(Line):
    """Stops carrying anything `grace` bytes after a client has sent `trigger`, and keeps every connection open."""

    def __init__(self, database):
        self.trigger, self.grace = None, 0
        self.silent, self._closed = threading.Event(), threading.Event()
        super().__init__(database)

    def close(self):
        self._closed.set()
        super().close()

    def passed(self, chunks):
        left = None
        for is_from_client, data in chunks:
            if left is None and is_from_client and self.trigger and self.trigger in data:
                left = self.grace
            if left is not None and (left := left - len(data)) < 0:
                self.silent.set()
            if self.silent.is_set():
                self._closed.wait()
                return
            yield is_from_client, data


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
