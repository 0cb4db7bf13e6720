"""The types of step. A new one is a module here and a line in the registry."""

from workbench.pipelines.steps.base import Step
from workbench.pipelines.steps.check import Check
from workbench.pipelines.steps.command import Command
from workbench.pipelines.steps.copy import Copy
from workbench.pipelines.steps.decision import Decision
from workbench.pipelines.steps.expression import Expression
from workbench.pipelines.steps.flow import FlowCall
from workbench.pipelines.steps.for_each import ForEach
from workbench.pipelines.steps.group import Group
from workbench.pipelines.steps.journal import Journal
from workbench.pipelines.steps.merge import Merge
from workbench.pipelines.steps.pipeline import PipelineCall
from workbench.pipelines.steps.refresh_schema import RefreshSchema
from workbench.pipelines.steps.repeat import Repeat
from workbench.pipelines.steps.rest import Rest
from workbench.pipelines.steps.run import Run
from workbench.pipelines.steps.spark import SparkApplication
from workbench.pipelines.steps.sql import Sql
from workbench.pipelines.steps.variable import SetVariable
from workbench.pipelines.steps.wait import Wait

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
