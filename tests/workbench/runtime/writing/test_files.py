"""The modes on files."""

from decimal import Decimal

import pytest

from workbench.testing.harness import Loads, plain

PEOPLE = {"id": "int", "name": "string"}
ENTITIES = pytest.mark.parametrize("entity", ["people.csv", "people.parquet", "people/"])
pytestmark = pytest.mark.slow


@pytest.fixture
def loads(project, duckdb_file):
    return Loads(project, duckdb_file, duckdb_file, "streamed")


def read(loads, entity):
    loads.project.flow("read", {"rows": loads.reads(entity, connection="out")})
    return sorted(tuple(map(plain, row)) for row in loads.project.open().preview("read", at="rows").rows)


@ENTITIES
def test_append_overwrite_and_where(loads, entity):
    file = {"connection": "out", "entity": entity}
    loads.given(PEOPLE, [(1, "a"), (2, "b")])
    assert loads.run("append", **file) == loads.run("append", **file) == (2, 0, 0)
    loads.only([(2, "c")])
    assert loads.run("overwrite", where="id = 2", **file) == (1, 0, 2)
    assert "outside `where`" in loads.failure("overwrite", where="id = 1", **file)
    assert read(loads, entity) == [(1, "a"), (1, "a"), (2, "c")]
    loads.run("overwrite", **file)
    loads.only([])
    assert "allow_empty" in loads.failure("overwrite", **file)
    assert read(loads, entity) == [(2, "c")]


@ENTITIES
def test_merge_keeps_old_columns_and_takes_wider_values(loads, entity):
    file = {"connection": "out", "entity": entity, "key": "id"}
    loads.given(PEOPLE | {"paid": "int"}, [(1, "10", 5), (2, "20", 6)])
    assert loads.run("merge", **file) == (2, 0, 0)
    loads.given({"id": "int", "paid": "decimal(5,2)", "city": "string"}, [(2, Decimal("6.25"), "Oslo")])
    assert loads.run("merge", **file) == (0, 1, 0)
    loads.given(PEOPLE, [(1, "10"), (3, "x")])
    assert loads.run("merge", **file) == (1, 0, 0)
    assert read(loads, entity) == [(1, "10", 5, None), (2, "20", 6.25, "Oslo"), (3, "x", None, None)]


@ENTITIES
def test_scd2(loads, entity):
    file = {"connection": "out", "entity": entity, "key": "id"}
    loads.given(PEOPLE, [(1, "a")])
    assert loads.run("scd2", **file) == (1, 0, 0)
    loads.only([(1, "b")])
    assert [loads.run("scd2", **file) for _ in range(2)] == [(1, 1, 0), (0, 0, 0)]
    old, new = read(loads, entity)
    assert (old[3], old[4], new[3], new[4]) == (new[2], False, None, True)


def test_partitions_are_replaced_one_by_one_or_merged(loads):
    folder = {"connection": "out", "entity": "people/", "partition_by": "name"}
    loads.given(PEOPLE, [(1, "a"), (2, "b")])
    loads.run("overwrite", **folder)
    loads.only([(3, "b")])
    loads.run("overwrite", only_partitions=True, **folder)
    assert read(loads, "people/") == [(1, "a"), (3, "b")]
    loads.only([(1, "c")])
    assert loads.run("merge", key="id", **folder) == (0, 1, 0)
    assert {part.parent.name for part in loads.project.root.glob("out/people/*/*")} == {"name=b", "name=c"}


def test_a_merged_file_keeps_its_dialect_and_one_with_a_title_is_refused(loads):
    file = loads.project.write("out/people.csv", "id;name\n1;a\n2;b\n")
    loads.given(PEOPLE, [(2, "c")])
    loads.run("merge", connection="out", entity="people.csv", key="id")
    assert file.read_text().splitlines() == ["id;name", "1;a", "2;c"]
    file.write_text(titled := "Our people\n\nid;name\n1;a\n2;b\n")
    assert "would be lost" in loads.failure("merge", connection="out", entity="people.csv", key="id")
    assert file.read_text() == titled
