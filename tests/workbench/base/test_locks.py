import fcntl
import os
import subprocess
import sys

import pytest

from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled
from workbench.base.locks import FileLock, folder_lock

HOLD = "import sys, pathlib, workbench.base.locks as l; print(l.FileLock(pathlib.Path(sys.argv[1])).acquire()); input()"


def test_a_lock_ends_with_its_killed_process(tmp_path):
    lock, pipes = FileLock(tmp_path / "lock"), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", HOLD, tmp_path / "lock"], **pipes) as holder:
        assert holder.stdout.readline().strip() == b"True"
        assert not lock.is_free()
        holder.kill()
    assert lock.is_free()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["lock", "."])
def test_a_lock_and_the_flock_of_the_released_version_exclude_each_other(tmp_path, name):
    lock = folder_lock(tmp_path) if name == "." else FileLock(tmp_path / name)
    (tmp_path / "lock").touch()
    theirs = os.open(tmp_path / name, os.O_RDONLY)
    fcntl.flock(theirs, fcntl.LOCK_EX)
    assert not lock.acquire()
    fcntl.flock(theirs, fcntl.LOCK_UN)
    with lock.held(), pytest.raises(BlockingIOError):
        fcntl.flock(theirs, fcntl.LOCK_EX | fcntl.LOCK_NB)
    os.close(theirs)


def test_a_wait_is_announced_and_ends_with_a_release_or_a_cancel(tmp_path):
    first, second, stop = FileLock(tmp_path / "lock"), FileLock(tmp_path / "lock"), Cancellation()
    first.acquire()
    with second.held(stop, on_wait=first.release):
        with pytest.raises(Canceled), first.held(stop, on_wait=stop.cancel):
            pass
        assert not first.is_free()
