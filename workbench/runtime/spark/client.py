"""This module prepares what pyspark needs in this process, wherever the driver is."""

import logging
import warnings
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from uuid import uuid4
from zipfile import ZipFile

from workbench.base.scratch import scratch_folder


@cache
def silence_logging() -> None:
    warnings.filterwarnings("ignore", module="pyspark")
    from pyspark.logger import PySparkLogger

    for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        PySparkLogger.getLogger(name).disabled = True
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    logging.getLogger().addFilter(lambda record: "py4j" not in record.pathname)  # py4j also logs to the root logger.


@cache
def code_archive() -> Path:
    """Returns the workbench's code as one zip file, for the executors."""
    path, top = scratch_folder() / f"flow_workbench_{uuid4().hex}.zip", Path(__file__).parents[3]
    with ZipFile(path, "w") as archive:
        for file in (*top.glob("planner/**/*.py"), *top.glob("workbench/**/*.py")):
            archive.write(file, file.relative_to(top))
        # An executor finds the connectors and formats by their entry points, as this process does.
        installed = distribution("flow-workbench")
        for name in ("METADATA", "entry_points.txt"):
            archive.writestr(f"flow_workbench-{installed.version}.dist-info/{name}", installed.read_text(name) or "")
    return path
