import random

import pytest

from planner.templates import FLOW_SYNTAX, PIPELINE_SYNTAX, SETTINGS_SYNTAX

SYNTAXES = (FLOW_SYNTAX, PIPELINE_SYNTAX, SETTINGS_SYNTAX)
KEPT = None


@pytest.mark.parametrize(
    ("text", "in_flow", "in_pipeline", "in_settings"),
    [
        ("${day}", "<day>", "<day>", KEPT),
        ("${été}", "<été>", "<été>", KEPT),
        ("$${été}", "${été}", "${été}", KEPT),
        ("${env.A}", "<env.A>", "<env.A>", "<env.A>"),
        ("$${env.A}", "${env.A}", "${env.A}", "${env.A}"),
        ("${file./run/key}", KEPT, "<file./run/key>", "<file./run/key>"),
        ("${load-all.SYS.ROWS}", KEPT, "<load-all.SYS.ROWS>", KEPT),
        ("${1} ${HOME:-/} ${", KEPT, KEPT, KEPT),
        ("$${1}", KEPT, "${1}", KEPT),
        ('$${"a": 1}$$', KEPT, '${"a": 1}$$', KEPT),
        ("$$${a}", "$${a}", "$${a}", KEPT),
    ],
)
def test_each_kind_of_file_fills_in_the_names_that_it_can_have(text, in_flow, in_pipeline, in_settings):
    filled = [syntax.fill(text, lambda found: f"<{found.name}>") for syntax in SYNTAXES]
    assert filled == [expected or text for expected in (in_flow, in_pipeline, in_settings)]


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_any_text_can_be_escaped(syntax):
    choices = random.Random(1).choices
    for _ in range(3000):
        text = "".join(choices(["$", "${", "}", "{", "a", "é", "1", "-", "env.", " "], k=8))
        assert list(syntax.placeholders(escaped := syntax.escape(text))) == []
        assert syntax.fill(escaped, str) == text


def test_a_rename_reaches_every_placeholder_of_a_step_and_no_escaped_text():
    text = "${a.x} ${A.SYS.ROWS} $${a.x} ${a} ${ab.x}"
    assert PIPELINE_SYNTAX.renamed(text, "a", "b") == "${b.x} ${b.SYS.ROWS} $${a.x} ${a} ${ab.x}"
