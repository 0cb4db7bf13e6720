from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from planner.columns.scope import Scope
from planner.definition import FlowName, InputName
from planner.diagnostics import Diagnostic, Problem, suggest
from planner.facts import Missing
from planner.operators.base import Operator, Output
from planner.operators.context import Blocked, Context
from planner.operators.questions import FlowNamed
from planner.relations import Assertion

if TYPE_CHECKING:
    from planner.flow import Flow


class FlowOperator(Operator):
    """Uses the rows of another flow. That flow's targets are not written."""

    type: Literal["flow"] = "flow"
    flow: FlowName
    """The flow to use."""
    inputs: dict[str, InputName] = {}
    """Operators of that flow, usually sources, and the operators here whose rows stand in for them."""
    output: str | None = None
    """The operator of that flow whose rows are taken. By default its last, or what its only target is given."""
    with_: dict[str, str] = Field({}, alias="with")
    """Values for its parameters."""

    @property
    def main_links(self) -> list[str]:
        return []

    def lower(self, context: Context) -> Output:
        callers = (*context.lowering.callers, context.flow.name)
        with context.at("flow"):
            if self.flow in callers:
                raise Problem(f"a flow cannot use itself: {' → '.join((*callers, self.flow))}")
            flow = context.facts[FlowNamed(self.flow)]
        for name in self.inputs:
            if name not in flow.operators:
                fix = suggest(name, flow.operators, "operators")
                raise Problem(f"'{self.flow}' has no operator '{name}'", fix, field=("inputs", name))
        output = self.output or self._last_of(flow)
        if output in flow.operators and flow.operators[output].type == "target":
            raise Problem(f"'{output}' is a target, which gives no rows", "Name its input.", field=("output",))
        given = {name: _sealed(context.input(link)) for name, link in self.inputs.items()}
        bindings = replace(context.bindings, parameters=self.with_)
        lowering = replace(
            context.lowering,
            flow=flow,
            bindings=bindings,
            only=output,
            given=given,
            callers=callers,
            label=context.name,
        )
        lowered = lowering.run()
        context.diagnostics += (self._seen_from_here(found, found in lowered.unbound) for found in lowered.diagnostics)
        if lowered.needs:
            raise Missing(*lowered.needs)
        if output not in lowered.outputs or any(found.severity == "error" for found in lowered.diagnostics):
            raise Blocked
        context.roots += (root for root in lowered.roots if isinstance(root, Assertion))
        return _sealed(lowered.outputs[output])

    def _last_of(self, flow: Flow) -> str:
        ends = [name for name in flow.operators if not flow.downstream(name)]
        if len(ends) != 1:
            fix = f"Set `output` to one of: {', '.join(flow.operators)}."
            raise Problem(f"'{self.flow}' has no single last operator", fix, field=("output",))
        last = flow.operators[ends[0]]
        return last.main_links[0] if last.type == "target" and last.main_links else ends[0]

    def _seen_from_here(self, found: Diagnostic, is_unbound: bool) -> Diagnostic:
        fix = f"Give it under `with`: {{{found.field[-1]}: VALUE}}." if is_unbound else found.fix
        about_values = found.operator is None and "parameter" in f"{found.field} {found.message}"
        message = f"in the flow '{self.flow}', {replace(found, fix=None)}"
        return Diagnostic(message, fix, field=("with" if about_values else "flow",), severity=found.severity)


def _sealed(rows: Output) -> Output:
    """The names of one flow's operators must not qualify columns in the other flow."""
    return Output(rows.relation, Scope(rows.scope.columns, rows.scope.hidden, rows.scope.prefixed))
