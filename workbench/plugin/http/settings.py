"""This module declares how an HTTP client reaches a service and logs in."""

from typing import Literal, Protocol, Self

from pydantic import SecretStr, model_validator

from planner.definition import Definition

_NEEDED = {"bearer": ("token",), "basic": ("user", "password"), "oauth": ("token_url", "client_id", "client_secret")}


class Auth(Definition):
    """How a service knows its caller."""

    type: Literal["bearer", "basic", "oauth"]
    """`oauth` is the client credentials grant."""
    token: SecretStr | None = None
    """For `bearer`."""
    user: str | None = None
    """For `basic`."""
    password: SecretStr | None = None
    """For `basic`."""
    token_url: str | None = None
    """For `oauth`: where tokens are issued."""
    client_id: str | None = None
    """For `oauth`."""
    client_secret: SecretStr | None = None
    """For `oauth`."""
    scope: str | None = None
    """For `oauth`: the scopes, with spaces between."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if lacking := [name for name in _NEEDED[self.type] if getattr(self, name) is None]:
            raise ValueError(f"{self.type} needs {' and '.join(lacking)}")
        return self


class HttpSettings(Protocol):
    url: str
    auth: Auth | None
    headers: dict[str, SecretStr]
    timeout: float
    max_wait: float
    ca_file: str | None
