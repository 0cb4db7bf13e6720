"""Where things are in a workspace's folder."""

from pathlib import Path
from typing import Literal

from planner.diagnostics import Diagnostic
from workbench.errors import DefinitionError

Kind = Literal["flow", "pipeline", "feed"]

FORMAT = 1
SETTINGS_FILE = "workbench.yaml"
STATE_FOLDER = ".workbench"
FOLDERS: dict[Kind, str] = {"flow": "flows", "pipeline": "pipelines", "feed": "feeds"}
ENDINGS = (".yaml", ".yml")


def find_root(start: Path) -> Path:
    """The workspace that `start` is in."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if (folder / SETTINGS_FILE).is_file():
            return folder
    return start


def definition_files(folder: Path) -> list[Path]:
    found = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in found if path.suffix in ENDINGS and not path.name.startswith("."))


def state_folder(root: Path) -> Path:
    """History and caches hold samples and SQL, so they are the user's alone, and never committed."""
    folder = root / STATE_FOLDER
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        if not (folder / ".gitignore").exists():
            folder.chmod(0o700)
            (folder / ".gitignore").write_text("*\n")
    except OSError as error:
        message = f"cannot keep history and caches here: {error.strerror}"
        raise DefinitionError(Diagnostic(message, "Make the folder writable.", file=str(folder))) from None
    return folder
