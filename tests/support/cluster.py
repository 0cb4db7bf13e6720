"""A real Spark master with workers, and a Spark Connect server, on loopback."""

import os
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pyspark

from tests.support.servers import free_port
from workbench.runtime.spark.java import find_java

HOME = Path(pyspark.__path__[0])
EXECUTORS = {"spark.executor.memory": "600m", "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1"}


def kill(process):
    with suppress(psutil.NoSuchProcess):
        for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


@contextmanager
def daemon(folder, name, ready, *command):
    home = folder / name
    home.mkdir()
    log = home / "log"
    environment = os.environ | {
        "JAVA_HOME": str(find_java()),
        "SPARK_HOME": str(HOME),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(home),
        "SPARK_DAEMON_JAVA_OPTS": "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false",
        "PYSPARK_PYTHON": sys.executable,
        "TMPDIR": str(home),  # a killed JVM or worker leaves its files
        "JAVA_TOOL_OPTIONS": f"-Djava.io.tmpdir={home} -XX:-UsePerfData",
    }
    with log.open("w") as output:
        process = subprocess.Popen(list(map(str, command)), cwd=home, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 240
        while ready not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield process
    finally:
        kill(process)


@contextmanager
def standalone(folder):
    """The master's URL, and its two workers' processes."""
    run, port = (HOME / "bin/spark-class",), free_port()
    url, local = f"spark://127.0.0.1:{port}", ("--host", "127.0.0.1", "--webui-port", 0)
    with ExitStack() as running:
        master = (*run, "org.apache.spark.deploy.master.Master", *local, "--port", port)
        running.enter_context(daemon(folder, "master", "I have been elected leader", *master))
        worker = (
            *run,
            "org.apache.spark.deploy.worker.Worker",
            *local,
            "--cores",
            1,
            "--memory",
            "1g",
            "-d",
            "work",
            url,
        )
        yield (
            url,
            [running.enter_context(daemon(folder, f"worker_{n}", "Successfully registered", *worker)) for n in (1, 2)],
        )


@contextmanager
def connect_server(folder):
    port = free_port()
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.ui.enabled": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    options = [part for key, value in settings.items() for part in ("--conf", f"{key}={value}")]
    command = (HOME / "bin/spark-submit", "--master", "local[2]", *options)
    server = ("--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal")
    with daemon(folder, "connect", "Spark Connect server started", *command, *server):
        yield f"sc://127.0.0.1:{port}"


def executors_python(folder, without=()):
    """One with this Python's libraries but those named, and without the workbench, which has to be shipped to it."""
    venv.create(folder, symlinks=True)
    here = Path(sysconfig.get_path("purelib"))
    for library in here.iterdir():
        if library.suffix != ".pth" and library.name not in (*without, "workbench", "planner"):
            (folder / here.relative_to(sys.prefix) / library.name).symlink_to(library)
    return str(folder / "bin/python")
