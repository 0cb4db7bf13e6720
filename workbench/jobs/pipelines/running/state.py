"""This module holds a pipeline's run so far: its parameters, its variables, and what each step has done."""

from __future__ import annotations

import threading
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from planner.diagnostics import Problem
from planner.parameters import Parameter, bind_one, refuse_unknown
from planner.settings import EngineSettings
from workbench.base import secrets
from workbench.base.events import Message
from workbench.jobs.pipelines.callees import Callee
from workbench.jobs.pipelines.model import Pipeline
from workbench.jobs.pipelines.running.execution import Execution
from workbench.jobs.pipelines.running.outcome import PipelineResult
from workbench.jobs.pipelines.values import RUN_VALUES, STEP_VALUES, Value, find_name, pick
from workbench.runtime.history import RunRecord, Status, StepRecord
from workbench.runtime.history.variables import LIST_FILE, StoredVariables


class RunState:
    def __init__(self, execution: Execution, callee: Callee, record: RunRecord, given: Mapping[str, Any]) -> None:
        """Raises Problem for a wrong parameter. An earlier attempt at `record` is read back from the history."""
        assert isinstance(callee.definition, Pipeline)
        self.execution, self.callee, self.record, self.pipeline = execution, callee, record, callee.definition
        self.workspace = callee.workspace
        self.steps = {step.name: step for step in execution.history.steps(record.id, hidden=True)}
        # These are of the steps that ran in this process, and include secrets.
        self.outputs: dict[str, dict[str, Value]] = {}
        self.failure: tuple[str | None, str | None] | None = None  # This is the failed step and its message.
        self.lock = threading.RLock()
        self.values = self._bind(given)
        self._stored = StoredVariables(execution.history, callee.name, record.context)
        self._listed: set[str] = set()

    @property
    def origin(self) -> str:
        return str(self.record.options.get("origin") or self.callee.name)

    def engine(self) -> EngineSettings:
        return self.workspace.engine(self.record.context, use=self.record.options.get("engine"))

    def save(self, step: StepRecord) -> None:
        self.steps[step.name] = step
        self.execution.history.save_step(self.record.id, step)

    def undo(self, name: str, reason: str) -> None:
        """Makes the finished steps inside `name` run again next time."""
        for step in list(self.steps.values()):
            if step.name.startswith(f"{name}/") and step.status is Status.SUCCESS:
                step.status, step.error, step.child, step.memo = Status.CANCELED, reason, None, {}
                step.counts, step.changed = {}, False
                self.save(step)

    def read_variables(self) -> None:
        """Reads the variables. The run must hold its lock, so that it sees what the run before it stored."""
        declared = self.pipeline.file.variables
        texts = {name: self._written(name, variable.default, variable) for name, variable in declared.items()}
        assignments = [step.memo["assigned"] for step in self.steps.values() if "assigned" in step.memo]
        given = {name: text for _, name, text in sorted([*assignments, *self.record.options.get("assigned", ())])}
        if names := [name for name, variable in declared.items() if variable.stored]:
            stored = self._stored.read(names, given)
            self._put_on_list(stored)
            texts |= stored
        texts |= given
        self.values |= {name: Value.of(texts[name], each.data_type, each.secret) for name, each in declared.items()}

    def assign(self, name: str, value: Value) -> Value:
        variable = self.pipeline.file.variables[name]
        self.values[name] = value = value.to(variable.data_type, variable.secret)
        if variable.stored:
            if value.is_private:
                raise Problem(f"'{name}' is stored, so it cannot hold a secret")
            self._stored.save(name, value.text)
            self._put_on_list([name])
        return value

    def system_value(self, name: str, attempt: int) -> Value:
        run, (failed_step, message) = self.record, self.failure or (None, None)
        known = {
            "RUN_ID": run.id,
            "PIPELINE": self.callee.name,
            "CONTEXT": run.context,
            "ORIGIN": self.origin,
            "COMMENT": run.comment,
            "START_TIME": run.started,
            "SCHEDULED_TIME": run.scheduled or run.started,
            "ATTEMPT": attempt,
            "FAILED_STEP": failed_step,
            "ERROR_MESSAGE": message,
        }
        return Value.of(pick(name, known, "SYS has no value"), RUN_VALUES[name.upper()])

    def step_value(self, step: str, name: str) -> Value:
        """Returns a step's output or SYS value. An output that the step has not given is null."""
        record = self.steps.get(step) or StepRecord(name=step, type="", status=Status.WAITING)
        if record.memo.get("left_out"):
            raise Problem(f"'{step}' is left out of this run, so it has no {name}", "Run from that step.")
        if (key := name.upper().removeprefix("SYS.")) in STEP_VALUES and "." in name:
            known = {
                "STATUS": str(record.status),
                "RUN_ID": record.child or self.record.id,
                "START_TIME": record.started,
                "END_TIME": record.finished,
                "DURATION": record.seconds,
                "ATTEMPT": record.attempts,
                "CHANGED": record.changed,
                "ERROR_MESSAGE": record.error,
            }
            return Value.of(known.get(key, record.counts.get(key.lower(), 0)), STEP_VALUES[key])
        if not (found := find_name(name, record.outputs)):
            return Value.null()
        return self.outputs.get(step, {}).get(found) or Value.restored(record.outputs[found])

    def result(self) -> PipelineResult:
        order = {name: index for index, name in enumerate(self.pipeline.steps)}
        names = sorted(self.steps, key=lambda name: order.get(name.partition("/")[0], len(order)))
        values = {name: value.stored()[1] for name, value in self.values.items()}
        return PipelineResult(self.record, {name: self.steps[name] for name in names}, values)

    def _put_on_list(self, names: Collection[str]) -> None:
        if not self._listed.issuperset(names):
            self._listed.update(names)
            try:
                self._stored.put_on_list(names)
            except OSError as error:
                text = f"the loss of a stored variable would go unnoticed: {LIST_FILE}: {error.strerror}"
                self.execution.listener(Message((self.callee.name,), text, "warning"))

    def _bind(self, given: Mapping[str, Any]) -> dict[str, Value]:
        declared = self.pipeline.parameters
        for name in given:
            refuse_unknown(name, declared)
        offered = self.workspace.context_parameters(self.record.context)
        values = {}
        for name, parameter in declared.items():
            written = None if name in given else offered.get(name, parameter.default)
            found = given[name] if name in given else self._written(name, written, parameter)
            is_from_secret = found.secret if isinstance(found, Value) else secrets.names_secret(written or "", name)
            secret = parameter.secret or is_from_secret
            chosen = {name: found.literal if isinstance(found, Value) else found}
            literal = bind_one(name, parameter, chosen if name in given or found is not None else {})
            values[name] = Value(literal, secret)
            if parameter.type == "file" and literal.value is not None:
                values[name] = self._file(name, (Path.cwd() if name in given else self.workspace.root) / literal.value)
        self.record.parameters = {name: value.text for name, value in values.items() if not value.is_private}
        self.record.options["withheld"] = [name for name in given if values[name].is_private]
        return values

    def _written(self, name: str, text: Any, parameter: Parameter) -> Any:
        """Fills in a default or a context's value, which may come from the environment."""
        field = "secret" if parameter.secret else name
        return secrets.expand(text, self.workspace.root, field) if isinstance(text, str) else text

    def _file(self, name: str, path: Path) -> Value:
        if not path.is_file():
            raise Problem(f"there is no file {path}", field=("parameters", name))
        self.execution.files.paths.add(whole := str(path.resolve()))
        return Value.of(whole)
