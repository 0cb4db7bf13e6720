from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from workbench.runtime.execution.profile import profile


def test_null_is_not_empty_text():
    found = profile(["b", "", None, "b", "aaa", None])
    assert (found.rows, found.nulls, found.empty, found.distinct) == (6, 2, 1, 3)
    assert found.range == ("", "b") and found.top[0] == ("b", 2)
    assert found.histogram == [("0", 1), ("1", 2), ("2", 0), ("3", 1)]


def test_evenly_spread_whole_numbers_fill_even_bins():
    assert profile(list(range(100))).histogram == [(str(start), 10) for start in range(0, 100, 10)]


@pytest.mark.parametrize(
    ("values", "range_", "binned"),
    [
        ([Decimal("12345678901234567.89"), Decimal("0.10")], ("0.10", "12345678901234567.89"), 2),
        ([2**63 - 1, -(2**63)], ("-9223372036854775808", "9223372036854775807"), 2),
        ([1.5, float("nan"), float("inf"), -1e308, 1e308], ("-1e+308", "inf"), 3),
        ([date(2024, 1, 31), date(1, 1, 1)], ("0001-01-01", "2024-01-31"), 2),
        ([datetime(2024, 1, 1), datetime(2024, 1, 2)], ("2024-01-01 00:00:00", "2024-01-02 00:00:00"), 2),
        ([timedelta(1), timedelta(2)], ("1 day, 0:00:00", "2 days, 0:00:00"), 2),
        ([True, False], ("false", "true"), 0),
        ([[1], {"a": None}, None], None, 0),
        ([], None, 0),
    ],
)
def test_every_kind_of_value_has_an_exact_range(values, range_, binned):
    found = profile(values)
    assert found.range == range_ and sum(count for _, count in found.histogram) == binned
