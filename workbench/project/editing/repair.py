"""This module lets the user repair a file that holds text, but not YAML that can be read."""

import json
from contextlib import suppress
from pathlib import Path

from workbench.base.errors import DefinitionError, WorkbenchError
from workbench.project.document import Document


def unreadable_file(error: WorkbenchError) -> Path | None:
    """Returns the file whose YAML the error is about, if its text can be edited without loss."""
    found = error.diagnostics[0]
    if found.file and found.line:
        with suppress(OSError, UnicodeDecodeError):
            try:
                Document.parse(text_of(path := Path(found.file).absolute()), path)
            except DefinitionError:
                return path
    return None


def text_of(path: Path) -> str:
    content = path.read_bytes()
    return content.decode(json.detect_encoding(content))
