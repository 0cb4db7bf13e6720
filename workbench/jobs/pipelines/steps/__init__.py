"""This package holds the types of step. A new one is a class here and a line in `STEPS`."""

from workbench.jobs.pipelines.steps.base import Step
from workbench.jobs.pipelines.steps.build import BuildStep
from workbench.jobs.pipelines.steps.check import CheckStep
from workbench.jobs.pipelines.steps.child_runs import FlowStep, PipelineStep, RunStep
from workbench.jobs.pipelines.steps.command import CommandStep
from workbench.jobs.pipelines.steps.compare import CompareStep
from workbench.jobs.pipelines.steps.copy import CopyStep
from workbench.jobs.pipelines.steps.for_each import ForEachStep
from workbench.jobs.pipelines.steps.group import GroupStep
from workbench.jobs.pipelines.steps.journal import JournalStep
from workbench.jobs.pipelines.steps.optimize import OptimizeStep
from workbench.jobs.pipelines.steps.pure import DecisionStep, ExpressionStep, MergeStep
from workbench.jobs.pipelines.steps.refresh_schema import RefreshSchemaStep
from workbench.jobs.pipelines.steps.repeat import RepeatStep
from workbench.jobs.pipelines.steps.rest import RestStep
from workbench.jobs.pipelines.steps.spark import SparkStep
from workbench.jobs.pipelines.steps.sql import SqlStep
from workbench.jobs.pipelines.steps.variable import VariableStep
from workbench.jobs.pipelines.steps.wait import WaitStep

STEPS: dict[str, type[Step]] = {
    "flow": FlowStep,
    "build": BuildStep,
    "copy": CopyStep,
    "sql": SqlStep,
    "pipeline": PipelineStep,
    "run": RunStep,
    "rest": RestStep,
    "command": CommandStep,
    "spark": SparkStep,
    "check": CheckStep,
    "compare": CompareStep,
    "optimize": OptimizeStep,
    "refresh_schema": RefreshSchemaStep,
    "journal": JournalStep,
    "variable": VariableStep,
    "wait": WaitStep,
    "decision": DecisionStep,
    "expression": ExpressionStep,
    "merge": MergeStep,
    "group": GroupStep,
    "for_each": ForEachStep,
    "repeat": RepeatStep,
}
