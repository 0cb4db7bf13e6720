"""Imports on several threads, each case in an interpreter of its own."""

import subprocess
import sys
import textwrap


def python(folder, script, **modules):
    for name, text in modules.items():
        (folder / name).mkdir()
        for file, code in text.items():
            (folder / name / f"{file}.py").write_text(textwrap.dedent(code))
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def test_a_module_may_wait_for_a_thread_that_imports(tmp_path):
    job = """
        import threading
        (worker := threading.Thread(target=lambda: print(__import__("job.part").part.NAME))).start()
        worker.join()
    """
    modules = {"__init__": "", "run": job, "part": "NAME = 'part'"}
    done = python(tmp_path, "import workbench, job.run", job=modules)
    assert (done.stdout, done.stderr) == ("part\n", "")


def test_the_libraries_may_all_be_imported_at_once(tmp_path):
    script = """
        import sys, workbench
        from concurrent.futures import ThreadPoolExecutor
        from importlib import import_module
        sys.setswitchinterval(1e-5)
        names = "pyspark.errors pyspark.sql.types pyspark pyspark.errors.exceptions.captured pyarrow.compute pyarrow"
        print(len(list(ThreadPoolExecutor(8).map(import_module, names.split()))))
    """
    done = python(tmp_path, script)
    assert (done.stdout, done.stderr) == ("6\n", "")
