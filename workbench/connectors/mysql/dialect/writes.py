"""This module has the statements that create, lock and load the tables of MySQL and MariaDB."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, cast

from sqlglot import exp

from planner.columns.column import Column, NativeType
from planner.facts import TRANSACTIONAL, TableColumn
from planner.sql import native_types
from planner.sql.expressions.render import to_sql
from planner.types import DataType, Kind
from planner.writes import sql, standard
from planner.writes.sql import Tree
from planner.writes.statements import NamedLocks, Path, SqlTemplate
from workbench.connectors.mysql.dialect.locks import UserLocks
from workbench.connectors.mysql.dialect.types import MySqlTypes

_STAGED_KEY_CHARACTERS = 240  # MyISAM's keys end at 1,000 bytes.
_LONGEST_KEY = 768
_FOREIGN_KEYS = """
    SELECT table_schema, table_name, constraint_name, referenced_table_schema, referenced_table_name,
           column_name, referenced_column_name
    FROM information_schema.key_column_usage
    WHERE referenced_table_name IS NOT NULL AND ((table_schema = {schema} AND table_name = {table})
       OR (referenced_table_schema = {schema} AND referenced_table_name = {table}))
    ORDER BY ordinal_position"""


class MySqlWrites(standard.StandardWrites):
    sink = TRANSACTIONAL
    joins_by_loops = copy_locks_source = replaces_views = True
    transactional_fix = "Convert it with ALTER TABLE ... ENGINE=InnoDB."

    lock_timeout_codes = "1205"
    denied_codes = "114[23]"
    bad_value_codes = "126[45]|1292|1300|136[67]|1406|141[16]|1525|191[678]|314[01]|3157|3854|3988|4025|403[5-9]"
    foreign_key_codes: ClassVar = "145[12]"  # A row is referred to, or it lacks its parent.
    row_width_codes: ClassVar = "3161|1286|1290"  # MyISAM, which takes any number of texts, is disabled.

    # At its default level InnoDB locks the gaps that it scans, a source's too, and unrelated loads deadlock.
    set_isolation = SqlTemplate("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
    lock_against_references = SqlTemplate("SELECT COUNT(*) FROM {table} FOR UPDATE")
    limit_row_waits = SqlTemplate("SET innodb_lock_wait_timeout = 2")
    reset_row_waits = SqlTemplate("SET innodb_lock_wait_timeout = DEFAULT")
    # A rename takes InnoDB back to the statistics of the empty table, and joins would then scan it for each row.
    analyse_renamed = SqlTemplate("ANALYZE TABLE {table}")
    show_definition = SqlTemplate("SHOW CREATE TABLE {table}")
    find_comment = SqlTemplate("""SELECT table_comment FROM information_schema.tables
                WHERE table_schema = {schema} AND table_name = {name}""")
    find_indexes = SqlTemplate("""SELECT index_name FROM information_schema.statistics
                WHERE table_schema = {schema} AND table_name = {name}""")

    @property
    def named_locks(self) -> NamedLocks:
        return UserLocks(self)

    def create_temporary(self, name: str, columns: Mapping[str, Column]) -> Tree:
        if options := self.dialect.types.temporary_options(columns.values()):
            return self.command("CREATE TEMPORARY TABLE", self.staging_schema(name, columns), options)
        return super().create_temporary(name, columns)

    def create_narrow(self, name: str, columns: Mapping[str, Column], lengths: Mapping[str, int]) -> Tree:
        schema, collation = self.staging_schema(name, columns), cast(MySqlTypes, self.dialect.types).exact_collation
        for definition in (each for each in schema.expressions if each.name in lengths):
            definition.set("kind", exp.DataType.build(f"varchar({lengths[definition.name]})"))
        return self.command("CREATE TEMPORARY TABLE", schema, "DEFAULT COLLATE", collation)

    def too_wide(self, entity: str) -> tuple[str, str]:
        fix = "Write fewer columns at a time, or take MyISAM out of the server's disabled_storage_engines."
        return f"'{entity}' has too many texts to stage in InnoDB, and MyISAM is disabled", fix

    def with_comment(self, create: exp.Create, path: Path, comment: str) -> list[Tree]:
        return [self.command(create, "COMMENT", exp.convert(comment))]

    def alter(self, path: Path, clauses: Sequence[str]) -> list[Tree]:
        # Each ALTER commits, and may copy the table.
        return super().alter(path, [", ".join(clauses)] if clauses else [])

    def rename(self, path: Path, new_path: Path) -> Tree:
        return self.command("ALTER TABLE", sql.table(path), "RENAME TO", sql.table(new_path))

    def widen(self, path: Path, old: TableColumn, new: Column, definition: Sequence[Any]) -> list[Tree]:
        # MODIFY forgets the default, the comment and all else that is not said again.
        name, text = to_sql(sql.name(old.name), self.dialect), definition[1]
        line = re.search(rf"^  {re.escape(name)} \S+(?: unsigned| zerofill)*(.*?),?$", text, re.M)
        assert line and old.native
        type = self.dialect.types.column_declaration(new, False).partition(" collate ")[0]
        if type in ("longtext", "longblob") and re.search(rf"KEY .*{re.escape(name)}", text):  # No index takes these.
            length = old.native.length or 0
            length = max(length, 255 if length < 255 else _LONGEST_KEY)
            type = f"{'varchar' if type == 'longtext' else 'varbinary'}({length})"
        return self.alter(path, [f"MODIFY {name} {type}{line[1]}"])

    def wait_briefly(self, seconds: float) -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
        return ["SET lock_wait_timeout = 1"], ["SET lock_wait_timeout = DEFAULT"], []  # It counts whole seconds.

    def switch_key_checks(self, on: bool) -> Tree:
        return self.command(f"SET foreign_key_checks = {int(on)}")

    def find_foreign_keys(self, path: Path) -> Tree:
        return self.command(_FOREIGN_KEYS.format(schema=self.text(path[0]), table=self.text(path[-1])))

    def is_distinct(self, left: Tree, right: Tree) -> Tree:
        return sql.negated(exp.NullSafeEQ(this=left, expression=right))

    def update_from(
        self, path: Path, values: Mapping[str, Tree], source: Tree, on: Tree, where: Tree | None, indexed: Tree | None
    ) -> Tree:
        # It updates by nested loops, and its statistics on freshly loaded tables often pick the wrong inner one.
        outer, inner = (source, indexed) if indexed else (sql.table(path), source)
        outer.append("joins", exp.Join(this=inner, on=on, kind="STRAIGHT_JOIN"))
        assignments = sql.qualified_assignments(path, values)
        return exp.Update(this=outer, expressions=assignments, where=sql.where_clause(where))

    def fail_on_text(self, text: Any) -> Tree:
        return native_types.cast(text, "SIGNED")

    def indexed_part(self, column: Column, key_size: int) -> str:
        return f"({_STAGED_KEY_CHARACTERS // key_size})" if column.type.kind in (Kind.STRING, Kind.BINARY) else ""

    def index_part(self, column: TableColumn, index_size: int) -> str:
        native, most = column.native, _LONGEST_KEY // index_size
        is_long = native and (native.name.endswith(("text", "blob")) or (native.length or 0) > most)
        return f"({most - 8})" if is_long else ""

    def can_search(self, native: NativeType) -> bool:
        return native.exact_text or (native.collation or "").startswith("utf8mb4_")

    def by_primary_key(self, table: exp.Table) -> exp.Table:
        # After large deletes InnoDB may take a table for empty, and would then scan it for each input row.
        table.set("hints", [exp.IndexTableHint(this="FORCE", expressions=[exp.var("PRIMARY")])])
        return table

    def has_match(self, source: Tree, match: Tree | None, is_indexed: bool) -> Tree:
        if is_indexed:
            return sql.exists(source, match)
        # With EXISTS the server may scan the target for each input row.
        return sql.negated(sql.is_null(exp.Subquery(this=sql.select([exp.convert(1)], source, match).limit(1))))

    def number_type(self, type: DataType) -> str:
        return "DOUBLE" if type.is_floating else "DECIMAL(65, 20)"  # A cast takes only a few types.

    def normalized(self, value: exp.Expression, column: TableColumn) -> exp.Expression | None:
        return native_types.cast(value, "JSON") if column.native and column.native.name == "json" else None

    def fills_nulls(self, column: TableColumn) -> bool:
        return column.native is not None and column.native.name == "timestamp"  # It stores the present time.

    def name_column_checks(self, message: str, path: Path, names: Iterable[str]) -> str:
        for name in names:  # MariaDB checks a JSON column by a constraint of the column's name.
            message = message.replace(f"CONSTRAINT `{path[-1]}.{name}`", f"the check of column '{name}'")
        return message
