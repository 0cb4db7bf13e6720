"""This module turns xMart's XML into a pipeline that behaves the same. What has no counterpart is an error."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from planner.diagnostics import Diagnostic, Problem, suggest
from planner.templates import PIPELINE_SYNTAX, Placeholder, TemplateSyntax
from workbench.base.errors import DefinitionError, raise_errors
from workbench.jobs.pipelines.callees import read_pipeline
from workbench.jobs.pipelines.xmart.elements import Element, read_elements
from workbench.project import Document, OpenProject
from workbench.project.document import shown_path
from workbench.project.editing.files import check_name
from workbench.project.editing.saving import save
from workbench.project.editing.yaml_text import entry

_COMMON = ("ExecuteOnBatchStatuses", "RunEvenIfNoChanges", "Origins", "ResultStatus", "BatchIDs")
_COMMANDS = ("Flow", "RunPipeline", "CallWebService")
_MODES = {"PARALLEL": "parallel", "SEQUENTIAL": "sequence", "SEQUENCE": "sequence"}
_STATUSES = {"SUCCESS": "success", "SYSTEM_ERROR": "ERROR", "TIMEOUT_CANCELED": "TIMEOUT"}
_STATUSES |= {status: status for status in ("CANCELED", "REJECTED", "INVALID")}
_TYPES = {"TEXT": "string", "FILE": "file", "DATE": "date", "DATETIME": "timestamp_ntz", "NUMBER": "double"}
_TYPES |= {"INT": "bigint", "INTEGER": "bigint", "BOOL": "boolean", "BOOLEAN": "boolean"}
_SYNTAX = TemplateSyntax("[^}]*")
_SYSTEM = {"BATCH_ID": "SYS.RUN_ID", "ORIGIN_CODE": "SYS.ORIGIN"}


def import_xmart(workspace: OpenProject, source: Path, name: str | None = None) -> Document:
    """Writes a new pipeline, by default named like the file."""
    name = name or re.sub(r"[^\w-]+", "_", source.stem)
    try:
        data = _Translation(workspace).pipeline(read_elements(source))
    except Problem as problem:
        found = problem.diagnostic
        raise DefinitionError(Diagnostic(found.message, found.fix, file=shown_path(source), line=found.line)) from None
    check_name(workspace, name)
    text = "\n".join(entry(key, value, 0) + "\n" for key, value in data.items() if value)
    document = Document.parse(text, workspace.root / "pipelines" / f"{name}.yaml")
    raise_errors(read_pipeline(document).diagnostics)
    save(document)
    return document


class _Translation:
    def __init__(self, workspace: OpenProject) -> None:
        self._workspace = workspace
        self._inputs: dict[str, dict[str, str]] = {}

    def pipeline(self, root: Element) -> dict[str, Any]:
        if root.tag != "XmartPipeline":  # The file is a fragment, as in xMart's manual.
            root = Element("XmartPipeline", {}, root.line, [root])
            root.allow(children=_COMMANDS)
        else:
            root.allow(children=("Context", "Flow"))
        for context in root.named("Context"):
            context.allow(children=("Inputs",))
            for added in context.entries("Inputs", "Key", "Type", "Placeholder", "Label", "Value", "DefaultValue"):
                self._inputs[added.need("Key")] = self._input(added)
        if not (sections := root.named(*_COMMANDS)):
            raise root.problem("there is no <Flow> in it", "Only flow pipelines can be imported.")
        if len(sections) == 1 and sections[0].tag == "Flow" and sections[0].attributes.keys() <= {"Mode"}:
            steps = self._flow(sections[0])["steps"]
        else:
            steps = self._steps(sections, sequence=True)
        return {"parameters": self._inputs, "steps": steps}

    def _input(self, added: Element) -> dict[str, str]:
        given = added.attributes
        if not given["Key"].strip().isidentifier():
            raise added.problem(f"'{given['Key']}' cannot name a parameter", "Use letters, digits and underscores.")
        fields = {
            "type": added.choice("Type", given.get("Type", "text"), _TYPES),
            "default": given.get("DefaultValue", given.get("Value")),
            "description": given.get("Label") or given.get("Placeholder"),
        }
        return {key: value for key, value in fields.items() if value is not None}

    def _steps(self, commands: list[Element], sequence: bool) -> dict[str, Any]:
        steps: dict[str, Any] = {}
        for command in commands:
            translate = {"flow": self._flow, "runpipeline": self._run, "callwebservice": self._call}
            step = translate[command.tag.casefold()](command)
            link = {"after": [*steps][-1], "when": self._when(command)} if sequence and steps else {}
            stem = re.sub(r"\W+", "_", command.attributes.get("OriginCode") or step["type"]).lower()
            stem = stem if re.match(r"(?!sys$)[^\W\d]", stem) else f"run_{stem}"
            name = next(
                name for n in range(1, len(steps) + 2) if (name := f"{stem}_{n}".removesuffix("_1")) not in steps
            )
            steps[name] = {"type": step["type"]} | link | self._origins(command) | step
        return steps

    def _flow(self, flow: Element) -> dict[str, Any]:
        flow.allow(("Mode", *_COMMON), _COMMANDS)
        if not flow.children:
            raise flow.problem("it has no commands")
        mode = flow.choice("Mode", flow.attributes.get("Mode", "PARALLEL"), _MODES)
        return {"type": "group", "steps": self._steps(flow.children, mode == "sequence")}

    def _run(self, command: Element) -> dict[str, Any]:
        command.allow(("OriginCode", "BatchComment", *_COMMON), ("Values",))
        code = self._text(command, command.need("OriginCode"))
        known = {name.casefold(): name for name in self._workspace.names("flow") + self._workspace.names("pipeline")}
        name = code if code in known.values() else known.get(code.casefold())
        kind = self._workspace.kind_of(name) if name else None
        values = {
            added.need("Key"): self._text(added, added.attributes.get("Value", f"${{{added.need('Key')}}}"))
            for added in command.entries("Values", "Key", "Value")
        }
        comment = self._text(command, command.attributes.get("BatchComment", "PostRun Batch ID: ${BATCH_ID}"))
        step = {"type": kind or "run", kind or "name": name or code, "origin": kind != "flow" and code}
        return {key: value for key, value in (step | {"with": values, "comment": comment}).items() if value}

    def _call(self, command: Element) -> dict[str, Any]:
        command.allow(("Url", "Method", *_COMMON), ("Headers", "Body"))
        headers = {
            added.need("Name"): self._text(added, added.attributes.get("Value", ""))
            for added in command.entries("Headers", "Name", "Value")
        }
        bodies = command.named("Body")
        for body in bodies:
            body.allow(("Type",))
            body.choice("Type", body.attributes.get("Type", "raw"), {"RAW": "raw"})
            if body is not bodies[0]:
                raise body.problem("a request has one body")
        step = {
            "type": "rest",
            "method": command.attributes.get("Method") or (bodies and "POST"),
            "url": self._text(command, command.need("Url")),
            "headers": headers,
            "body": bodies and self._text(bodies[0], bodies[0].text.strip()),
        }
        return {key: value for key, value in step.items() if value}

    def _when(self, command: Element) -> str | list[str]:
        """Returns a command's `when`. By default, xMart's sequence stops after a success that changed nothing."""
        given, first = command.attributes, command
        while first.tag.casefold() == "flow" and first.attributes.get("Mode", "").strip().upper().startswith("SEQ"):
            # A Flow's first command follows what the Flow follows.
            given = (first := first.children[0]).attributes | given
        words = re.findall(r"[^,;\s]+", given.get("ExecuteOnBatchStatuses", "")) or ["SUCCESS"]
        even = given.get("RunEvenIfNoChanges", "false")
        success = command.choice("RunEvenIfNoChanges", even, {"TRUE": "success", "FALSE": "changed"})
        when = [command.choice("ExecuteOnBatchStatuses", word, _STATUSES | {"SUCCESS": success}) for word in words]
        return when if len(when) > 1 else when[0]

    def _origins(self, command: Element) -> dict[str, list[str]]:
        codes = [code.strip() for code in command.attributes.get("Origins", "").split(",") if code.strip()]
        lists = {
            "origins": [code for code in codes if not code.startswith("!")],
            "except_origins": [code[1:].strip() for code in codes if code.startswith("!")],
        }
        return {key: found for key, found in lists.items() if found}

    def _text(self, element: Element, text: str) -> str:
        inputs = {name.casefold(): name for name in self._inputs}

        def translated(found: Placeholder) -> str:
            scope, _, name = found.name.strip().rpartition(".")
            known = f"env.{name}" if scope.lower() == "mart" else inputs.get(name.casefold()) or _SYSTEM.get(name)
            if not known or scope.lower() not in ("", "mart"):
                fix = suggest(name, [*self._inputs, *_SYSTEM], "variables")
                raise element.problem(f"the variable {found.text} cannot be carried over", fix)
            return f"${{{known}}}"

        return "".join(
            PIPELINE_SYNTAX.escape(piece) if isinstance(piece, str) else translated(piece)
            for piece in _SYNTAX.parse(text)
        )
