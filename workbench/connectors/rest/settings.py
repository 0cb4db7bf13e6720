"""This module holds the settings of a connection to a REST service."""

from typing import Annotated, Literal, Self

from pydantic import Field, SecretStr, model_validator

from planner.applicability import RARE
from planner.definition import Definition
from workbench.plugin import ConnectionSettings
from workbench.plugin.http.settings import Auth


class Paging(Definition):
    """How a service hands out a long list."""

    type: Literal["link", "cursor", "page", "offset", "none"] = "link"
    """`link` follows the Link header, or the URL at `next`; `page` and `offset` count up until a page is empty."""
    next: str | None = None
    """The path in a reply to the next page's URL or cursor."""
    parameter: str | None = None
    """The query parameter for the cursor, page or offset; by default named like the type."""
    start: int | None = None
    """The first page (1) or offset (0)."""
    size: Annotated[int, Field(gt=0)] | None = None
    """The records to ask for at a time."""
    size_parameter: str = "limit"
    """The query parameter for `size`."""
    max_pages: Annotated[int, Field(gt=0)] = 100_000
    """A longer list fails the read."""
    empty_pages: Annotated[int, Field(gt=0)] | None = None
    """How many empty pages in a row end a list whose last page still names a next one."""
    check_total: bool = True
    """Whether the read fails if fewer records come than a `total` or `count` in the replies says."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.type == "cursor" and self.next is None:
            raise ValueError("paging by cursor needs `next`, the path to the cursor in a reply")
        return self


class RestSettings(ConnectionSettings):
    """A service that answers in JSON. A source's entity is a path below its URL."""

    type: Literal["rest"] = "rest"
    url: Annotated[str, Field(pattern=r"^https?://")]
    """The base URL."""
    auth: Auth | None = None
    """The credentials."""
    headers: dict[str, SecretStr] = {}
    """Sent with every request to this host, and to no other."""
    paging: Paging = Paging()
    """How the next page is asked for."""
    records: str | None = None
    """The path to the records in a reply, unless a source's `format` gives its own."""
    timeout: Annotated[float, Field(gt=0), RARE] = 60
    """Seconds to wait for the service."""
    retries: Annotated[int, Field(ge=0), RARE] = 5
    """Further attempts after a lost connection, a rate limit, or a 502, 503 or 504."""
    max_wait: Annotated[float, Field(ge=0, le=86_400), RARE] = 900
    """The most seconds to wait for a rate limit to pass. A longer wait fails the read."""
    ca_file: Annotated[str | None, RARE] = None
    """Certificates to trust in place of the usual ones, relative to the workspace."""
