"""Random flows through random histories, on real servers. After each run the target is compared with the oracle's.

WORKBENCH_TEST_HISTORIES=0-2000 plays other seeds, and more of them; `-n 2` shares them between two processes.
"""

import os

import pytest

from tests.acceptance.loads.history import History

pytestmark = [pytest.mark.slow, pytest.mark.servers]

FIRST, LAST = map(int, os.environ.get("WORKBENCH_TEST_HISTORIES", "0-10").split("-"))


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_every_successful_run_leaves_a_right_target(seed, stage, record_property):
    history = History(seed, *stage)
    try:
        history.play()
    finally:
        record_property("history", {"counts": dict(history.counts), "needless": history.needless})
