"""This module keeps a socket from waiting for ever for a peer that is gone."""

import gc
import socket
from contextlib import suppress

# The kernel probes a silent peer, and gives it up after IDLE + INTERVAL * COUNT seconds. A busy peer's kernel answers.
KEEPALIVE_IDLE, KEEPALIVE_INTERVAL, KEEPALIVE_COUNT = 15, 5, 6


def keep_alive(sock: socket.socket) -> None:
    """Turns on TCP keepalives, with those of their settings that the system has."""
    if sock.family not in (socket.AF_INET, socket.AF_INET6):
        return
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    settings = {
        "TCP_KEEPIDLE": KEEPALIVE_IDLE,
        "TCP_KEEPALIVE": KEEPALIVE_IDLE,  # macOS has this name for the setting.
        "TCP_KEEPINTVL": KEEPALIVE_INTERVAL,
        "TCP_KEEPCNT": KEEPALIVE_COUNT,
    }
    for name, value in settings.items():
        if hasattr(socket, name):
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def socket_within(connection: object) -> int | None:
    """Returns the descriptor of a driver's socket. Only the garbage collector can list a compiled object's members."""
    package, holders = type(connection).__module__.partition(".")[0], [connection]
    for _ in range(4):  # A connection may hold a protocol, which holds a transport, which holds the socket.
        members = gc.get_referents(*holders)
        if sockets := [member for member in members if isinstance(member, socket.socket)]:
            return sockets[0].fileno()
        holders = [each for each in members if isinstance(each, dict) or type(each).__module__.startswith(package)]
    return None


def shut_down(descriptor: int) -> None:
    """Wakes every thread that waits on the socket. Its owner still closes it."""
    with suppress(OSError), socket.socket(fileno=socket.dup(descriptor)) as duplicate:
        duplicate.shutdown(socket.SHUT_RDWR)
