import json
import re
from pathlib import Path

import pytest

from tests.support.pipelines import Service, copying


@pytest.mark.servers
def test_the_example_of_loops_transactions_and_polling_runs(project, postgres, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/pipelines.md").read_text(encoding="utf-8")
    example = next(block for block in re.findall(r"```yaml\n(.*?)```", page, re.S) if "for_each" in block)
    monkeypatch.setenv("EXPORT_TOKEN", "export-t0ken")
    postgres.execute("""
        create table orders (id bigint);
        create procedure book_total(n bigint, out total numeric) language sql as 'select n * 1.25'""")
    project.connect(shop=postgres, landing={"type": "files", "path": "landing"}).write("sql/close_day.sql", "select 1")
    for name in "abc":
        project.write(f"landing/orders/{name}.csv", "id\n1\n2\n")
    source = {"rows": {"type": "source", "connection": "landing", "entity": "${file}"}}
    project.flow("load_file", copying("", "orders", "shop") | source, parameters={"file": {}})
    with Service() as service:
        service.replies = {"/exports": [(202, {"id": 7})], "/exports/7": [(200, {"status": "done"})]}
        project.pipeline("p", example.replace("https://example.com", service.url)).json("run", "p")
    assert json.loads(service.received[0].body) == {"total": 7.5, "draft": False}
