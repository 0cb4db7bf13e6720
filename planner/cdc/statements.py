"""The tables and triggers that capture changes, and the statements that move them between windows.

The triggers name only the key, so that other columns can come and go.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlglot import exp

from planner.cdc.model import ID, WINDOW, CapturedTable
from planner.facts import Table, TableColumn
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.writes import sql

CHOSEN = "workbench_chosen"  # a temporary table of changes: the place of each one's table in the journal, and its id

_IDS = {
    "postgres": "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
    "mysql": "bigint AUTO_INCREMENT PRIMARY KEY",
    "sqlite": "INTEGER PRIMARY KEY",
}
_EVENTS = {
    "postgres": ("row", "truncate"),
    "mysql": ("insert", "update", "delete"),
    "sqlite": ("insert", "update", "delete"),
}
_REPLACING = ("replace_insert", "replace_update")

ENGINES = tuple(_IDS)


@dataclass(frozen=True)
class Capture:
    watched: CapturedTable
    dialect: Dialect

    @property
    def triggers(self) -> list[str]:
        return [self._trigger_name(event) for event in _EVENTS[self.dialect.name]]

    def create_log(self, table: Table) -> str:
        by_name = {column.name: column for column in table.columns}
        keys = (
            f"{name} {self._roomy(by_name[key])}"
            for name, key in zip(self.watched.log_key, self.watched.key, strict=True)
        )
        columns = f"{ID} {_IDS[self.dialect.name]}, {WINDOW} bigint, {', '.join(keys)}"
        return (
            f"CREATE TABLE IF NOT EXISTS {self._log} ({columns}){' ENGINE = InnoDB' * (self.dialect.name == 'mysql')}"
        )

    def create_triggers(self, table: Table) -> list[str]:
        old, new = self._note("OLD"), self._note("NEW")
        match self.dialect.name:
            case "postgres":
                return self._postgres_triggers(old, new)
            case "mysql":  # which may hold two keys equal that a target does not
                moved = self._any_key("CAST(OLD.{0} AS BINARY) <> CAST(NEW.{0} AS BINARY)")
                update, replacing = f"IF {moved} THEN {old} END IF; {new}", {}
            case _:
                moved = self._any_key("OLD.{0} IS NOT NEW.{0} COLLATE BINARY")
                update, replacing = f"{self._note('OLD', f'WHERE {moved}')} {new}", self._replaced(table)
        bodies = {"insert": ("AFTER INSERT", new), "update": ("AFTER UPDATE", update), "delete": ("AFTER DELETE", old)}
        return [
            f"CREATE TRIGGER {self._trigger(event)} {when} ON {self.table} FOR EACH ROW BEGIN {body} END"
            for event, (when, body) in (bodies | replacing).items()
        ]

    def drop_triggers(self) -> list[str]:
        if self.dialect.name == "postgres":
            return [f"DROP FUNCTION IF EXISTS {self._log}() CASCADE"]
        return [
            f"DROP TRIGGER IF EXISTS {self._trigger(event)}" for event in (*_EVENTS[self.dialect.name], *_REPLACING)
        ]

    def drop_log(self) -> str:
        return f"DROP TABLE IF EXISTS {self._log}"

    def enable_always(self) -> str:
        """PostgreSQL then fires the triggers for the writes of a replica too."""
        enabled = (f"ENABLE ALWAYS TRIGGER {self.name(trigger)}" for trigger in self.triggers)
        return f"ALTER TABLE {self.table} {', '.join(enabled)}"

    def select_unchanged_row(self, window: int) -> str:
        """Gives a row if the table has one that has not changed since this window."""
        pairs = zip(self.watched.log_key, map(self.name, self.watched.key), strict=True)
        same = " AND ".join(f"log.{logged} = kept.{own}" for logged, own in pairs)
        changes = f"SELECT 1 FROM {self._log} AS log WHERE ({WINDOW} IS NULL OR {WINDOW} > {window:d}) AND {same}"
        return f"SELECT 1 FROM {self.table} AS kept WHERE NOT EXISTS ({changes}) LIMIT 1"

    def note_rows(self, rows: str, window: int) -> str:
        """Puts keys into a window. `rows` is a FROM clause over the table."""
        keys, logged = ", ".join(map(self.name, self.watched.key)), ", ".join(self.watched.log_key)
        return f"INSERT INTO {self._log} ({WINDOW}, {logged}) SELECT {window:d}, {keys} {rows}"

    def clash(self, key: Iterable[str]) -> str:
        return " AND ".join(f"stored.{name} = NEW.{name}" for name in map(self.name, key))

    def count_after(self, window: int) -> str:
        return f"SELECT COUNT(*) FROM {self._log} WHERE {WINDOW} IS NULL OR {WINDOW} > {window:d}"

    def put_chosen_in_window(self, place: int, window: int) -> str:
        if self.dialect.name == "mysql":
            return f"UPDATE {self._chosen_first(place)} SET log.{WINDOW} = {window:d}"
        return f"UPDATE {self._log} SET {WINDOW} = {window:d} WHERE {self._is_chosen(place)}"

    def delete_chosen(self, place: int) -> str:
        if self.dialect.name == "mysql":
            return f"DELETE log FROM {self._chosen_first(place)}"
        return f"DELETE FROM {self._log} WHERE {self._is_chosen(place)}"

    def select_ids(self, place: int, up_to: int | None) -> str:
        condition = f"{WINDOW} IS NULL" if up_to is None else f"{WINDOW} <= {up_to:d}"
        return f"SELECT {place:d} AS place, {ID} FROM {self._log} WHERE {condition}"

    def _is_chosen(self, place: int) -> str:
        return f"{ID} IN (SELECT {ID} FROM {CHOSEN} WHERE place = {place:d})"

    def _chosen_first(self, place: int) -> str:
        """By primary key alone: a scan would wait for the rows of transactions that are still open."""
        log = f"{self._log} AS log FORCE INDEX (PRIMARY)"
        return f"{CHOSEN} AS chosen STRAIGHT_JOIN {log} ON log.{ID} = chosen.{ID} AND chosen.place = {place:d}"

    def _postgres_triggers(self, old: str, new: str) -> list[str]:
        moved = self._any_key("OLD.{0}::text <> NEW.{0}::text")
        body = f"""BEGIN
            IF TG_OP = 'TRUNCATE' THEN {self._note("stored", f"FROM {self.table} AS stored")}
            ELSIF TG_OP = 'DELETE' THEN {old}
            ELSIF TG_OP = 'UPDATE' AND ({moved}) THEN {old} {new}
            ELSE {new}
            END IF;
            RETURN NULL;
        END"""
        # With its owner's rights, so that the table's writers need none on the log.
        rights = "SECURITY DEFINER SET search_path = pg_catalog, pg_temp"
        row, truncate = map(self.name, self.triggers)
        call = f"EXECUTE FUNCTION {self._log}()"
        return [
            f"CREATE FUNCTION {self._log}() RETURNS trigger LANGUAGE plpgsql {rights} AS {self.text(body)}",
            f"REVOKE ALL ON FUNCTION {self._log}() FROM PUBLIC",
            f"CREATE TRIGGER {row} AFTER INSERT OR UPDATE OR DELETE ON {self.table} FOR EACH ROW {call}",
            f"CREATE TRIGGER {truncate} BEFORE TRUNCATE ON {self.table} {call}",
            self.enable_always(),
        ]

    def _replaced(self, table: Table) -> dict[str, tuple[str, str]]:
        """SQLite's REPLACE removes the rows in its way without a trigger, so those are noted beforehand."""
        clashes = map(self.clash, (table.primary_key, *table.unique_keys))
        notes = [self._note("stored", f"FROM {self.table} AS stored WHERE {clash}") for clash in clashes]
        keys = ", ".join(
            map(self.name, sorted({*table.primary_key, *(name for key in table.unique_keys for name in key)}))
        )
        return dict(
            zip(
                _REPLACING,
                ((when, " ".join(notes)) for when in ("BEFORE INSERT", f"BEFORE UPDATE OF {keys}")),
                strict=True,
            )
        )

    def _note(self, row: str, rest: str = "") -> str:
        values = ", ".join(f"{row}.{name}" for name in map(self.name, self.watched.key))
        rows = f"SELECT {values} {rest}" if rest else f"VALUES ({values})"
        return f"INSERT INTO {self._log} ({', '.join(self.watched.log_key)}) {rows};"

    def _any_key(self, test: str) -> str:
        return " OR ".join(test.format(self.name(name)) for name in self.watched.key)

    def _roomy(self, column: TableColumn) -> str:
        """If the key is widened one day, the table's writers must not fail on the log."""
        native, types = column.native, self.dialect.types
        assert native
        if self.dialect.name == "sqlite":
            return native.declaration
        if column.type.is_integral and types.read(ref := exp.column("c"), column) is ref:
            return "bigint"
        declaration = "text" if native.name == "varchar" else native.declaration
        if self.dialect.name == "mysql":
            return f"{declaration}{f' COLLATE {native.collation}' if native.collation else ''} NULL"
        return declaration

    @property
    def table(self) -> str:
        return self.name(*self.watched.path)

    @property
    def _log(self) -> str:
        return self.name(*self.watched.log)

    def _trigger_name(self, event: str) -> str:
        return f"{self.watched.log[-1]}_{event}"

    def _trigger(self, event: str) -> str:
        return self.name(*self.watched.path[:-1], self._trigger_name(event))

    def name(self, *path: str) -> str:
        return to_sql(sql.table(path), self.dialect)

    def text(self, text: str) -> str:
        return to_sql(exp.Literal.string(text), self.dialect)


def select_changes(captures: Iterable[Capture], up_to: int | None) -> str:
    """Those in windows up to this one, or with None those in none yet. One statement sees one moment of all tables."""
    return " UNION ALL ".join(capture.select_ids(place, up_to) for place, capture in enumerate(captures))
