"""This module forwards a port on loopback to a database behind an SSH server, as `ssh -L` does."""

from __future__ import annotations

import socket
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.base.sockets import shut_down
from workbench.plugin.ssh.client import connect
from workbench.plugin.ssh.settings import SshSettings

if TYPE_CHECKING:
    import paramiko

_BLOCK = 1 << 18


class Tunnel:
    """One SSH login carries all of a connection's sessions. It is made on first use, and again after it was lost."""

    def __init__(self, settings: SshSettings, root: Path, timeout: float) -> None:
        self.refusal: str | None = None  # This is the reason why the SSH server did not forward the last connection.
        self._settings, self._root, self._timeout = settings, root, timeout
        self._client: paramiko.SSHClient | None = None
        self._logins = ExitStack()
        self._listeners: dict[tuple[str, int], socket.socket] = {}
        self._lock = threading.Lock()

    def local_address(self, host: str, port: int, as_proxy: bool = False) -> tuple[str, int]:
        """Returns the local address that leads to a destination, which the SSH server resolves.

        With `as_proxy`, each client first sends an HTTP `CONNECT`. It still reaches only this destination.
        """
        with self._lock:
            if not (self._client and (transport := self._client.get_transport()) and transport.is_active()):
                self._client = self._logins.enter_context(connect(self._settings, self._root, self._timeout))
            if (host, port) not in self._listeners:
                listener = self._listeners[host, port] = socket.create_server(("127.0.0.1", 0))
                threading.Thread(target=self._accept, args=(listener, (host, port), as_proxy), daemon=True).start()
            address: tuple[str, int] = self._listeners[host, port].getsockname()
            return address

    def close(self) -> None:
        while self._listeners:
            with self._listeners.popitem()[1] as listener:
                shut_down(listener.fileno())
        self._logins.close()

    def _accept(self, listener: socket.socket, destination: tuple[str, int], as_proxy: bool) -> None:
        with suppress(OSError):
            while True:
                client, _ = listener.accept()
                threading.Thread(target=self._forward, args=(client, destination, as_proxy), daemon=True).start()

    def _forward(self, client: socket.socket, destination: tuple[str, int], as_proxy: bool) -> None:
        import paramiko

        with client, suppress(OSError, EOFError, paramiko.SSHException):
            if not (self._client and (transport := self._client.get_transport())):
                return
            try:
                channel = transport.open_channel(
                    "direct-tcpip", destination, client.getpeername(), timeout=self._timeout
                )
            except paramiko.SSHException as error:
                self.refusal = getattr(error, "text", str(error)).rstrip(".")
                if not isinstance(error, paramiko.ChannelException):  # The login may have died without a sign.
                    self._client = None
                return
            with closing(channel):
                self.refusal = None
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if as_proxy:
                    client.recv(_BLOCK)
                    client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                (replies := threading.Thread(target=_pump, args=(channel, client), daemon=True)).start()
                _pump(client, channel)
            replies.join()


def _pump(source: socket.socket | paramiko.Channel, sink: socket.socket | paramiko.Channel) -> None:
    """Copies until one end is gone, and then tells the other."""
    import paramiko

    with suppress(OSError, EOFError, paramiko.SSHException):
        while data := source.recv(_BLOCK):
            sink.sendall(data)
    with suppress(OSError, EOFError, paramiko.SSHException):
        sink.shutdown(socket.SHUT_RDWR)
