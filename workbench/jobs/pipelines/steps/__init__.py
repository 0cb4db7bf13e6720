"""The types of step. A new one is a module here and a line in the registry."""

from workbench.jobs.pipelines.steps.base import Step
from workbench.jobs.pipelines.steps.check import Check
from workbench.jobs.pipelines.steps.command import Command
from workbench.jobs.pipelines.steps.copy import Copy
from workbench.jobs.pipelines.steps.decision import Decision
from workbench.jobs.pipelines.steps.expression import Expression
from workbench.jobs.pipelines.steps.flow import FlowCall
from workbench.jobs.pipelines.steps.for_each import ForEach
from workbench.jobs.pipelines.steps.group import Group
from workbench.jobs.pipelines.steps.journal import Journal
from workbench.jobs.pipelines.steps.merge import Merge
from workbench.jobs.pipelines.steps.pipeline import PipelineCall
from workbench.jobs.pipelines.steps.refresh_schema import RefreshSchema
from workbench.jobs.pipelines.steps.repeat import Repeat
from workbench.jobs.pipelines.steps.rest import Rest
from workbench.jobs.pipelines.steps.run import Run
from workbench.jobs.pipelines.steps.spark import SparkApplication
from workbench.jobs.pipelines.steps.sql import Sql
from workbench.jobs.pipelines.steps.variable import SetVariable
from workbench.jobs.pipelines.steps.wait import Wait

STEPS: dict[str, type[Step]] = {
    "flow": FlowCall,
    "copy": Copy,
    "sql": Sql,
    "pipeline": PipelineCall,
    "run": Run,
    "rest": Rest,
    "command": Command,
    "spark": SparkApplication,
    "check": Check,
    "refresh_schema": RefreshSchema,
    "journal": Journal,
    "variable": SetVariable,
    "wait": Wait,
    "decision": Decision,
    "expression": Expression,
    "merge": Merge,
    "group": Group,
    "for_each": ForEach,
    "repeat": Repeat,
}
