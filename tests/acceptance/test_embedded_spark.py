"""What embedded Spark shows to the machine, and what it takes from it. One JVM is started for all of it."""

import json
import os
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from ipaddress import ip_address
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.planner.placement.shop import derive, join, source, target

WORKBENCH = Path(sys.executable).with_name("workbench")
SECRET = "zq7-store-key"
TOKEN = uuid.UUID(int=7)

pytestmark = pytest.mark.spark


def watched(project, *arguments):
    """The command's output, and the arguments and listening addresses of every process that it started."""
    environment = os.environ | {"TZ": "Asia/Tokyo", "JAVA_TOOL_OPTIONS": "-Duser.timezone=America/Lima", "K": SECRET}
    words, addresses, children = set(), set(), set()
    with (project.root.parent / "out").open("w+") as out:
        process = psutil.Popen(
            [WORKBENCH, *arguments], cwd=project.root, env=environment, stdout=out, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                for child in process.children(recursive=True):
                    children.add(child)
                    words.update(child.cmdline())
                    addresses.update(each.laddr.ip for each in child.net_connections() if each.status == "LISTEN")
            time.sleep(0.5)
        assert psutil.wait_procs(children, timeout=10)[1] == []
        out.seek(0)
        return json.load(out), " ".join(words), addresses


@pytest.mark.extended
def test_it_is_private_and_keeps_values_in_any_time_zone(project, postgres, mysql):
    postgres.execute("""CREATE TABLE moments AS
        SELECT 1 AS id, timestamp '2024-03-10 02:30' AS plain, timestamptz '2024-03-10 02:30+00' AS zoned""")
    project.write("notes.csv", b'id,note\n1,"two\nlines, ""quoted"""\n')
    odd = {"id": [1], "token": pa.array([TOKEN.bytes], pa.uuid()), "clock": pa.array([1_500_000], pa.time64("us"))}
    pq.write_table(pa.table(odd), project.root / "odd.parquet")
    project.connect(pg=postgres, my=mysql, files={"type": "files", "path": "."})
    project.configure(engine={"spark": {"conf": {"spark.hadoop.fs.s3a.secret.key": "${env.K}"}}})
    operators = {
        "moments": source("pg", "moments"),
        "notes": source("files", "notes.csv"),
        "odd": source("files", "odd.parquet"),
        "some": join("moments", "notes", "moments.id = notes.id"),
        "all": join("some", "odd", "some.id = odd.id"),
        "read": derive("all", hour="hour(zoned)", shown="cast(plain as string)", whole="cast(-2.7 * id as int)"),
        "file": target("read"),
        "table": target("read", "my", "copied"),
    }
    run, arguments, addresses = watched(project.flow("f", operators), "run", "f", "--no-pushdown", "--json")

    assert run["status"] == "SUCCESS", run
    assert any(stage["engine"] == "spark" and "read" in stage["operators"] for stage in run["stages"])
    assert "SparkSubmit" in arguments
    assert SECRET not in arguments
    assert postgres.settings["password"] not in arguments
    assert addresses
    assert all(ip_address(address.removeprefix("::ffff:")).is_loopback for address in addresses)
    moment = datetime(2024, 3, 10, 2, 30)
    assert pq.read_table(project.root / "out.parquet").to_pylist() == [
        {
            "id": 1,
            "plain": moment,
            "zoned": moment.replace(tzinfo=UTC),
            "note": 'two\nlines, "quoted"',
            "token": str(TOKEN),
            "clock": "00:00:01.500000",
            "hour": 2,
            "shown": str(moment),
            "whole": -2,
        }
    ]
    assert mysql.rows("SELECT plain, zoned FROM copied") == [(moment, moment)]


def test_a_secret_is_refused_among_the_jvms_arguments(project):
    project.connect(files={"type": "files", "path": "."}).write("a.csv", "word\nx\n")
    project.configure(engine={"spark": {"conf": {"spark.driver.extraJavaOptions": "-Dpassword=${env.K}"}}})
    project.flow("f", {"a": source("files", "a.csv"), "b": derive("a", sound="soundex(word)"), "out": target("b")})
    run, arguments, _ = watched(project, "run", "f", "--json")
    assert "spark.driver.extraJavaOptions holds a secret" in run["error"]
    assert SECRET not in arguments + json.dumps(run)
