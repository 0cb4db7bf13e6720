"""This module reads ORC files, stripe by stripe."""

from collections.abc import Collection

import pyarrow as pa
from pyarrow.orc import ORCFile

from workbench.formats.schema import BadFile, FileSchema, ReadRequest
from workbench.formats.tables.arrow_table import columns_of, copy_batches, naming_damage


def infer_schema(request: ReadRequest) -> FileSchema:
    with naming_damage(request.name, "orc"):
        file = ORCFile(str(request.path))
        if file.nstripes and not file.schema:
            raise BadFile(request.name, f"is in version {file.file_version} of ORC, which cannot be read")
        fields, wanted = columns_of(request, file.schema)
        stripes = (_stripe(request, file, number, wanted) for number in range(file.nstripes))
        found = copy_batches(request, fields, stripes, is_julian=file.writer == "ORC_JAVA")
        if found.rows != file.nrows:
            raise ValueError(f"its footer counts {file.nrows:,} rows, but it holds {found.rows:,}")
        return found


def _stripe(request: ReadRequest, file: ORCFile, number: int, wanted: Collection[int]) -> list[pa.Array]:
    """Reads only the wanted columns, so that one which Arrow refuses can be excluded."""
    try:
        batch = file.read_stripe(number, sorted(wanted) or None)
    except pa.ArrowInvalid as error:
        if "out of range" not in str(error):
            raise
        if len(wanted) > 1:
            for at in wanted:
                _stripe(request, file, number, [at])
        message = f"column '{file.schema[min(wanted)].name}' holds a timestamp outside the years 1677 to 2262"
        raise BadFile(
            request.name, f"{message}, which cannot be read from ORC", "Exclude it, or use Parquet."
        ) from None
    columns = dict(zip(sorted(wanted), batch.columns, strict=False))
    return [columns.get(at, pa.nulls(len(batch))) for at in range(len(file.schema))]
