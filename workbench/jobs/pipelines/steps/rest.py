from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from datetime import timedelta
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, model_validator

from planner.applicability import When
from planner.definition import Definition, ExpressionText, ServiceName, TypeName
from planner.diagnostics import Problem
from planner.durations import Duration
from planner.types import INT, STRING, VOID, parse_type
from workbench.base import secrets
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError, WorkbenchError
from workbench.jobs.pipelines.running.effects import in_doubt
from workbench.jobs.pipelines.running.limits import deadline
from workbench.jobs.pipelines.running.outcome import Failure
from workbench.jobs.pipelines.running.requests import body_of, headers_of, url_of
from workbench.jobs.pipelines.steps.base import Outputs, Step
from workbench.jobs.pipelines.values import Value

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task
    from workbench.plugin.http.client import Client, Reply

Method = Annotated[
    Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"], BeforeValidator(lambda text: str(text).upper())
]

_REPLY = {"SYS.RESPONSE_STATUS": INT, "SYS.RESPONSE_PAYLOAD": STRING, "SYS.RESPONSE_HEADERS": STRING}
_CREDENTIAL = re.compile(r'"(?:(?:access|refresh|id|auth|session)?_?token|password|secret)"\s*:\s*"([^"]+)"', re.I)
_POLL_RETRIES = 3
_CANCEL_SECONDS = 10


class ReplyCapture(Definition):
    """A value to take from a reply."""

    path: str | None = None
    """A path into its JSON, such as `job.id`: dotted, JSONPath or JMESPath."""
    header: str | None = None
    """Or the name of a header."""
    type: TypeName = "string"
    """The value's type."""
    secret: bool | None = None
    """Keeps it out of logs and the history. By default, one is secret if it is named like a token or password."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, data: Any) -> Any:
        return {"path": data} if isinstance(data, str) else data

    def taken(self, name: str, reply: Reply) -> Value:
        from workbench.formats.json.paths import select

        try:
            if self.header:
                found = reply.headers[self.header]
            else:
                found = select(json.loads(reply.text, parse_float=Decimal), self.path or "")
            secret = bool(secrets.SECRET_NAME.search(name)) if self.secret is None else self.secret
            return Value.of(found, parse_type(self.type), secret)
        except KeyError:
            raise RunError(f"the reply has no header {self.header}") from None
        except (ValueError, RecursionError):
            raise RunError(f"the reply is not JSON, so '{name}' cannot be taken from it") from None
        except Problem as problem:
            raise RunError(f"cannot take '{name}' from the reply: {problem}") from None


class HttpRequest(Definition):
    url: str
    """A whole URL, or a path below that of `connection`."""
    method: Method = "GET"
    """The HTTP method."""
    headers: dict[str, str] = {}
    """Headers to send."""
    body: Any = None
    """A mapping or list, sent as JSON, or a text. Each `${value}` is escaped as the content type needs."""


class Poll(HttpRequest):
    """A request that is repeated until the work is over. It has the step's headers too, if it is to the same host."""

    until: ExpressionText
    """When to stop, by the reply's `SYS.` values and what is captured."""
    capture: dict[str, ReplyCapture] = {}
    """Values to take from each reply. One that is not there yet is null."""
    interval: Duration = timedelta(seconds=5)
    """The wait between requests."""
    deadline: Duration = timedelta(hours=1)
    """Gives up with TIMEOUT after this long."""


class RestStep(HttpRequest, Step):
    """Calls a web service, and can wait for the work that this starts."""

    type: Literal["rest"] = "rest"
    connection: ServiceName | None = None
    """A REST connection, for its URL and credentials."""
    success: ExpressionText | None = None
    """When the last reply means success. By default its status must be from 200 to 299."""
    capture: dict[str, ReplyCapture] = {}
    """Outputs to take from the reply, each a path or a mapping. The step's own fields read them as parameters."""
    poll: Poll | None = None
    """How to wait for the work to end."""
    cancel: Annotated[HttpRequest | None, When("poll")] = None
    """Sent if the step is canceled or times out while it polls."""

    @property
    def has_effect(self) -> bool:
        return self.method not in ("GET", "HEAD", "OPTIONS")

    @property
    def own_names(self) -> Outputs:
        return dict.fromkeys((*self.capture, *(self.poll.capture if self.poll else ())), VOID)

    def check(self, checker: Checker) -> Outputs:
        checker.connection(self.connection, "rest")
        if not self.connection and not self.url.lower().startswith(("http://", "https://", "${")):
            checker.report("a URL begins with https:// or http://", "Or name a REST `connection`.", "url")
        if self.cancel and not self.poll:
            checker.report("`cancel` is sent only while the step polls", "Add `poll`.", "cancel")
        captures = self.capture | (self.poll.capture if self.poll else {})
        types = {name: checker.type_named(each.type, "capture", name) for name, each in captures.items()}
        checker = checker.seeing(types, _REPLY)
        checker.condition(self.success, "success")
        checker.condition(self.poll.until if self.poll else None, "poll", "until")
        return _REPLY | types

    def run(self, task: Task) -> None:
        reply = None
        if started := task.record.memo.get("started"):  # An earlier attempt began the work, and lost sight of it.
            task.outputs.update({name: Value.restored(stored) for name, stored in started.items()})
        else:
            with in_doubt(task) if self.has_effect else nullcontext():
                reply = self._send(task, self, task.cancellation)
            if self.poll or self.success is None:
                reply.check()
            self._note(task, reply, self.capture, strict=reply.status < 300)
        if self.poll:
            reply = self._wait(task, self.poll)
        assert reply
        if self.success and not task.frame.with_locals(task.outputs).holds(self.success):
            raise RunError(f"the reply, with status {reply.status}, does not meet the condition: {self.success}")
        if self.success is None:
            reply.check()
        task.record.changed = True

    def _wait(self, task: Task, poll: Poll) -> Reply:
        if not any(value.is_private for value in task.outputs.values()):
            task.remember(started={name: value.stored() for name, value in task.outputs.items()})
        try:
            with deadline(task.cancellation, poll.deadline) as cancellation:
                while True:
                    reply = self._send(task, poll, cancellation, _POLL_RETRIES)
                    self._note(task, reply, poll.capture, strict=False)
                    if task.frame.with_locals(task.outputs).holds(poll.until):
                        task.record.memo.pop("started", None)
                        return reply
                    if reply.status >= 400 and reply.status != 404:  # Some services list new work only after a while.
                        reply.check()
                    cancellation.sleep(poll.interval.total_seconds())
        except (Canceled, Failure):
            if self.cancel:
                task.record.memo.pop("started", None)
                self._send_cancel(task, self.cancel)
            raise

    def _send_cancel(self, task: Task, request: HttpRequest) -> None:
        try:
            with deadline(Cancellation(), timedelta(seconds=_CANCEL_SECONDS)) as cancellation:
                self._send(task, request, cancellation).check()
        except (WorkbenchError, Problem) as error:
            task.log(f"the request to cancel failed: {error}", "warning")

    def _send(self, task: Task, request: HttpRequest, cancellation: Cancellation, retries: int = 0) -> Reply:
        from workbench.plugin.http.client import shown

        names, client = task.frame.with_locals(task.outputs), self._client(task)
        url, own = client.url(url_of(request.url, names)), client.url(url_of(self.url, task.frame))
        inherited = self.headers if (url.scheme, url.netloc) == (own.scheme, own.netloc) else {}
        headers = headers_of(inherited | request.headers, names)
        body = None
        if request.body is not None:
            body, headers["content-type"] = body_of(request.body, headers.get("content-type"), names)
        timeout = self.timeout and self.timeout.total_seconds() + 1
        reply = client.request(
            request.method,
            url,
            headers=headers,
            body=body,
            retries=retries,
            timeout=timeout or None,
            cancellation=cancellation,
        )
        task.log(f"{request.method} {shown(url)}: {reply.status}")
        task.outputs["SYS.RESPONSE_STATUS"] = Value.of(reply.status, INT)
        if self._reads(task, "SYS.RESPONSE_PAYLOAD"):
            for credential in _CREDENTIAL.findall(reply.text):
                secrets.remember(credential)
                task.record.memo["secret"] = True
            task.outputs["SYS.RESPONSE_PAYLOAD"] = Value.of(reply.text)
        if self._reads(task, "SYS.RESPONSE_HEADERS"):
            told = {name: text for name, text in reply.headers.items() if name != "set-cookie"}
            task.outputs["SYS.RESPONSE_HEADERS"] = Value.of(told)
        return reply

    def _reads(self, task: Task, output: str) -> bool:
        return output.casefold() in self.dotted_names() or task.is_wanted(output)

    def _note(self, task: Task, reply: Reply, captures: Mapping[str, ReplyCapture], strict: bool) -> None:
        for name, capture in captures.items():
            task.outputs[name] = Value.null(parse_type(capture.type))
            with suppress(*(() if strict else (RunError,))):
                task.outputs[name] = capture.taken(name, reply)

    def _client(self, task: Task) -> Client:
        from workbench.plugin.http.client import HttpService

        if self.connection is None:
            return _plain_client()
        if not isinstance(connector := task.connector(self.connection), HttpService):
            raise Problem(f"'{task.text(self.connection)}' is not a REST connection")
        return connector.http_client()


@cache
def _plain_client() -> Client:
    """Returns a shared client, because loading the certificates takes longer than a call."""
    from workbench.plugin.http.client import Client

    return Client()
