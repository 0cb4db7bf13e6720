from __future__ import annotations

import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from planner.applicability import When
from planner.definition import OneOrMore
from workbench.base.scratch import temporary_folder
from workbench.jobs.pipelines.steps.base import Outputs
from workbench.jobs.pipelines.steps.program import ProgramStep
from workbench.jobs.pipelines.templates import refuse_secrets

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class SparkStep(ProgramStep):
    """Runs a Spark application through `spark-submit`."""

    type: Literal["spark"] = "spark"
    application: str
    """A Python file or a jar."""
    arguments: OneOrMore[str] = ()
    """The application's own arguments."""
    main_class: Annotated[str | None, When("application", "*.jar")] = None
    """The class to run, for a jar."""
    master: str | None = None
    """By default that of the workspace's engine settings."""
    conf: dict[str, str] = {}
    """Spark properties, over those of the engine settings. `spark.jars` and `spark.submit.pyFiles` add libraries."""

    def check(self, checker: Checker) -> Outputs:
        checker.arguments(self.arguments, "arguments")
        return super().check(checker)

    def run(self, task: Task) -> None:
        from workbench.runtime.spark.java import spark_submit
        from workbench.runtime.spark.properties import is_at_launch

        spark = task.run.workspace.settings.engine_for(task.run.record.context, None, None).spark
        conf = spark.conf | self.conf
        at_launch = [text for key, text in conf.items() if is_at_launch(key)]
        master = self.master or spark.master
        refuse_secrets([self.application, self.main_class or "", master, *self.arguments, *at_launch], task.frame)
        master = task.text(master)
        properties = {"spark.master": master}
        environment = {"PYSPARK_PYTHON": os.environ.get("PYSPARK_PYTHON", sys.executable), "SPARK_HOME": _spark_home()}
        if master.startswith("local"):
            properties |= {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
            environment["SPARK_LOCAL_IP"] = "127.0.0.1"
        properties |= {key: task.text(value, key) for key, value in conf.items()}
        with temporary_folder() as folder:  # A file here is private, and arguments are not.
            file = Path(folder, "spark.properties")
            file.write_text("".join(f"{_escaped(key)}={_escaped(text)}\n" for key, text in properties.items()), "utf-8")
            submit = [spark_submit(environment["SPARK_HOME"]), "--properties-file", str(file)]
            submit += ["--class", task.text(self.main_class)] if self.main_class else []
            application = task.path_in(self.application)
            submit += [application if "://" in application else str(task.run.workspace.file(application))]
            self.launch(task, [*submit, *map(task.text, self.arguments)], environment)

    def cause(self, stderr: str, stdout: str) -> str:
        """Returns the last exception, because Spark's last lines are about shutting down."""
        errors = re.findall(r"^\S*(?:Error|Exception)\b.*", f"{stderr}\n{stdout}", re.MULTILINE)
        return errors[-1] if errors else super().cause(stderr, stdout)


def _spark_home() -> str:
    package = find_spec("pyspark")
    return os.environ.get("SPARK_HOME") or str(Path((package and package.origin) or "").parent)


def _escaped(text: str) -> str:
    return re.sub(r"([\\=: #!])", r"\\\1", text).replace("\n", r"\n").replace("\r", r"\r")
