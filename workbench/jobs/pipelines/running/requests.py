"""This module builds an HTTP request from templates. Each `${value}` stays one value wherever it stands."""

import html
import json
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from urllib.parse import quote, quote_plus, urlencode

from planner.diagnostics import Problem
from workbench.base import secrets
from workbench.jobs.pipelines.templates import fill, lone_reference, pieces, value_of
from workbench.jobs.pipelines.values import Value, ValueScope

_CREDENTIAL = re.compile(r"\bauth\b|cookie|signature|(?<!idempotency)(?<!partition)-key$", re.I)


def url_of(template: str, names: ValueScope) -> str:
    """Fills in a URL. Each value is percent-encoded, unless it is at the very beginning."""
    if (whole := lone_reference(template)) and whole.name is None:
        secrets.remember_webhook(whole.filled(names))
    url = ""
    for piece in pieces(template):
        if isinstance(piece, str):
            url += piece
        elif not url:
            url = piece.filled(names)
        else:
            text = quote(piece.filled(names), safe=":" if re.fullmatch(r"\w+://[^/?#]*", url) else "")
            url += text.replace(".", "%2E") if text in (".", "..") else text
    return url


def headers_of(templates: Mapping[str, str], names: ValueScope) -> dict[str, str]:
    headers = {name.lower(): fill(text, names, name) for name, text in templates.items()}
    for name, text in headers.items():
        if is_credential(name):
            secrets.remember(text.rpartition(" ")[2])  # The word Bearer is no secret.
    return headers


def is_credential(header: str) -> bool:
    return bool(secrets.SECRET_NAME.search(header) or _CREDENTIAL.search(header))


def body_of(body: Any, content_type: str | None, names: ValueScope) -> tuple[str, str]:
    """Returns the body and its content type."""
    if not isinstance(body, str):
        if "x-www-form-urlencoded" in (content_type or "") and isinstance(body, Mapping):
            return urlencode({key: fill(str(text), names, key) for key, text in body.items()}), content_type or ""
        return _json_tree(body, names), content_type or "application/json"
    content_type = content_type or ("application/json" if body.lstrip()[:1] in ("{", "[") else "text/plain")
    if "json" in content_type:
        return _json_text(body, names), content_type
    escape = quote_plus if "urlencoded" in content_type else html.escape if "xml" in content_type else str
    return fill(body, names, quote=escape), content_type


def _json_tree(data: Any, names: ValueScope, key: str = "") -> str:
    match data:
        case Mapping():
            members = (f"{json.dumps(name)}: {_json_tree(inner, names, name)}" for name, inner in data.items())
            return f"{{{', '.join(members)}}}"
        case list() | tuple():
            return f"[{', '.join(_json_tree(inner, names, key) for inner in data)}]"
    return _json_value(value_of(data, names, key) if isinstance(data, str) else Value.of(data))


def _json_text(template: str, names: ValueScope) -> str:
    text = ""
    for piece in pieces(template):
        if isinstance(piece, str):
            text += piece
        elif re.sub(r"\\.", "", text).count('"') % 2:  # The value stands within a string.
            text += json.dumps(piece.filled(names), ensure_ascii=False)[1:-1]
        elif template.strip() == piece.text:  # The value is the whole document.
            text += piece.filled(names)
        else:
            text += _json_value(piece.value(names))
    return text


def _json_value(value: Value) -> str:
    if not isinstance(found := value.literal.value, bool | int | float | Decimal):
        return json.dumps(value.text, ensure_ascii=False)
    if not Decimal(found).is_finite():
        raise Problem(f"JSON cannot hold the number {found}")
    return value.text or ""
