"""The life of embedded Spark's JVM, each time in a process of its own."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest

from planner.settings import EngineSettings
from tests.planner.placement.shop import derive, source, target
from workbench.runtime.spark import properties
from workbench.runtime.spark.class_archive import ClassArchive
from workbench.runtime.spark.driver import installed_spark
from workbench.runtime.spark.java import find_java

SCRIPT = """
import psutil, sys
from workbench import Workspace
with Workspace(sys.argv[1]) as workspace:
    workspace.run("f")
    [jvm] = psutil.Process().children()
    print(jvm.pid, flush=True)
    input()
    workspace.run("f")
    print(psutil.Process().children()[0].pid, flush=True)
    input()
"""


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """Makes the archive that a new process would see."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "release").touch()
    (tmp_path / "jars").mkdir()
    return lambda: ClassArchive(tmp_path, tmp_path, tmp_path)


def record(archive, content):
    assert archive().java_options() == []
    second = archive()
    assert (second.java_options(), second.is_due) == ([], True)
    [option] = second.recording_options()
    assert option.startswith("-XX:ArchiveClassesAtExit=")
    if content:
        Path(option.partition("=")[2]).write_bytes(content)
    second.keep()


def test_the_second_process_makes_the_archive_and_another_spark_needs_its_own(archive, tmp_path):
    record(archive, b"classes")
    assert Path(archive().java_options()[0].removeprefix("-XX:SharedArchiveFile=")).read_bytes() == b"classes"
    os.utime(tmp_path / "jars", (0, 0))
    assert archive().java_options() == []


def test_a_jvm_that_makes_no_archive_is_not_asked_again(archive):
    record(archive, None)
    assert [archive().java_options() for _ in range(3)] == [[], [], []]


def test_an_archive_that_others_can_replace_is_not_used(archive, tmp_path):
    record(archive, b"classes")
    (tmp_path / "cache/flow-workbench/spark").chmod(0o777)
    assert archive().java_options() == []


@pytest.mark.parametrize(("memory", "heap"), [("2GiB", "2048m"), ("100MB", "512m")])
def test_the_heap_follows_the_engines_memory(tmp_path, memory, heap):
    at_launch, _ = properties.of_driver(EngineSettings(memory=memory), tmp_path, is_heavy=False)
    assert at_launch["spark.driver.memory"] == heap


@pytest.mark.spark
@pytest.mark.extended
def test_a_broken_archive_and_a_dead_jvm_are_got_over_and_a_kill_leaves_nothing(project, tmp_path, monkeypatch):

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    record(lambda: ClassArchive(find_java(), installed_spark(), tmp_path), b"no archive at all")
    project.connect(files={"type": "files", "path": "."}).write("a.csv", "word\nx\n")
    project.flow("f", {"a": source("files", "a.csv"), "b": derive("a", sound="soundex(word)"), "out": target("b")})
    (temporary := tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(temporary), "HADOOP_CONF_DIR": str(tmp_path)}
    foreign = "<property><name>fs.defaultFS</name><value>elsewhere://127.0.0.1</value></property>"
    (tmp_path / "core-site.xml").write_text(f"<configuration>{foreign}</configuration>")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCRIPT, project.root], env=environment, **pipes) as process:
        end(first := psutil.Process(int(process.stdout.readline())), first.kill)
        (project.root / "out.parquet").unlink()
        print(file=process.stdin, flush=True)
        end(psutil.Process(int(process.stdout.readline())), process.kill)
    assert pq.read_table(project.root / "out.parquet").to_pylist() == [{"word": "x", "sound": "X000"}]
    subprocess.run(
        [sys.executable, "-c", "import workbench.base.scratch as s; s.scratch_folder()"], env=environment, check=True
    )
    assert list(temporary.iterdir()) == []


def end(jvm, how):
    how()
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while jvm.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)
