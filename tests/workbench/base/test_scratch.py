import os
import subprocess
import sys
from pathlib import Path

CLAIM = "from workbench.base.scratch import scratch_folder; print(scratch_folder(), flush=True); input()"


def test_a_killed_processs_folder_is_cleared_and_a_living_ones_is_not(tmp_path):
    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen([sys.executable, "-c", CLAIM], env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes)
        return process, Path(process.stdout.readline().strip())

    (living, kept), (killed, left) = start(), start()
    killed.kill()
    killed.communicate()
    assert left.exists()
    start()[0].communicate("\n")
    assert list(tmp_path.iterdir()) == [kept]
    assert kept.stat().st_mode & 0o077 == 0
    living.communicate("\n")
    assert list(tmp_path.iterdir()) == []
