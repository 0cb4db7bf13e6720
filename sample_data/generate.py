"""Makes the sample's data, the same each time: `python -m sample_data.generate`."""

import csv
import random
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

Row = tuple[Any, ...]

_FIRST_DAY = datetime(2024, 1, 1)
_PRODUCTS = {
    "Coffee": {
        "House Blend 1 kg": "16.50",
        "Espresso Blend 1 kg": "18.90",
        "Colombia Huila 1 kg": "23.40",
        "Ethiopia Sidama 1 kg": "27.80",
        "Kenya Nyeri 1 kg": "29.50",
        "Decaf Brazil 1 kg": "21.00",
    },
    "Tea": {"Assam 500 g": "12.20", "Earl Grey 500 g": "13.60", "Sencha 250 g": "11.90", "Rooibos 500 g": "9.80"},
    "Pantry": {"Oat Drink, 12 l": "19.20", "Cocoa 1 kg": "14.75", "Vanilla Syrup 1 l": "7.45", "Sugar 5 kg": "8.10"},
    "Packaging": {"Cups 240 ml, 500": "32.00", "Cups 350 ml, 500": "37.50", "Lids, 1000": "24.90"},
    "Equipment": {"Milk Jug 600 ml": "14.00", "Tamper 58 mm": "34.00", "Grinder Burrs": "68.00"},
}
_CITIES = {
    "GB": ("Leeds", "Bristol", "Glasgow", "Norwich"),
    "DE": ("Köln", "Leipzig", "München"),
    "NL": ("Utrecht", "Groningen"),
    "FR": ("Lyon", "Nantes", "Orléans"),
    "SE": ("Malmö", "Göteborg"),
}
_SEGMENTS = {"Café": "cafe", "Espresso Bar": "cafe", "Bakery": "bakery", "Hotel": "hotel", "Studios": "office"}
_NAMES = (  # noqa: SIM905
    "Harbour Copper Linden Northside Juniper Millstone Lantern Canal Orchard Foundry Meadow Station Heron Amber "
    "Terrace Willow Market Bridge Anchor Garden Kiln Quarry Fern Tower Saffron Pebble Beacon Thistle Cobalt Dune"
).split()
_ENTERED_TWICE = {"Harbour": "Harbor", "Linden": "Lindon", "Saffron": "Safron", "Pebble": "Peble"}
_CARRIERS = {"own van": 1, "parcel": 2, "pallet": 4}  # and their usual days on the road
_SCHEMA = """
CREATE TABLE customers (
    id INTEGER PRIMARY KEY, name VARCHAR(60) NOT NULL, segment VARCHAR(10) NOT NULL, city VARCHAR(30) NOT NULL,
    country CHAR(2) NOT NULL, updated_at TIMESTAMP NOT NULL
);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers, order_date DATE NOT NULL,
    status VARCHAR(10) NOT NULL, updated_at TIMESTAMP NOT NULL
);
CREATE TABLE order_lines (
    order_id INTEGER NOT NULL REFERENCES orders, line INTEGER NOT NULL, sku VARCHAR(8) NOT NULL,
    quantity INTEGER NOT NULL, price DECIMAL(8,2) NOT NULL, discount DECIMAL(3,2) NOT NULL,
    PRIMARY KEY (order_id, line)
);
"""


def generate(folder: Path) -> None:
    chance = random.Random(2024)
    products = _products()
    customers = _customers(chance)
    orders = _orders(chance, customers)
    _write_shop(
        folder / "shop.sqlite", customers=customers, orders=orders, order_lines=_lines(chance, orders, products)
    )
    _write_csv(folder / "landing/products.csv", ("sku", "product", "category", "list_price"), products)
    _write_deliveries(folder / "landing/deliveries.parquet", chance, orders)
    _write_partner_sales(folder / "landing/partners", chance, products)
    for day in (date(2024, 12, 2), date(2024, 12, 9), date(2024, 12, 16)):
        counts = [(day, sku, chance.randrange(20, 400)) for sku, *_ in products]
        _write_csv(folder / f"landing/stock/{day}.csv", ("counted_on", "sku", "on_hand"), counts)


def _products() -> list[Row]:
    return [
        (f"{category[:3].upper()}-{number:03}", name, category, Decimal(price))
        for category, prices in _PRODUCTS.items()
        for number, (name, price) in enumerate(prices.items(), 1)
    ]


def _customers(chance: random.Random) -> list[Row]:
    places = [(city, country) for country, cities in _CITIES.items() for city in cities]
    businesses: list[Row] = [(name, trade, *chance.choice(places)) for name, trade in product(_NAMES, _SEGMENTS)]
    chance.shuffle(businesses)
    for name, misspelt in _ENTERED_TWICE.items():
        businesses.append(next((misspelt, *rest) for first, *rest in businesses if first == name))
    return [
        (id, f"{name} {trade}", _SEGMENTS[trade], city, country, _FIRST_DAY - timedelta(hours=chance.randrange(9000)))
        for id, (name, trade, city, country) in enumerate(businesses, 1)
    ]


def _orders(chance: random.Random, customers: list[Row]) -> list[Row]:
    appetites = [chance.lognormvariate(0, 0.7) for _ in customers]
    orders: list[Row] = []
    for day in (_FIRST_DAY + timedelta(days) for days in range(355)):
        for _ in range(chance.randrange(2) if day.weekday() > 4 else chance.randrange(5, 10) + day.month // 3):
            is_recent = day >= datetime(2024, 12, 16)
            status = "open" if is_recent else "cancelled" if chance.random() < 0.04 else "delivered"
            changed = day + timedelta(seconds=chance.randrange(8 * 3600, 18 * 3600))
            orders.append(
                (10_001 + len(orders), chance.choices(customers, appetites)[0][0], day.date(), status, changed)
            )
    return orders


def _lines(chance: random.Random, orders: list[Row], products: list[Row]) -> list[Row]:
    lines: list[Row] = []
    for order in orders:
        for line, (sku, _, category, price) in enumerate(chance.sample(products, chance.randint(1, 4)), 1):
            quantity = chance.randint(1, {"Coffee": 24, "Equipment": 2}.get(category, 8))
            discount = Decimal("0.10") if quantity >= 18 else Decimal("0.05") if quantity >= 10 else Decimal("0.00")
            lines.append((order[0], line, sku, quantity, price, discount))
    for index in chance.sample(range(len(lines)), 3):  # typed in with the wrong sign, for the checks to find
        lines[index] = (*lines[index][:3], -lines[index][3], *lines[index][4:])
    return lines


def _write_shop(path: Path, **tables: list[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        for name, rows in tables.items():
            insert = f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows[0]))})"
            database.executemany(insert, ([str(value) for value in row] for row in rows))
        database.execute("ANALYZE")


def _write_deliveries(path: Path, chance: random.Random, orders: list[Row]) -> None:
    rows = []
    for id, _, ordered, status, _ in orders:
        if status == "delivered":
            carrier, days = chance.choice(list(_CARRIERS.items()))
            delivered = ordered + timedelta(days + int(chance.expovariate(1.2)))
            rows.append({"order_id": id, "carrier": carrier, "delivered_on": delivered})
    pq.write_table(pa.Table.from_pylist(rows), path, compression="zstd")


def _write_partner_sales(folder: Path, chance: random.Random, products: list[Row]) -> None:
    """A reseller's monthly report. Its columns are renamed, added and reordered, and a few of its rows are wrong."""

    def sales(month: int) -> list[list[Any]]:
        rows = []
        for number in range(1, 41):
            sku, _, _, price = chance.choice(products)
            units = chance.randint(1, 30)
            rows.append(
                [f"R{month:02}{number:03}", date(2024, month, 1 + number * 27 // 40), sku, units, units * price]
            )
        return rows

    header = ["sale_ref", "sale_date", "sale_sku", "sale_units", "sale_amount"]
    _write_csv(folder / "2024-09.csv", header, sales(9))

    october = [[*row, chance.choice(("shop", "web")), ""] for row in sales(10)]
    october[6][3], october[21][4] = "twelve", "-18.90"
    _write_csv(folder / "2024-10.csv", [*header, "sale_channel", "note_tmp"], october)

    november = [[sku, ref, day, units, amount, "web"] for ref, day, sku, units, amount in sales(11)]
    november[30][0] = "COF-999"
    renamed = ["TXN_SKU", "TXN_REF", "TXN_DATE", "TXN_UNITS", "TXN_AMOUNT", "TXN_CHANNEL"]
    _write_csv(folder / "2024-11.csv", renamed, november, delimiter=";")


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = ",") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])


if __name__ == "__main__":
    generate(Path(__file__).parent)
