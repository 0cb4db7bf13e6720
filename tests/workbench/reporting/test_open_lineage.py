"""OpenLineage events, sent by the real client to a web server on this machine."""

import json
from uuid import uuid4

from tests.support.pipelines import Service


def test_a_run_is_told_with_its_tables_and_columns(project, postgres, monkeypatch):
    postgres.create("orders", {"id": "int", "amount": "int"}, [(1, 5), (2, 0)])
    project.connect(db=postgres, landing={"type": "files", "path": "in"}).write("in/rates.csv", "rate\n2\n")
    query = "/* connection: db */ select id, amount * rate as due from orders, landing.`rates.csv`"
    project.write("flows/due.sql", query)
    project.write("flows/bad.sql", "/* connection: db */ select 1 / amount as n from orders")
    monkeypatch.setenv("OPENLINEAGE_PARENT_ID", f"airflow/nightly.build/{(parent := uuid4())}")
    with Service() as service:
        project.configure(openlineage={"url": service.url, "namespace": "etl"})
        project.json("run", "due")
        assert project.cli("run", "bad").status == 1
        events = [json.loads(request.body) for request in service.received]
    assert [(each["job"]["name"], each["eventType"]) for each in events] == [
        *(("due", "START"), ("due", "COMPLETE")),
        *(("bad", "START"), ("bad", "FAIL")),
    ]
    start, end = events[:2]
    assert start["run"]["runId"] == end["run"]["runId"] != events[2]["run"]["runId"]
    assert end["run"]["facets"]["parent"]["run"]["runId"] == str(parent)
    [(database, port)] = postgres.rows("select current_database(), inet_server_port()")
    orders = f"postgres://127.0.0.1:{port}", f"{database}.public.orders"
    rates = "file", (project.root / "in/rates.csv").as_posix()
    assert {(each["namespace"], each["name"]) for each in end["inputs"]} == {orders, rates}
    [output] = end["outputs"]
    assert (output["name"], output["outputFacets"]["outputStatistics"]["rowCount"]) == (f"{database}.public.due", 2)
    origins = output["facets"]["columnLineage"]["fields"]["due"]["inputFields"]
    assert {(each["name"], each["field"]) for each in origins} == {(orders[1], "amount"), (rates[1], "rate")}

    called = project.cli("run", "due")  # The server has gone.
    assert (called.status, "OpenLineage event START was not sent" in called.err) == (0, True)
