"""This module plans a lowered flow: it applies the rules, cuts the stages, and gives every operator a reason."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from planner.diagnostics import Problem
from planner.facts import Facts
from planner.placement.estimates import Estimates
from planner.placement.homes import OptimisticPlacement, Placement
from planner.placement.snapshots import checks_another_snapshot, read_once
from planner.placement.stages import StageSplitter
from planner.plan import ON_SPARK, Plan, Reason, Stage
from planner.relations import Opaque, Python, Relation, Scan, Write, nodes
from planner.rules import RULES, RuleContext
from planner.settings import EngineSettings
from planner.sql.dialect import Refusal

# The rules recurse along a flow, a few frames for each operator. A caller allows this many, for the longest flows.
RECURSION_LIMIT = 12_000

Upstream = Mapping[str, Sequence[str]]


def plan(
    roots: Sequence[Relation],
    facts: Facts,
    settings: EngineSettings,
    has_java: bool,
    upstream: Upstream | None = None,
    in_place: bool = True,
) -> Plan:
    """Returns the plan. It raises Missing for the facts that it needs, and Problem for what can run nowhere.

    A root is a Write, an Assertion or a Result. `upstream` has the flow's operators in order, with their inputs.
    Without `in_place`, rows are read and sent back even where source and target share a database.
    """
    draft = _draft_without_refusals(roots, OptimisticPlacement(facts, settings, has_java, in_place))
    draft = draft or _draft(roots, Placement(facts, settings, has_java, in_place))
    if in_place and checks_another_snapshot(draft):
        return plan(roots, facts, settings, has_java, upstream, in_place=False)
    _attribute_operators(draft, upstream or {})
    writes = (root for root in roots if isinstance(root, Write))
    strategies = (Reason(w.operator, w.strategy, is_held_back=w.reads_all) for w in writes if w.strategy)
    reasons = (*_reasons(draft, upstream or {}), *strategies)
    return replace(draft, reasons=reasons, pushdown=_pushdown(draft))


def _draft_without_refusals(roots: Sequence[Relation], placement: OptimisticPlacement) -> Plan | None:
    """Returns the plan if no engine refuses a step. Most flows get it, and save asking about each step in each rule."""
    if placement.prefers_spark or any(isinstance(node, Python | Opaque) for node in nodes(*roots)):
        return None
    try:
        draft = _draft(roots, placement)
    except (Problem, Refusal):
        return None
    # The reason of a step on Spark must say whether DuckDB refuses it too.
    return None if any(stage.place == ON_SPARK for stage in draft.stages) else draft


def _draft(roots: Sequence[Relation], placement: Placement) -> Plan:
    draft = _cut(roots, placement)
    pinned = read_once(roots, draft)
    return _cut(pinned, placement) if pinned else draft


def _cut(roots: Sequence[Relation], placement: Placement) -> Plan:
    """Returns the plan's stages, with only those reasons that were found while cutting."""
    context = RuleContext(placement, Estimates(placement))
    rewritten = tuple(roots)
    for rule in RULES:
        rewritten = rule(rewritten, context)
    context.estimates.require(*(root for root in rewritten if not placement.home(root.inputs[0])))
    splitter = StageSplitter(rewritten, placement, context.estimates)
    results = tuple((root, splitter.result(root)) for root in rewritten)
    in_place = frozenset(root for root, stage in results if stage.place == placement.target(root))
    return Plan(tuple(splitter.stages), results, tuple(splitter.reasons), "none", in_place)


def _attribute_operators(plan: Plan, upstream: Upstream) -> None:
    """An operator that the rules have merged away, such as a rename, is said to run where its input does."""
    last = {operator: stage for stage in plan.stages for operator in stage.operators}
    writes = {root.operator for root, _ in plan.results if isinstance(root, Write)}
    added: list[tuple[Stage, str]] = [(stage, root.operator) for root, stage in plan.results if root in plan.in_place]
    for operator, inputs in upstream.items():
        if operator not in last and operator not in writes and (stages := [last[i] for i in inputs if i in last]):
            last[operator] = _computing(max(stages, key=plan.stages.index), plan)
            added.append((last[operator], operator))
    order = {operator: at for at, operator in enumerate(upstream)}
    for stage, operator in added:
        stage.operators.append(operator)
    for stage in plan.stages:
        stage.operators[:] = sorted(dict.fromkeys(stage.operators), key=lambda name: order.get(name, len(order)))


def _computing(stage: Stage, plan: Plan) -> Stage:
    """A source without pushdown only reads; what follows it is done by the stage that takes its rows."""
    only_reads = isinstance(stage.relation, Scan) and not stage.relation.pushdown
    return next((later for later in plan.stages if only_reads and stage in later.inputs), stage)


def _reasons(plan: Plan, upstream: Upstream) -> tuple[Reason, ...]:
    reasons = []
    places = plan.places
    for operator in dict.fromkeys([*upstream, *places]):
        if (place := places.get(operator)) is None:
            continue
        own = list(dict.fromkeys(reason for reason in plan.reasons if reason.operator == operator))
        stages = [stage for stage in plan.stages if operator in stage.operators]
        if own:
            text = "; ".join(reason.reason.rstrip(".") for reason in own)
        elif upstream.get(operator):
            text = "its input is there" + (", and it computes this exactly" if place.connection else "")
        else:
            text = "it reads its table" if place.connection else "it reads its files"
        scans = (scan for stage in plan.stages for scan in stage.attachments.values() if scan.operator == operator)
        lakes = (scan.table.snapshot for scan in scans if scan.table.snapshot and scan.entity.name)
        text += "".join(f" ({summary})" for summary in dict.fromkeys(each.summary for each in lakes) if summary)
        parts = [str(stage.place) for stage in stages if stage.place != place]
        where = f"runs on {place}" + (f", and partly on {' and '.join(dict.fromkeys(parts))}" if parts else "")
        rewrite = next((reason.rewrite for reason in own if reason.rewrite), None)
        reasons.append(Reason(operator, f"{where}: {text}", rewrite, bool(own)))
    return tuple(reasons)


def _pushdown(plan: Plan) -> Literal["full", "partial", "none"]:
    writes = [root for root, _ in plan.results if isinstance(root, Write) and not root.load.is_ledger]
    if len(writes) == 1 and writes[0] in plan.in_place and len({stage.place for stage in plan.stages}) == 1:
        return "full"
    for stage in plan.stages:
        if stage.place.connection:
            sources = {node.operator for node in nodes(stage.relation) if isinstance(node, Scan)}
            streamed = {root.operator for root in writes if root not in plan.in_place}
            if stage.keys or set(stage.operators) - sources - streamed:
                return "partial"
    return "none"
