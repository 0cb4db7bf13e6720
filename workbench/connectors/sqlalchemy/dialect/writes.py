"""These are plain statements. Where systems differ there are several, which a session tries before it writes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from sqlglot import exp

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.nodes import Literal
from planner.facts import TRANSACTIONAL, Guarantee, SinkCapabilities, TableColumn
from planner.probing.dialect import Verdict, VerdictOn
from planner.sql.expressions.render import to_sql
from planner.types import BINARY, BOOLEAN, STRING
from planner.writes import sql
from planner.writes.sql import Tree
from planner.writes.standard import StandardWrites
from planner.writes.statements import Path
from workbench.connectors.sqlalchemy.dialect import UNGUARDED, SqlAlchemyDialect

STAGING = "workbench_staging_"
TEMPORARY, KEYS, INDEXES, COUNTS = "temporary tables", "primary keys", "indexes", "counts of changed rows"
ROLLBACK, UPDATE, DELETE, RENAME, COMMENT = "rolling back", "updates", "deletes by key", "renaming", "comments"

_Update = Callable[["PortableWrites", Path, Mapping[str, Tree], Tree, Tree, Tree | None], Tree]


class PortableWrites(StandardWrites):
    dialect: SqlAlchemyDialect

    has_if_exists = has_views = loads_in_bulk = False
    rows_per_insert = 100

    @property
    def sink(self) -> SinkCapabilities:  # type: ignore[override]
        is_unguarded = UNGUARDED in self.dialect.traits
        return SinkCapabilities(TRANSACTIONAL.modes, Guarantee.NONE) if is_unguarded else TRANSACTIONAL

    @property
    def has_booleans(self) -> bool:  # type: ignore[override]
        return bool(self.dialect.capabilities.boolean_values)

    @property
    def has_keys(self) -> bool:  # type: ignore[override]
        return self.way(KEYS) is not None

    @property
    def joins_by_loops(self) -> bool:  # type: ignore[override]
        return self.way(INDEXES) is not None

    @property
    def counts_rows(self) -> bool:  # type: ignore[override]
        return self.way(COUNTS) is not None

    def way(self, ability: str) -> Any:
        """Returns the first way that has worked, or None. A plan, which may not write, shows the first of all."""
        verdict: Verdict = self.dialect.verdicts.answers.get(VerdictOn(ability), Verdict(0))
        return None if verdict.choice is None else WAYS[ability][verdict.choice]

    def required(self, ability: str) -> Any:
        if (way := self.way(ability)) is None:
            reason = self.dialect.verdicts.answers[VerdictOn(ability)].reason
            raise Problem(f"this load needs {ability}, which do not work on {self.dialect} here: {reason}")
        return way

    def adapted(self, statement: Tree) -> Tree:
        """Some systems take no DELETE without a condition."""
        if isinstance(statement, exp.Delete) and not statement.args.get("where"):
            return statement.where(exp.convert(1).eq(1))
        return statement

    def indexed_part(self, column: Column, key_size: int) -> str:
        return self.way(INDEXES) or "" if column.type in (STRING, BINARY) else ""

    def temporary_name(self, stem: str) -> str:
        return STAGING + stem.removeprefix("workbench_")

    def create_temporary(self, name: str, columns: Mapping[str, Column]) -> Tree:
        """Where there are no temporary tables, the session drops an ordinary one when it ends."""
        schema = self.staging_schema(name, columns)
        return self.command("CREATE TEMPORARY TABLE" if self.way(TEMPORARY) else "CREATE TABLE", schema)

    def with_comment(self, create: exp.Create, path: Path, comment: str) -> list[Tree]:
        return [create, *self.commenting(path, comment)]

    def commenting(self, path: Path, comment: str) -> list[Tree]:
        template = self.way(COMMENT)
        return [self.command(template.format(table=self._named(path), text=self.text(comment)))] if template else []

    def add_columns(self, path: Path, renamed: Iterable[tuple[str, str]], added: Iterable[Tree]) -> list[Tree]:
        additions = (exp.Alter(this=sql.table(path), kind="TABLE", actions=[each]) for each in added)
        return [*super().add_columns(path, renamed, ()), *additions]

    def rename(self, path: Path, new_path: Path) -> Tree:
        names = {"table": self._named(path), "new": self._named(new_path), "name": self._named(new_path[-1:])}
        texts = {"table_text": self.text(names["table"]), "name_text": self.text(new_path[-1])}
        return self.command(self.required(RENAME).format(**names, **texts))

    def can_widen(self, column: TableColumn) -> bool:
        return False

    def is_distinct(self, left: Tree, right: Tree) -> Tree:
        def is_nan(value: Tree) -> Tree:
            return exp.NEQ(this=value.copy(), expression=value.copy())

        both_null = exp.and_(sql.is_null(left.copy()), sql.is_null(right.copy()))
        same = exp.or_(exp.EQ(this=left, expression=right), both_null, exp.and_(is_nan(left), is_nan(right)))
        return exp.case().when(same, exp.convert(0)).else_(exp.convert(1)).eq(1)

    def update_from(
        self, path: Path, values: Mapping[str, Tree], source: Tree, on: Tree, where: Tree | None, indexed: Tree | None
    ) -> Tree:
        update: _Update = self.required(UPDATE)
        return update(self, path, values, source, on, where)

    def fail_on_text(self, text: Any) -> None:
        """Values are checked in a staging table, since no error is known to quote a text."""

    def constant(self, value: Literal) -> Tree:
        """A value that is only stored needs no type that computes."""
        if value.type == BOOLEAN and value.value is not None:
            return exp.convert(value.value if self.has_booleans else int(value.value))
        return super().constant(value) if self.dialect.types.computes(value.type) else self.dialect.literals.bare(value)

    def _named(self, path: Path) -> str:
        return to_sql(sql.table(path), self.dialect)


def _from(writes: PortableWrites, path: Path, values: Mapping[str, Tree], source: Tree, on: Tree, where: Any) -> Tree:
    return StandardWrites.update_from(writes, path, values, source, on, where, None)


def _joined(writes: PortableWrites, path: Path, values: Mapping[str, Tree], source: Tree, on: Tree, where: Any) -> Tree:
    sets = ", ".join(to_sql(each, writes.dialect) for each in sql.qualified_assignments(path, values))
    return writes.command("UPDATE", sql.table(path), "JOIN", source, "ON", on, "SET", sets, *_clause("WHERE", where))


def _merged(writes: PortableWrites, path: Path, values: Mapping[str, Tree], source: Tree, on: Tree, where: Any) -> Tree:
    sets = ", ".join(to_sql(each, writes.dialect) for each in sql.update(path, values, None).expressions)
    matched = ("WHEN MATCHED", *_clause("AND", where), "THEN UPDATE SET", sets)
    return writes.command("MERGE INTO", sql.table(path), "USING", source, "ON", exp.Paren(this=on), *matched)


def _clause(word: str, condition: Tree | None) -> Sequence[str | Tree]:
    return () if condition is None else (word, exp.Paren(this=condition))


WAYS: Mapping[str, Sequence[Any]] = {
    **dict.fromkeys((TEMPORARY, KEYS, COUNTS, DELETE), (True,)),
    INDEXES: ("", "(40)"),  # Some systems index only the start of a long text.
    ROLLBACK: ("SERIALIZABLE", ""),  # These are levels of isolation. The first keeps two overwrites from mixing.
    UPDATE: (_joined, _from, _merged),
    RENAME: (
        "ALTER TABLE {table} RENAME TO {new}",
        "ALTER TABLE {table} RENAME TO {name}",
        "RENAME TABLE {table} TO {new}",
        "EXEC sp_rename {table_text}, {name_text}",
    ),
    COMMENT: (
        "COMMENT ON TABLE {table} IS {text}",
        "ALTER TABLE {table} COMMENT = {text}",
        "ALTER TABLE {table} MODIFY COMMENT {text}",
    ),
}
