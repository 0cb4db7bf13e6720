"""One shop spread over PostgreSQL, MySQL and a CSV file, and short ways to write flows over it."""

from decimal import Decimal

ITEMS = [(id, id // 4, id % 7, Decimal(id % 50) + Decimal("0.25"), f"code {id % 9}") for id in range(8000)]
ORDERS = [(id, id % 200, id % 100) for id in range(2000)]
CUSTOMERS = [(id, "ABC"[id % 3]) for id in range(200)]

ITEM_COLUMNS = {
    "item_id": "int primary key",
    "order_id": "int",
    "quantity": "int",
    "price": "decimal(9,2)",
    "code": "string",
}
ORDER_COLUMNS = {"order_id": "int primary key", "customer_id": "int", "day": "int"}


def fill(database):
    database.create("items", ITEM_COLUMNS, ITEMS)
    database.create("orders", ORDER_COLUMNS, ORDERS)
    database.execute("CREATE INDEX items_by_order ON items (order_id)")
    for table in ("items", "orders"):
        database.execute(f"ANALYZE {'TABLE ' * (database.engine == 'mysql')}{table}")
    return database


def source(connection, entity, **more):
    return {"type": "source", "connection": connection, "entity": entity, **more}


def where(input, condition):
    return {"type": "filter", "input": input, "condition": condition}


def derive(input, **columns):
    return {"type": "expression", "input": input, "derive": columns}


def join(left, right, condition, how="inner"):
    return {"type": "join", "left": left, "right": right, "condition": condition, "how": how}


def totals(input, group_by, **aggregates):
    return {"type": "aggregate", "input": input, "group_by": group_by, "aggregates": aggregates}


def target(input, connection="files", entity="out.parquet"):
    return {
        "type": "target",
        "input": input,
        "connection": connection,
        "entity": entity,
        "mode": "overwrite",
        "create": True,
        "allow_empty": True,
    }
