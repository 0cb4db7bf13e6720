import pytest

FLOW = """
parameters:
  least: {type: int, default: 0}
operators:
  sales: {type: source, connection: far, entity: sales}
  large: {type: filter, input: sales, condition: "amount > :least"}
  totals:
    type: aggregate
    input: large
    group_by: [region]
    aggregates: {total: sum(amount), third: avg(cast(amount as double)) / 3}
  ranked: {type: sort, input: totals, by: [total desc]}
"""
GIVEN = """\
flow: f
parameters: {least: 1}
given:
  sales:
    schema: {region: string, amount: "decimal(6,2)", tags: array<string>}
    rows:
      - {region: "null", amount: 2.50, tags: [a, null]}
      - {region: null, amount: 4}
      - {amount: 6}
      - {region: "007", amount: 1}
expect:
"""


@pytest.fixture
def check(project):
    project.connect(far={"type": "postgres", "password": "${env.NOT_SET_ANYWHERE}"}).flow("f", FLOW)

    def run(expect, given=GIVEN):
        project.write("tests/t.yaml", f"{given}  {expect}\n")
        return project.cli("test")

    return run


@pytest.mark.parametrize(
    "expect",
    [
        'totals: [{region: "null", total: 2.5, third: 0.83333333333}, {total: 10, third: 1.66666666667}]',
        "ranked: {ordered: true, rows: [{TOTAL: 10}, {total: 2.50}]}",
        "large: [{tags: [a, null]}, {}, {}]",
    ],
)
def test_the_right_rows_pass_without_a_connection(check, expect):
    called = check(expect)
    assert (called.status, called.out) == (0, "passed  t\n1 passed, 0 failed\n"), called.err


@pytest.mark.parametrize(
    ("expect", "words"),
    [
        ("totals: [{total: 10}, {total: 2.51}]", ["missing row {total: 2.51}", "unexpected row {total: 2.50}"]),
        ("totals: [{total: 10}, {total: 10}, {total: 2.5}]", ["missing row {total: 10.00}"]),
        ("totals: [{region: null}, {region: null}]", ["missing row {region: null}", 'unexpected row {region: "null"}']),
        ("totals: []", ["unexpected row", "unexpected row"]),
        ("ranked: {ordered: true, rows: [{total: 2.5}, {total: 10}]}", ["row 1 is {total: 10.00}, not {total: 2.50}"]),
    ],
)
def test_other_rows_fail(check, expect, words):
    called = check(expect)
    assert called.status == 1
    for line, said in zip(called.err.splitlines(), words, strict=True):
        assert "tests/t.yaml:12: expect." in line
        assert said in line


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("flow: f", "flow: g", "t.yaml:1: flow: there is no flow"),
        ("  sales:", "  sale:", "t.yaml:4: given.sale: 'f' has no operator 'sale'. Did you mean 'sales'?"),
        ("{amount: 6}", "{amuont: 6}", "t.yaml:9: given.sales.rows.2.amuont: there is no column"),
        ("{amount: 6}", "{amount: 6.001}", "'6.001' is not a value of type decimal(6,2)"),
    ],
)
def test_a_wrong_test_is_no_failed_one(check, right, wrong, words):
    called = check("totals: []", GIVEN.replace(right, wrong))
    assert called.status == 2
    assert words in called.err


def test_no_test_is_no_success(project):
    assert project.cli("test").status == 2
