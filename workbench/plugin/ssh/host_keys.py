"""This module decides whether an SSH server is the one that was meant. An unknown key is never accepted."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

import paramiko

from workbench.base.errors import RunError
from workbench.plugin.ssh.settings import SshSettings

_USUAL_FILES = ("~/.ssh/known_hosts", "/etc/ssh/ssh_known_hosts")


class HostKeyPolicy(paramiko.MissingHostKeyPolicy):
    """A check of every key, because paramiko's own reader of `known_hosts` knows neither patterns nor `@revoked`."""

    def __init__(self, settings: SshSettings, root: Path) -> None:
        self._name = (settings.host if settings.port == 22 else f"[{settings.host}]:{settings.port}").lower()
        self._trusted = [word for pinned in settings.host_key for word in pinned.split()]
        self._revoked: list[str] = []
        self._source = "`host_key`"
        if not settings.host_key:
            files = (settings.known_hosts,) if settings.known_hosts else _USUAL_FILES
            self._source = files[0]
            for file in files:
                path = root / Path(file).expanduser()
                if settings.known_hosts or path.exists():
                    self._read(path)

    def is_known_type(self, algorithm: str) -> bool:
        """A server has keys of several types, and must be asked for one that is listed."""
        return ("ssh-rsa" if algorithm.startswith("rsa-sha2") else algorithm) in self._trusted

    def missing_host_key(self, client: paramiko.SSHClient, hostname: str, key: paramiko.PKey) -> None:
        if key.get_base64() in self._revoked:
            raise RunError(f"the host key of {self._name} is revoked in {self._source}")
        if key.get_base64() in self._trusted or key.fingerprint in self._trusted:
            return
        if self._trusted:
            message = f"the host key of {self._name} is {key.fingerprint}, which is not the one in {self._source}"
            raise RunError(message, "Another machine may be posing as it. Ask its owner whether the key was changed.")
        fix = f"If its owner confirms that fingerprint, write `host_key: {key.fingerprint}`, or list it in that file."
        raise RunError(f"the host key of {self._name} is {key.fingerprint}, which is not in {self._source}", fix)

    def _read(self, path: Path) -> None:
        for marker, patterns, key_type, key in _entries(path):
            if marker == "@revoked":
                self._revoked.append(key)
            elif not marker and self._is_named_by(patterns):
                self._trusted += [key_type, key]

    def _is_named_by(self, patterns: str) -> bool:
        if patterns.startswith("|1|"):
            return paramiko.HostKeys.hash_host(self._name, patterns) == patterns
        listed = patterns.lower().replace("[", "[[]").split(",")
        matching = [pattern for pattern in listed if fnmatchcase(self._name, pattern.removeprefix("!"))]
        return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def _entries(path: Path) -> Iterator[list[str]]:
    """Yields the marker, host patterns, key type and key of each line of a `known_hosts` file."""
    try:
        lines = path.read_text("utf-8", "replace").splitlines()
    except OSError as error:
        raise RunError(f"cannot read {path}: {error.strerror}", "Check `known_hosts`.") from None
    for line in map(str.strip, lines):
        words = line.split() if line.startswith("@") else ["", *line.split()]
        if len(words) >= 4 and not line.startswith("#"):
            yield words[:4]
