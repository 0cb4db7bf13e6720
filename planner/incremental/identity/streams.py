"""This module identifies streams. A stream is some rows of one source for some targets, and has its own state.

Each ledger lists its streams. A run looks there for the one that it continues, by what was read and written. The names
of the flow and the operator only tell an edit from another flow.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from planner.incremental.identity.constraints import are_disjoint
from planner.incremental.identity.selection import SelectionSignature
from planner.incremental.origin import Origin, StateQuestion
from planner.incremental.stored_form import digest_of, json_of


class RowOverlap(Enum):
    """The part of a stream's loaded rows that a source holds."""

    LATEST = auto()  # It has a row that was taken at the mark.
    EARLIER = auto()  # It has only earlier ones, as a replica does that lagged behind.
    FORKED = auto()  # It has earlier ones, and may have others in place of the latest.
    OTHERS = auto()  # It has rows up to the mark, and none of them is one that the ledger remembers.
    NO_ROWS = auto()  # It has no row up to the mark.
    NO_MARK = auto()


class Sharding(Enum):
    """The way in which a parameter names the source's connection, if one does."""

    NONE = auto()
    MIXED = auto()
    LABELLED = auto()  # The flow also uses the parameter elsewhere, as in a column or in a target's name.


@dataclass(frozen=True)
class StreamSource:
    connection: str
    entity: str  # It is empty for a query, and has the names of secrets in place of their values.
    tables: tuple[tuple[str, str], ...]  # Each is a schema and a name.
    origin: Origin

    def shares_a_table(self, other: StreamSource, in_any_schema: bool = False) -> bool:
        """A query's spelling of a name says nothing of its case."""
        fold = str if self.entity and other.entity else str.casefold
        own, theirs = (
            {("" if in_any_schema else fold(schema), fold(name)) for schema, name in each.tables}
            for each in (self, other)
        )
        return bool(own & theirs)


@dataclass(frozen=True)
class Stream:
    flow: str
    operator: str
    context: str | None
    source: StreamSource
    choice: SelectionSignature
    targets: tuple[str, ...]  # These are the targets on this ledger's connection, with their parameters filled in.
    templates: tuple[str, ...]  # These are the names of targets that have a parameter, as they are written.
    former: tuple[Origin, ...] = ()  # The stream read these databases before a failover.

    @property
    def text(self) -> str:
        return json_of(Stream).dump_json(self).decode()

    @classmethod
    def parse(cls, text: str) -> Stream:
        stream: Stream = json_of(Stream).validate_json(text)
        return stream

    def new_name(self, taken: Iterable[str]) -> str:
        """Two first runs at once choose the same name only if they are of the same stream, and then one fails."""
        origin, taken = self.source.origin, set(taken)
        parts = (origin.database, origin.server, origin.address, self.source.tables, self.choice.values, self.targets)
        names = (f"{self.flow}.{self.operator} {digest_of(parts, number)}" for number in range(len(taken) + 1))
        return next(name for name in names if name not in taken)

    def continued_by(self, run: Stream) -> Stream:
        """The entry changes seldom, since all flows that write a database take turns at its catalogue."""
        origin = self.source.origin
        has_moved = origin.database != run.source.origin.database or not origin.is_on_the_server_of(run.source.origin)
        former = tuple(dict.fromkeys([*self.former, origin])) if has_moved else self.former
        is_unedited = (self.choice.logic, self.choice.values) == (run.choice.logic, run.choice.values)
        return replace(run, former=former, choice=self.choice if is_unedited else run.choice)


@dataclass(frozen=True)
class StreamsOf(StateQuestion[Mapping[str, str]]):
    """The catalogue of a connection's ledger: the text of each stream, by its name."""

    connection: str
    table: str = ""  # This lake table holds the ledger.


@dataclass(frozen=True)
class Ambiguity:
    """The reason why it is not known whether a run continues a stream."""

    reason: str
    fix: str = ""


@dataclass(frozen=True)
class StreamMatcher:
    """Compares one run with the streams of one ledger. Each test returns True, False or an Ambiguity."""

    run: Stream
    writes_tables: bool
    sharding: Sharding
    exists: Callable[[Stream], bool]  # It tells whether the workspace still has the stream's flow and operator.
    overlap: Callable[[str], RowOverlap]  # It takes a stream's name, and costs a query.

    def find(self, streams: Mapping[str, Stream]) -> str | Ambiguity | None:
        """Returns the name of the stream that the run continues, or None if the run is the first of a new one."""
        ambiguity = None
        for name, stream in sorted(streams.items(), key=lambda each: self._distance(each[1])):
            if (found := self._compare(name, stream)) is True:
                return self._unless_ambiguous(name, streams)
            ambiguity = ambiguity or found or None
        return ambiguity

    def is_own(self, stream: Stream) -> bool:
        return (stream.flow, stream.operator) == (self.run.flow, self.run.operator)

    def _distance(self, stream: Stream) -> tuple[bool, ...]:
        run = self.run
        return (
            not self._is_in_place(stream),
            stream.targets != run.targets,
            not self.is_own(stream),
            stream.choice.values != run.choice.values,
            stream.choice.logic != run.choice.logic,
        )

    def _unless_ambiguous(self, name: str, streams: Mapping[str, Stream]) -> str | Ambiguity:
        """Once a parameter is taken out of a flow, the streams of all its values fit."""
        found = streams[name]
        for other, stream in streams.items() if found.choice.values.keys() - self.run.choice.values.keys() else ():
            if other != name and self._is_in_place(stream) and self._compare(other, stream) is True:
                return Ambiguity(f"the rows were taken apart for {_listed(found)} and for {_listed(stream)}")
        return name

    def _compare(self, name: str, stream: Stream) -> bool | Ambiguity:
        ambiguity: Ambiguity | None = None
        for test in (self._has_tables, self._has_targets, self._has_rows, self._has_logic):
            if not (found := test(stream)):
                return False
            ambiguity = ambiguity or (found if isinstance(found, Ambiguity) else None)
        found = self._has_database(name, stream)
        return found and (ambiguity or found)

    def _has_tables(self, stream: Stream) -> bool:
        return self._is_edited_query(stream) or stream.source.shares_a_table(self.run.source, in_any_schema=True)

    def _is_edited_query(self, stream: Stream) -> bool:
        sources = (stream.source, self.run.source)
        is_query = not any(source.entity for source in sources)
        is_known = all(source.tables for source in sources)
        return is_query and (not is_known or (self.is_own(stream) and stream.choice.logic != self.run.choice.logic))

    def _has_targets(self, stream: Stream) -> bool | Ambiguity:
        run = self.run
        if set(stream.targets) & set(run.targets):
            return True
        takes_turns = bool(set(stream.templates) & set(run.templates))
        if stream.context == run.context:
            is_renamed = takes_turns and stream.choice.logic == run.choice.logic
            return self.is_own(stream) or (is_renamed and not self.exists(stream))
        is_beside = {_folder(name) for name in stream.targets} == {_folder(name) for name in run.targets}
        if takes_turns and self.is_own(stream) and is_beside and not self.writes_tables:
            return Ambiguity(f"the rows went to '{stream.targets[0]}' in {_context(stream)}")
        return False

    def _has_rows(self, stream: Stream) -> bool | Ambiguity:
        """Returns whether the parameters choose the same rows."""
        was, now = stream.choice, self.run.choice
        changed = [name for name in sorted(now.values) if was.values.get(name, now.values[name]) != now.values[name]]
        if was.values == now.values or (was.conditions and was.conditions == now.conditions):
            return True
        if are_disjoint(was.constraints, now.constraints):
            return False
        if not changed:
            return True
        if self.writes_tables and not set(stream.targets) & set(self.run.targets):
            return False
        fix = f"If all values of {changed[0]} are to share one mark, list it under `incremental.ignore_parameters`."
        return Ambiguity(
            f"the rows were taken with {_listed(stream)}, and may overlap those with {_listed(self.run)}", fix
        )

    def _has_logic(self, stream: Stream) -> bool | Ambiguity:
        """Another flow's stream is this run's if it does the same, or if that flow was renamed and edited."""
        run = self.run
        if self.is_own(stream):
            return True
        if are_disjoint(stream.choice.constraints, run.choice.constraints):
            return False
        if stream.choice.logic == run.choice.logic and stream.flow != run.flow:
            return True
        if not self.exists(stream) and stream.targets == run.targets:
            return True
        if stream.choice.logic == run.choice.logic:
            return not self.exists(stream)
        return Ambiguity(f"'{stream.flow}.{stream.operator}' has loaded rows of the same source into the same target")

    def _is_in_place(self, stream: Stream) -> bool:
        return self._is_named_alike(stream) and stream.source.origin.is_on_the_server_of(self.run.source.origin)

    def _is_named_alike(self, stream: Stream) -> bool:
        was, now = stream.source, self.run.source
        if self._is_edited_query(stream):
            return (was.origin.database, was.origin.schema) == (now.origin.database, now.origin.schema)
        return was.origin.database == now.origin.database and was.shares_a_table(now)

    def _has_database(self, name: str, stream: Stream) -> bool | Ambiguity:
        """No number tells a failover from another shard, since copies of a server share theirs. The rows do."""
        was, now = stream.source, self.run.source
        if self._is_in_place(stream):
            return True
        is_named_alike, is_copy = self._is_named_alike(stream), was.origin.server == now.origin.server
        is_repointed = (was.connection, was.entity, stream.context) == (now.connection, now.entity, self.run.context)
        is_shard = self.sharding is not Sharding.NONE and was.connection != now.connection
        is_switched = self.is_own(stream) and stream.context == self.run.context and was.connection != now.connection
        is_switched = is_switched and not (is_shard or is_named_alike) and was.entity == now.entity
        if not (is_named_alike or is_repointed or is_switched) or (is_shard and self.sharding is Sharding.LABELLED):
            return False
        ambiguity = Ambiguity(
            f"the rows so far came from {_place(was)}, and it is not known whether {_place(now)} has the same"
        )
        overlap = self.overlap(name)
        if is_shard or is_switched:  # With some of the rows, it may be a replica, or a shard that began as a copy.
            return overlap in (RowOverlap.LATEST, RowOverlap.EARLIER, RowOverlap.FORKED) and ambiguity
        match overlap:
            case RowOverlap.LATEST:
                return is_repointed or is_copy or ambiguity
            case RowOverlap.EARLIER:
                return is_repointed or ambiguity
            case RowOverlap.FORKED:
                return ambiguity
            case RowOverlap.NO_MARK:
                return is_repointed and is_named_alike
            case RowOverlap.NO_ROWS:
                return is_repointed and is_named_alike and is_copy
        was_read = any(o.database == now.origin.database and o.is_on_the_server_of(now.origin) for o in stream.former)
        return ambiguity if was_read or (is_named_alike and (is_repointed or is_copy)) else False


def _listed(stream: Stream) -> str:
    return ", ".join(f"{name} = {value}" for name, value in stream.choice.values.items()) or "no parameters"


def _context(stream: Stream) -> str:
    return f"the context '{stream.context}'" if stream.context else "no context"


def _place(source: StreamSource) -> str:
    origin = source.origin
    return " at ".join(filter(None, (f"'{origin.database or origin.schema}'", origin.address)))


def _folder(name: str) -> str:
    return name.rpartition("/")[0]
