"""This module appends to a single file by writing it anew in its own style, so that it changes in one step."""

from pathlib import Path
from pkgutil import resolve_name

from planner.columns.column import Column
from planner.formats import AS_JSON, JSON_TEXT, FileFormat, Reading
from planner.types import STRING
from workbench.base.cancellation import Cancellation
from workbench.connectors.files.stores.base import Store
from workbench.formats.inference.inferrer import InferredFile, SchemaInferrer
from workbench.formats.scanning.table import FileTable
from workbench.formats.schema import BadFile
from workbench.formats.writing import write
from workbench.plugin.embedded import connect_embedded, stream
from workbench.plugin.files import StoredFile


def append(store: Store, old: StoredFile, new: Path, format: FileFormat) -> Path:
    """Matches columns by name. The cells of a text format are copied as text, so that none is reformatted."""
    textual = format.plugin.is_text and not format.plugin.has_types
    whole = format.model_copy(update={"infer": not textual})
    reading = Reading(whole.model_copy(update={"empty_rows": "keep", "skip": 0}))
    inferrer, added = SchemaInferrer(new.parent / "schemas"), StoredFile(new.name, new.stat().st_size, 0)
    keeps_blanks = not (textual and format.header)  # Elsewhere a blank row cannot be told from a row of nulls.
    as_read = Reading(whole.model_copy(update={"empty_rows": "keep"}) if keeps_blanks else whole)
    files = [inferrer.infer(old, as_read, store.content(old.path)), inferrer.infer(added, reading, new)]
    format = as_stored(files[0], format).model_copy(update={"decimal": None, "date_order": None})  # All is text now.
    source = FileTable(files, reading, base=old.path.rpartition("/")[0])
    found = source.table(0).columns
    columns = [Column(c.name, STRING, native=JSON_TEXT) if c.from_json else Column(c.name, c.type) for c in found]
    both = new.with_name(new.name + ".both")
    with connect_embedded() as duck:
        source.attach(duck, "rows", [c.renamed(c.name + AS_JSON) if c.native else c for c in columns])
        write(both, columns, stream(duck, 'SELECT * FROM "rows"', columns, Cancellation()), format)
    return both


def as_stored(file: InferredFile, format: FileFormat) -> FileFormat:
    """Returns the format in which a file can be written again with its own encoding, delimiter and notation."""
    schema = file.schema
    if schema.has_more:
        fix = "Write to a folder, or to a file of its own."
        raise BadFile(file.name, "holds more than a table, such as a title or other sheets, which would be lost", fix)
    kept = {"encoding": schema.encoding}
    if format.plugin.stored_options:
        kept |= resolve_name(format.plugin.stored_options)(schema)
    return format.model_copy(update={key: value for key, value in kept.items() if value})
