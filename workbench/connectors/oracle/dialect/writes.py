"""This module has the statements that create, lock and load Oracle's tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlglot import exp

from planner.columns.column import Column
from planner.expressions.nodes import Literal
from planner.facts import TRANSACTIONAL, TableColumn
from planner.sql.expressions.render import to_sql
from planner.sql.native_types import function
from planner.types import Kind
from planner.writes import sql, standard
from planner.writes.sql import Tree
from planner.writes.statements import Path, SqlTemplate
from workbench.connectors.oracle.dialect.limits import LARGE_OBJECTS


class OracleWrites(standard.StandardWrites):
    sink = TRANSACTIONAL
    has_if_exists = False
    replaces_views = True
    rows_per_insert = 1
    add_column = "ADD"
    denied_codes = "ORA-01031|ORA-41900"

    defer_constraints = SqlTemplate("SET CONSTRAINTS ALL DEFERRED")
    check_constraints = standard.CHECK_CONSTRAINTS
    lock_table = standard.LOCK_TABLE
    lock_against_references = standard.LOCK_EXCLUSIVELY
    find_comment = SqlTemplate("SELECT comments FROM all_tab_comments WHERE owner = {schema} AND table_name = {name}")
    find_indexes = SqlTemplate(
        "SELECT index_name FROM all_indexes WHERE table_owner = {schema} AND table_name = {name}"
    )

    def temporary_name(self, stem: str) -> str:
        return f"ORA$PTT_{stem.upper()}"

    def create_temporary(self, name: str, columns: Mapping[str, Column]) -> Tree:
        schema = self.staging_schema(name, columns)
        return self.command("CREATE PRIVATE TEMPORARY TABLE", schema, "ON COMMIT PRESERVE DEFINITION")

    def widen(self, path: Path, old: TableColumn, new: Column, definition: Sequence[Any]) -> list[Tree]:
        type = self.dialect.types.column_type(new)
        return [self.command("ALTER TABLE", sql.table(path), "MODIFY", sql.name(old.name), type)]

    def is_distinct(self, left: Tree, right: Tree) -> Tree:
        return exp.Anonymous(this="DECODE", expressions=[left, right, exp.convert(0), exp.convert(1)]).eq(1)

    def is_large_object(self, column: TableColumn) -> bool:
        return column.native is not None and column.native.name in LARGE_OBJECTS

    def objects_differ(self, left: Tree, right: Tree) -> Tree:
        """The comparison is null if either side is."""
        compared = function("NVL", exp.Dot(this=exp.var("DBMS_LOB"), expression=function("COMPARE", left, right)), 1)
        return exp.and_(compared.neq(0), sql.negated(exp.and_(sql.is_null(left), sql.is_null(right))))

    def update_from(
        self, path: Path, values: Mapping[str, Tree], source: Tree, on: Tree, where: Tree | None, indexed: Tree | None
    ) -> Tree:
        # MERGE cannot update a column that `on` reads, so the other conditions go into its WHERE.
        sets = ", ".join(to_sql(each, self.dialect) for each in sql.qualified_assignments(path, values))
        matched = ("WHEN MATCHED THEN UPDATE SET", sets, *(("WHERE", where) if where else ()))
        return self.command("MERGE INTO", sql.table(path), "USING", source, "ON", exp.Paren(this=on), *matched)

    def fail_on_text(self, text: Tree) -> None:
        """Oracle's error for a bad number does not quote the text."""

    def constant(self, value: Literal) -> Tree:
        return exp.convert(int(value.value)) if value.type.kind is Kind.BOOLEAN else super().constant(value)
