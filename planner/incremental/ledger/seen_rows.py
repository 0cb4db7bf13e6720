"""This module stores the rows that runs have seen in the ledger, so that a later run skips them.

They are stored in packs, each one row of the ledger. A pack's value is a list of `,identity#digest;`, the latest first.
Beside the packs stand checksums of the rows that were read, by which a later run can tell that it need not read them
again. Both are one more Write to each target's connection, so they commit with the rows themselves.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from planner.columns.column import Column
from planner.dialects.duckdb import DUCKDB
from planner.expressions.build import aggregate, call, cast, literal
from planner.expressions.logic import TRUE, all_of, any_of
from planner.expressions.nodes import Expr, Ref
from planner.facts import Entity, SystemOf
from planner.formats import Reading
from planner.incremental.reading.row_versions import RowVersioning
from planner.incremental.state import IncrementalState, LedgerOf, checksums_stream, rows_file, rows_stream
from planner.operators.computing import Grouping, column_for
from planner.operators.context import Context
from planner.relations import Filter, Join, JoinKind, Project, Relation, Scan, SetOperation, Values, Write, select
from planner.sql.expressions.render import to_sql
from planner.types import BIGINT, INT, STRING
from planner.writes import sql
from planner.writes.ledger import FORMAT, KEY, LedgerSql, ledger_load, stream_key
from planner.writes.load import LedgerChange, LedgerEntry, MergeOptions


@dataclass(frozen=True)
class SeenRows:
    """The rows of one stream that one ledger remembers."""

    context: Context
    connection: str
    table: str  # This lake table holds the ledger, if the connection has none of its own.
    state: IncrementalState
    since: int | None = None  # The packs below this position are not needed, and are not read.

    @property
    def is_empty(self) -> bool:
        return not (self.state.table and self.state.watermark)

    @property
    def is_format_1(self) -> bool:
        """In format 1 the ledger has a row for each remembered row, without a digest."""
        return bool(self.state.watermark and not self.state.watermark.identity and not self.is_empty)

    def joined(self, rows: Relation, how: JoinKind, versions: RowVersioning, compares: Expr | None) -> Join:
        """Joins marked rows with what is remembered of them. Where `compares` holds, the digests must agree too."""
        stored, name = self._stored(), self.context.name
        item, value, _ = map(Ref, stored.columns)
        if self.is_format_1:
            return Join(rows, stored, how, call("=", Ref(versions.old_identity), item), operator=name)
        beginning = call("concat", literal(","), Ref(versions.identity), literal("#"))
        found = call("instr", value, beginning)
        conditions = [call("=", Ref(versions.pack), item), call(">", found, literal(0))]
        if versions.order and (floor := self.state.floor()) is not None:  # A new file may repeat an old row.
            conditions.append(call("coalesce", call(">=", Ref(versions.position), literal(floor, BIGINT)), TRUE))
        if compares and versions.content:
            is_latest = call("=", call("instr", value, _token(versions)), found)
            is_exempt = call("not", call("coalesce", compares, literal(False)))
            conditions.append(any_of([is_exempt, call("isnull", Ref(versions.digest)), is_latest]))
        return Join(rows, stored, how, all_of(conditions), operator=name)

    def packs(self, stream: str, rows: Relation, versions: RowVersioning) -> Project:
        """Returns the ledger's rows for the packs that these marked rows belong in, with what those held before."""
        grouping, name = Grouping(), self.context.name
        item: Expr = Ref(grouping.key(Ref(versions.pack)))
        value = grouping.after(aggregate("listagg", _token(versions), literal("")))
        highest = grouping.after(aggregate("max", Ref(versions.position)))
        packs: Relation = grouping.over(rows, name)
        if not (self.is_empty or self.is_format_1):
            stored = self._stored()
            packs = Join(packs, stored, "left", call("=", item, Ref(stored.columns[0])), operator=name)
            value = call("concat", value, call("coalesce", Ref(packs.columns[-2]), literal("")))
            highest = call("greatest", highest, Ref(packs.columns[-1]))
        return self._ledger_rows(packs, rows_stream(stream), item, value, highest)

    def checksum(self, stream: str, rows: Relation, position: Column, number: Expr, run: str) -> Project:
        """Returns the ledger's row for the count and the sum of `number` over these rows, if there are any."""
        grouping, name = Grouping(), self.context.name
        measures = [*checksum_of(number), aggregate("min", Ref(position)), aggregate("max", Ref(position))]
        values = [grouping.after(measure) for measure in measures]
        placed = grouping.over(Filter(rows, call("isnotnull", Ref(position)), operator=name), name)
        found = Filter(placed, call(">", values[0], literal(0)), operator=name)
        text = call("concat_ws", literal(" "), *(cast(value, STRING) for value in values))
        return self._ledger_rows(found, checksums_stream(stream), literal(run), text, values[-1])

    def copy(self, stream: str) -> Project:
        """Returns the remembered rows, for the ledger of a connection that catches up."""
        nothing = (Column("item", STRING), Column("value", STRING), Column("position", BIGINT))
        stored = Values(nothing, (), operator=self.context.name) if self.is_empty else self._stored()
        return self._ledger_rows(stored, rows_stream(stream), *map(Ref, stored.columns))

    def write(
        self,
        stream: str,
        parts: Sequence[Project],
        entries: Sequence[LedgerEntry],
        floor: int | None,
        keeps: Sequence[str],
        leaves_out: Sequence[str] = (),
    ) -> Write:
        """Merges the parts into the ledger. Of its other rows, only those in `keeps` from `floor` up stay."""
        context, connection = self.context, self.connection
        dialect = context.facts[SystemOf(connection)].dialect
        load = ledger_load(connection, dialect, context.facts[LedgerOf(connection)] if dialect else None)
        ledger = LedgerSql(load.table.path, dialect or DUCKDB)
        streams = (rows_stream(stream), checksums_stream(stream))
        expired = sql.any_of(ledger.below(each, floor) if each in keeps else ledger.in_stream(each) for each in streams)
        load = replace(
            load,
            entity=load.entity if dialect else rows_file(stream, self.table),
            options=MergeOptions("merge", KEY, to_sql(expired, dialect or DUCKDB), allow_empty=True, missing="delete"),
            ledger=LedgerChange(tuple(entries), is_ledger=True, leaves_out=tuple(leaves_out)),
        )
        output = tuple(replace(column.fresh(), nullable=True) for column in parts[0].columns)
        rows = parts[0] if len(parts) == 1 else SetOperation(tuple(parts), output, "union", True, operator=context.name)
        written = Project(rows, tuple(zip(load.columns, map(Ref, rows.columns), strict=True)), operator=context.name)
        return Write(written, load, operator=context.name)

    def _ledger_rows(self, rows: Relation, stream: str, item: Expr, value: Expr, position: Expr) -> Project:
        values = (literal(stream_key(stream)), item, value, position, literal(FORMAT, INT))
        names = (*KEY, "value", "position", "format")
        definitions = tuple((column_for(name, each), each) for name, each in zip(names, values, strict=True))
        return Project(rows, definitions, operator=self.context.name)

    def _stored(self) -> Project:
        """Returns the item, the value and the position of each of the ledger's rows."""
        table, stream, name = self.state.table, self.state.stream, self.context.name
        assert table is not None
        columns = {c.name: c.scanned() for c in table.columns}
        if self.context.facts[SystemOf(self.connection)].dialect:
            entity = Entity(self.connection, table.path[-1])
        else:
            entity = Entity(self.connection, rows_file(stream, self.table), reading=Reading())
        scan = Scan(tuple(columns.values()), entity, table, operator=name)
        own = Filter(scan, call("=", Ref(columns["stream"]), literal(stream_key(rows_stream(stream)))), operator=name)
        if self.since is not None:
            position = cast(Ref(columns["position"]), BIGINT)
            is_needed = any_of([call(">=", position, literal(self.since, BIGINT)), call("isnull", position)])
            own = Filter(own, is_needed, operator=name)
        values = {"value": cast(Ref(columns["value"]), STRING), "position": cast(Ref(columns["position"]), BIGINT)}
        item = select(own, [columns["item"]]).definitions
        return Project(own, (*item, *((column_for(n, v), v) for n, v in values.items())), operator=name)


def checksum_of(number: Expr) -> list[Expr]:
    """Returns the number of rows, and a sum that no count of rows makes overflow."""
    return [aggregate("count"), aggregate("sum", call("pmod", cast(number, BIGINT), literal(2**31 - 1, BIGINT)))]


def _token(versions: RowVersioning) -> Expr:
    digest = call("coalesce", Ref(versions.digest), literal(""))
    return call("concat", literal(","), Ref(versions.identity), literal("#"), digest, literal(";"))
