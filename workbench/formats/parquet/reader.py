"""This module reads Parquet. It checks that the counts agree, and copies the columns that DuckDB would misread."""

import re
from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from planner.diagnostics import Problem
from planner.types import STRING
from workbench.base.cancellation import Cancellation
from workbench.formats.inference.combining import widens
from workbench.formats.limits import check_expansion
from workbench.formats.schema import FileSchema, ReadRequest
from workbench.formats.tables.arrow_table import columns_of, copy_batches, naming_damage
from workbench.formats.tables.arrow_values import duration_text, field_names, spark_type
from workbench.formats.tables.old_dates import is_julian, refuse_old_dates

_BATCH = 65_536
# A page's header starts with its type and two sizes, as Thrift's integers. A fourth integer is its checksum.
_WITH_CHECKSUM = re.compile(rb"(?:\x15[\x80-\xff]*[\x00-\x7f]){4}")


def infer_schema(request: ReadRequest) -> FileSchema:
    with naming_damage(request.name, "parquet"), closing(ParquetFile(request.path)) as file:
        fields, wanted = columns_of(request, file.schema)
        if request.format.old_dates == "checked":
            file.check_calendar(wanted)
        is_as_stored = all(widens(spark_type(file.schema[at].type), fields[at].type) for at in wanted)
        if is_as_stored and [field.name for field in fields] == file.schema.names and file.suits_duckdb(wanted):
            file.verify_checksums(wanted)
            return FileSchema(fields, file.rows)
        return copy_batches(request, fields, file.batches(wanted))


def check_pages(name: str, path: Path, cancellation: Cancellation) -> None:
    """Names a damaged Parquet file after DuckDB has failed, since inference often reads only the footer."""
    with naming_damage(name, "parquet"), pq.ParquetFile(path, page_checksum_verification=True) as file:
        for _ in file.iter_batches(_BATCH):
            cancellation.check()


class ParquetFile:
    def __init__(self, path: Path) -> None:
        self._path, self._file = path, _opened(path, "us")
        metadata = self._file.metadata
        self._groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
        self._own = self._file.schema_arrow
        owners = [at for at, field in enumerate(self._own) for _ in range(_leaves(field.type))]
        self._leaves = list(zip(owners, metadata.schema, strict=True))
        self._intervals = {
            at for at, leaf in self._leaves if leaf.converted_type == "INTERVAL" and self._own[at].type == pa.binary(12)
        }
        self.schema = pa.schema(
            field.with_type(pa.string()) if at in self._intervals else field for at, field in enumerate(self._own)
        )
        self.rows = sum(group.num_rows for group in self._groups)  # Some writers leave the footer's own count at 0.
        self._check_counts()
        check_expansion(sum(group.total_byte_size for group in self._groups), path.stat().st_size)

    def close(self) -> None:
        self._file.close()

    def suits_duckdb(self, wanted: Collection[int]) -> bool:
        """Returns whether DuckDB reads the columns at these positions exactly."""
        leaves = [(number, leaf) for number, (at, leaf) in enumerate(self._leaves) if at in wanted]
        fixed = [(number, leaf) for number, leaf in leaves if leaf.physical_type == "FIXED_LEN_BYTE_ARRAY"]
        return (
            self.rows == self._file.metadata.num_rows
            and all(_duckdb_reads(self._own[at].type) for at in wanted)
            and not any(leaf.converted_type == "INTERVAL" for _, leaf in fixed)
            and not any("BYTE_STREAM_SPLIT" in each.column(at).encodings for at, _ in fixed for each in self._groups)
            and self._has_whole_microseconds(wanted)
        )

    def verify_checksums(self, wanted: Collection[int]) -> None:
        """DuckDB ignores checksums, so Arrow reads the file once if its pages have them."""
        group = next((each for each in self._groups if each.num_rows and each.num_columns), None)
        if group is None or not wanted:
            return
        starts = filter(None, (group.column(0).dictionary_page_offset, group.column(0).data_page_offset))
        with pa.OSFile(str(self._path)) as file:
            if not any(_WITH_CHECKSUM.match(file.read_at(24, start)) for start in starts):
                return
        try:
            for _ in self._read(self._file, wanted):
                pass
        except (pa.ArrowException, OSError) as error:
            if "checksum" in str(error):  # DuckDB reads some whole files that Arrow cannot.
                raise

    def check_calendar(self, wanted: Collection[int]) -> None:
        stored = self._file.metadata.metadata or {}
        metadata = {key.decode(errors="replace"): value[:20].decode(errors="replace") for key, value in stored.items()}
        is_from_java = (self._file.metadata.created_by or "").startswith("parquet-mr")
        if is_from_java and " hive_schema {" in repr(self._file.schema):  # An early Hive leaves no other trace.
            metadata.setdefault("writer.date.proleptic", "false")
        if not (is_julian(metadata) or is_julian(metadata, is_int96=True)):
            return
        dated = {
            at
            for at, leaf in self._leaves
            if (is_int96 := leaf.physical_type == "INT96") or leaf.logical_type.type in ("DATE", "TIMESTAMP")
            if at in wanted and is_julian(metadata, is_int96)
        }
        for batch in self._read(self._file, dated) if dated else ():
            for name, values in zip(batch.schema.names, batch.columns, strict=True):
                refuse_old_dates(name, values)

    def batches(self, wanted: Collection[int]) -> Iterator[list[pa.Array]]:
        """Yields all columns. INT96 timestamps with nanoseconds come as text, which alone holds them in any year."""
        old, rows = self._int96(wanted), 0
        for batch, finer in self._in_both_units(range(len(self._own)), old):
            columns = batch.columns
            for at, nanoseconds in zip(old, finer.columns if finer else (), strict=True):
                columns[at] = _with_nanoseconds(columns[at], nanoseconds, self._own[at].name)
            for at in self._intervals:
                columns[at] = pa.array([each and duration_text(each) for each in columns[at].to_pylist()], pa.string())
            rows += len(batch)
            yield columns
        if rows != self.rows:
            raise ValueError(f"its row groups count {self.rows:,} rows, but hold {rows:,}")

    def _check_counts(self) -> None:
        if self._file.metadata.num_rows > self.rows:
            raise ValueError(f"its footer counts {self._file.metadata.num_rows:,} rows, but it holds {self.rows:,}")
        flat = next((number for number, (_, leaf) in enumerate(self._leaves) if not leaf.max_repetition_level), None)
        for group in self._groups if self._leaves else ():
            values = group.column(flat or 0).num_values
            if values != group.num_rows and (flat is not None or not group.num_rows):
                raise ValueError(f"a row group counts {group.num_rows:,} rows, but holds {values:,} values")

    def _int96(self, wanted: Collection[int]) -> list[int]:
        return sorted({at for at, leaf in self._leaves if at in wanted and leaf.physical_type == "INT96"})

    def _has_whole_microseconds(self, wanted: Collection[int]) -> bool:
        """pandas, Hive and Impala store nanoseconds, though their values seldom have any."""
        fine = [at for at in wanted if getattr(self._own[at].type, "unit", "") == "ns"]
        for batch in self._read(self._file, fine) if fine else ():
            if any(_in_microseconds(values) is None for values in batch.columns):
                return False
        old = self._int96(wanted)
        return not any(
            any(map(_is_finer, batch.columns, finer.columns))
            for batch, finer in (self._in_both_units(old, old) if old else ())
        )

    def _in_both_units(self, columns: Collection[int], old: Collection[int]) -> Iterator[tuple[pa.RecordBatch, ...]]:
        """Yields batches with INT96 in microseconds, each with the INT96 columns once more in nanoseconds."""
        if not old:
            yield from ((batch, None) for batch in self._read(self._file, columns))
            return
        with _opened(self._path, "ns") as finer:
            yield from zip(self._read(self._file, columns), self._read(finer, old), strict=True)

    def _read(self, file: pq.ParquetFile, columns: Collection[int]) -> Iterator[pa.RecordBatch]:
        """Columns go by their positions, since a name may hold a dot or come twice."""
        leaves = [number for number, (at, _) in enumerate(self._leaves) if at in columns]
        for group in range(len(self._groups)):  # A nested column cannot be read across groups in one batch.
            yield from file.reader.iter_batches(_BATCH, [group], column_indices=leaves)


def _opened(path: Path, int96_unit: str) -> pq.ParquetFile:
    return pq.ParquetFile(
        path, coerce_int96_timestamp_unit=int96_unit, arrow_extensions_enabled=True, page_checksum_verification=True
    )


def _children(type: pa.DataType) -> list[pa.DataType]:
    type = getattr(type, "storage_type", type)
    return [type.field(at).type for at in range(type.num_fields)]


def _leaves(type: pa.DataType) -> int:
    return sum(map(_leaves, _children(type))) or 1


def _duckdb_reads(type: pa.DataType, nested: bool = False) -> bool:
    if pa.types.is_decimal(type):
        return spark_type(type) != STRING
    if pa.types.is_timestamp(type):
        return not nested or type.unit != "ns"
    if pa.types.is_time(type) or pa.types.is_duration(type):
        return False
    if pa.types.is_struct(type) and field_names(type) != type.names:
        return False
    return all(_duckdb_reads(child, nested=True) for child in _children(type))


def _in_microseconds(times: pa.Array) -> pa.Array | None:
    try:
        return times.cast(pa.timestamp("us", times.type.tz))
    except pa.ArrowInvalid:
        return None


def _counts(times: pa.Array) -> Any:
    """Returns a NumPy array of the numbers that the times are stored as."""
    return times.view(pa.int64()).fill_null(0).to_numpy()


def _rest(microseconds: pa.Array, nanoseconds: pa.Array) -> Any:
    """Outside the years 1677 to 2262 both sides overflow alike, so their difference is still right."""
    return _counts(nanoseconds) - _counts(microseconds) * 1000


def _is_finer(microseconds: pa.Array, nanoseconds: pa.Array) -> bool:
    """Returns whether some timestamp, at any depth of the values, has a part of a microsecond."""
    type = microseconds.type
    if pa.types.is_timestamp(type):
        is_same = type == nanoseconds.type or microseconds == _in_microseconds(nanoseconds)
        return not is_same and bool(_rest(microseconds, nanoseconds).any())
    if pa.types.is_map(type):
        return _is_finer(*(each.view(pa.list_(each.type.field(0))) for each in (microseconds, nanoseconds)))
    if pa.types.is_struct(type):
        return any(map(_is_finer, microseconds.flatten(), nanoseconds.flatten()))
    return pa.types.is_nested(type) and _is_finer(microseconds.flatten(), nanoseconds.flatten())


def _with_nanoseconds(microseconds: pa.Array, nanoseconds: pa.Array, name: str) -> pa.Array:
    import pyarrow.compute as pc

    if not _is_finer(microseconds, nanoseconds):
        return microseconds
    if not pa.types.is_timestamp(microseconds.type):
        raise Problem(f"column '{name}' holds a timestamp that is finer than a microsecond", "Exclude the column.")
    rest = pa.array(_rest(microseconds, nanoseconds))
    digits = pc.if_else(pc.equal(rest, 0), "", pc.utf8_lpad(rest.cast(pa.string()), 3, "0"))
    return pc.binary_join_element_wise(microseconds.cast(pa.string()), digits, "")
