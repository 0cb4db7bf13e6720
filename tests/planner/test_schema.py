from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from planner.reference import operators_page
from tests.support.operator_cases import CASES
from workbench.workspace.json_schema import json_schema

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def schema():
    jsonschema.Draft202012Validator.check_schema(made := json_schema("flow"))
    return jsonschema.Draft202012Validator(made)


def test_the_schema_takes_every_operator_and_the_sample_flows(schema):
    yaml = YAML(typ="safe")
    yaml.constructor.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    samples = [yaml.load(path) for path in (ROOT / "sample_data").glob("**/flows/*.yaml")]
    assert samples
    for flow in [*samples, *({"operators": case.operators} for case in CASES.values())]:
        schema.validate(flow)


@pytest.mark.parametrize("operator", [{"type": "filtre"}, {"type": "filter", "input": "a", "conditon": "b"}])
def test_the_schema_refuses_a_misspelling(schema, operator):
    assert not schema.is_valid({"operators": {"x": operator}})


def test_the_reference_page_is_current():
    page = (ROOT / "docs" / "operators.md").read_text(encoding="utf-8")
    assert page == operators_page(), "run: python -m planner.reference > docs/operators.md"
