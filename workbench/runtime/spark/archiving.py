"""This program starts a Spark of its own to write the class archive, so that no run waits for that."""

import os
import sys

from planner.settings import EngineSettings
from workbench.runtime.spark.driver import SparkDriver

if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(15)
    SparkDriver(EngineSettings(), is_heavy=False, writes_archive=True).stop()
