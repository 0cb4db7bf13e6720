"""A workspace with a replicate feed, whose two sides are checked through the plain drivers."""


class Mirror:
    """The feed `mirror`, from `shop` to `mart`."""

    def __init__(self, project, source, target, capture="auto"):
        self.project, self.source, self.target = project, source, target
        project.connect(shop=source, mart=target)
        self.define(capture=capture)

    def define(self, tables=("*",), exclude=(), to=None, **more):
        source = {"connection": "shop", "tables": list(tables), "exclude": list(exclude)}
        self.attributes = {**getattr(self, "attributes", {}), **more}
        content = {"type": "replicate", "from": source, "to": {"connection": "mart", **(to or {})}, **self.attributes}
        self.project.feed("mirror", content)

    def __call__(self, command, *arguments):
        return self.project.cli("feed", command, "mirror", *arguments)

    def run(self):
        """Returns the run's JSON, with what it said under `said`."""
        called = self("run-once", "--json")
        assert called.status == 0, called.err
        return called.json | {"said": called.err}

    def status(self):
        return self.project.json("feed", "status", "mirror")

    def level(self, *tables):
        """Runs the feed, and checks that the tables are then equal."""
        result = self.run()
        for table in tables:
            assert rows_of(self.target, table) == rows_of(self.source, table), table
        return result


def rows_of(database, table):
    rows = database.rows(f"SELECT * FROM {table}")
    return sorted((tuple(bytes(v) if isinstance(v, memoryview) else v for v in row) for row in rows), key=repr)


def moved(result):
    return {table: counts["rows"] for table, counts in result["tables"].items()}
