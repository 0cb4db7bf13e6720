import pytest

pytestmark = pytest.mark.slow


def test_a_renamed_export_repeats_no_row(feeds):
    feeds.insert(1, "10:00")
    feeds.run("out")
    (feeds.project.root / "feeds/out.yaml").rename(feeds.project.root / "feeds/orders.yaml")
    feeds.insert(2, "10:30")
    assert [feeds.run("orders")["rows_written"] for _ in range(2)] == [1, 0]
    assert feeds.exported() == [1, 2]
