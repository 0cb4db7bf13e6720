"""Goes through a service's pages, and stops with an error rather than miss or repeat one."""

import json
from collections.abc import Iterator
from typing import Any

import httpx

from planner.diagnostics import Problem
from workbench.cancellation import Cancellation
from workbench.connectors.files.readers.jsontext import at_path, records_in
from workbench.connectors.files.values.nested import DECODER, MAX_DEPTH
from workbench.connectors.rest.client import Client, Reply, shown
from workbench.connectors.rest.more import usual_link
from workbench.connectors.rest.settings import Paging, RestSettings
from workbench.errors import RunError


def pages(
    client: Client, settings: RestSettings, path: str, records_path: str | None, cancellation: Cancellation
) -> Iterator[list[Any]]:
    paging = settings.paging
    parameter = paging.parameter or paging.type
    first = client.url(path)
    if paging.size:
        first = first.copy_set_param(paging.size_parameter, paging.size)
    position = int(paging.type == "page") if paging.start is None else paging.start
    url: httpx.URL | None = first.copy_set_param(parameter, position) if paging.type in ("page", "offset") else first
    asked: set[httpx.URL] = set()
    before: list[Any] = []
    while url:
        if len(asked) == paging.max_pages:
            raise RunError(f"{shown(url)} has more than {paging.max_pages:,} pages", "Raise `paging.max_pages`.")
        asked.add(url)
        reply = client.request("GET", url, retries=settings.retries, cancellation=cancellation).check()
        document, records = _parsed(reply, records_path)
        if records and records == before:
            raise RunError(f"{shown(url)} gave the same page twice", "Check the connection's `paging`.")
        yield (before := records)
        match paging.type:
            case "page" | "offset":
                position += 1 if paging.type == "page" else len(records)
                url = first.copy_set_param(parameter, position) if records else None
            case "cursor":
                cursor = _next(document, paging, len(asked) == 1)
                url = first.copy_set_param(parameter, cursor) if cursor else None
            case "link":
                link = (
                    _next(document, paging, len(asked) == 1)
                    if paging.next
                    else reply.next or usual_link(document, records, reply, len(asked) == 1)
                )
                url = reply.leads_to(link) if link else None
            case "none":
                url = None
        if url in asked:
            if not records:
                return  # some services end by handing out their last cursor again
            raise RunError(f"the pages of {shown(reply.url)} lead in a circle", "Check the connection's `paging`.")


def _parsed(reply: Reply, records_path: str | None) -> tuple[Any, list[Any]]:
    try:
        document = DECODER.decode(reply.text) if reply.text.strip() else None
        return document, [] if document is None else records_in(document, records_path, is_page=True)
    except json.JSONDecodeError:
        kind = reply.headers.get("content-type", "an unnamed type")
        raise RunError(f"{shown(reply.url)} answered with {kind} that is not JSON") from None
    except RecursionError:
        raise RunError(f"the reply of {shown(reply.url)} is nested deeper than {MAX_DEPTH} levels") from None
    except Problem as problem:
        raise RunError(
            f"the reply of {shown(reply.url)} {problem.diagnostic.message}", problem.diagnostic.fix
        ) from None


def _next(document: Any, paging: Paging, is_first: bool) -> str | None:
    """The last page may leave the key out, but a first one that has a key like it shows a misspelling."""
    try:
        found = at_path(document, paging.next or "")
    except Problem as problem:
        if is_first and "Did you mean" in (problem.diagnostic.fix or ""):
            raise RunError(
                f"the reply {problem.diagnostic.message} for `paging.next`", problem.diagnostic.fix
            ) from None
        return None
    if found and not isinstance(found, str):
        raise RunError(f"'{paging.next}' in the reply is neither a URL nor a cursor", "Check `paging.next`.")
    return found or None
