"""The mode scd2."""

from datetime import date, datetime

import pytest

from tests.support.loads import also_from_spark, everywhere, places, widely

CUSTOMERS = {"id": "int", "city": "string", "phone": "string"}
DATED = {"id": "int", "city": "string", "day": "date"}
HISTORY = "SELECT id, city, valid_from, valid_to, is_current FROM dst"


def day(number):
    return date(2024, 1, number)


@also_from_spark
def test_a_change_ends_one_version_and_begins_the_next(loads):
    loads.given(CUSTOMERS, [(1, "Oslo", "1"), (2, "Rome", "2"), (3, None, "3")])
    fields = {"key": "id", "create": True, "track": "city", "surrogate_key": "sk"}
    assert loads.run("scd2", **fields) == (3, 0, 0)
    loads.only([(1, "oslo", "1"), (2, "Rome", "22"), (3, None, "3"), (4, "Bern", "4")])
    assert loads.run("scd2", **fields) == (2, 2, 0)
    assert loads.run("scd2", **fields) == (0, 0, 0)
    assert loads.rows("SELECT sk, id, city, phone, is_current FROM dst") == [
        (1, 1, "Oslo", "1", False),
        (2, 2, "Rome", "22", True),
        (3, 3, None, "3", True),
        (4, 1, "oslo", "1", True),
        (5, 4, "Bern", "4", True),
    ]
    first, second = loads.rows("SELECT valid_from, valid_to FROM dst WHERE id = 1")
    assert first[0] < first[1] == second[0] and second[1] is None


@everywhere
def test_dated_rows_give_their_whole_history_once(loads):
    loads.given(DATED, [(1, "Rome", day(5)), (1, "Oslo", day(1)), (1, "Oslo", day(3)), (2, "Bern", day(2))])
    fields = {"key": "id", "create": True, "effective": "day"}
    assert loads.run("scd2", **fields)[0] == 3
    assert loads.run("scd2", **fields) == (0, 0, 0)
    loads.source.insert("src", [(1, "Rome", day(6)), (1, "Oslo", day(8)), (1, "Riga", day(9))])
    assert loads.run("scd2", **fields)[0] == 2
    assert loads.rows(HISTORY) == [
        (1, "Oslo", "2024-01-01", "2024-01-05", False),
        (1, "Oslo", "2024-01-08", "2024-01-09", False),
        (1, "Riga", "2024-01-09", None, True),
        (1, "Rome", "2024-01-05", "2024-01-08", False),
        (2, "Bern", "2024-01-02", None, True),
    ]
    loads.only([(2, "Basel", day(2))])
    assert loads.run("scd2", **fields) == (0, 1, 0)
    loads.only([(1, "Kyiv", day(4))])
    assert "older than its key's current version" in loads.failure("scd2", **fields)
    loads.only([(1, "Kyiv", None)])
    assert "`effective` column is null" in loads.failure("scd2", **fields)


@everywhere
def test_a_table_of_ones_own_keeps_its_conventions(loads):
    columns = {"id": "int", "city": "string", "since": "timestamp_ntz", "until": "timestamp_ntz not null"}
    stored = [(key, "Oslo", datetime(2020, 1, 1), datetime(9999, 12, 31), "Y") for key in (1, 2)]
    loads.db.create("dst", columns | {"live": "string"}, stored)
    loads.given({"id": "int", "city": "string"}, [(1, "Rome")])
    fields = {"key": "id", "valid_from": "since", "valid_to": "until", "is_current": "live", "missing": "delete"}
    assert loads.run("scd2", **fields) == (1, 1, 1)
    assert [(row[0], row[1], row[3][:4] == "9999", row[4]) for row in loads.rows()] == [
        (1, "Oslo", False, "N"),
        (1, "Rome", True, "Y"),
        (2, "Oslo", False, "N"),
    ]
    loads.only([(1, "Rome"), (2, "Oslo")])
    assert loads.run("scd2", **fields) == (1, 0, 0)


@places("streamed", kinds=("postgres", "mysql"))
def test_a_value_that_the_database_respells_is_no_change(loads):
    own = ", ".join(f"{name} {loads.db.declare('timestamp_ntz')}" for name in ("valid_from", "valid_to"))
    doc = "jsonb" if loads.db.kind == "postgres" else "json"
    loads.db.execute(f"CREATE TABLE dst (id int, code char(4), doc {doc}, {own}, is_current boolean)")
    loads.given({"id": "int", "code": "string", "doc": "string"}, [(1, "ab", '{"b":1,  "a":2}')])
    assert [loads.run("scd2", key="id") for _ in range(2)] == [(1, 0, 0), (0, 0, 0)]


@pytest.mark.parametrize("has_date", [True, False], ids=["created", "without the date"])
@widely
def test_a_late_change_before_a_repeat_stops_until_the_repeat_comes_with_it(loads, has_date):
    if not has_date:
        own = {"valid_from": "date", "valid_to": "date", "is_current": "boolean"}
        loads.db.create("dst", {"id": "int", "city": "string"} | own)
    fields = {"key": "id", "create": has_date, "effective": "day"}
    january, february, march = ((1, city, date(2024, month, 1)) for month, city in enumerate("ABA", 1))
    loads.given(DATED, [january])
    for rows in ([january], [march], [january]):
        loads.only(rows)
        loads.run("scd2", **fields)
    loads.only([february])
    assert "a row of a later date has confirmed: id = 1" in loads.failure("scd2", **fields)
    loads.only([february, march])
    loads.run("scd2", **fields)
    assert [city for _, city in loads.rows("SELECT valid_from, city FROM dst")] == ["A", "B", "A"]
    loads.db.execute("DELETE FROM dst")
    for rows in ([january], [february]):
        loads.only(rows)
        assert loads.run("scd2", **fields)[0] == 1


@widely
def test_a_setting_dates_each_keys_first_version(loads):
    fields = {"key": "id", "create": True, "first_valid_from": "1900-01-01", "missing": "delete"}
    loads.given(CUSTOMERS)
    for rows in ([(1, "Oslo", ""), (2, "Rome", "")], [(1, "Bern", "")], [(2, "Riga", ""), (3, "Kyiv", "")]):
        loads.only(rows)
        loads.run("scd2", **fields)
    backdated = [city for city, begins in loads.rows("SELECT city, valid_from FROM dst") if begins[:4] == "1900"]
    assert backdated == ["Kyiv", "Oslo", "Rome"]


@places("streamed")
def test_a_long_history_is_loaded_again_and_checked(loads):
    """Pairing each row with each version would make a hundred million pairs."""
    loads.given(DATED)
    loads.source.execute("INSERT INTO src SELECT 1, n::text, date '2000-01-01' + n::int FROM range(10000) t (n)")
    fields = {"key": "id", "create": True, "effective": "day"}
    assert [loads.run("scd2", **fields), loads.run("scd2", **fields)] == [(10000, 0, 0), (0, 0, 0)]
    loads.source.execute("UPDATE src SET city = 'other' WHERE city = '5000'")
    assert "2013-09-09" in loads.failure("scd2", **fields)
