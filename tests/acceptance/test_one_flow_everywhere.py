"""One flow over PostgreSQL, MySQL and a CSV gives the same rows wherever its operators run."""

import csv
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pytest

from tests.support.workspace import Project

ORDERS = [
    (id, id % 9 or None, date(2023, 12, 20) + timedelta(id % 40), Decimal(id * 137 % 9000) / 100, Decimal(id % 3) / 20)
    for id in range(1, 301)
]
# MySQL would take the first three for one segment, and order them otherwise.
CUSTOMERS = list(zip(range(1, 8), ["Café", "cafe", "cafe ", "Hotel", None, "O'Hare", "Hotel"], "nsnsnsx", strict=True))
REGIONS = [("n", "North"), ("s", "South, and isles")]

FLOW = """
parameters:
  since: {type: date, default: 2024-01-01}
operators:
  orders: {type: source, connection: ORDERS, entity: orders}
  customers: {type: source, connection: CUSTOMERS, entity: customers}
  regions: {type: source, connection: REGIONS}
  recent:
    type: filter
    input: orders
    condition: order_date >= :since
  joined:
    type: join
    left: recent
    right: customers
    condition: recent.customer_id = customers.id
  placed:
    type: join
    left: joined
    right: regions
    condition: customers.region_code = regions.code
  priced:
    type: expression
    input: placed
    derive:
      net: price * (1 - discount)
  totals:
    type: aggregate
    input: priced
    group_by: [region, segment]
    aggregates:
      revenue: sum(net)
      orders: count(*)
  top: {type: sort, input: totals, by: [revenue desc, segment], limit: 5}
  out: {type: target, input: top, connection: TARGET, mode: overwrite, create: true}
"""


def expected(since=date(2024, 1, 1)):
    customers, regions = {id: rest for id, *rest in CUSTOMERS}, dict(REGIONS)
    nets = defaultdict(list)
    for _, customer, day, price, discount in ORDERS:
        segment, code = customers.get(customer, (None, None))
        if day >= since and code in regions:
            nets[regions[code], segment].append(price * (1 - discount))
    return sorted(((*key, sum(values), len(values)) for key, values in nets.items()), key=lambda row: -row[2])[:5]


def fill(database):
    money = {"price": "decimal(10,2)", "discount": "decimal(3,2)"}
    database.create("orders", {"id": "int primary key", "customer_id": "int", "order_date": "date", **money}, ORDERS)
    database.create("customers", {"id": "int primary key", "segment": "string", "region_code": "string"}, CUSTOMERS)
    database.create("regions", {"code": "string", "region": "string"}, REGIONS)
    return database


def flow(**places):
    text = FLOW
    for mark, place in places.items():
        text = text.replace(mark.upper(), place)
    return text


@pytest.fixture(scope="module")
def databases(module_scratch):
    return {kind: fill(module_scratch(kind)) for kind in ("postgres", "mysql")}


@pytest.fixture
def shop(project, databases):
    project.connect(**databases, files={"type": "files", "path": "."})
    project.write("regions.csv", 'code,region\nn,North\ns,"South, and isles"\n')
    files = {"regions": "files, entity: regions.csv", "target": "files, entity: top.csv"}
    return project.flow("top", flow(orders="postgres", customers="mysql", **files))


def written(project: Project):
    with (project.root / "top.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["region", "segment", "revenue", "orders"]
    return [(region, segment or None, Decimal(revenue), int(orders)) for region, segment, revenue, orders in rows]


def engines(document, operator):
    return {stage["engine"] for stage in document["stages"] if operator in stage["operators"]}


pytestmark = pytest.mark.servers


def test_by_default_the_filter_is_pushed_and_duckdb_finishes(shop):
    run = shop.json("run", "top")
    assert written(shop) == expected()
    assert (run["status"], run["rows_written"]) == ("SUCCESS", 5)
    assert 0 < run["rows_moved"] < len(ORDERS)
    assert (engines(run, "recent"), engines(run, "top")) == ({"postgres"}, {"duckdb"})
    assert "mysql" in engines(run, "customers")
    assert shop.json("explain", "top")["pushdown"] == "partial"


@pytest.mark.spark
def test_spark_takes_what_the_databases_leave(shop):
    run = shop.json("run", "top", "--engine", "spark")
    assert written(shop) == expected()
    assert (engines(run, "recent"), engines(run, "top")) == ({"postgres"}, {"spark"})


@pytest.mark.spark
def test_without_pushdown_spark_does_it_all(shop):
    run = shop.json("run", "top", "--no-pushdown")
    assert written(shop) == expected()
    assert [engines(run, operator) for operator in ("recent", "joined", "totals", "top")] == [{"spark"}] * 4
    assert run["rows_moved"] >= len(ORDERS) + len(CUSTOMERS)
    assert shop.json("explain", "top", "--no-pushdown")["pushdown"] == "none"


def test_the_preview_shows_the_same_rows_and_writes_nothing(shop):
    preview = shop.json("preview", "top", "--at", "top", "-p", "since=2024-01-20")
    assert [column["type"] for column in preview["columns"]] == ["string", "string", "decimal(25,4)", "bigint"]
    assert preview["rows"] == [[*row[:2], f"{row[2]:.4f}", row[3]] for row in expected(date(2024, 1, 20))]
    assert not (shop.root / "top.csv").exists()


def test_the_python_api(shop):
    workspace = shop.open()
    assert workspace.explain("top").pushdown == "partial"
    assert list(workspace.preview("top", at="top").to_pandas()["revenue"]) == [row[2] for row in expected()]
    assert workspace.run("top", parameters={"since": date(2024, 1, 20)}).rows_written == 5
    assert written(shop) == expected(date(2024, 1, 20))


def test_analyze_measures_and_writes_nothing(shop):
    stages = shop.json("explain", "top", "--analyze")["stages"]
    assert stages[-1]["rows"] == 5
    assert all(stage["seconds"] >= 0 for stage in stages)
    assert not (shop.root / "top.csv").exists()


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_inside_one_database_no_row_moves(shop, databases, kind):
    tables = {"regions": f"{kind}, entity: regions", "target": f"{kind}, entity: best"}
    shop.flow("inside", flow(orders=kind, customers=kind, **tables))
    assert shop.json("explain", "inside")["pushdown"] == "full"
    for _ in ("creates", "overwrites"):
        run = shop.json("run", "inside")
        assert (run["rows_moved"], run["rows_written"]) == (0, 5)
        assert {stage["engine"] for stage in run["stages"]} == {kind}
        assert engines(run, "totals") == {kind}
        assert list(databases[kind].rows("select * from best order by revenue desc")) == expected()
