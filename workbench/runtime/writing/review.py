"""This module shows what a held load would do. The embedded DuckDB compares its rows with the stored ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from planner.columns.column import Column
from planner.writes.load import Load
from workbench.base.errors import RunError

if TYPE_CHECKING:
    import pyarrow as pa

KINDS = ("new", "changed", "unchanged", "deleted")
_EXAMPLES = 5

Row = tuple[str | None, ...]
StoredRows = tuple[Sequence[Column], "pa.RecordBatchReader"]


@dataclass(frozen=True)
class HeldReview:
    target: str
    connection: str
    entity: str
    mode: str
    new: int
    changed: int
    unchanged: int
    deleted: int
    columns: tuple[str, ...]
    examples: dict[str, list[Row]]  # Each kind has rows as text. The kind "before" has what the changed rows were.
    digest: str  # This is a digest of the stored rows that the load was compared with.


def verify(review: HeldReview, stored: StoredRows | None) -> None:
    with _Comparison(stored) as comparison:
        if comparison.digest() != review.digest:
            message = f"'{review.entity}' has changed since this run was held, so a commit would not do what was shown"
            raise RunError(message, "Reject this run, and hold another.", review.target)


def review(operator: str, load: Load, arriving: pa.RecordBatchReader, stored: StoredRows | None) -> HeldReview:
    with _Comparison(stored) as comparison:
        comparison.receive("arriving", load.values, arriving)
        kinds = comparison.kinds(load)
        new, changed, unchanged, deleted = (comparison.value(f"SELECT count(*) FROM ({kinds[k]})") for k in KINDS)
        examples = {
            kind: comparison.session.fetch(f"SELECT COLUMNS(*)::VARCHAR FROM ({query} LIMIT {_EXAMPLES})")
            for kind, query in kinds.items()
        }
        names = tuple(field.target.name for field in load.fields)
        subject = (operator, load.connection, load.entity, load.mode)
        return HeldReview(*subject, new, changed, unchanged, deleted, names, examples, comparison.digest())


class _Comparison:
    """A comparison of rows. Its SQL names only numbered columns, so none of a user's text is in it."""

    def __init__(self, stored: StoredRows | None) -> None:
        from workbench.plugin.embedded import connect_embedded
        from workbench.plugin.embedded.session import DuckDbSession

        self.session = DuckDbSession(connect_embedded())
        self.stored = list(stored[0]) if stored else []
        if stored:
            self.receive("stored", *stored)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.session.close()

    def receive(self, table: str, columns: Sequence[Column], rows: pa.RecordBatchReader) -> None:
        self.session.load_temporary(table, [column.renamed(f"c{at}") for at, column in enumerate(columns)], rows)

    def value(self, query: str) -> int:
        return int(self.session.fetch(query)[0][0] or 0)

    def digest(self) -> str:
        query = "SELECT sum(md5_number_lower(to_json(stored)::VARCHAR)) FROM stored"
        return str(self.value(query) if self.stored else 0)

    def kinds(self, load: Load) -> dict[str, str]:
        """Returns a query for the rows of each kind."""
        place = {column: f"c{at}" for at, column in enumerate(load.values)}
        names = [place[field.column] for field in load.fields]
        key = [place[field.column] for field in load.fields if field.target.name in _key(load)]
        self._define_sides(load, place, key)
        listed = ", ".join(names)
        if not key or load.mode == "append":
            new, old = f"SELECT {listed} FROM new", f"SELECT {listed} FROM old"
            nothing = f"{new} WHERE false"
            return {
                "new": f"{new} EXCEPT ALL {old}",
                "changed": nothing,
                "before": nothing,
                "unchanged": f"{new} INTERSECT ALL {old}",
                "deleted": f"{old} EXCEPT ALL {new}",
            }
        same = " AND ".join(f"new.{name} = old.{name}" for name in key)
        differs = " OR ".join(f"new.{name} IS DISTINCT FROM old.{name}" for name in names)
        is_recent = _is_recent(load, place)
        is_change = f"(old.marked OR {differs}) AND (new.begins < old.begins) IS NOT true AND {is_recent}"
        gone = f"EXISTS (FROM new WHERE {same} AND new.deleted AND {is_recent})"
        if load.mode == "overwrite" or load.merge.missing != "keep":
            gone += f" OR NOT EXISTS (FROM new WHERE {same})"

        def rows(side: str, source: str) -> str:
            order = ", ".join(f"{side}.{name}" for name in key)
            return f"SELECT {', '.join(f'{side}.{name}' for name in names)} FROM {source} ORDER BY {order}"

        return {
            "new": rows("new", f"new ANTI JOIN old ON {same} WHERE NOT new.deleted"),
            "changed": rows("new", f"new JOIN old ON {same} WHERE NOT new.deleted AND {is_change}"),
            "before": rows("old", f"new JOIN old ON {same} WHERE NOT new.deleted AND {is_change}"),
            "unchanged": rows("new", f"new JOIN old ON {same} WHERE NOT new.deleted AND NOT ({is_change})"),
            "deleted": rows("old", f"old WHERE NOT old.marked AND ({gone})"),
        }

    def _define_sides(self, load: Load, place: dict[Column, str], key: list[str]) -> None:
        found = {column.name.casefold(): (f"c{at}", column.type) for at, column in enumerate(self.stored)}
        new, old = [], []
        for field in load.fields:
            name, type = place[field.column], field.column.type
            stored_name, stored_type = found.get(field.target.name.casefold(), ("NULL", type))
            alike = stored_type == type or (stored_type.is_numeric and type.is_numeric)
            as_text = "" if alike or (stored_type.is_temporal and type.is_temporal) else "::VARCHAR"
            new.append(f"{name}{as_text} AS {name}")
            old.append(f"{stored_name}{as_text} AS {name}")
        dated = load.merge.versioning if load.merge.versioning and load.merge.versioning.is_dated else None
        begins = place[dated.effective] if dated else "NULL"
        new += [f"{place[load.merge.deleted] if load.merge.deleted else 'false'} AS deleted", f"{begins} AS begins"]
        began = found.get(dated.valid_from.name.casefold()) if dated else None
        mark = found.get(load.merge.mark.name.casefold()) if load.merge.mark else None
        marked = f"coalesce({mark[0]}::VARCHAR NOT IN ('false', '0', 'N'), false)" if mark else "false"
        old += [f"{marked} AS marked", f"{began[0] if began else 'NULL'} AS begins"]
        order = ", ".join(f"{place[column]} DESC NULLS LAST" for column in load.merge.latest_by)
        partition = ", ".join([*key, *([begins] if dated else [])])
        latest = f"QUALIFY row_number() OVER (PARTITION BY {partition} ORDER BY {order}) = 1" if order else ""
        self.session.execute(f"CREATE TEMPORARY VIEW new AS SELECT {', '.join(new)} FROM arriving {latest}")
        source = "FROM stored" if self.stored else ""
        source += "" if self.stored and load.mode != "append" else " WHERE false"
        self.session.execute(f"CREATE TEMPORARY VIEW old AS SELECT {', '.join(old)} {source}")


def _is_recent(load: Load, place: dict[Column, str]) -> str:
    """Returns the condition under which `latest_by` lets a new row change the old one."""
    cases = ["WHEN new.begins > old.begins THEN true"]
    for stamp in load.merge.stored_order:
        name = next(place[field.column] for field in load.fields if field.target.name == stamp.target.name)
        as_number = "" if place[stamp.column] == name else "::DOUBLE"
        new, old = (f"{side}.{name}{as_number}" for side in ("new", "old"))
        cases.append(f"WHEN {new} IS DISTINCT FROM {old} THEN coalesce({new} > {old}, {old} IS NULL)")
    return f"CASE {' '.join(cases)} ELSE true END"


def _key(load: Load) -> tuple[str, ...]:
    filled = {field.target.name for field in load.fields}
    return load.key or (load.table.primary_key if filled.issuperset(load.table.primary_key) else ())
