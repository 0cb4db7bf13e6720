"""This module logs in to an SSH server."""

from __future__ import annotations

import io
import logging
import socket
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import SecretStr

from workbench.base import secrets
from workbench.base.errors import RunError
from workbench.base.sockets import keep_alive
from workbench.plugin.ssh.settings import SshSettings

if TYPE_CHECKING:
    import paramiko

# Without a handler, Python would print the traceback that paramiko logs for each failure that it also raises.
logging.getLogger("paramiko").addHandler(logging.NullHandler())


def connect(settings: SshSettings, root: Path, timeout: float) -> paramiko.SSHClient:
    """Returns a client that is logged in to a verified server. Every failure is a RunError that holds no secret."""
    try:
        import paramiko
    except ImportError:
        raise RunError("SSH needs the package paramiko", "Install it: pip install 'flow-workbench[ssh]'") from None
    from workbench.plugin.ssh.host_keys import HostKeyPolicy

    policy = HostKeyPolicy(settings, root)
    password, passphrase = _revealed(settings.password), _revealed(settings.passphrase)
    key = _private_key(root / Path(settings.key).expanduser(), passphrase) if settings.key else None
    server = f"the SSH server {settings.host}, port {settings.port}"

    def transport(sock: Any, **options: Any) -> paramiko.Transport:
        keep_alive(sock)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        made = paramiko.Transport(sock, **options)
        security = made.get_security_options()
        security.key_types = sorted(security.key_types, key=policy.is_known_type, reverse=True)
        return made

    client = paramiko.SSHClient()
    client.set_missing_host_key_policy(policy)
    try:
        client.connect(
            settings.host,
            settings.port,
            settings.user,
            password,
            key,
            passphrase=passphrase,
            allow_agent=not (key or password),
            look_for_keys=not (key or password),
            timeout=timeout,
            banner_timeout=timeout,
            auth_timeout=timeout,
            channel_timeout=timeout,
            transport_factory=transport,
        )
    except (paramiko.SSHException, OSError, EOFError, ValueError) as error:
        was_greeted = (made := client.get_transport()) is not None and made.initial_kex_done
        client.close()
        if was_greeted:
            tried = "key" if key else "password" if password else "keys of the SSH agent and of ~/.ssh"
            fix = "Check the SSH `user`, and its `password` or `key`."
            raise RunError(f"{server}, did not accept the {tried}", fix) from None
        reason = getattr(error, "strerror", None) or str(error) or "it hung up"
        fix = "Check the SSH host and port, and that the server is running."
        raise RunError(secrets.redact(f"cannot reach {server}: {reason}"), fix) from None
    except BaseException:
        client.close()
        raise
    return client


def _revealed(secret: SecretStr | None) -> str | None:
    if not secret:
        return None
    secrets.remember(secret.get_secret_value())
    return secret.get_secret_value()


def _private_key(path: Path, passphrase: str | None) -> paramiko.PKey:
    """Reads the key with `cryptography`, because paramiko alone refuses PKCS #8 and some keys in OpenSSH's format."""
    import paramiko
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives import serialization as forms
    from cryptography.hazmat.primitives.asymmetric import ec, rsa

    try:
        content = path.read_bytes()
        load = forms.load_ssh_private_key if b"OPENSSH PRIVATE KEY" in content else forms.load_pem_private_key
        loaded = load(content, passphrase.encode() if passphrase else None)
        if isinstance(loaded, rsa.RSAPrivateKey):
            key: paramiko.PKey = paramiko.RSAKey(key=loaded)
        elif isinstance(loaded, ec.EllipticCurvePrivateKey):
            key = paramiko.ECDSAKey(vals=(loaded, loaded.public_key()))
        else:
            plain = loaded.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.OpenSSH, forms.NoEncryption())
            key = paramiko.Ed25519Key.from_private_key(io.StringIO(plain.decode()))
        if (certificate := path.with_name(f"{path.name}-cert.pub")).exists():
            key.load_certificate(str(certificate))
    except OSError as error:
        raise RunError(f"cannot read the SSH key {path}: {error.strerror}", "Check `key`.") from None
    except (ValueError, TypeError, UnsupportedAlgorithm, paramiko.SSHException):
        fix = "It must be a private Ed25519, ECDSA or RSA key, with a `passphrase` if and only if it is encrypted."
        raise RunError(f"the SSH key {path} cannot be used", fix) from None
    return key
