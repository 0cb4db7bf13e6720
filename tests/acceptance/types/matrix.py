"""Writes the values of one native type into many others, in as few runs as tell each value's fate."""

import re
from collections import defaultdict
from contextlib import suppress

from planner.conversions.pairs import require_pair
from planner.diagnostics import Problem
from planner.facts import Entity
from planner.flow import parse_flow
from tests.acceptance.types.oracle import is_same, stored_rows
from workbench.base.errors import WorkbenchError

SAME, REFUSED, UNLISTED = "same", "refused by its value", "refused by its type"
NEEDS_SPARK = "left to Spark"  # Only Spark casts some nested values, and the sample does not start it.
DIFFERENT, UNNAMED = "silently different", "refused without a column"


class Cells:
    """The table `src` has a row for each value. The table `dst` has a column for each type, or is created."""

    def __init__(self, project, workspace, source, target, native, mode, engine):
        self.project, self.workspace, self.source, self.target = project, workspace, source, target
        self.native, self.mode, self.engine = native, mode, engine
        self.rows = range(len(native.literals))
        self.fates = {}  # For a row and a column, this has a verdict and what shows it.
        rows = ", ".join(f"({id}, {literal})" for id, literal in enumerate(native.literals))
        lax = "SET sql_mode = 'STRICT_ALL_TABLES';" * (source.engine == "mysql")  # A zero date is let in.
        source.execute(f"""{lax} DROP TABLE IF EXISTS src; CREATE TABLE src (id int, v {native.declaration});
            INSERT INTO src VALUES {rows}""")
        self.sent = {id: values["v"] for id, values in stored_rows(source, "src", {"v": native})}

    def into(self, targets):
        columns = {f"t{at}": native for at, native in enumerate(targets)}
        listed = ", ".join(f"{name} {native.declaration}" for name, native in columns.items())
        self.target.execute(f"DROP TABLE IF EXISTS dst; CREATE TABLE dst (id int, {listed})")
        groups = defaultdict(list)
        for column, rows in self._passing(self._listed(columns)).items():
            groups[rows].append(column)
        for rows, group in groups.items():
            self._load(rows, group)
        return self._judged(columns)

    def into_new_table(self, known):
        """`known` are the target's native types, by which the oracle reads the column that the flow creates."""
        judged = {}
        for rows in [self.rows, *([id] for id in self.rows)]:
            self.target.execute("DROP TABLE IF EXISTS dst")
            self.fates = {}
            if (error := self._run(rows, ["t0"], create=True)) is None:
                declaration = self._describe("target", "dst")[1].native.declaration
                judged |= self._judged({"t0": _kind_of(declaration, known, self.native)}, rows)
                if rows is self.rows:
                    break
            elif rows is not self.rows:
                verdict = REFUSED if _named(error, ["t0", "v"]) else UNNAMED
                judged[self.native.declaration, self.native.literals[rows[0]], "a new column"] = verdict, error
        return judged

    def _listed(self, columns):
        """Leaves out the pairs that the allow-list refuses, whatever their values."""
        source, listed = self._describe("source", "src")[1], []
        types = self.workspace.runtime().connectors["target"].system().dialect.types
        for target in self._describe("target", "dst")[1:]:
            try:
                require_pair(source, types.taking(target, source))
                listed.append(target.name)
            except Problem as problem:
                self._refuse(self.rows, target.name, UNLISTED, problem.diagnostic.message)
        return listed

    def _passing(self, columns):
        """Computes the flow's own checks for all cells at once. A run would stop at the first that fails."""
        flow, write = None, None
        while columns and write is None:
            flow = self._flow(self.rows, columns)
            planning = self.workspace.runtime()._planning(self._options(flow), refresh=True)
            lowered = planning.lower(flow)
            write = next(iter(lowered.roots), None)
            for error in (each.message for each in lowered.diagnostics if each.severity == "error"):
                column = _named(error, columns)
                assert column, error
                self._refuse(self.rows, column, UNLISTED, error)
                columns = [each for each in columns if each != column]
        if write is None:
            return {}
        passing = {column: set(self.rows) for column in columns}
        unread = set(self.rows)
        for rows in [self.rows, *([id] for id in self.rows)]:
            if unread & set(rows):
                with suppress(WorkbenchError):
                    self._check(planning, self._flow(rows, columns), passing)
                    unread -= set(rows)
        for id in unread:
            for column in columns:
                self._load([id], [column])
        return {column: tuple(sorted(rows - unread)) for column, rows in passing.items()}

    def _check(self, planning, flow, passing):
        [write] = planning.lower(flow).roots
        found = dict(zip(write.load.columns, planning.fetch(write.input).columns, strict=True))
        ids = found[write.load.fields[0].column].to_pylist()
        for misfit in write.load.value_checks:
            for id, is_misfit in zip(ids, found[misfit.column].is_valid().to_pylist(), strict=True):
                if is_misfit:
                    self._refuse([id], misfit.subject, REFUSED, misfit.complaint)
                    passing[misfit.subject].discard(id)

    def _load(self, rows, columns):
        while rows and columns and (error := self._run(rows, columns)):
            named = _named(error, columns)
            if len(rows) == 1 and (named or len(columns) == 1):
                is_named = named or _named(error, ["v"])
                self._refuse(rows, named or columns[0], REFUSED if is_named else UNNAMED, error)
            else:
                for id in rows:
                    for column in [named] if named else columns:
                        self._load([id], [column])
            columns = [column for column in columns if named and column != named]

    def _judged(self, columns, rows=None):
        stored = defaultdict(list)
        for id, values in stored_rows(self.target, "dst", columns):
            for column, value in values.items():
                stored[id, column] += [] if value is None else [value]
        judged = {}
        for id in self.rows if rows is None else rows:
            for column, native in columns.items():
                values, refusal = stored[id, column], self.fates.get((id, column))
                if refusal and not values:
                    fate = refusal
                else:
                    is_right = not refusal and len(values) == 1
                    is_right = is_right and is_same(self.sent[id], self.native.kind, values[0], native.kind)
                    fate = SAME if is_right else DIFFERENT, f"{self.sent[id]!r} became {values!r}"
                judged[self.native.declaration, self.native.literals[id], native.declaration] = fate
        return judged

    def _refuse(self, rows, column, verdict, message):
        verdict = NEEDS_SPARK if "It needs Spark" in message else verdict
        self.fates |= {(id, column): (verdict, message) for id in rows}

    def _run(self, rows, columns, create=False):
        flow = self._flow(rows, columns, create)
        try:
            self.workspace.runtime().run(flow, self._options(flow))
        except WorkbenchError as error:
            return str(error)
        return None

    def _options(self, flow):
        return self.workspace.options(flow, engine=self.engine)

    def _flow(self, rows, columns, create=False):
        rules = [{"by": "none"}, {"from": "id", "to": "id"}, *({"from": "v", "to": column} for column in columns)]
        target = {"connection": "target", "entity": "dst", "mode": self.mode, "map": rules, "create": create}
        operators = {
            "src": {"type": "source", "connection": "source", "entity": "src"},
            "some": {"type": "filter", "input": "src", "condition": f"id IN ({', '.join(map(str, rows))})"},
            "out": {"type": "target", "input": "some", **target, **({"key": "id"} if self.mode == "merge" else {})},
        }
        return parse_flow("cells", {"operators": operators})

    def _describe(self, connection, table):
        return self.workspace.runtime().connectors[connection].describe(Entity(connection, table)).columns


def _named(message, columns):
    return next((name for name in re.findall(r"column (?:`\w+`\.)*['`]?(\w+)", message) if name in columns), None)


def _kind_of(declaration, known, source):
    """Gives the listed type that is read as the created one is."""

    def bare(text):
        return re.sub(r"\(.*\)| collate .*| character set .*| null$", "", text.lower())

    aliases = {"character varying": "varchar", "character": "char", "bit varying": "varbit", "longblob": "blob"}
    aliases |= {"timestamp without time zone": "timestamp", "timestamp with time zone": "timestamptz"}
    aliases |= {"time without time zone": "time", "time with time zone": "timetz", "bigint": "integer"}
    aliases |= {"smallint": "integer", "varchar": "varchar"}
    kinds = {bare(each.declaration): each.kind for each in known}
    name = bare(declaration)
    kind = "list" if name.endswith("]") else kinds.get(name) or kinds.get(aliases.get(name), "number")
    return source._replace(declaration=declaration, kind=kind)
