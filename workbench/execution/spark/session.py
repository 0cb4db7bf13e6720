"""Starts the process's one JVM, quietly and on loopback, and gives out sessions on it."""

from __future__ import annotations

import atexit
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from planner.settings import SparkSettings
from workbench.cancellation import Cancellation
from workbench.errors import RunError
from workbench.execution.java import HOW_TO_GET_JAVA, find_java
from workbench.execution.threads import in_background, result_of

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# What an expression means rests on these, so no setting overrides them.
_MEANING = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.caseSensitive": "false",
    "spark.sql.variable.substitute": "false",  # it would rewrite ${...} inside a text constant
    "spark.sql.constraintPropagation.enabled": "false",  # it copies conditions that may raise across joins
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.datetime.java8API.enabled": "true",
}
_DEFAULTS = {
    "spark.app.name": "Flow Workbench",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.analyzer.maxIterations": "2000",
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.artifact.isolation.enabled": "false",  # each session would compile the same code again
    "spark.python.sql.dataFrameDebugging.enabled": "false",
}
_EMBEDDED = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.sql.shuffle.partitions": str(4 * (os.cpu_count() or 1)),
}
# The JVM must know these when it starts. All others, which may hold secrets, stay off its command line.
_AT_LAUNCH = ("spark.driver.memory", "spark.driver.extra", "spark.jars", "spark.master")

_lock = threading.Lock()
_started: dict[str, Future[SparkSession]] = {}  # by master; a JVM has one context


def warm_up(settings: SparkSettings) -> Future[SparkSession]:
    """Starts Spark beside whatever else is going on."""
    with _lock:
        for master, future in list(_started.items()):
            if future.done() and future.exception():
                del _started[master]
        running = next(iter(_started), settings.master)
        if running != settings.master and (settings.is_cluster or SparkSettings(master=running).is_cluster):
            message = f"Spark already runs on {running} in this process, so it cannot run on {settings.master}"
            raise RunError(message, "Give all flows of a run one engine.spark.master.")
        if running not in _started:
            _started[running] = in_background(_start, settings)
        return _started[running]


def new_session(settings: SparkSettings, cancellation: Cancellation) -> SparkSession:
    """One with temporary views of its own."""
    session = result_of(warm_up(settings), cancellation).newSession()
    for key, value in settings.conf.items():
        if key not in _MEANING and session.conf.isModifiable(key):
            session.conf.set(key, value)
    return session


def embedded_session() -> SparkSession:
    return new_session(SparkSettings(), Cancellation())


def _start(settings: SparkSettings) -> SparkSession:
    if (java := find_java()) is None:
        raise RunError("Spark needs Java, and there is none", HOW_TO_GET_JAVA)
    warnings.filterwarnings("ignore", module="pyspark")
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway
    from pyspark.logger import PySparkLogger
    from pyspark.sql import SparkSession

    for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        PySparkLogger.getLogger(name).disabled = True
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    folder = Path(tempfile.mkdtemp(prefix="workbench-spark-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    conf = _configuration(settings, folder)
    os.environ |= {"JAVA_HOME": str(java), "PYSPARK_DRIVER_PYTHON": sys.executable}
    if not settings.is_cluster:
        os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
        os.environ["SPARK_HOME"] = str(Path(sys.modules["pyspark"].__path__[0]))
    log = folder / "spark.log"
    try:
        with log.open("wb") as output:
            at_launch = SparkConf(False).setAll([item for item in conf.items() if item[0].startswith(_AT_LAUNCH)])
            gateway = launch_gateway(at_launch, {"stdout": output, "stderr": subprocess.STDOUT, "cwd": folder})  # type: ignore[no-untyped-call]
        atexit.register(_stop, gateway.proc, settings.is_cluster)
        return SparkSession(SparkContext(conf=SparkConf(False).setAll(list(conf.items())), gateway=gateway))
    except Exception as error:
        last_lines = log.read_text(errors="replace").strip().splitlines()[-1:]
        cause = str(getattr(error, "java_exception", None) or "".join(last_lines) or error).partition("\n")[0]
        raise RunError(f"Spark did not start: {cause}", "Check engine.spark, and `workbench doctor`.") from error


def _configuration(settings: SparkSettings, folder: Path) -> dict[str, str]:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") >> 20
    conf = _DEFAULTS | {"spark.master": settings.master, "spark.sql.warehouse.dir": (folder / "warehouse").as_uri()}
    if not settings.is_cluster:
        conf |= _EMBEDDED | {"spark.driver.memory": f"{max(memory // 4, 1024)}m", "spark.local.dir": str(folder)}
    conf |= settings.conf | _MEANING
    options = f"-Xss16m -XX:+UseParallelGC -XX:-UsePerfData -Duser.timezone=UTC '-Djava.io.tmpdir={folder}'"
    return conf | {"spark.driver.extraJavaOptions": f"{options} {conf.get('spark.driver.extraJavaOptions', '')}"}


def _stop(jvm: subprocess.Popen[bytes], is_cluster: bool) -> None:
    """Embedded Spark has nothing to tidy that removing its folder does not, and would take a second over it."""
    jvm.terminate() if is_cluster else jvm.kill()
    jvm.wait()
