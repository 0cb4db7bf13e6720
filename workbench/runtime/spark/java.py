"""This module finds the Java that Spark runs on, without starting it."""

import os
import re
import shutil
import sys
from pathlib import Path

OLDEST_JAVA = 17
HOW_TO_GET_JAVA = (
    f"Install Java {OLDEST_JAVA} or later (`apt install default-jre-headless`, `brew install openjdk@17` or "
    "`conda install -c conda-forge openjdk=17`), and put it on PATH or in JAVA_HOME."
)


def find_java() -> Path | None:
    """Returns Java's home: from JAVA_HOME, from PATH, or where conda puts it in this environment."""
    on_path = shutil.which("java")
    homes = (os.environ.get("JAVA_HOME"), on_path and Path(on_path).resolve().parent.parent, f"{sys.prefix}/lib/jvm")
    return next((Path(home) for home in homes if home and java_version(Path(home)) >= OLDEST_JAVA), None)


def spark_submit(spark_home: str) -> str:
    return str(Path(spark_home, "bin", "spark-submit.cmd" if sys.platform == "win32" else "spark-submit"))


def java_version(home: Path) -> int:
    if not ((home / "release").is_file() and shutil.which("java", path=home / "bin")):
        return 0
    found = re.search(r'^JAVA_VERSION="(\d+)', (home / "release").read_text(encoding="utf-8"), re.M)
    return int(found[1]) if found else 0
