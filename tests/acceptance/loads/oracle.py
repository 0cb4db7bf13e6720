"""What a target must hold after a run. This follows from the manual's rules and full computations, not from a plan.

A key that a visible change affects must have the row of a full run. Any other key may have that row too, or keep the
one it had. Those two differ only after a change that a source cannot show: to reference data, or a delete without a
journal. So without such changes the target must equal the full result exactly.
"""

from collections import Counter
from dataclasses import dataclass, replace

from tests.acceptance.loads.flows import ORIGIN, Flow
from tests.acceptance.loads.sources import Snapshot

_VERSIONING = ("valid_from", "valid_to", "is_current")


@dataclass(frozen=True)
class Loaded:
    """What the last successful run with one value of the parameter saw."""

    flow: Flow
    snapshot: Snapshot


@dataclass
class Expectation:
    flow: Flow
    now: Snapshot
    last: Loaded | None  # None: the run takes every row
    changed: set  # the (table, id) of each source row that has changed visibly since then
    origins: dict  # of the stored rows, by their keys
    overtaken: frozenset = frozenset()  # the source rows that changed under the run, which the next one must log

    def __post_init__(self):
        self.full = self.flow.compute(self.now)
        self.columns = [name for name in self.full[0] if name != ORIGIN] if self.full else []

    def differences(self, before, after):
        if self.flow.mode in ("append", "scd2") and before and self.edit_alters_stored_rows():
            return ["the run went on after an edit that alters stored rows"]
        if self.flow.mode == "append":
            return self._of_append(before, after)
        if self.flow.mode == "scd2":
            current = [[row for row in rows if row["is_current"]] for rows in (before, after)]
            return self._of_keys(*current) or self._of_versions(before, after)
        if self.flow.mode == "overwrite":
            column, value = self.flow.scope.column, self.flow.scope.value
            outside = ([row for row in rows if row[column] != value] for rows in (before, after))
            inside = ([row for row in rows if row[column] == value] for rows in (before, after))
            return _compare(*outside, list(before[0]) if before else []) or self._of_keys(*inside)
        return self._of_keys(before, after)

    def edit_alters_stored_rows(self):
        if not self.last:
            return False
        earlier = self._earlier()
        old, new = self.last.flow.compute(earlier), self.flow.compute(replace(earlier, columns=self.now.columns))
        return bool(_compare(old, new, [name for row in new[:1] for name in row if name != ORIGIN] or ["amount"]))

    def origins_after(self, after):
        full, stored = self._by_key(self.full), self._by_key(row for row in after if row.get("is_current", True))
        fresh = {key: row[ORIGIN] for key, row in full.items() if self._same(row, stored.get(key))}
        return {key: origin for key, origin in self.origins.items() if key in stored} | fresh

    def _of_keys(self, before, after):
        old, new, full = map(self._by_key, (before, after, self.full))
        if len(new) < len(after):
            return ["a key is stored twice"]
        earlier = self._by_key(self.last.flow.compute(self._earlier())) if self.last else {}
        visible = self._by_key(self.flow.compute(self._last_visible_versions()))
        found = []
        for key in sorted({*old, *new, *full}, key=repr):
            origins = self.origins.get(key, frozenset()) | full.get(key, {}).get(ORIGIN, frozenset())
            is_affected = bool(origins & self.changed) or not self._same(visible.get(key), earlier.get(key))
            allowed = [full[key]] if key in full else self._without_a_result(old.get(key))
            if self._is_later(old.get(key), full.get(key)):
                allowed = [old[key]]
            if not is_affected:
                allowed.append(old.get(key))
            elif key in visible:
                allowed.append(visible[key])
            if not any(self._same(each, new.get(key)) for each in allowed):
                found.append(f"key {key} has {show(new.get(key))}\n  and should have {show(allowed[0])}")
        return found

    def _is_later(self, stored, arriving):
        """With `latest_by`, even a full run leaves a stored row that is later than the one which arrives."""
        rank = self.flow.latest_by
        return rank and stored and arriving and [stored[name] for name in rank] > [arriving[name] for name in rank]

    def _without_a_result(self, stored):
        """A journal deletes such a key, and a plain merge keeps it."""
        if self.flow.mode == "overwrite" or self.flow.kinds == {"journal"}:
            return [None]
        return [stored, None] if "journal" in self.flow.kinds else [stored]

    def _of_versions(self, before, after):
        """A version is closed exactly when its key changes or goes, and the next begins no earlier."""
        columns = [name for row in before[:1] for name in row if name not in _VERSIONING]
        current = self._by_key(row for row in after if row["is_current"])
        closed = [row for row in before if not row["is_current"] or not self._same(row, current.get(self._key(row)))]
        found = _compare(closed, [row for row in after if not row["is_current"]], columns)
        for row in after:
            successor = current.get(self._key(row))
            if (row["valid_to"] is None) != bool(row["is_current"]):
                found.append(f"valid_to does not agree with is_current in {show(row)}")
            elif row["valid_to"] and successor and row["valid_to"] > successor["valid_from"]:
                found.append(f"{show(row)} overlaps the current version")
        return found

    def _of_append(self, before, after):
        if not self.flow.is_row_by_row and self.last:
            return self._of_unproven_append(before, after)
        added = [row for row in self.full if not self.last or row[ORIGIN] & self.changed]
        columns = self.columns or [name for row in after[:1] for name in row]
        if self.flow.kinds == {"journal"}:
            gone = {id for _, id in self.changed} - self.now.tables["orders"].keys()
            added = [row | {"_deleted": 0} for row in added] + [{"id": id, "_deleted": 1} for id in sorted(gone)]
            added = [row for row in added if ("orders", row["id"]) not in self.overtaken]
            columns = [*columns, "_deleted"]
        return _compare(before + added, after, columns)

    def _of_unproven_append(self, before, after):
        """It may be refused. If it is not, it adds the rows that changed, and no earlier row may have gone wrong."""
        earlier = self._by_key(self.last.flow.compute(self._earlier()))
        visible = self._by_key(self.flow.compute(self._last_visible_versions()))
        if any(
            not row[ORIGIN] & self.changed and not self._same(row, visible.get(key)) for key, row in earlier.items()
        ):
            return ["the append was not refused, and a row that it added earlier is now wrong"]
        added = [row for row in self.full if row[ORIGIN] & self.changed or self._key(row) not in earlier]
        return _compare(before + added, after, self.columns or ["amount"])

    def _earlier(self):
        """The changing tables as the last run saw them, with the reference data as it is now."""
        then = self.last.snapshot
        whole = {table: self.now.tables[table] for table, each in self.flow.readings.items() if each.kind == "whole"}
        return replace(then, tables=then.tables | whole)

    def _last_visible_versions(self):
        """A row that was deleted since the last run is still there, unless a journal shows the delete."""
        blind = [table for table, reading in self.flow.readings.items() if reading.kind in ("time", "id") and self.last]
        kept = {table: self.last.snapshot.tables[table] | self.now.tables[table] for table in blind}
        return replace(self.now, tables=self.now.tables | kept)

    def _key(self, row):
        return tuple(row[column] for column in self.flow.key)

    def _by_key(self, rows):
        return {self._key(row): row for row in rows}

    def _same(self, expected, found):
        if expected is None or found is None:
            return expected is found
        names = self.columns or expected.keys() - {ORIGIN, *_VERSIONING}
        return all(expected.get(name) == found.get(name) for name in names)


def show(row):
    return "no row" if row is None else " ".join(f"{name}={value}" for name, value in row.items() if name != ORIGIN)


def is_unchanged(before, after):
    return not _compare(before, after, [name for row in before[:1] or after[:1] for name in row])


def _compare(expected, found, columns):
    wanted, there = (Counter(tuple(row.get(name) for name in columns) for row in rows) for rows in (expected, found))
    return [
        f"{complaint}: {show(dict(zip(columns, values, strict=True)))}"
        for complaint, rows in (("missing", wanted - there), ("too many", there - wanted))
        for values in rows.elements()
    ]
