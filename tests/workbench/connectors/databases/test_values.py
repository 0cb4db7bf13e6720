"""Every value arrives exactly, in both directions, on every database."""

import json
import random
from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from tests.support.databases import KINDS
from workbench.base.errors import RunError
from workbench.testing.harness import batches_of, columns_of, rows_of
from workbench.testing.types import TypeSuite


@pytest.mark.parametrize("database", [*KINDS, "oracle"], indirect=True)
class TestTypes(TypeSuite):
    test_many_batches_keep_their_order = pytest.mark.slow(TypeSuite.test_many_batches_keep_their_order)


@pytest.mark.parametrize("values", [[None, "", None], ["\ufeff"], ["\\."], [None], []])
def test_one_column_of_nothing(link, values):
    columns, rows = columns_of(s="string"), [(value,) for value in values]
    with link.session() as session:
        session.load_temporary("sent", columns, batches_of(columns, rows))
        assert rows_of(session.read(f"SELECT * FROM {session.quote('sent')}", columns)) == rows


@pytest.mark.parametrize("name", ["order", "net.amt", "Unit Price", "50%", "%s", "it's", 'a"b`c', "größe", "?", ":x"])
@pytest.mark.parametrize("database", ["postgres", "mysql", "sqlite", "duckdb"], indirect=True)
@pytest.mark.slow
def test_awkward_names_just_work(link, name):
    columns = columns_of(**{name: "bigint", "other": "string"})
    link.create(name, columns)
    link.write(name, columns, batches_of(columns, [(1, "x")]))
    assert link.read(name) == [(1, "x")]
    (listed,) = link.connector.entities()
    assert [column.name for column in link.describe(listed).columns] == [name, "other"]


@pytest.mark.parametrize(
    ("database", "type", "value"),
    [
        ("postgres", "string", "a\0b"),
        ("mysql", "double", float("inf")),
        ("mariadb", "float", float("nan")),
        ("oracle", "string", ""),
        ("sqlite", "double", float("nan")),
    ],
    indirect=["database"],
)
def test_a_value_that_cannot_be_stored_names_its_column(link, type, value):
    columns = columns_of(odd=type)
    with link.session() as session, pytest.raises(RunError, match="column 'odd'"):
        session.load_temporary("sent", columns, batches_of(columns, [(value,)]))


@pytest.mark.parametrize("database", ["postgres", "duckdb"], indirect=True)
def test_arrays_and_special_doubles(link):
    columns = columns_of(
        s="array<string>", d="array<decimal(38,10)>", t="array<timestamp>", b="array<binary>", f="double"
    )
    instant = datetime(2024, 1, 1, 1, 2, 3, 4, UTC)
    rows = [
        (["", "NULL", None, 'a"\\,{}\n'], [Decimal("1" * 28 + ".0000000001"), None], [instant], [b"\0"], float("-inf")),
        ([], [], None, None, float("inf")),
        (None, None, [None], [], None),
    ]
    link.create("lists", columns)
    link.write("lists", columns, batches_of(columns, rows))
    assert link.read("lists") == rows


@pytest.mark.parametrize("database", ["postgres", "mysql", "sqlite"], indirect=True)
def test_nested_values_are_stored_as_json(link):
    columns = columns_of(v="struct<n:decimal(30,2),tags:array<string>>")
    value = {"n": Decimal("1234567890123456789012.50"), "tags": ["a"]}
    link.create("nested", columns)
    link.write("nested", columns, batches_of(columns, [(value,), (None,)]))
    assert [text and json.loads(text, parse_float=Decimal) for (text,) in link.read("nested")] == [value, None]


def test_postgresqls_binary_format_keeps_every_digit(postgres, connect):
    chance, link = random.Random(3), connect(postgres)
    shapes = [(precision, scale) for precision in (1, 4, 9, 19, 37, 38) for scale in range(precision + 1)]
    columns = columns_of(**{f"d{precision}_{scale}": f"decimal({precision},{scale})" for precision, scale in shapes})

    def number(precision, scale):
        digits = [chance.choice((0, 0, 0, 9, chance.randrange(10))) for _ in range(chance.randint(1, precision))]
        return chance.choice((None, *[Decimal((chance.randrange(2), digits, -scale))] * 9))

    rows = [tuple(number(*shape) for shape in shapes) for _ in range(300)]
    rows += [tuple(Decimal((sign, [9] * precision, -scale)) for precision, scale in shapes) for sign in (0, 1)]
    link.create("t", columns)
    link.write("t", columns, batches_of(columns, rows).read_all().slice(3).to_reader(67))
    assert Counter(postgres.rows("SELECT * FROM t")) == Counter(rows[3:])
