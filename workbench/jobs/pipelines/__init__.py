"""A pipeline's steps run flows, SQL, commands and calls, in an order that their outcomes decide."""

from workbench.jobs.pipelines.checking.validation import validate_pipeline
from workbench.jobs.pipelines.running.outcome import PipelineResult
from workbench.jobs.pipelines.runs import resume, run_build, run_pipeline

__all__ = ["PipelineResult", "resume", "run_build", "run_pipeline", "validate_pipeline"]
