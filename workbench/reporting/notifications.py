"""This module sends a notification to a webhook, to a command and by email."""

import json
import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, cast

from workbench.base import secrets
from workbench.base.errors import RunError
from workbench.base.processes import command_line, describe_exit
from workbench.reporting.settings import Email, Notify

TIMEOUT_SECONDS = 30
# This variable is set for the command. If the command starts a run that fails, that run does not start it again.
NOTIFYING = "WORKBENCH_NOTIFYING"
_RETRIES = 2
_PORTS = {"starttls": 587, "implicit": 465, "disable": 25}
_SUBJECT_LENGTH = 150


@dataclass(frozen=True, kw_only=True)
class Notification:
    event: str
    kind: str  # This is "schedule" for the run of a schedule, and otherwise the run's own kind.
    name: str
    scheduled: str | None = None
    status: str
    run: str | None = None  # There is none if the work was refused before it began.
    error: str | None = None
    drift: list[str] = field(default_factory=list)
    context: str | None = None
    host: str = field(default_factory=socket.gethostname)

    def document(self) -> dict[str, Any]:
        """Chat services show `text`. Secrets are masked before JSON or a message's encoding can respell them."""
        detail = "; ".join(self.drift) if self.event == "drift" else self.error or self.status
        plain = asdict(self) | {"text": f"{self.kind} {self.name}: {detail}"}
        masked = {key: plain[key] and secrets.redact(plain[key]) for key in ("name", "error", "text")}
        return plain | masked | {"drift": list(map(secrets.redact, self.drift))}


def send(settings: Notify, root: Path, notification: Notification) -> Iterator[str]:
    """Sends the notification in each way that is set, and yields the reason for each that failed."""
    document = notification.document()
    for way, deliver in {"webhook": _post, "command": _pipe, "email": _mail}.items():
        try:
            if getattr(settings, way):
                deliver(settings, root, document)
        except Exception as error:  # A run's outcome stands, whatever becomes of the report of it.
            yield secrets.redact(f"could not tell of the {notification.event} by {way}: {error}")


def _post(settings: Notify, root: Path, document: dict[str, Any]) -> None:
    from workbench.plugin.http.client import Client

    url = secrets.expand(settings.webhook or "", root, is_secret=True)
    secrets.remember_webhook(url)
    headers = {name: secrets.expand(text, root, is_secret=True) for name, text in settings.headers.items()}
    headers, body = {"Content-Type": "application/json", **headers}, json.dumps(document)
    with closing(Client()) as client:
        client.request("POST", url, headers=headers, body=body, retries=_RETRIES, timeout=TIMEOUT_SECONDS).check()


def _pipe(settings: Notify, root: Path, document: dict[str, Any]) -> None:
    if os.environ.get(NOTIFYING):
        return
    with TemporaryFile() as output:  # On our own streams, it would break `--json` and a log of JSON lines.
        code = subprocess.run(
            command_line(settings.command, root),
            input=f"{json.dumps(document)}\n".encode(),
            stdout=output,
            stderr=output,
            cwd=root,
            env={**os.environ, NOTIFYING: "1"},
            timeout=TIMEOUT_SECONDS,
        ).returncode
        if code:
            output.seek(0)
            last_line = output.read().decode(errors="replace").strip().splitlines()[-1:]
            raise RunError(": ".join((f"{settings.command[0]} {describe_exit(code)}", *last_line)))


def _mail(settings: Notify, root: Path, document: dict[str, Any]) -> None:
    import smtplib
    import ssl
    from email.message import EmailMessage
    from email.utils import formatdate, make_msgid

    from workbench.plugin.sql.login import is_local, public_authorities

    email = cast(Email, settings.email)
    host, user, sender = (secrets.expand(text or "", root) for text in (email.host, email.user, email.sender))
    secrets.remember(password := secrets.expand(email.password or "", root, is_secret=True))
    message = EmailMessage()
    message["From"], message["To"] = sender, ", ".join(secrets.expand(each, root) for each in email.to)
    message["Subject"] = " ".join(f"[{document['event']}] {document['text']}".split())[:_SUBJECT_LENGTH]
    message["Date"], message["Message-ID"] = formatdate(localtime=True), make_msgid(domain=document["host"])
    facts = (f"{key}: {document[key]}" for key in ("status", "run", "context", "scheduled", "host") if document[key])
    message.set_content("\n".join((document["text"], "", *facts)).encode(errors="replace").decode())

    tls = email.tls or ("implicit" if email.port == _PORTS["implicit"] else "disable" if is_local(host) else "starttls")
    trust = ssl.create_default_context(cafile=root / Path(email.ca).expanduser() if email.ca else public_authorities())
    port = email.port or _PORTS[tls]
    with (
        smtplib.SMTP_SSL(host, port, document["host"], timeout=TIMEOUT_SECONDS, context=trust)
        if tls == "implicit"
        else smtplib.SMTP(host, port, document["host"], timeout=TIMEOUT_SECONDS)
    ) as server:
        if tls == "starttls":
            server.starttls(context=trust)
        if user:
            server.login(user, password)
        if refused := server.send_message(message):
            raise RunError(f"the server refused {', '.join(refused)}")
