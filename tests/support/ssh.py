"""A throw-away SSH server on loopback, with SFTP and port forwarding. It is AsyncSSH, and the product uses paramiko."""

import asyncio
import shutil
import tempfile
import threading
from pathlib import Path

import asyncssh

USER, PASSWORD = "tester", "ssh-tester-secret"


class SshServer:
    """A context manager. The user logs in with PASSWORD or with the private key in the file `key`.

    SFTP serves the folder `files` as `/`. Tunnels lead only to loopback; `names` are other host names that the server
    takes for loopback, and `forwarded` lists the destinations that were asked for.
    """

    def __init__(self, names=(), forwarding=True, host_key_types=("ssh-ed25519",), sftp=asyncssh.SFTPServer):
        self.names, self.forwarding, self.host_key_types, self.sftp = names, forwarding, host_key_types, sftp
        self.port = 0
        self.forwarded = []
        self.connections = []
        self.logins = 0

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="workbench-ssh-"))
        self.files, self.key, self.known_hosts = (self.folder / name for name in ("files", "id_ed25519", "known_hosts"))
        self.files.mkdir()
        self.client_key = asyncssh.generate_private_key("ssh-ed25519")
        self.client_key.write_private_key(self.key)
        self.key.chmod(0o600)
        self.authorized = [self.client_key]
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._listener = None
        self.change_host_key()
        self.known_hosts.write_text(f"[127.0.0.1]:{self.port} {self.host_keys[-1].export_public_key().decode()}")
        return self

    def __exit__(self, *_):
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        shutil.rmtree(self.folder)

    @property
    def fingerprint(self):
        return self.host_keys[0].get_fingerprint()

    def settings(self, **changes):
        """The keys of a login by password that trusts this server. A change to None leaves a key out."""
        login = {"host": "127.0.0.1", "port": self.port, "user": USER, "password": PASSWORD}
        login |= {"known_hosts": str(self.known_hosts), **changes}
        return {key: value for key, value in login.items() if value is not None}

    def change_host_key(self):
        """Restarts with new host keys, which `known_hosts` does not list."""
        self.stop()
        self.host_keys = [asyncssh.generate_private_key(kind) for kind in self.host_key_types]
        self.start()

    def start(self):
        async def listen():
            return await asyncssh.listen(
                *("127.0.0.1", self.port),
                server_factory=lambda: _Connection(self),
                server_host_keys=self.host_keys,
                sftp_factory=lambda channel: self.sftp(channel, chroot=bytes(self.files)),
                reuse_address=True,
            )

        self._listener = self._run(listen())
        self.port = self._listener.get_port()

    def stop(self):
        """Drops every connection too."""

        async def close():
            self._listener.close()
            for connection in list(self.connections):
                connection.abort()
                await connection.wait_closed()

        if self._listener:
            self._run(close())
            self._listener = None

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()


class _Connection(asyncssh.SSHServer):
    def __init__(self, server):
        self.server = server

    def connection_made(self, connection):
        self.connection = connection
        self.server.connections.append(connection)
        self.server.logins += 1

    def connection_lost(self, error):
        self.server.connections.remove(self.connection)

    def password_auth_supported(self):
        return True

    def validate_password(self, user, password):
        return (user, password) == (USER, PASSWORD)

    def public_key_auth_supported(self):
        return True

    def validate_public_key(self, user, key):
        return user == USER and any(key.public_data == known.public_data for known in self.server.authorized)

    def connection_requested(self, host, port, *origin):
        self.server.forwarded.append((host, port))
        if self.server.forwarding and host in ("127.0.0.1", "localhost", *self.server.names):
            return self.connection.forward_connection("127.0.0.1", port)
        return False
