"""Each parser of ours, given sound texts that are damaged at random, reads them or refuses them in words."""

import json
import random
import re
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from planner.bound_sql import bind_sql
from planner.columns.column import Column
from planner.columns.patterns import exactly, pattern, verbatim
from planner.columns.scope import Scope
from planner.diagnostics import Problem
from planner.durations import duration_text, parse_duration
from planner.expressions.nodes import Literal
from planner.expressions.resolve import Environment, resolve
from planner.facts import Missing
from planner.parameters import interpolate, text_of, typed
from planner.types import STRING, parse_type
from workbench import DefinitionError, RunError
from workbench.jobs.pipelines.running.requests import body_of
from workbench.jobs.pipelines.running.scripts import SqlScript
from workbench.jobs.pipelines.running.shell import check_places, through_environment
from workbench.jobs.pipelines.templates import fill
from workbench.jobs.pipelines.values import Value
from workbench.jobs.pipelines.xmart import import_xmart
from workbench.plugin.discovery import dialect_named
from workbench.plugin.http.client import Reply
from workbench.project.schedules import Schedule

ODD = [*"'\"`\\$%*?:;,.-+()[]{}<>=!&|#/ \n\t\0é²٣ß", "", "9" * 30, "9" * 5000, "1e999", "null", "--", "/*"]


def damaged(texts, count):
    chance = random.Random(9)
    pieces = [re.findall(r"\w+|.", text, re.S) for text in texts]
    for _ in range(count):
        text = list(chance.choice(pieces))
        for _ in range(chance.randint(0, 3)):
            at = chance.randint(0, len(text))
            text[at : at + chance.randint(0, 1)] = [chance.choice(chance.choice([ODD, chance.choice(pieces)]))]
        yield "".join(text)


def fuzz(read, texts, count=1500, refusal=Problem):
    outcomes = set()
    for text in damaged(texts, count):
        try:
            read(text)
            outcomes.add("read")
        except refusal:
            outcomes.add("refused")
        except Exception as error:
            error.add_note(f"given {text[:300]!r}")
            raise
    assert outcomes == {"read", "refused"}


def test_types():
    def read(text):
        type = parse_type(text)
        assert parse_type(str(type)) == type

    fuzz(
        read,
        ["decimal(12, 2)", "varchar(20)", "map<string, array<int>>", "struct<id: int, `a b`: date>", "interval day"],
    )


def test_patterns():
    def read(text):
        assert pattern(exactly(text)).rename(text, verbatim(text)) == text
        pattern(text).rename("cust_id", text)
        pattern("*_*").rename("cust_id", text)
        pattern(text, regex=True).matches("cust_id")

    fuzz(read, ["cust_*", "*_??", "$1_${2}$$", r"a\*b", r"(\w+)_(id|key){1,2}"])


def test_durations():
    def read(text):
        printed = duration_text(parse_duration(text))
        assert duration_text(parse_duration(printed)) == printed

    fuzz(read, ["1h 30m", "250 ms", "7 d", "1.5 w", "0"], refusal=ValueError)


@pytest.mark.parametrize(
    ("type", "text"),
    [
        ("bigint", "-12"),
        ("decimal(9,2)", "12.50"),
        ("float", "1.5e3"),
        ("boolean", "true"),
        ("binary", "0a ff"),
        ("date", "2024-02-29"),
        ("timestamp", "0001-01-01 08:30:00.25-01:00"),
        ("timestamp_ntz", "2024-01-31T08:30:00"),
    ],
)
def test_parameter_values(type, text):
    def read(text):
        value = typed(text, parse_type(type))
        assert typed(text_of(value), value.type) == value

    fuzz(read, [text], 300)


def test_parameters_in_text():
    values = {"a": Literal("${b}", STRING), "b": Literal("leaked", STRING)}

    def read(text):
        assert "leaked" not in interpolate(text, values)

    fuzz(read, ["x_${a}.csv", "$${a} ${a}${a}", "${c}"])


@pytest.mark.parametrize("engine", ["postgres", "mysql", "oracle", "sqlite", "duckdb"])
def test_bound_sql(engine):
    texts = [
        "select ':a', :a::text /* :a */ from t where x = :a; -- :b",
        'call p(:a, "x:a", $$:a$$, y[1:2])',
        "show :a",
    ]
    fuzz(lambda text: bind_sql(text, {"a": Literal("it's \\", STRING)}, dialect_named(engine, (18,))), texts, 200)


def test_expressions():
    types = {"n": "int", "price": "decimal(9,2)", "s": "string", "d": "date", "tags": "array<string>"}
    scope = Scope(tuple(Column(name, parse_type(type)) for name, type in types.items()))
    environment = Environment(scope.resolve, {"p": Literal("x", STRING)})

    def read(text):
        with suppress(Missing):  # Spark would be asked for the type
            resolve(text, environment, aggregates=True, windows=True)

    texts = [
        "case when n between 1 and 2 then round(price * 1.5, 1) else -n % 3 end",
        r"s rlike '^\\d+[a-z]{2}$' or s not like 'a_%' escape '!' and n in (1, 2)",
        "date_format(d + interval 1 month, 'yyyy-MM-dd') || substring(:p from 1 for 2)",
        "sum(price) over (partition by s order by d desc rows between 1 preceding and current row)",
        "try_cast(tags[0] as decimal(5,2)) <=> count(distinct n) filter (where d > date '2024-01-01')",
        "transform(tags, x -> regexp_replace(x, '(a|b)+', '$1')) is not null",
        "to_number(s, '9,999.99') + extract(year from to_date(s, 'dd/MM/yy')) + get_json_object(s, '$.a[0]')",
    ]
    fuzz(read, texts, 1000)


AWKWARD = "a \"b\" 'c' \\ $(echo d) `e` ; * ${x} &f=/../"


def names(text=AWKWARD):
    def dotted(parts):
        raise Problem("there is no such step")

    return SimpleNamespace(root=Path(), parameters={"a": Value.of(text)}, dotted=dotted)


def test_a_pipelines_texts():
    def read(text):
        assert "${x}" in fill("${a}" + text, names())
        assert fill(text.replace("${", "$${"), names()) == text or "$${" in text

    fuzz(read, ["x_${a}.csv $${a}", "${a}${a} ${1}", "${step.SYS.ROWS}", "${env.}"])


def test_a_value_stays_one_value_in_a_json_text():
    def read(text):
        if "$" not in text.replace("${a}", "") and "\\$" not in text:
            expected = json.loads(body_of(text, "application/json", names("@@"))[0], parse_int=str, parse_float=str)
            found = json.loads(body_of(text, "application/json", names())[0], parse_int=str, parse_float=str)
            assert json.dumps(found) == json.dumps(expected).replace("@@", json.dumps(AWKWARD)[1:-1])

    fuzz(read, ['{"k": "x ${a} \\" y", "l": [${a}, 1]}', '["\\\\", "${a}", {"${a}": ${a}}]'], refusal=ValueError)


def test_a_value_stays_one_word_in_a_shell_script():
    chance = random.Random(9)

    def word(depth):
        forms = ["@", '"@"', "'@'", '"it\'s @"', "'say \"@'", "\\'@", "'(#'@", '"\\")@"']
        nested = ['"$(printf %s {})"', '"$( (printf %s {}) )"', "{}''", '"$((1 << 2))"{}']
        return (
            chance.choice(nested).format(word(depth - 1)) if depth and chance.random() < 0.6 else chance.choice(forms)
        )

    def line():
        forms = ["printf '<%s>' {}", "printf '<%s>' {} # it's", "cat <<END\nit's @\nEND", "cat <<'END'\nit's\nEND"]
        forms.append("printf '<%s>' {};# it's")
        return chance.choice(forms).format(word(3))

    def output(script, values):
        return subprocess.run(["/bin/sh", "-c", script], env=values, capture_output=True, text=True, check=True).stdout

    for _ in range(30):
        script = "".join(f"{line()}\n" for _ in range(8))
        filled = through_environment(script.replace("@", "${a}"), names())
        assert output(*filled) == output(script, {}).replace("@", AWKWARD), script
    with pytest.raises(Problem, match="Write <<END"):
        check_places("cat <<'END'\n${a}\nEND")


@pytest.mark.parametrize("engine", ["postgres", "mysql", "oracle", "sqlite"])
def test_scripts_are_cut_without_loss(engine):
    texts = ["insert into t values ('a;b'); -- c;\ndelete from t;", "select $$;$$ /* ; */ from t; update t set a = 1"]
    for text in damaged(texts, 300):
        script = SqlScript(text, dialect_named(engine, (18,)))
        assert all(statement.text in text for statement in script.statements)
        sent = "".join(part for _, part in script.parts(in_transaction=False)).lower()
        assert all(statement.text.lower() in sent for statement in script.statements)
        assert script.limited(2)


def test_schedules():
    def read(text):
        times = Schedule(run="a", cron=text, timezone="Europe/Paris").times(start, start)
        assert next(times, datetime.max.replace(tzinfo=UTC)) > start

    start = datetime(2024, 3, 30, tzinfo=UTC)
    fuzz(read, ["30 2 * * *", "*/5 1-3,7 L JAN-MAR MON#2", "@daily", "0 0 0 29 2 *"], 400, ValueError)


def test_a_services_links():
    reply = Reply(httpx.URL("https://api.example.com/items"), 200, httpx.Headers(), "")
    fuzz(
        reply.leads_to, ["https://u:p@api.example.com:8443/items?page=2#a", "//[::1]:80/x", "?after=%41"], 600, RunError
    )


@pytest.mark.slow
def test_xmart(project):
    text = """<XmartPipeline><Context><Inputs><Add Key="day" Type="DATE"/></Inputs></Context>
      <Flow Mode="SEQUENTIAL">
        <RunPipeline OriginCode="LOAD" Origins="!x, y" RunEvenIfNoChanges="true"/>
        <Flow Mode="PARALLEL"><CallWebService Url="http://127.0.0.1/${day}" ExecuteOnBatchStatuses="SUCCESS"/></Flow>
      </Flow></XmartPipeline>"""
    workspace = project.pipeline("LOAD", {"a": {"type": "expression", "derive": {"n": "1"}}}).open()

    def read(text):
        import_xmart(workspace, project.write("imported.xml", text.encode())).path.unlink()

    fuzz(read, [text], 300, DefinitionError)
