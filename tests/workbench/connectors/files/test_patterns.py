"""Many files as one table."""

import os
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal

import pytest

from planner.facts import Entity
from workbench.base.errors import RunError
from workbench.plugin.given_files import GivenFiles


def test_files_combine_by_name_in_a_type_that_holds_all(folder):
    folder.put("in/a.csv", "id,code,amount\n1,5,2\n")
    folder.put("in/b [2].CSV", "Amount;ID;Order Date;code\n2,75;2;31.01.2024;007\n")
    folder.put("in/c.csv", "id,order_date\n3,2024-02-01\n")
    folder.put("in/empty.csv", "")
    read = folder.read("in/*.csv", file_name_column="file")
    assert list(read.types) == ["id", "code", "amount", "Order Date", "file"]
    assert read.rows == [
        (1, "5", 2, None, "in/a.csv"),
        (2, "007", Decimal("2.75"), date(2024, 1, 31), "in/b [2].CSV"),
        (3, None, None, date(2024, 2, 1), "in/c.csv"),
    ]


def test_each_row_has_the_name_of_its_own_file(folder):
    for number in range(30):
        folder.put(f"{number}.csv", f"n\n{number}\n")
    assert sorted(folder.read("*.csv", file_name_column="f").rows) == [(n, f"{n}.csv") for n in range(30)]


@pytest.mark.parametrize("name", ["it's {a} *.csv", "back\\slash [1].csv", os.fsdecode(b"caf\xe9.csv")], ids=range(3))
def test_any_name_can_be_read(folder, name):
    folder.put(name, "n\n1\n")
    assert folder.read("*", file_name_column="f").rows == [(1, name.replace("\udce9", "?"))]


def test_rules_apply_to_each_file_before_they_combine(folder):
    folder.put("a.csv", "cust_id,x_tmp\n1,a\n")
    folder.put("b.csv", "id\n2\n")
    read = folder.read("*.csv", rules=[{"exclude": "*_tmp"}, {"rename": "cust_*", "to": "$1"}], schema={"ID": "int"})
    assert (read.types, read.rows) == ({"ID": "int"}, [(1,), (2,)])


def test_a_locked_shape_ignores_extra_columns_and_misses_none(folder):
    locked = {"schema": {"name": "string", "id": "int"}, "drift": False}
    assert folder.parse("id,extra,name\n1,01/02/2024,a\n", **locked).rows == [("a", 1)]
    folder.put("b.csv", "id,nam\n2,b\n")
    with pytest.raises(RunError, match=r"b\.csv: has no column 'name'.*'nam'"):
        folder.read("*.csv", **locked)


@pytest.mark.parametrize(
    ("entity", "found"),
    [
        ("*.csv", ["a.csv"]),
        ("*/*.csv", ["x/_b.csv", "x/b.csv"]),
        ("**/?.csv", ["a.csv", "x/b.csv", "x/y/c.csv"]),
        ("x/", ["x/b.csv", "x/y/c.csv"]),
        ("x/[a-c].csv", ["x/b.csv"]),
        (".hidden/d.csv", [".hidden/d.csv"]),
        ("none/*.csv", []),
    ],
)
def test_which_files_an_entity_names(folder, entity, found):
    for name in ("a.csv", ".a.csv", "x/b.csv", "x/_b.csv", "x/b.csv.part", "x/y/c.csv", ".hidden/d.csv"):
        folder.put(name, "a\n")
    assert [file.path for file in folder.connector.files(entity)] == found


def test_nothing_outside_the_folder_is_read_or_written(folder):
    assert folder.connector.describe(Entity("landing", "missing.csv")) is None
    for entity in ("../a.csv", "x/../../a.csv", str(folder.root / "a.csv")):
        with pytest.raises(RunError, match="outside the connection's folder"):
            folder.read(entity)
        with pytest.raises(RunError, match="outside the connection's folder"):
            folder.write(entity, {"a": "int"}, [(1,)])


def test_a_given_file_can_be_read_only_during_its_run(folder):
    (path := folder.root / "upload.csv").write_text("n\n1\n")
    with GivenFiles() as given:
        given.paths.add(str(path))
        assert folder.read(str(path)).rows == [(1,)]
    with pytest.raises(RunError, match="outside the connection's folder"):
        folder.read(str(path))


def test_a_file_that_one_run_was_given_is_closed_to_another(folder):
    (path := folder.root / "upload.csv").write_text("n\n1\n")
    with GivenFiles() as given, ThreadPoolExecutor(1) as another_run:
        given.paths.add(str(path))
        assert folder.read(str(path)).rows == [(1,)]
        with pytest.raises(RunError, match="outside"):
            another_run.submit(folder.read, str(path)).result()
