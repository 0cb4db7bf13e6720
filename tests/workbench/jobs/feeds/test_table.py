"""A feed's record belongs to its files and its table, and the feed stops when that table is no longer as it left it."""

import pytest

pytestmark = pytest.mark.slow
OTHER = {"connection": "landing", "entity": "other/*"}


def refusal(feeds):
    called = feeds("run-once", "in")
    assert called.status == 1, called.err
    return called.err


def test_an_emptied_table_stops_the_feed_with_or_without_new_files(feeds_anywhere):
    feeds = feeds_anywhere
    feeds.arrive(1)
    feeds.run("in")
    feeds.database.execute("DELETE FROM orders")
    assert "feed reset in --purge" in refusal(feeds)
    feeds.arrive(2, 3)
    assert "drained: true" in refusal(feeds)
    assert (feeds.loaded(), feeds.statuses()["in/2.csv"]) == ([], "new")
    assert feeds("reset", "in", "--purge").status == 0
    feeds.run("in")
    assert feeds.loaded() == [1, 1, 2, 2, 3, 3]


def test_a_restored_table_stops_the_feed_but_erasing_old_rows_does_not(feeds):
    for number in (1, 2, 3):
        feeds.arrive(number)
        feeds.run("in")
    feeds.database.execute("DELETE FROM orders WHERE id = 1")
    feeds.run("in")
    feeds.database.execute("DELETE FROM orders WHERE id = 3")
    assert "has lost the rows" in refusal(feeds)


def test_a_table_that_was_dropped_is_not_made_again_with_only_the_later_files(feeds):
    feeds.load(create=True)
    feeds.arrive(1)
    feeds.run("in")
    feeds.database.execute("DROP TABLE orders")
    assert "has lost the rows" in refusal(feeds)
    feeds.arrive(2)
    assert "has lost the rows" in refusal(feeds)


def test_a_drained_table_goes_on(feeds):
    for number, drained in enumerate((False, True, True)):
        feeds.load(drained=drained)
        feeds.arrive(number)
        feeds.run("in")
        assert feeds.loaded() == [number, number]
        feeds.database.execute("DELETE FROM orders")
    feeds.load()
    assert "it is empty" in refusal(feeds)


def test_a_run_without_files_writes_nothing_to_a_table_with_computed_columns(feeds_on_postgres):
    feeds = feeds_on_postgres
    feeds.database.execute("""ALTER TABLE orders ADD serial int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        ADD twice int GENERATED ALWAYS AS (id * 2) STORED, ADD more jsonb, ADD place point""")
    feeds.arrive(1)
    assert [feeds.run("in")["rows_written"] for _ in range(2)] == [2, 0]
    assert feeds.database.rows("SELECT serial, twice FROM orders ORDER BY 1") == [(1, 2), (2, 2)]


def test_a_renamed_table_keeps_its_record_and_another_table_gets_its_own(feeds_on_postgres):
    feeds = feeds_on_postgres
    feeds.arrive(1)
    feeds.run("in")
    feeds.database.execute("ALTER TABLE orders RENAME TO sales; CREATE SCHEMA b; CREATE TABLE b.sales (LIKE sales)")
    written = []
    for entity in ("sales", "public.sales", "b.sales", "sales"):
        feeds.load(table={"connection": "shop", "entity": entity})
        written.append(feeds.run("in")["rows_written"])
    assert written == [0, 0, 2, 0]


def test_a_feed_takes_over_only_the_record_of_its_own_files(feeds):
    feeds.arrive(1)
    feeds.run("in")
    definitions = feeds.project.root / "feeds"
    feeds.load(location=OTHER)
    (definitions / "in.yaml").rename(definitions / "other.yaml")
    feeds.folder.put("other/1.csv", "id\n7\n")
    feeds.run("other")
    feeds.load(location={"connection": "landing", "entity": "in/*.csv"})
    (definitions / "in.yaml").rename(definitions / "third.yaml")
    feeds.run("third")
    (definitions / "third.yaml").rename(definitions / "in.yaml")
    feeds.run("in")
    assert feeds.loaded() == [1, 1, 7]


def test_a_feed_that_merges_notices_an_emptied_table_without_a_new_file(feeds):
    rows = {"type": "source", "connection": "landing", "entity": "in/*"}
    out = {"type": "target", "input": "rows", "connection": "shop", "entity": "orders", "mode": "merge"}
    feeds.project.flow("merging", {"rows": rows, "out": out | {"key": ["id", "code"]}})
    feeds.load(flow="merging")
    feeds.arrive(1)
    assert [feeds.run("in")["rows_written"] for _ in range(2)] == [2, 0]
    feeds.database.execute("DELETE FROM orders")
    assert "it is empty" in refusal(feeds)
