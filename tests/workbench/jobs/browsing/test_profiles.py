from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planner.columns.preparation import ChangeType, Exclude, Trim
from workbench.base.cancellation import Cancellation
from workbench.jobs.browsing.conditions import containing, equal_to, other_than
from workbench.jobs.browsing.profiles import Effect, effects, profile, value_counts
from workbench.jobs.browsing.rows import Origin, Rows
from workbench.jobs.browsing.values import value_text
from workbench.jobs.browsing.view import View
from workbench.runtime.execution.pages import PageRequest

STOP = Cancellation()
NAN, INF = float("nan"), float("inf")


@pytest.fixture
def rows_of(project):
    def rows(values):
        pq.write_table(pa.table({"v": values}), project.root / "t.parquet")
        found = Rows(
            project.connect(files={"type": "files", "path": "."}).open(), Origin.of_table("files", "t.parquet")
        )
        return found, found.columns()[0]

    return rows


def count(rows, condition):
    return Rows(rows.workspace, rows.origin, View((condition,))).count(STOP)


def test_null_is_not_empty_text(rows_of):
    found = profile(*rows_of(["b", "", None, "b", "aa ", None]), STOP)
    assert (found.rows, found.distinct, found.range) == (6, 3, ("", "b"))
    assert [(each.label, each.count) for each in found.notable] == [("Null", 2), ("Empty", 1), ("Space at an end", 1)]
    assert [each.count for each in found.histogram] == [1, 2, 0, 1]


def test_evenly_spread_whole_numbers_fill_even_bins(rows_of):
    bins = [(each.label, each.count) for each in profile(*rows_of(list(range(100))), STOP).histogram]
    assert bins == [(f"from {start}", 10) for start in range(0, 100, 10)]


@pytest.mark.parametrize(
    ("values", "label"), [(["1.5", "-2", "n/a", None], "Not a number"), (["2024-01-31", "1/2/2024", "?"], "Not a date")]
)
def test_a_profile_points_at_the_value_that_is_unlike_the_others(rows_of, values, label):
    rows, column = rows_of(values)
    odd = profile(rows, column, STOP).notable[-1]
    assert (odd.label, odd.count) == (label, 1)
    assert Rows(rows.workspace, rows.origin, View((odd.condition,))).summary((), 5, STOP) == [(values[2],)]


@pytest.mark.parametrize(
    ("values", "range_", "binned"),
    [
        ([Decimal("1234567890" * 3 + ".89"), Decimal("0.10")], ("0.10", "1234567890" * 3 + ".89"), 2),
        ([2**63 - 1, -(2**63)], ("-9223372036854775808", "9223372036854775807"), 2),
        ([1.5, NAN, INF, -1e308, 1e308], ("-1e+308", "nan"), 3),
        (pa.array([1.1, 3.3, 1e-9], "float32"), ("1e-09", "3.3"), 3),
        ([date(2024, 1, 31), date(1, 1, 1)], ("0001-01-01", "2024-01-31"), 2),
        ([datetime(2024, 1, 1, tzinfo=UTC), datetime(2024, 1, 2, 0, 0, 0, 5, tzinfo=UTC)], None, 2),
        ([True, False], ("false", "true"), 0),
        ([b"\x00", b"\xff'"], ("00", "ff27"), 0),
    ],
)
def test_every_kind_of_value_is_profiled_kept_and_dropped_exactly(rows_of, values, range_, binned):
    rows, column = rows_of(values)
    found = profile(rows, column, STOP)
    assert range_ is None or tuple(map(value_text, found.range)) == range_
    assert sum(each.count for each in found.histogram) == binned
    for value, _ in value_counts(rows, column, False, STOP):
        assert (count(rows, equal_to(column, value)), count(rows, other_than(column, value))) == (1, len(values) - 1)


def test_nested_values_are_searched_and_their_nulls_counted(rows_of):
    first = {"city": "Oslo", "tags": ["red"], "n": 75, "lines": [{"sku": "K9", "sizes": 42}]}
    rows, column = rows_of([first, {"city": "Bern", "tags": [], "n": 1, "lines": None}, None])
    found = profile(rows, column, STOP)
    assert (found.rows, found.notable[0].count, found.distinct) == (3, 1, None)
    assert [count(rows, containing([column], text)) for text in ("osl", "RED", "75", "k9", "42", "x")] == [1] * 5 + [0]


def test_types_that_are_carried_as_text_are_sorted_counted_kept_and_paged(project, postgres):
    postgres.execute("""
        create type mood as enum ('sad', 'glad');
        create table t (a mood, b json, c jsonb, d inet, e uuid, f time,
          g interval, h numeric(60,2), i int4range, j point);
        insert into t values
          ('sad', '{"k": 1}', '{"k": 1.5}', '10.0.0.1', gen_random_uuid(), '9:30', '1 day', 1e50, '[1,3)', '(1,2)'),
          ('glad', '[]', '[]', '::1', gen_random_uuid(), '10:00', '2 hours', 2.5, '[2,9)', '(0,0)')
    """)
    rows = Rows(project.connect(db=postgres).open(), Origin.of_table("db", "t"))
    for column in rows.columns():
        (value, _), _ = value_counts(rows, column, False, STOP)
        assert (count(rows, equal_to(column, value)), count(rows, other_than(column, value))) == (1, 1)
        assert profile(rows, column, STOP).distinct == 2
        first = Rows(rows.workspace, rows.origin, View().sorted_by(column)).page(PageRequest(1, 0, True), STOP)
        assert first.table[column.name].to_pylist() == [value]


def test_a_preparation_counts_what_it_changes_and_what_it_makes_null(rows_of):
    rows, column = rows_of([" 1", "2", "n/a", None])
    assert effects(rows, Trim(), [column], STOP) == [Effect("v", 4, 1, 0)]
    assert effects(rows, ChangeType(type="int", invalid="null"), [column], STOP) == [Effect("v", 4, 2, 1)]
    assert effects(rows, Exclude(), [column], STOP) == []
