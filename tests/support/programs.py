"""Installs programs into a cache, with no conda and no root. `python -m tests.support.programs SPEC` prints where."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock


def cache_folder() -> Path:
    if folder := os.environ.get("WORKBENCH_PROGRAMS"):
        return Path(folder)
    if os.geteuid() == 0:  # servers refuse to run as root, and no other user can enter root's home
        return Path("/var/cache/flow-workbench")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "flow-workbench"


def from_conda_forge(*specs: str) -> Path:
    """The prefix that holds these packages, such as `openjdk=17`. Its programs are in bin/."""

    async def install(prefix: Path) -> None:
        import rattler

        downloads = cache_folder() / "downloads"
        records = await rattler.solve(
            ["conda-forge"],
            specs,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False, execute_link_scripts=False)

    return _cached(specs, lambda prefix: asyncio.run(install(prefix)))


def from_debian(*packages: str) -> Path:
    """Unpacks the system's own packages, and those of their dependencies that it lacks. Programs are in usr/."""

    def install(prefix: Path) -> None:
        state = prefix / "apt"
        for folder in ("lists", "archives"):
            (state / folder / "partial").mkdir(parents=True)
        options = [f"-oDir::State::lists={state}/lists", f"-oDir::Cache={state}", "-oDebug::NoLocking=1", "-qq"]
        subprocess.run(["apt-get", *options, "update"], check=True, stdout=sys.stderr)
        download = ["install", "--download-only", "--reinstall", "--no-install-recommends", *packages]
        subprocess.run(["apt-get", *options, *download], check=True, stdout=sys.stderr)
        for archive in state.glob("archives/*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, prefix], check=True)
        shutil.rmtree(state)

    return _cached(packages, install)


def from_npm(package: str, node: Path) -> Path:
    """Installs a package with the npm of a Node.js prefix, and runs none of its scripts. It is in node_modules/."""

    def install(prefix: Path) -> None:
        quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]
        command = [node / "bin/npm", "install", f"--prefix={prefix}", *quiet, package]
        path = f"{node}/bin{os.pathsep}{os.environ['PATH']}"
        subprocess.run(command, check=True, stdout=sys.stderr, env=os.environ | {"PATH": path})

    return _cached((package,), install)


def _cached(specs: tuple[str, ...], install: Callable[[Path], None]) -> Path:
    prefix = cache_folder() / re.sub(r"[^\w.]+", "-", "-".join(specs))
    complete = prefix / ".complete"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not complete.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            print(f"Installing {' '.join(specs)} into {prefix}", file=sys.stderr)
            install(prefix)
            complete.touch()
    return prefix


if __name__ == "__main__":
    print(from_conda_forge(*sys.argv[1:]))
