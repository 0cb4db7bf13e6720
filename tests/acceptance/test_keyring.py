"""Secrets from a real keyring: GNOME's, on a bus of its own."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack

import pytest

from tests.support.pipelines import WORKBENCH, Service, until
from tests.support.programs import from_debian

SECRET = "zq7 from/the+ring"
BUS = """<busconfig><type>session</type><listen>unix:path={home}/bus</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""
STORE = "from workbench.project.editing.secrecy import store_in_keyring as store; print(store('crm', input()))"

pytestmark = [pytest.mark.servers, pytest.mark.skipif(not shutil.which("apt-get"), reason="the keyring comes from apt")]


@pytest.fixture
def desktop(tmp_path):
    """The environment of a user who has logged in."""
    programs = from_debian("gnome-keyring", "dbus-daemon") / "usr"
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())  # a socket's path must be short
        environment = {"HOME": home, "XDG_RUNTIME_DIR": home, "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home}/bus"}
        libraries = {"LD_LIBRARY_PATH": ":".join(map(str, programs.parent.glob("**/lib/*-linux-gnu")))}

        def start(program, *arguments, **pipes):
            process = subprocess.Popen([programs / "bin" / program, *arguments], env=environment | libraries, **pipes)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        (tmp_path / "bus.conf").write_text(BUS.format(home=home))
        start("dbus-daemon", f"--config-file={tmp_path}/bus.conf", "--print-address", stdout=-1).stdout.readline()
        daemon = start("gnome-keyring-daemon", "--foreground", "--components=secrets", "--unlock", stdin=-1)
        daemon.stdin.write(b"login password")
        daemon.stdin.close()
        yield environment | {"PATH": os.environ["PATH"]}


def test_what_the_screen_stores_a_run_finds_and_hides(project, desktop):
    def call(*command, **more):
        return subprocess.run(
            command, cwd=project.root, env=desktop | more, input=SECRET, capture_output=True, text=True
        )

    def run(token, **more):
        project.connect(crm={"type": "rest", "url": service.url, "auth": {"type": "bearer", "token": token}})
        return call(WORKBENCH, "run", "p", **more).stderr

    reference = until(lambda: call(sys.executable, "-c", STORE).stdout.strip())
    project.pipeline("p", {"ask": {"type": "rest", "connection": "crm", "url": "who"}})
    with Service() as service:
        service.replies["/who"] = [(401, f"no such token: {SECRET}")]
        assert "no such token: ***" in run(reference)
        assert service.received[0].headers["authorization"] == f"Bearer {SECRET}"
        assert "keyring set crm other" in run("${keyring.crm/other}")
        assert "cannot open the system keyring" in run(reference, DBUS_SESSION_BUS_ADDRESS="")
    assert not any(b"zq7" in path.read_bytes() for path in project.root.rglob("*") if path.is_file())
