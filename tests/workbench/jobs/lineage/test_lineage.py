"""`lineage`, `diff` and `docs`. The oracle of lineage changes one stored column, builds, and sees what else changes."""

import os
import random
import subprocess
from html.parser import HTMLParser

import pytest

FIRST, LAST = map(int, os.environ.get("WORKBENCH_TEST_LINEAGE", "0-3").split("-"))


@pytest.fixture
def shop(project, sqlite, duckdb_file):
    sqlite.create("orders", {"id": "int", "customer": "int", "amount": "int", "state": "string"}, [(1, 1, 5, "paid")])
    duckdb_file.create("customers", {"id": "int", "name": "string"}, [(1, "Ada")])
    project.connect(shop=sqlite, dw=duckdb_file).configure(default_connection="dw")
    project.write("flows/paid.sql", "select customer, amount from shop.orders where state = 'paid'")
    header = "/*\ndescription: <b>Spending</b>\ntarget: {descriptions: {spent: All that was paid}}\n"
    header += "checks: {positive: spent > 0}\n*/"
    query = "select c.name, sum(p.amount) as spent from paid p join customers c on c.id = p.customer group by 1"
    project.write("flows/spending.sql", header + query)
    project.write("flows/names.sql", "/* native: true */ select upper(name) as shout from customers")
    project.write("flows/best.sql", "select max(spent) as most from spending")
    return project


def edges(document):
    return {(edge["from"], edge["to"], edge["flow"]) for edge in document["edges"]}


def test_columns_are_followed_across_flows_and_servers_before_anything_is_built(shop):
    chain = {
        ("shop.orders.amount", "dw.paid.amount", "paid"),
        ("dw.paid.amount", "dw.spending.spent", "spending"),
        ("dw.spending.spent", "dw.best.most", "best"),
    }
    assert edges(shop.json("lineage", "dw.paid.amount")) == chain
    assert edges(shop.json("lineage", "dw.best.most", "--upstream")) == chain
    assert edges(shop.json("lineage", "dw.customers.name", "--downstream")) == {
        ("dw.customers.name", "dw.names.shout", "names"),
        ("dw.customers.name", "dw.spending.name", "spending"),
    }
    assert {"from": "shop.orders.state", "to": "dw.paid", "flow": "paid"} in shop.json("lineage")["conditions"]
    assert "shop.orders" in shop.cli("lineage", "best").out and "-->" in shop.cli("lineage", "--mermaid").out
    assert "Did you mean 'spent'?" in shop.cli("lineage", "dw.spending.spend").err
    before = shop.json("lineage")
    shop.json("build")
    assert shop.json("lineage") == before


def test_diff_lists_what_a_change_reaches(shop):
    def git(*arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        subprocess.run(["git", *identity, *arguments], cwd=shop.root, check=True, capture_output=True)

    assert "not in a git repository" in shop.cli("diff", "HEAD").err
    git("init"), git("add", "."), git("commit", "-m", "First")
    assert (shop.json("diff", "HEAD")["changed"], shop.json("diff", "HEAD")["affected"]) == ([], [])
    shop.write("flows/paid.sql", "select customer, amount * 1.5 as amount, id from shop.orders where state = 'paid'")
    found = shop.json("diff", "HEAD")
    assert (found["changed"], found["affected"]) == (["paid"], ["best", "spending"])
    kinds = {(each["table"], each["column"]): each["kind"] for each in found["changes"]}
    assert (kinds["dw.paid", "amount"], kinds["dw.paid", "id"]) == ("retyped", "gained")
    shop.write("flows/paid.sql", "select customer, amount as total from shop.orders where state = 'paid'")
    report = shop.cli("diff", "HEAD").out
    assert "lost" in report.lower() and "has no column 'amount'" in report
    assert "no revision 'nope'" in shop.cli("diff", "nope").err


def test_the_pages_link_to_each_other_and_keep_text_as_text(shop, tmp_path):
    pages = shop.json("docs", tmp_path / "site")["pages"]
    texts, links = [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag != "b"
            links.extend(value.partition("#")[0] for key, value in attributes if key == "href")

        def handle_data(self, data):
            texts.append(data)

    for page in (tmp_path / "site").iterdir():
        Reader().feed(page.read_text())
    assert set(links) == {os.path.basename(page) for page in pages}  # noqa: PTH119
    assert {"<b>Spending</b>", "All that was paid", "spent > 0"} <= set(texts)


def random_model(chance, tables):
    """Returns a query and its columns. Each value that it computes changes whenever one of its inputs does."""
    left, right = chance.choice(list(tables)), chance.choice(list(tables))
    offered = [f"l.{name}" for name in tables[left]] + [f"r.{name}" for name in tables[right]]
    sums = [" + ".join(chance.sample(offered, chance.randint(1, 2))) for _ in range(chance.randint(1, 3))]
    form = chance.choice(["{}", "sum({})", "sum({}) over ()", "(select 1) + {}"])
    values = ", ".join(f"cast({form.format(each)} as bigint) as c{at}" for at, each in enumerate(sums))
    query = f"select l.k, {values} from {left} l join {right} r on l.k = r.k"
    query += " group by l.k" if form == "sum({})" else ""
    query = chance.choice(["{}", "with q as ({}) select * from q", "select * from ({}) q"]).format(query)
    return chance.choice(["", "/* native: true */ "]) + query, [f"c{at}" for at in range(len(sums))]


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_lineage_names_exactly_the_columns_that_a_change_of_value_reaches(project, duckdb_file, seed):
    chance, tables = random.Random(seed), {"base": ["a", "b", "c"]}
    duckdb_file.create("base", dict.fromkeys("kabc", "bigint"), [(1, 2, 3, 4)])
    project.connect(dw=duckdb_file)
    for number in range(5):
        query, tables[f"m{number}"] = random_model(chance, tables)
        project.write(f"flows/m{number}.sql", query)

    def built():
        project.json("build")
        names = [(table, name) for table, columns in tables.items() for name in columns]
        return {f"dw.{table}.{name}": duckdb_file.rows(f"select {name} from {table}") for table, name in names}

    column = chance.choice("abc")
    traced = {edge["to"] for edge in project.json("lineage", f"dw.base.{column}", "--downstream")["edges"]}
    before = built()
    duckdb_file.execute(f"update base set {column} = {column} + 100")
    assert {name for name, rows in built().items() if rows != before[name]} == {f"dw.base.{column}", *traced}
