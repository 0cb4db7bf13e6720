import json

import pytest

from tests.support.pipelines import Service, copying, fail, mark, marks, ok


def imported(project, commands, mode="SEQUENTIAL", inputs=""):
    context = f"<Context><Inputs>{inputs}</Inputs></Context>" if inputs else ""
    file = project.write("x.xml", f'<XmartPipeline>{context}\n<Flow Mode="{mode}">\n{commands}</Flow></XmartPipeline>')
    return project.cli("import", file)


def origins(project, *names):
    for name in names:
        project.pipeline(name, {"a": mark(name)})
    return project.pipeline("IDLE", {"a": ok()}).pipeline("BROKEN", {"a": fail()})


@pytest.mark.parametrize(
    ("first", "attributes", "runs"),
    [
        ("A", "", True),
        ("IDLE", "", False),
        ("IDLE", 'RunEvenIfNoChanges="true"', True),
        ("BROKEN", 'RunEvenIfNoChanges="true"', False),
        ("BROKEN", 'ExecuteOnBatchStatuses="SUCCESS, SYSTEM_ERROR"', True),
        ("A", 'ExecuteOnBatchStatuses="SYSTEM_ERROR,TIMEOUT_CANCELED"', False),
        ("A", 'Origins="x,other"', True),
        ("A", 'Origins="other"', False),
        ("A", 'Origins="!x"', False),
    ],
)
def test_when_the_second_command_runs(project, first, attributes, runs):
    imported(
        origins(project, "A", "B"), f'<RunPipeline OriginCode="{first}"/><RunPipeline OriginCode="B" {attributes}/>'
    )
    project.cli("run", "x")
    assert ("B" in marks(project)) == runs


@pytest.mark.parametrize(("first", "expected"), [("A", ["A", "C"]), ("BROKEN", [])])
def test_a_handler_of_another_origin_is_as_if_absent(project, first, expected):
    handler = '<RunPipeline OriginCode="B" ExecuteOnBatchStatuses="SYSTEM_ERROR" Origins="other"/>'
    commands = f'<RunPipeline OriginCode="{first}"/>{handler}<RunPipeline OriginCode="C"/>'
    imported(origins(project, "A", "B", "C"), commands)
    project.cli("run", "x")
    assert marks(project) == expected


@pytest.mark.parametrize(("even", "expected"), [("true", ["A", "B"]), ("false", [])])
def test_the_first_command_of_a_nested_sequence_follows_what_came_before(project, even, expected):
    inner = f'<RunPipeline OriginCode="A" RunEvenIfNoChanges="{even}"/><RunPipeline OriginCode="B"/>'
    imported(origins(project, "A", "B"), f'<RunPipeline OriginCode="IDLE"/><Flow Mode="SEQUENTIAL">{inner}</Flow>')
    project.json("run", "x")
    assert marks(project) == expected


def test_in_parallel_the_conditions_do_not_apply(project):
    commands = '<RunPipeline OriginCode="BROKEN"/><RunPipeline OriginCode="A" ExecuteOnBatchStatuses="INVALID"/>'
    imported(origins(project, "A"), commands, "PARALLEL")
    assert (project.cli("run", "x").status, marks(project)) == (1, ["A"])


def test_nested_flows_then_a_web_service(project, monkeypatch):
    monkeypatch.setenv("HOOK_TOKEN", "hook-t0ken")
    with Service() as service:
        commands = f"""
            <Flow><RunPipeline OriginCode="A"/><Flow Mode="PARALLEL"><RunPipeline OriginCode="IDLE"/></Flow></Flow>
            <CallWebService Url="{service.url}/done">
              <Headers><add Name="Api-Token" Value="${{mart.HOOK_TOKEN}}"/></Headers>
              <Body Type="raw">
                {{ "batch": "${{BATCH_ID}}" }}
              </Body>
            </CallWebService>"""
        imported(origins(project, "A"), commands, "SEQUENCE")
        id = project.json("run", "x")["id"]
    [request] = service.received
    assert (request.method, request.headers["api-token"], json.loads(request.body)) == (
        "POST",
        "hook-t0ken",
        {"batch": id},
    )


@pytest.mark.slow
def test_inputs_and_values_reach_origins_that_are_written_later(project, sqlite):
    commands = """
        <RunPipeline OriginCode="LONG"><Values><Add Key="Table"/></Values></RunPipeline>
        <RunPipeline OriginCode="WIDE"><Values><Add Key="From" Value="${Table}_long"/></Values></RunPipeline>"""
    called = imported(project, commands, inputs='<Add Key="Table" Type="text" Placeholder="A table"/>')
    assert (called.status, "named 'LONG'" in called.err) == (0, True)
    sqlite.create("t", {"id": "int"}, [(1,)])
    project.connect(db=sqlite).flow("LONG", copying("${Table}", "${Table}_long"), parameters={"Table": {}})
    project.pipeline("WIDE", {"a": mark("${From}")}, parameters={"From": {}}).json("run", "x", "-p", "Table=t")
    assert (sqlite.rows("select * from t_long"), marks(project)) == ([(1,)], ["t_long"])


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("<SendEmail/>", "x.xml:3: <SendEmail>: this element cannot be carried over"),
        ('<RunPipeline OriginCode="A" Priority="1"/>', "<RunPipeline>: the attribute Priority"),
        ("<RunPipeline/>", "<RunPipeline>: OriginCode is missing"),
        ('<Flow Mode="RANDOM"><RunPipeline OriginCode="A"/></Flow>', '<Flow>: Mode="RANDOM"'),
        ('<CallWebService Url="https://x/${USER_EMAIL}"/>', "<CallWebService>: the variable ${USER_EMAIL}"),
        ('<CallWebService Url="https://x"><Body Type="form-data"/></CallWebService>', "<Body>: Type="),
        ("<Flow>" * 50, "at most 20 deep"),
        ("<Flow>", "not well-formed"),
    ],
)
def test_what_cannot_be_carried_over_names_its_element(project, commands, message):
    called = imported(project, commands)
    assert (called.status, project.open().names()) == (2, [])
    assert message in called.err


def test_entities_are_refused_and_no_pipeline_is_replaced(project):
    file = project.write("e.xml", '<!DOCTYPE a [<!ENTITY b "c">]><XmartPipeline/>')
    assert "DOCTYPE" in project.cli("import", file).err
    assert [imported(project, '<RunPipeline OriginCode="A"/>').status for _ in range(2)] == [0, 2]
