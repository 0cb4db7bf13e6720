"""This module translates the structures of some tables for another database, and lists all that it leaves out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from planner.columns.patterns import pattern
from planner.conversions.pairs import TypeFamily, kind_of
from planner.diagnostics import Problem, suggest
from planner.sql.dialect import Dialect, Refusal
from planner.sql.identifiers import Path
from planner.structure.columns import ColumnTranslator
from planner.structure.ddl import Ddl
from planner.structure.expressions import ConditionTranslator
from planner.structure.model import Check, Index, Reference, Sql, TableStructure, TakenNames
from planner.structure.naming import SchemaNames


@dataclass(frozen=True)
class Translation:
    tables: dict[Path, TableStructure]  # The key is the new path. A parent comes first, if its child's DDL needs it.
    enums: dict[Path, tuple[str, ...]]  # These types must be created.
    left_out: list[str]


@dataclass
class Translator:
    source: Dialect
    ddl: Ddl
    given: Mapping[Path, TableStructure]  # The key is the path in the target.
    taken: Mapping[Path, TakenNames] = field(default_factory=dict)  # The key is the schema's path, which may be empty.
    earlier: Mapping[Path, Path] = field(default_factory=dict)  # These tables of the source are in the target already.
    types: Mapping[str, str] = field(default_factory=dict)
    without: Sequence[str] = ()  # These patterns match the indexes and constraints that the user leaves out.

    def __post_init__(self) -> None:
        self._left_out: list[str] = []
        self._columns = ColumnTranslator(self.source, self.ddl, self.types, self._left_out.append)
        self._places = {**self.earlier, **{table.path: path for path, table in self.given.items()}}
        self._parents: dict[Path, set[Path]] = {path: set() for path in self.given}
        self._names = {
            schema: SchemaNames(
                self.taken.get(schema, TakenNames()),
                ((path[-1], table) for path, table in self.given.items() if path[:-1] == schema),
                self.ddl.name_bytes,
            )
            for schema in dict.fromkeys(path[:-1] for path in self.given)
        }

    def translated(self) -> Translation:
        columns = [f"{table.name}.{column.name}" for table in self.given.values() for column in table.columns]
        for text in self.types:
            if not any(map(pattern(text).matches, columns)):
                raise Problem(f"no column matches '{text}'", suggest(text, columns, "columns"), field=("types",))
        tables = {
            path: self._columns.typed(table, replace(table, path=path), self._names[path[:-1]])
            for path, table in self.given.items()
        }
        self._match_key_types(tables)
        tables = {path: self._table(self.given[path], table) for path, table in tables.items()}
        for path, table in tables.items():
            kept = (self._reference(self.given[path], table, key, tables) for key in table.references)
            tables[path] = replace(table, references=tuple(filter(None, kept)))
        self._note_collations()
        enums = {(*schema, e.name): e.labels for schema, names in self._names.items() for e in names.new_enums}
        order = TopologicalSorter(self._parents).static_order()
        return Translation({path: tables[path] for path in order}, enums, self._left_out)

    def _note_collations(self) -> None:
        natives = (each.portable.native for table in self.given.values() for each in table.columns)
        names = {native.collation for native in natives if native and native.collation and not native.exact_text}
        for name in sorted(names) if self.source.name != self.ddl.dialect.name else ():
            self._left_out.append(f"collation {name}: case and accents count when {self.ddl.dialect} compares text")

    def _match_key_types(self, tables: dict[Path, TableStructure]) -> None:
        """Gives a foreign key's columns the types of its parent's, since most databases take no other."""
        for _ in () if self._columns.is_same_kind else tables:  # A parent may itself be a child.
            before = dict(tables)
            for path, table in tables.items():
                columns = {column.name: column for column in table.columns}
                for key in (key for key in table.references if self._places.get(key.parent) in tables):
                    for name, other in zip(key.columns, key.referenced, strict=False):
                        theirs = next(
                            (c for c in tables[self._places[key.parent]].columns if c.name == other), columns[name]
                        )
                        kinds = {kind_of(self.ddl.described(name, c.declaration)) for c in (columns[name], theirs)}
                        if kinds != {TypeFamily.TEXT} and not self._columns.chosen_type(self.given[path], name):
                            columns[name] = replace(columns[name], declaration=theirs.declaration, enum=theirs.enum)
                tables[path] = replace(table, columns=tuple(columns.values()))
            if tables == before:
                return

    def _table(self, given: TableStructure, table: TableStructure) -> TableStructure:
        self._left_out += (f"{part} of {given.name}" for part in given.unmovable)
        table, names = self._columns.completed(given, table), self._names[table.path[:-1]]
        columns = [
            replace(each, identity=replace(each.identity, sequence=names.of_sequence(table.name, each.name)))
            if each.identity and self.ddl.names_sequences
            else each
            for each in table.columns
        ]
        indexes = (self._index(given, table, index) for index in table.indexes)
        checks = [self._check(given, table, check) for check in table.checks]
        checks += (Check("", Sql(condition)) for condition in map(self.ddl.implied_check, columns) if condition)
        return replace(
            table,
            columns=tuple(columns),
            indexes=tuple(filter(None, indexes)),
            checks=tuple(filter(None, checks)),
            options=table.options if self._columns.is_same_kind else "",
        )

    def _index(self, given: TableStructure, table: TableStructure, index: Index) -> Index | None:
        ending = "key" if index.is_unique else "idx"
        is_named = index.kind != "primary key" or bool(index.name and self._columns.is_same_kind)
        name = self._name(table, "index", index.name, index.columns, ending) if is_named else ""
        label = f"{index.kind} {index.name or name}".rstrip() + f" of {given.name}"
        try:
            self._refuse_unwanted(index.name, name)
            if self._columns.keeps(index.own):
                return replace(index, name=name)
            if fault := self.ddl.index_fault(table, index):
                raise Refusal(fault)
            if index.method and self.source.name != self.ddl.dialect.name:
                raise Refusal(f"{self.ddl.dialect} has no {index.method} index like it")
            if not index.parts or len(index.columns) < len(index.parts) or (index.method and index.own):
                raise Refusal("its definition has no known translation")
            if index.where and not self.ddl.has_partial_indexes:
                raise Refusal(f"{self.ddl.dialect} has no partial indexes")
            where = index.where and Sql(ConditionTranslator(table, self.source, self.ddl).translated(index.where.text))
        except Refusal as refusal:
            self._left_out.append(f"{label}: {refusal.reason}")
            return None
        if index.is_unique and any(part.prefix for part in index.parts) and self.source.name != self.ddl.dialect.name:
            self._left_out.append(f"prefix lengths of the {label}: it is on the whole values")
        self._left_out += (f"{clause} of the {label}" for clause in index.extras)
        return replace(index, name=name, where=where, own=None)

    def _check(self, given: TableStructure, table: TableStructure, check: Check) -> Check | None:
        name = self._name(table, "constraint", check.name, (), "check")
        try:
            self._refuse_unwanted(check.name, name)
            if not (check.is_validated or self.ddl.has_unvalidated):
                raise Refusal("the source has not validated it")
            if self._columns.keeps(check.condition):
                return replace(check, name=name)
            translator = ConditionTranslator(table, self.source, self.ddl)
            condition = translator.translated(check.condition.text)
            if fault := self.ddl.check_fault(table, translator.columns):
                raise Refusal(fault)
        except Refusal as refusal:
            self._left_out.append(f"check {check.name or check.condition.text} of {given.name}: {refusal.reason}")
            return None
        return replace(check, name=name, condition=Sql(condition))

    def _reference(
        self, given: TableStructure, table: TableStructure, key: Reference, tables: Mapping[Path, TableStructure]
    ) -> Reference | None:
        name, ddl = self._name(table, "constraint", key.name, key.columns, "fkey"), self.ddl
        label = f"foreign key {key.name or name} of {given.name}"
        try:
            self._refuse_unwanted(key.name, name)
            if not (parent := self._places.get(key.parent)):
                raise Refusal(f"'{key.parent[-1]}' is not migrated")
            theirs = {column.name for column in tables[parent].columns} if parent in tables else set(key.referenced)
            if len(key.columns) != len(key.referenced) or not theirs.issuperset(key.referenced):
                raise Refusal(f"'{key.parent[-1]}' lacks its columns")
            if not (key.is_validated or ddl.has_unvalidated):
                raise Refusal("the source has not validated it")
            if parent in tables and not self._columns.is_same_kind:
                keys = (set(index.columns) for index in tables[parent].indexes if index.is_unique and index.is_plain)
                if set(key.referenced) not in keys:
                    raise Refusal(f"its columns are no unique key of '{key.parent[-1]}'")
            if ddl.needs_parents_first and parent in tables:
                self._create_after(table.path, parent)
        except Refusal as refusal:
            self._left_out.append(f"{label}: {refusal.reason}")
            return None
        actions = {"DELETE": key.on_delete, "UPDATE": key.on_update}
        if not (self._columns.is_same_kind or all(table.column(each).column.nullable for each in key.columns)):
            # SET NULL can only fail there, as NO ACTION does, and some databases refuse to declare it.
            actions = {event: action.replace("SET NULL", "NO ACTION") for event, action in actions.items()}
        lost = [f"ON {event} {action}" for event, action in actions.items() if action not in ddl.actions]
        if lost := lost + [key.deferral] * bool(key.deferral and not ddl.has_deferral):
            self._left_out.append(f"{' and '.join(lost)} of the {label}: {ddl.dialect} lacks that")
        on_delete, on_update = (action if action in ddl.actions else "NO ACTION" for action in actions.values())
        deferral = key.deferral * ddl.has_deferral
        return replace(key, name=name, parent=parent, on_delete=on_delete, on_update=on_update, deferral=deferral)

    def _name(self, table: TableStructure, kind: str, name: str, columns: Sequence[str], ending: str) -> str:
        if kind in self.ddl.local_names and 0 < len(name.encode()) <= self.ddl.name_bytes:
            return name
        return self._names[table.path[:-1]].of_part(table.name, name, columns, ending)

    def _create_after(self, child: Path, parent: Path) -> None:
        try:
            TopologicalSorter(self._parents | {child: self._parents[child] | {parent}}).prepare()
        except CycleError:
            raise Refusal(f"{self.ddl.dialect} cannot load tables whose foreign keys form a cycle") from None
        self._parents[child].add(parent)

    def _refuse_unwanted(self, *names: str) -> None:
        if any(pattern(text).matches(name) for text in self.without for name in names if name):
            raise Refusal("`without` names it")
