"""This module declares the sections `notify` and `openlineage` of `workbench.yaml`."""

from typing import Annotated, Literal

from pydantic import Field

from planner.definition import Definition, OneOrMore

EventName = Literal["failure", "drift", "success", "held", "canceled"]


class Email(Definition):
    """A message through an SMTP server. Each text may hold `${env.NAME}`."""

    to: Annotated[OneOrMore[str], Field(min_length=1)]
    """The addresses that get it."""
    sender: Annotated[str, Field(alias="from")]
    """The address that it comes from."""
    host: str = "localhost"
    """The server."""
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    """By default 587 with `starttls`, 465 with `implicit`, and 25 without TLS."""
    tls: Literal["starttls", "implicit", "disable"] | None = None
    """By default `implicit` on port 465, `disable` on this machine, and otherwise `starttls`."""
    ca: str | None = None
    """A file with a private authority that has signed the server's certificate."""
    user: str | None = None
    """The user, if the server asks for one."""
    password: Annotated[str | None, Field(repr=False)] = None
    """The user's password."""


class Notify(Definition):
    """Who is told how runs end. Each gets one JSON document, or an email with the same facts."""

    webhook: str | None = None
    """A URL to POST it to. It may be `${env.NAME}`."""
    headers: dict[str, str] = {}
    """For the webhook."""
    command: OneOrMore[str] = ()
    """A program and its arguments. It reads the document on standard input."""
    email: Email | None = None
    """Whom to write to, and through which server."""
    events: OneOrMore[EventName] = ("failure", "drift")
    """What to tell of."""
    contexts: OneOrMore[str] = ()
    """Only the runs in these contexts are told of. By default, all are."""


class OpenLineage(Definition):
    """Sends the start and end of each flow's run, with its tables and columns. It needs the extra `openlineage`."""

    url: str | None = None
    """The server, which may be `${env.NAME}`. Without it, the client's own variables or `openlineage.yml` decide."""
    api_key: Annotated[str | None, Field(repr=False)] = None
    """The key for that server."""
    namespace: str | None = None
    """The namespace of the jobs. By default it is `OPENLINEAGE_NAMESPACE`, or the name of the workspace's folder."""
