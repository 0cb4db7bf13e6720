"""This suite checks append, overwrite and merge, both inside the database and with rows that are streamed to it."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any

from workbench.testing.harness import Loads, Suite

PEOPLE = {"id": "int", "name": "string"}
KEYED = {"id": "int primary key", "name": "string"}


class LoadModeSuite(Suite):
    def test_append_creates_and_then_adds(self, loads: Loads) -> None:
        columns = PEOPLE | {
            "paid": "decimal(8,2)",
            "day": "date",
            "at": "timestamp_ntz",
            "ok": "boolean",
            "x": "double",
        }
        row = (1, "Ann", Decimal("12.50"), date(2024, 2, 29), datetime(2024, 2, 29, 23, 59, 59, 999999), True, 0.1)
        loads.given(columns, [row, (2, *[None] * 6)])
        assert loads.run("append", create=True) == (2, 0, 0)
        assert loads.run("append") == (2, 0, 0)
        stored = (1, "Ann", 12.5, "2024-02-29", "2024-02-29 23:59:59.999999", True, 0.1)
        assert loads.rows() == [stored, stored, (2, *[None] * 6), (2, *[None] * 6)]

    def test_overwrite_replaces_the_rows_and_keeps_the_table(self, loads: Loads) -> None:
        loads.db.create("dst", KEYED, [(1, "old"), (9, "old")])
        loads.db.execute("CREATE VIEW seen AS SELECT name FROM dst")
        loads.given(PEOPLE, [(1, "Ann"), (2, "Bo"), (3, None)])
        assert loads.run("overwrite") == (3, 0, 2)
        assert loads.rows("SELECT * FROM seen") == [(None,), ("Ann",), ("Bo",)]
        assert loads.describe().primary_key == ("id",)

    def test_an_empty_input_empties_a_target_only_when_allowed(self, loads: Loads) -> None:
        loads.db.create("dst", KEYED, [(1, "old")])
        loads.given(PEOPLE)
        assert "allow_empty" in loads.failure("overwrite")
        assert "allow_empty" in loads.failure("merge", key="id", missing="delete")
        assert loads.rows() == [(1, "old")]
        assert loads.run("overwrite", allow_empty=True) == (0, 0, 1)
        assert loads.run("overwrite") == (0, 0, 0)

    def test_overwrite_where_replaces_only_its_rows(self, loads: Loads) -> None:
        columns = {"id": "int", "region": "string"}
        loads.db.create("dst", columns, [(1, "eu"), (2, "EU"), (3, "us"), (4, None), (5, "eu ")])
        loads.given(columns, [(6, "eu"), (7, "eu")])
        assert loads.run("overwrite", where="region = 'eu'") == (2, 0, 1)
        after = [(2, "EU"), (3, "us"), (4, None), (5, "eu "), (6, "eu"), (7, "eu")]
        for stray in ("us", None):
            loads.only([(8, "eu"), (9, stray)])
            assert "outside `where`" in loads.failure("overwrite", where="region = 'eu'")
        assert loads.rows() == after

    def test_merge_updates_what_changed_and_keeps_unmapped_columns(self, loads: Loads) -> None:
        stored = [(1, "Ann", "a"), (2, "bo", "b"), (3, "Cy", "c"), (4, None, "d"), (5, "Eve", "e")]
        loads.db.create("dst", KEYED | {"note": "string"}, stored)
        loads.given(PEOPLE, [(1, "Ann"), (2, "Bo"), (3, None), (4, None), (6, "Flo")])
        assert loads.run("merge", key="id") == (1, 2, 0)
        assert loads.rows() == [stored[0], (2, "Bo", "b"), (3, None, "c"), *stored[3:], (6, "Flo", None)]

    def test_merge_keys_compare_exactly_and_need_no_index(self, loads: Loads) -> None:
        columns = {"code": "string", "at": "timestamp_ntz", "n": "int"}
        noon, later = datetime(2024, 1, 1, 12), datetime(2024, 1, 1, 12, 0, 0, 1)
        loads.db.create("dst", columns, [("a", noon, 0), ("e", noon, 0)])
        loads.given(columns, [("a", noon, 1), ("A", noon, 2), ("a ", noon, 3), ("é", noon, 4), ("a", later, 5)])
        assert loads.run("merge", key=["code", "at"]) == (4, 1, 0)
        assert loads.rows("SELECT n FROM dst") == [(n,) for n in range(6)]

    def test_a_null_or_repeated_key_fails_before_any_write(self, loads: Loads) -> None:
        loads.given(PEOPLE, [(1, "Ann"), (None, "Bo")])
        assert "the key 'id' is null" in loads.failure("merge", key="id", create=True)
        loads.only([(1, "Ann"), (7, "Bo"), (7, "Cy")])
        assert "out: a key is repeated in the input: id = 7" in loads.failure("merge", key="id", create=True)
        assert "dst" not in loads.tables()

    def test_latest_by_decides_between_repeats(self, loads: Loads) -> None:
        loads.db.create("dst", KEYED, [(1, "old")])
        loads.given(PEOPLE | {"v": "int"}, [(1, "a", 1), (1, "c", 10), (1, "b", None), (2, "x", 1), (2, "x", 1)])
        assert loads.run("merge", key="id", latest_by="v") == (1, 1, 0)
        assert loads.rows() == [(1, "c"), (2, "x")]
        loads.only([(1, "a", 1), (1, "A", 1)])
        assert "tie in `latest_by`: id = 1" in loads.failure("merge", key="id", latest_by="v")

    def test_merge_deletes_missing_rows_within_where(self, loads: Loads) -> None:
        loads.db.create("dst", KEYED, [(1, "a"), (2, "b"), (3, "c"), (20, "far")])
        loads.given(PEOPLE, [(1, "a"), (4, "d")])
        assert loads.run("merge", key="id", missing="delete", where="id < 10") == (1, 0, 2)
        assert loads.rows() == [(1, "a"), (4, "d"), (20, "far")]

    def test_merge_marks_missing_rows_until_they_return(self, loads: Loads) -> None:
        loads.given(PEOPLE, [(1, "a"), (2, "b")])
        fields: dict[str, Any] = {"key": "id", "missing": "mark", "create": True}
        assert loads.run("merge", **fields) == (2, 0, 0)
        loads.only([(1, "a")])
        assert loads.run("merge", **fields) == (0, 0, 1)
        assert loads.run("merge", **fields) == (0, 0, 0)
        assert loads.rows() == [(1, "a", False), (2, "b", True)]
        loads.only([(1, "a"), (2, "b")])
        assert loads.run("merge", **fields) == (0, 1, 0)
        assert loads.rows() == [(1, "a", False), (2, "b", False)]

    def test_merge_applies_the_deletes_of_a_change_log(self, loads: Loads) -> None:
        loads.db.create("dst", KEYED, [(1, "a"), (2, "b"), (3, "c")])
        log = [(1, "a", "U", 1), (1, None, "D", 2), (2, None, "D", 3), (2, "back", "I", 4), (8, None, "D", 5)]
        loads.given(PEOPLE | {"op": "string", "seq": "int"}, log)
        assert loads.run("merge", key="id", latest_by="seq", delete_when="op = 'D'") == (0, 1, 1)
        assert loads.rows() == [(2, "back"), (3, "c")]

    def test_awkward_names_just_work(self, loads: Loads) -> None:
        columns = {"order": "int", "net.amt": "int", "Unit Price": "string", 'it\'s `5%` "x"': "int"}
        loads.given(columns, [(1, 2, "x", 4)])
        fields: dict[str, Any] = {"entity": '"my.table s"', "key": "ORDER", "create": True}
        assert loads.run("merge", **fields) == (1, 0, 0)
        loads.only([(1, 3, "y", 5)])
        assert loads.run("merge", **fields) == (0, 1, 0)
        assert loads.rows(f"SELECT * FROM {loads.db.quote('my.table s')}") == [(1, 3, "y", 5)]
