"""Throw-away database servers on loopback. Their zones and collations are awkward on purpose.

`python -m tests.support.servers` keeps one of each running, and prints the variables that make the tests use them.
"""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pymysql

from tests.support.programs import from_conda_forge, from_debian

USER, PASSWORD = "tester", "tester-secret"
_NOBODY = 65534


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A context manager. `stop` and `start` restart it with its data, on its port."""

    def __init__(self, *options):
        self.options = options
        self.port = free_port()
        self.process = None
        self.user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": ()} if os.geteuid() == 0 else {}
        self.environment = os.environ | {"TZ": "America/St_Johns"}

    @property
    def url(self):
        return f"{self.scheme}://{USER}:{PASSWORD}@127.0.0.1:{self.port}"

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix=f"workbench-{self.scheme}-"))
        self.log = self.folder / "server.log"
        try:
            if os.geteuid() == 0:
                os.chown(self.folder, _NOBODY, _NOBODY)
            self.initialize()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self.process = self.spawn(*self.command(), *self.options)
        deadline = time.monotonic() + 120
        while True:
            try:
                return self.connect().close()
            except (psycopg.OperationalError, pymysql.OperationalError) as error:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"the {self.scheme} server did not start:\n{self.log.read_text()}") from error
                time.sleep(0.05)

    def stop(self):
        """As abrupt as a crash."""
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def spawn(self, *command):
        with self.log.open("a") as log:
            return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=log, stderr=log, **self.user)

    def run(self, *command):
        if self.spawn(*command).wait():
            raise RuntimeError(f"{command[0]} failed:\n{self.log.read_text()}")

    def write(self, name, text):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o644)
        return self.folder / name


class PostgresServer(Server):
    scheme = "postgresql"
    stop_signal = signal.SIGQUIT

    def initialize(self):
        self.bin = from_conda_forge("postgresql=18") / "bin"
        self.run(
            *(self.bin / "initdb", "--pgdata=data", "--no-sync", "--encoding=UTF8", "--locale=C"),
            *("--locale-provider=icu", "--icu-locale=en-US", "--auth=scram-sha-256", f"--username={USER}"),
            f"--pwfile={self.write('password', PASSWORD)}",
        )

    def command(self):
        return (
            *(self.bin / "postgres", "-D", "data", f"--port={self.port}", "--listen_addresses=127.0.0.1"),
            *("--unix_socket_directories=", "--fsync=off", "--full_page_writes=off", "--max_connections=300"),
            *("--timezone=Asia/Kathmandu", "--max_wal_size=4GB"),
        )

    def connect(self):
        return psycopg.connect(f"{self.url}/postgres")


class MySqlServer(Server):
    scheme = "mysql"
    stop_signal = signal.SIGKILL

    def initialize(self):
        program = from_conda_forge("mysql-server=9") / "bin/mysqld"
        self.program = (program, "--no-defaults", f"--datadir={self.folder}/data", "--loose-mysqlx=off")
        self.program += (f"--tmpdir={self.folder}",)
        self.run(*self.program, "--initialize-insecure", "--innodb-flush-method=nosync", "--innodb-doublewrite=0")

    def command(self):
        accounts = (
            f"CREATE USER IF NOT EXISTS '{USER}'@'%' IDENTIFIED BY '{PASSWORD}';\n"
            f"GRANT ALL ON *.* TO '{USER}'@'%' WITH GRANT OPTION;\n"
        )
        return (
            *(*self.program, f"--port={self.port}", "--bind-address=127.0.0.1", f"--socket={self.folder}/socket"),
            *(f"--init-file={self.write('accounts.sql', accounts)}", "--skip-name-resolve", "--skip-log-bin"),
            *("--innodb-flush-log-at-trx-commit=2", "--innodb-doublewrite=0", "--innodb-flush-method=nosync"),
            *("--max-connections=300", "--local-infile=1", "--default-time-zone=-03:30"),
        )

    def connect(self):
        return pymysql.connect(host="127.0.0.1", port=self.port, user=USER, password=PASSWORD)


class MariaDbServer(MySqlServer):
    """conda-forge has no MariaDB server, so this one comes from apt."""

    scheme = "mariadb"

    def initialize(self):
        base = from_debian("mariadb-server-core", "mariadb-client-core") / "usr"
        self.environment["LD_LIBRARY_PATH"] = ":".join(map(str, base.glob("lib/*-linux-gnu")))
        places = ("--no-defaults", f"--basedir={base}", f"--datadir={self.folder}/data", "--innodb-use-native-aio=0")
        places += (f"--tmpdir={self.folder}",)  # A starting server deletes the temporary tables of any other there.
        self.program = (base / "sbin/mariadbd", *places, "--character-set-server=utf8mb4")
        self.run(base / "bin/mariadb-install-db", *places, "--skip-test-db", "--force", "--innodb-flush-method=nosync")


SERVERS = {"postgres": PostgresServer, "mysql": MySqlServer, "mariadb": MariaDbServer}


def variable(kind):
    """Holds the URL of an existing server, for a user who may create databases and users."""
    return f"WORKBENCH_TEST_{kind.upper()}"


def obtainable(kind):
    """Whether this kind of machine can have such a server at all."""
    return variable(kind) in os.environ or {"mariadb": bool(shutil.which("apt-get")), "oracle": False}.get(kind, True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as running:
        for kind in filter(obtainable, SERVERS):
            print(f"export {variable(kind)}={running.enter_context(SERVERS[kind]()).url}", flush=True)
        signal.pause()
