import pytest


@pytest.fixture(autouse=True)
def own_preferences(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))


@pytest.fixture
def shop(project, sqlite):
    """A workspace with one flow: orders, a filter, and an existing table."""
    rows = [(1, " Ada ", "1234567.89"), (2, "", "0.10"), (3, None, None), (4, "[bold]x[/] \x1b[31m", "5.00")]
    sqlite.create("orders", {"id": "int", "src_name": "string", "amount": "decimal(12,2)"}, rows)
    sqlite.create("out", {"id": "smallint not null", "name": "string", "amount": "decimal(10,2)"})
    return project.connect(shop=sqlite).flow(
        "sales",
        """
        operators:
          orders: {type: source, connection: shop, entity: orders}  # all of them
          kept:
            type: filter
            input: orders
            condition: id > 0  # keep this note
          out: {type: target, input: kept, connection: shop, entity: out, mode: append}
        """,
    )
