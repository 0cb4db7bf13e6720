"""These tests give the code Windows' name for its platform. They check its decisions, not Windows' behaviour."""

from types import SimpleNamespace

import pytest

from workbench.base import processes
from workbench.base.errors import RunError


@pytest.fixture(autouse=True)
def _on_windows(monkeypatch):
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32"))


@pytest.mark.parametrize("value", ["a&b", 'a"b', "%PATH%", "a\nb", "a|b"])
@pytest.mark.parametrize("program", ["load.bat", "LOAD.CMD", "load.cmd. "])
def test_a_batch_file_gets_no_argument_that_it_would_read_as_code(tmp_path, program, value):
    with pytest.raises(RunError, match="is a batch file"):
        processes.command_line([program, value], tmp_path)
    assert processes.command_line(["load.exe", value], tmp_path) == ["load.exe", value]


def test_a_relative_program_is_found_from_the_steps_folder(tmp_path):
    assert processes.command_line(["bin/load.bat", "a b"], tmp_path) == [str(tmp_path / "bin/load.bat"), "a b"]


def test_a_script_is_refused_without_a_posix_shell(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RunError, match="no `sh` on PATH"):
        processes.posix_shell()
