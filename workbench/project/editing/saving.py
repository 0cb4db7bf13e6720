"""This module turns edited data into a file's bytes, and puts them in place in one step."""

import json

from workbench.base.durable import replace_file
from workbench.base.errors import DefinitionError, RunError
from workbench.project.document import Document, shown_path
from workbench.project.editing.patching import patched
from workbench.project.editing.requests import Data


def rewritten(document: Document, data: Data) -> Document:
    """Returns the document with the least change that makes it hold `data`. It is read back before it is trusted."""
    if repr(data) == repr(document.data):
        return document
    if document.is_sql:
        raise RunError(f"{shown_path(document.path)} is a SQL file, which is edited as text")
    newline = "\r\n" if "\r\n" in document.text else "\n"
    for careful in (False, True):
        text = patched(document.text.replace("\r\n", "\n"), document.data, data, careful).replace("\n", newline)
        try:
            result = Document.parse(text, document.path)
        except DefinitionError:
            continue
        if repr(result.data) == repr(data) or (careful and result.data == data):
            return result
    raise RunError(f"{shown_path(document.path)} would not read back as it was edited, so it is left as it is")


def save(document: Document) -> None:
    """Writes the document in the encoding that its file has."""
    try:
        encoding = json.detect_encoding(document.path.read_bytes()) if document.path.exists() else "utf-8"
        replace_file(document.path, document.text.encode(encoding))
    except OSError as error:
        raise RunError(f"cannot save {shown_path(document.path)}: {error.strerror}") from None
