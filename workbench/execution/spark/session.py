"""Gives out sessions: on the process's one JVM, which starts quietly, or on a Spark Connect server."""

from __future__ import annotations

import atexit
import importlib.util
import logging
import os
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, cast
from zipfile import ZipFile

from planner.settings import SparkSettings
from workbench.cancellation import Cancellation
from workbench.errors import RunError
from workbench.execution.java import HOW_TO_GET_JAVA, find_java
from workbench.execution.threads import in_background, result_of
from workbench.scratch import scratch_folder
from workbench.secrets import redact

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


def warm_up(settings: SparkSettings, is_heavy: bool = False) -> Future[SparkSession]:
    """Starts Spark beside whatever else is going on. The first call decides whether it is tuned for heavy work."""
    with _lock:
        for master, future in list(_started.items()):
            if future.done() and future.exception():
                del _started[master]
        running = next(iter(_started), settings.master)
        if running != settings.master and (settings.is_cluster or SparkSettings(master=running).is_cluster):
            message = f"Spark already runs on {running} in this process, so it cannot run on {settings.master}"
            raise RunError(message, "Give all flows of a run one engine.spark.master.")
        if running not in _started:
            _started[running] = in_background(_start, settings, is_heavy)
        return _started[running]


@contextmanager
def session(settings: SparkSettings, cancellation: Cancellation) -> Iterator[SparkSession]:
    """One with temporary views of its own. A cancel stops its jobs."""
    spark = _connect(settings) if settings.is_remote else result_of(warm_up(settings), cancellation).newSession()
    over = threading.Event()

    def interrupt() -> None:
        while not over.is_set():  # a job may be just about to start
            spark.interruptAll()
            over.wait(0.2)

    try:
        for key, value in ((_DEFAULTS if settings.is_remote else {}) | settings.conf | _MEANING).items():
            if key in _MEANING or spark.conf.isModifiable(key):
                spark.conf.set(key, value)
        with cancellation.interrupting(lambda: in_background(interrupt)):
            yield spark
    finally:
        over.set()
        if settings.is_remote:
            spark.stop()


def embedded_session() -> SparkSession:
    return warm_up(SparkSettings()).result().newSession()


def _connect(settings: SparkSettings) -> SparkSession:
    _quieten()
    if importlib.util.find_spec("grpc") is None:
        raise RunError("Spark Connect needs its client libraries", "Install them: pip install 'pyspark[connect]'")
    from pyspark.sql.connect.client.retries import DefaultPolicy
    from pyspark.sql.connect.session import SparkSession as RemoteSession

    spark = RemoteSession(settings.master)
    spark.client.set_retry_policies([DefaultPolicy(max_retries=4)])  # its default waits ten minutes for a dead server
    spark.addArtifacts(str(_package()), pyfile=True)
    return cast("SparkSession", spark)


@cache
def _quieten() -> None:
    warnings.filterwarnings("ignore", module="pyspark")
    from pyspark.logger import PySparkLogger

    for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        PySparkLogger.getLogger(name).disabled = True
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    logging.getLogger().addFilter(lambda record: "py4j" not in record.pathname)  # it also logs to the root


@cache
def _package() -> Path:
    """Our own code, for the executors."""
    path, top = scratch_folder() / "flow_workbench.zip", Path(__file__).parents[3]
    with ZipFile(path, "w") as archive:
        for file in (*top.glob("planner/**/*.py"), *top.glob("workbench/**/*.py")):
            archive.write(file, file.relative_to(top))
    return path


def _start(settings: SparkSettings, is_heavy: bool) -> SparkSession:
    if (java := find_java()) is None:
        raise RunError("Spark needs Java, and there is none", HOW_TO_GET_JAVA)
    _quieten()
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway
    from pyspark.sql import SparkSession

    folder = scratch_folder()
    conf = _configuration(settings, folder, is_heavy)
    os.environ |= {"JAVA_HOME": str(java), "PYSPARK_DRIVER_PYTHON": sys.executable}
    if not settings.is_cluster:
        os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
        os.environ["SPARK_HOME"] = str(Path(sys.modules["pyspark"].__path__[0]))
    elif python := settings.conf.get("spark.pyspark.python"):
        os.environ["PYSPARK_PYTHON"] = python
    launching = [item for item in conf.items() if item[0].startswith(_AT_LAUNCH)]
    if exposed := [key for key, value in launching if redact(value) != value]:
        message = f"{exposed[0]} holds a secret, which every user could read among the JVM's arguments"
        raise RunError(message, "Give it in another Spark property, or in the environment.")
    log = folder / "spark.log"
    try:
        with log.open("wb") as output:
            at_launch = SparkConf(False).setAll(launching)
            gateway = launch_gateway(at_launch, {"stdout": output, "stderr": subprocess.STDOUT, "cwd": folder})  # type: ignore[no-untyped-call]
        atexit.register(_stop, gateway.proc, settings.is_cluster)
        shipped = [str(_package())] if settings.is_cluster else None
        whole = SparkConf(False).setAll(list(conf.items()))
        return SparkSession(SparkContext(conf=whole, gateway=gateway, pyFiles=shipped))
    except Exception as error:
        last_lines = log.read_text(errors="replace").strip().splitlines()[-1:]
        cause = str(getattr(error, "java_exception", None) or "".join(last_lines) or error).partition("\n")[0]
        raise RunError(f"Spark did not start: {cause}", "Check engine.spark, and `workbench doctor`.") from error


def _configuration(settings: SparkSettings, folder: Path, is_heavy: bool) -> dict[str, str]:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") >> 20
    conf = _DEFAULTS | {"spark.master": settings.master, "spark.sql.warehouse.dir": (folder / "warehouse").as_uri()}
    if not settings.is_cluster:
        conf |= _EMBEDDED | {"spark.driver.memory": f"{max(memory // 4, 1024)}m", "spark.local.dir": str(folder)}
    conf |= settings.conf | _MEANING
    options = f"-Xss16m -XX:+UseParallelGC -XX:-UsePerfData -Duser.timezone=UTC '-Djava.io.tmpdir={folder}'"
    if not (is_heavy or settings.is_cluster):  # a short job ends before the optimizing compiler has paid for itself
        options += " -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m"
    return conf | {"spark.driver.extraJavaOptions": f"{options} {conf.get('spark.driver.extraJavaOptions', '')}"}


def _stop(jvm: subprocess.Popen[bytes], is_cluster: bool) -> None:
    """Embedded Spark has nothing to tidy that removing its folder does not, and would take a second over it."""
    jvm.terminate() if is_cluster else jvm.kill()
    jvm.wait()
