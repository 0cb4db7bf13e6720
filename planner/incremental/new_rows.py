"""An incremental source as relations: read the window again, drop the remembered rows, and remember the rest.

The remembered rows are one more Write to each target's connection, so they commit with the rows themselves.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from planner.changes.source import changing
from planner.columns.column import Column
from planner.columns.scope import Scope
from planner.diagnostics import Problem
from planner.durations import parse_duration
from planner.expressions.build import call, cast, literal, window
from planner.expressions.logic import any_of
from planner.expressions.nodes import Expr, Literal, Ref, SortKey
from planner.expressions.render import to_sql
from planner.facts import Entity, SystemOf
from planner.formats import Reading
from planner.incremental.checkpoints import TargetCheckpoints, find_checkpoints, scan_of, stream_name
from planner.incremental.state import (
    EPOCH,
    HEAD,
    MICROSECOND,
    Incremental,
    IncrementalState,
    Watermark,
    rows_file,
    rows_stream,
)
from planner.operators.base import Output
from planner.operators.computing import column_for, project
from planner.operators.context import Context
from planner.relations import Filter, Join, Project, Relation, Scan, SetOperation, Write, select, share
from planner.types import BIGINT, DOUBLE, INT, STRING, TIMESTAMP, Kind
from planner.writes.ledger import FORMAT, LedgerSql, ledger_load, stream_key
from planner.writes.load import Entry

_DAY = timedelta(days=1) // MICROSECOND
_DEFAULT_NUMBERS = 10_000


def watermark_for(incremental: Incremental, scope: Scope, now: datetime) -> Watermark:
    try:
        stamp = scope.column(incremental.column)
        _position(stamp)
    except Problem as problem:
        raise problem.within("incremental", "column") from None
    return Watermark(
        now.astimezone(UTC).isoformat(), stamp.name, _is_time(stamp), _lookback(incremental.lookback, stamp)
    )


def take_new_rows(context: Context, incremental: Incremental, rows: Output, query: str | None) -> Output:
    watermark = watermark_for(incremental, rows.scope, context.bindings.now)
    stamp = rows.scope.column(incremental.column)
    stream = stream_name(
        context.flow.name, context.key, context.bindings.context, rows.relation, query, context.parameters
    )
    with context.at("incremental"):
        if (checkpoints := find_checkpoints(context, stream, incremental.backfill)) is None:
            return rows
        state = checkpoints.state
        if state.watermark and state.watermark.column.casefold() != stamp.name.casefold():
            message = f"the loads so far went by '{state.watermark.column}', so it is not known which rows are new"
            raise Problem(message, "Say where to go on with `workbench state set`, or start over with `state reset`.")
        key, is_unique = _key(incremental, rows, checkpoints)
    floor, position = state.floor(None if checkpoints.ahead else watermark.lookback), _position(stamp)
    watermark = replace(watermark, floor=floor, key=tuple(key))
    increment = _Increment(context, checkpoints, Column("item", STRING, False), column_for("position", position))
    recent = rows.relation if floor is None else Filter(rows.relation, _from(floor, stamp), operator=context.name)
    new = increment.unseen(increment.marked(recent, position, list(key.values()), is_unique))
    if checkpoints.ahead:
        new = increment.taken_by(new, *checkpoints.ahead)
    for connection in checkpoints.connections:
        increment.remember(connection, new, watermark)
    is_set = bool(state.watermark and state.watermark.is_set)
    declared = [rows.scope.column(name) for name in incremental.key]
    new_rows = Output(new, rows.scope).shared()
    takes_all, skips_rows = state.watermark is None and not checkpoints.ahead, is_set or not incremental.backfill
    return changing(context, rows, new_rows, stream, stamp, declared, takes_all, skips_rows)


@dataclass(frozen=True)
class _Increment:
    context: Context
    checkpoints: TargetCheckpoints
    item: Column  # tells one version of one row from all others
    position: Column

    def marked(self, rows: Relation, position: Expr, key: list[Column], is_unique: bool) -> Relation:
        item = call("concat_ws", literal("|"), *map(_as_text, (position, *map(Ref, key))))
        if not is_unique:  # so equal rows are numbered
            item = call("md5", item)
            number = window("row_number", partition=[item], order=[SortKey(position)])
            item = call("concat", item, literal("|"), cast(number, STRING))
        kept = ((column, Ref(column)) for column in rows.columns)
        return project(rows, [*kept, (self.item, item), (self.position, position)], self.context.name)

    def unseen(self, rows: Relation) -> Relation:
        if (seen := self._remembered(self.checkpoints.connections[0], self.checkpoints.state)) is None:
            return rows
        return Join(rows, seen, "anti", call("=", Ref(self.item), Ref(seen.columns[0])), operator=self.context.name)

    def taken_by(self, rows: Relation, connection: str, state: IncrementalState) -> Relation:
        """Those of the rows that a connection which is further on already has."""
        floor, name = state.floor(), self.context.name
        taken = [] if floor is None else [call("<", Ref(self.position), literal(floor, BIGINT))]
        joined = rows
        if seen := self._remembered(connection, state):
            joined = Join(rows, seen, "left", call("=", Ref(self.item), Ref(seen.columns[0])), operator=name)
            taken.append(call("isnotnull", Ref(joined.columns[-2])))
        return select(Filter(joined, any_of(taken), operator=name), rows.columns, name)

    def remember(self, connection: str, new: Relation, watermark: Watermark) -> None:
        context, checkpoints, stream = self.context, self.checkpoints, self.checkpoints.stream
        engine = context.facts[SystemOf(connection)].engine
        load = ledger_load(connection, engine, checkpoints.states[connection].table if engine else None)
        if checkpoints.ahead:  # catching up, to exactly that connection's state
            rows = self._remembered(*checkpoints.ahead) or self._window(new, watermark)
            text = checkpoints.ahead[1].text
        else:
            rows, text = self._window(new, watermark), watermark.text
        item, position = map(Ref, rows.columns)
        values = (literal(stream_key(rows_stream(stream))), item, literal(None, STRING), position, literal(FORMAT, INT))
        where = to_sql(LedgerSql(load.table.path, engine).in_stream(rows_stream(stream)), engine) if engine else None
        load = replace(
            load,
            entity=load.entity if engine else rows_file(stream),
            mode="overwrite",
            is_new=False,
            added=(),
            where=where,
            allow_empty=True,
            is_ledger=True,
            entries=(Entry(stream, HEAD, text, checkpoints.states[connection].text), *checkpoints.entries[connection]),
            leaves_out=checkpoints.waiting,
        )
        written = Project(rows, tuple(zip(load.columns, values, strict=True)), operator=context.name)
        context.roots.append(Write(written, load, operator=context.name))

    def _window(self, new: Relation, watermark: Watermark) -> Relation:
        """The items and positions, old and new, that the next run will read again."""
        name, use = self.context.name, share(new)
        aliases = {column: alias for alias, column in use.aliases}
        rows: Relation = select(use, (aliases[self.item], aliases[self.position]), name)
        if seen := self._remembered(self.checkpoints.connections[0], self.checkpoints.state):
            output = (self.item.fresh(), replace(self.position.fresh(), nullable=True))
            rows = SetOperation((rows, seen), output, "union", True, operator=name)
        item, position = rows.columns
        mark: Expr = window("max", Ref(position))
        if watermark.ceiling is not None:
            mark = call("least", mark, literal(watermark.ceiling, BIGINT))
        floor = Column("floor", BIGINT)
        floors = [
            (item, Ref(item)),
            (position, Ref(position)),
            (floor, call("-", mark, literal(watermark.lookback, BIGINT))),
        ]
        inside = any_of([call(">=", Ref(position), Ref(floor)), call("isnull", Ref(position))])
        return select(Filter(project(rows, floors, name), inside, operator=name), (item, position), name)

    def _remembered(self, connection: str, state: IncrementalState) -> Project | None:
        if not (state.table and state.remembered):
            return None
        name, stream = self.context.name, self.checkpoints.stream
        columns = {c.name: Column(c.name, c.type, c.nullable, c.native) for c in state.table.columns}
        if self.context.facts[SystemOf(connection)].engine:
            entity = Entity(connection, state.table.path[-1])
        else:
            entity = Entity(connection, rows_file(stream), reading=Reading())
        scan = Scan(tuple(columns.values()), entity, state.table, operator=name)
        own = Filter(scan, call("=", Ref(columns["stream"]), literal(stream_key(rows_stream(stream)))), operator=name)
        position = cast(Ref(columns["position"]), BIGINT)
        definitions = ((self.item.fresh(), Ref(columns["item"])), (Column("position", BIGINT), position))
        return Project(own, definitions, operator=name)


def _key(incremental: Incremental, rows: Output, checkpoints: TargetCheckpoints) -> tuple[dict[str, Column], bool]:
    """By name, and whether it is known to be unique. While rows are remembered, the key stays what it was."""
    present = {column.name.casefold(): column for column in (*rows.relation.columns, *rows.scope.columns)}
    primary = [name.casefold() for name in scan_of(rows.relation).table.primary_key]
    state = checkpoints.ahead[1] if checkpoints.ahead else checkpoints.state
    if state.watermark and state.remembered:
        names = list(state.watermark.key)
        if gone := [name for name in names if name not in present]:
            message = f"the column '{gone[0]}' is gone, and the rows taken so far were told apart by it"
            raise Problem(message, "Say where to go on with `workbench state set`.")
    elif incremental.key:
        names = [rows.scope.column(name).name.casefold() for name in incremental.key]
    else:
        names = (
            primary if primary and present.keys() >= set(primary) else [c.name.casefold() for c in rows.scope.columns]
        )
    return {name: present[name] for name in names}, names == primary


def _is_time(stamp: Column) -> bool:
    return stamp.type.is_temporal or stamp.type == STRING


def _position(stamp: Column) -> Expr:
    if _is_time(stamp):
        return call("unix_micros", cast(Ref(stamp), TIMESTAMP))
    if stamp.type.is_integral or stamp.type.kind is Kind.DECIMAL:
        return cast(Ref(stamp), BIGINT)
    raise Problem(f"'{stamp.name}' is {stamp.type}", "An incremental source goes by a time, a date or a whole number.")


def _lookback(text: str | None, stamp: Column) -> int:
    field = ("incremental", "lookback")
    if not _is_time(stamp):
        if text is not None and not (text.isascii() and text.isdigit()):
            raise Problem(
                f"'{stamp.name}' is a number, and '{text}' is not", "Say how many numbers to look back.", field=field
            )
        return _DEFAULT_NUMBERS if text is None else int(text)
    try:
        span = parse_duration(text or "1h") // MICROSECOND
    except ValueError as error:
        raise Problem(str(error), field=field) from None
    return -(-span // _DAY) * _DAY if stamp.type.kind is Kind.DATE else span


def _from(floor: int, stamp: Column) -> Expr:
    """In the column's own type, so that its index serves. A row without a value is taken once, too."""
    value: Expr = Ref(stamp)
    moment = EPOCH + max(floor, -62_135_510_400_000_000) * MICROSECOND if _is_time(stamp) else None
    if moment is None:
        value, bound = value if stamp.type.scale == 0 else _position(stamp), literal(floor, BIGINT)
    elif stamp.type.kind is Kind.DATE:
        bound = Literal((moment + (_DAY - 1) * MICROSECOND).date(), stamp.type)
    elif stamp.type.kind is Kind.TIMESTAMP_NTZ:
        bound = Literal(moment.replace(tzinfo=None), stamp.type)
    else:
        value, bound = cast(value, TIMESTAMP), Literal(moment, TIMESTAMP)
    return any_of([call(">=", value, bound), *([call("isnull", Ref(stamp))] if stamp.nullable else [])])


def _as_text(value: Expr) -> Expr:
    """The same text while a column's type drifts wider."""
    type = value.type
    if type.is_temporal:
        text = cast(call("unix_micros", cast(value, TIMESTAMP)), STRING)
    elif type.kind is Kind.DECIMAL and type.scale:
        text = call("rtrim", literal("."), call("rtrim", literal("0"), cast(value, STRING)))
    elif type.kind is Kind.STRUCT:  # by its fields that have a value, so that it may gain others
        fields = ((name, call("field", value, literal(name))) for name in sorted(type.names))
        named = (call("concat", literal(f"{n}="), call("nullif", _as_text(f), literal("~"))) for n, f in fields)
        text = call("nullif", call("concat_ws", literal("|"), *named), literal(""))
    elif type.is_nested:  # only Spark could spell out the elements
        text = cast(call("array_size", value if type.kind is Kind.ARRAY else call("map_keys", value)), STRING)
    elif type.kind is Kind.BINARY:
        text = call("hex", value)
    else:
        text = cast(cast(value, DOUBLE) if type.is_floating else value, STRING)
    if type == STRING:  # so that no text passes for its neighbour's, or for null
        text = call("replace", call("replace", text, literal("~"), literal("~~")), literal("|"), literal("~!"))
    return call("coalesce", text, literal("~"))
