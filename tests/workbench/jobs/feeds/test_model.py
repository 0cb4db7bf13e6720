"""Random histories of a load feed, against a plain model: every content that is offered loads once.

WORKBENCH_TEST_FEEDS sets the number of histories.
"""

import os
import random
import shutil
from collections import Counter

import pytest

from tests.support.dying import die
from tests.workbench.jobs.feeds.test_crashes import DATABASE, FORKS, STORE
from workbench.connectors.files.connector import FilesConnector
from workbench.connectors.files.snapshots import FileSnapshots

pytestmark = pytest.mark.slow
KILLS = [
    ("before", f"{DATABASE}.commit", 1),
    ("after", f"{DATABASE}.commit", 1),
    ("before", f"{STORE}.move", 1),
    ("after", f"{STORE}.move", 1),
]


class History:
    """A content is two rows of one id, and all contents have one size and one time."""

    def __init__(self, feeds, seed):
        self.feeds, self.random, self.name = feeds, random.Random(seed), "in"
        self.archives = self.random.random() < 0.75
        self.owners = {}  # the name under which each id was delivered
        self.loaded = set()
        self.uploads = {}  # the open file and the rest of its content, by name
        feeds.load(**{"archive": "done"} if self.archives else {"on_change": "load"})

    def deliver(self, slowly=False):
        name = self.random.choice([name for name in "abc" if name not in self.uploads] or [None])
        if name is None:
            return
        again = [id for id, owner in self.owners.items() if owner == name]
        id = self.random.choice(again) if again and self.random.random() < 0.3 else 100 + len(self.owners)
        self.owners[id], text = name, f"id,code\n{id},a\n{id},b\n"
        cut = self.random.randrange(len(text)) if slowly else len(text)
        if self.random.random() < 0.5:
            path = self.feeds.folder.put(f"in/{name}.csv", text[:cut])
        else:
            path = self.feeds.folder.put("draft", text[:cut]).rename(self.feeds.folder.path / f"in/{name}.csv")
        os.utime(path, (0, 0))
        if slowly:
            self.uploads[name] = path.open("a"), text[cut:]

    def begin_upload(self):
        self.deliver(slowly=True)

    def finish_uploads(self):
        while self.uploads:
            file, rest = self.uploads.popitem()[1]
            with file:
                file.write(rest)

    def rename(self):
        old, self.name = self.name, self.random.choice(["in", "orders", "daily"])
        (self.feeds.project.root / f"feeds/{old}.yaml").rename(self.feeds.project.root / f"feeds/{self.name}.yaml")

    def check_out(self):
        shutil.rmtree(self.feeds.project.root / ".workbench", ignore_errors=True)

    def run(self):
        offered = self.ids_in("in")
        self.feeds.run(self.name)
        self.loaded |= offered
        assert Counter(self.feeds.loaded()) == dict.fromkeys(self.loaded, 2)
        assert self.ids_in("done") <= self.loaded
        return offered

    def run_while_delivering(self):
        owner, method = self.random.choice([(FileSnapshots, "infer"), (FilesConnector, "move")])
        original = getattr(owner, method)
        with pytest.MonkeyPatch.context() as patch:

            def hooked(*given):
                patch.undo()
                self.deliver()
                return original(*given)

            patch.setattr(owner, method, hooked)
            self.run()

    def kill(self):
        offered, arguments = self.ids_in("in"), ["-C", str(self.feeds.project.root), "feed", "run-once", self.name]
        (process := FORKS.Process(target=die, args=(*self.random.choice(KILLS), arguments))).start()
        process.join()
        counts = Counter(self.feeds.loaded())
        assert set(counts.values()) <= {2} and self.loaded <= counts.keys() <= self.loaded | offered
        self.loaded = set(counts)
        assert self.ids_in("done") <= self.loaded

    def ids_in(self, folder):
        paths = (self.feeds.folder.path / folder).glob("*.csv")
        whole = (path for path in paths if folder == "done" or path.stem not in self.uploads)
        return {int(path.read_text().split()[-1].removesuffix(",b")) for path in whole}


@pytest.mark.parametrize("seed", range(int(os.environ.get("WORKBENCH_TEST_FEEDS", 3))))
def test_a_random_history(feeds, seed):
    (feeds.folder.path / "in").mkdir(parents=True)
    history = History(feeds, seed)
    weights = {"deliver": 8, "run": 3, "run_while_delivering": 3, "kill": 2, "begin_upload": 1, "finish_uploads": 2}
    weights |= {"rename": 1, "check_out": 1}
    for step in history.random.choices(list(weights), list(weights.values()), k=24):
        getattr(history, step)()
    history.finish_uploads()
    history.run()
    assert not (history.archives and history.ids_in("in"))
