import pytest

from tests.support.files import Folder

ORDERS = {"connection": "shop", "entity": "orders"}


class Feeds:
    """A workspace with the table `orders`, the load `in` and the export `out`."""

    def __init__(self, project, database):
        self.project, self.database, self.folder = project, database, Folder(project.root)
        project.connect(shop=database, landing={"type": "files", "path": "landing"})
        database.create("orders", {"id": "int", "code": "string", "stamp": "timestamp_ntz"}, [])
        self.load()
        self.export()

    def load(self, **more):
        location = {"connection": "landing", "entity": "in/*"}
        self.project.feed("in", {"type": "load", "location": location, "table": ORDERS, "settle": "0"} | more)

    def export(self, **more):
        location = {"connection": "landing", "entity": "out/"}
        attributes = {"type": "export", "location": location, "table": ORDERS, "key_column": "stamp", "format": "csv"}
        self.project.feed("out", {key: value for key, value in (attributes | more).items() if value})

    def arrive(self, *numbers):
        return [self.folder.put(f"in/{number}.csv", f"id,code\n{number},a\n{number},b\n") for number in numbers]

    def insert(self, id, stamp):
        self.database.execute(f"INSERT INTO orders VALUES ({id}, 'x', '2024-01-01 {stamp}:00')")

    def __call__(self, *arguments):
        return self.project.cli("feed", *arguments)

    def run(self, name):
        return self.project.json("feed", "run-once", name)

    def statuses(self, name="in"):
        return {file["name"]: file["status"] for file in self.project.json("feed", "status", name)["files"]}

    def loaded(self):
        return sorted(id for (id,) in self.database.rows("SELECT id FROM orders"))

    def exported(self):
        return sorted(row[0] for row in self.folder.read("out/").rows)


@pytest.fixture
def feeds(project, sqlite):
    return Feeds(project, sqlite)


@pytest.fixture
def feeds_on_postgres(project, postgres):
    return Feeds(project, postgres)


@pytest.fixture
def feeds_on_mysql(project, mysql):
    return Feeds(project, mysql)


@pytest.fixture
def feeds_anywhere(project, database):
    return Feeds(project, database)
