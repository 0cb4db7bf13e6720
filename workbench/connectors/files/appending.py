"""Adds rows to a single file, which is written anew so that it changes in one step."""

from pathlib import Path

from planner.columns.column import Column
from planner.formats import FileFormat, Reading
from workbench.cancellation import Cancellation
from workbench.connectors.duckdb import connect_embedded, stream
from workbench.connectors.files.source import Source
from workbench.connectors.files.stores import File, LocalStore, Store
from workbench.connectors.files.survey import BadFile
from workbench.connectors.files.surveyor import Surveyor
from workbench.connectors.files.writers import write


def append(store: Store, old: File, new: Path, format: FileFormat) -> Path:
    """Columns meet by name. Cells of a text format are carried over as text, so that none is spelt differently."""
    textual = format.type in ("csv", "tsv", "xml")
    reading = Reading(
        format.model_copy(update={"infer": not textual, "footer": format.footer or 0, "empty_rows": "keep"})
    )
    surveyor, beside = Surveyor(new.parent / "surveys"), LocalStore(new.parent)
    added = beside.stat(new.name)
    assert added
    files = [surveyor.survey(store, old, reading), surveyor.survey(beside, added, reading)]
    if files[0].survey.has_more:
        fix = "Append to a folder, or to a file of its own."
        raise BadFile(old.path, "holds more than a table, such as a title or other sheets, which would be lost", fix)
    format = format.model_copy(update={"encoding": files[0].survey.encoding or format.encoding})
    if format.type in ("csv", "tsv") and (dialect := files[0].survey.dialect):
        format = format.model_copy(update={"delimiter": dialect.delimiter, "decimal": None, "date_order": None})
    source = Source(files, reading, base=old.path.rpartition("/")[0])
    columns = [Column(column.name, column.type) for column in source.table(0).columns]
    both = new.with_name(new.name + ".both")
    with connect_embedded() as duck:
        source.attach(duck, "rows", columns)
        write(both, columns, stream(duck, 'SELECT * FROM "rows"', columns, Cancellation()), format)
    return both
