"""A journalled table and a flow that mirrors it."""

import pytest

SERVERS = ["postgres", "mysql", "mariadb"]
on_each_engine = pytest.mark.parametrize("database", ["postgres", "mysql", "sqlite"], indirect=True)
on_all = pytest.mark.parametrize("database", [*SERVERS, "sqlite"], indirect=True)
on_servers = pytest.mark.parametrize("database", SERVERS, indirect=True)


class Mirror:
    """The flow `follow` merges the journal of the table `t` into a table `t` in DuckDB."""

    def __init__(self, project, source, mart):
        self.project, self.source, self.mart = project, source, mart
        source.create("t", {"id": "int primary key", "note": "string"}, [(1, "old"), (2, "old"), (3, "old")])
        project.connect(shop=source, mart=mart)
        self.define("follow")

    def define(self, name, table="t", subscriber="mart", key="id", between=None, **target):
        source = {"type": "source", "connection": "shop", "entity": table, "journal": subscriber}
        out = {"type": "target", "connection": "mart", "entity": table, "mode": "merge", "key": key, "create": True}
        middle = {"middle": {"input": "changes", **between}} if between else {}
        out = {field: value for field, value in (out | target).items() if value is not None}
        self.project.flow(name, {"changes": source, **middle, "out": {"input": [*middle, "changes"][0], **out}})

    def journal(self, *arguments, status=0):
        called = self.project.cli("journal", arguments[0], "shop", *arguments[1:])
        assert called.status == status, called.err
        return called.out + called.err

    def waiting(self):
        return {
            each["subscriber"]: each["waiting"] for each in self.project.json("journal", "status", "shop")["journals"]
        }

    def run(self, flow="follow", *options):
        return self.project.json("run", flow, *options)

    def is_level(self, table="t"):
        return sorted(self.mart.rows(f"SELECT * FROM {table}")) == sorted(self.source.rows(f"SELECT * FROM {table}"))
