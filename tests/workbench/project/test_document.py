import random
from pathlib import Path

import pytest

from planner.diagnostics import Diagnostic
from workbench import DefinitionError
from workbench.project import Document, reading


def parse(text):
    return Document.parse(text, Path("flows/f.yaml"))


def refusal(text):
    with pytest.raises(DefinitionError) as raised:
        parse(text)
    (diagnostic,) = raised.value.diagnostics
    assert diagnostic.file == "flows/f.yaml"
    return diagnostic


@pytest.mark.parametrize("text", ["007", "1.10", "no", "null", "~", "1e3", "0x1F", "12:30", "2024-01-01", "1_000", "="])
def test_a_scalar_stays_as_it_was_written(text):
    assert parse(f"a: {text}\n{text}: [{text}]").data == {"a": text, text: [text]}


@pytest.mark.parametrize(
    "value",
    [
        "day >= :since",
        ":since",
        "a || ' x' = b",
        "code = 'a#b'",
        "coalesce(a, b)",
        "${env.PASSWORD}",
        r"name rlike '\\d+'",
        "a < b",
    ],
)
def test_an_ordinary_expression_needs_no_quotes(value):
    assert parse(f"a: {value}  # it's a comment (really").data == {"a": value}


def test_brackets_hold_simple_expressions():
    text = "a: {c: day >= :since, d: x = 'y', e: f(x), g: [a < b, c > d], h: it's fine, i: isn't it, j: a?b}"
    assert parse(text).data["a"] == {
        "c": "day >= :since",
        "d": "x = 'y'",
        "e": "f(x)",
        "g": ["a < b", "c > d"],
        "h": "it's fine",
        "i": "isn't it",
        "j": "a?b",
    }


def test_an_empty_value_differs_from_empty_text():
    assert parse('a:\nb: ""').data == {"a": None, "b": ""}
    assert parse("# nothing yet\n").data == {}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("condition: ! (a > 1)", "! (a > 1)"),
        ("condition: !active", "!active"),
        ("condition: !(a > 1)  # not so", "!(a > 1)"),
        ("condition: note = 'item #1'", "note = 'item #1'"),
        ("condition: note = 'item #1' or b  # why", "note = 'item #1' or b"),
        ("derive: {net: round(x, 2), b: c}", "round(x, 2)"),
        ("derive: {net: if(a, f(b, c), 'x')}", "if(a, f(b, c), 'x')"),
        ("derive: {same: a = 'x,y'}", "a = 'x,y'"),
        ("derive: {same: a in ('x', 'y')}", "a in ('x', 'y')"),
        ("by: [a, coalesce(b, c) desc, d]", "coalesce(b, c) desc"),
        ("schema: {amount: decimal(12,2)}", "decimal(12,2)"),
        ("schema: {tags: map<string,int>, id: int}", "map<string,int>"),
        ("exclude: *_tmp", "*_tmp"),
        ("exclude: *.csv", "*.csv"),
        ("condition: 'US' = country", "'US' = country"),
        ("condition: `Unit Price` > 1", "`Unit Price` > 1"),
        ("condition: note = 'a: b'", "note = 'a: b'"),
    ],
)
def test_an_eaten_expression_is_refused_with_a_spelling_that_works(written, meant):
    found = refusal(f"operators:\n  f:\n    {written}\n    input: a\n")
    assert found.line == 3
    assert found.fix.endswith(f'"{meant}"')
    assert parse(f'a: "{meant}"').data == {"a": meant}


def test_an_eaten_expression_names_its_operator_and_field():
    found = refusal("operators:\n  f:\n    derive: {net: round(x, 2)}")
    assert (found.operator, found.field) == ("f", ("derive", "net"))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\nb: 2\na: 3", 3, "'a' stands twice, here and on line 1"),
        ("a:\n\tb: 1", 2, "not tabs"),
        ("a:\n  b: 1\n c: 2", 3, "indentation"),
        ("a: 1\nb 2\nc: 3", 2, "colon"),
        ('a: "open\nb: 2\n', 1, "Close the quote"),
        ("a: {b: 1\nc: 2\n", 2, "bracket opened on line 1"),
        ("a: {b: ${env.X}}", 1, "double quotes"),
        ('a: "C:\\data"', 1, "backslash twice"),
        ("a:\xa01\nb: 2", 1, "no-break space"),
        ("```yaml\na: 1\n```", 1, "backticks"),
        ("- a\n- b", 1, "keys and their values"),
        ("a: 1\n---\nb: 2", 3, "one document"),
        ("a: 1\nb: é\x00", 2, "control character"),
        ("[a]: 1", 1, "key must be text"),
        ("a: &x [*x]", 1, "alias"),
        ("a: !!python/object/apply:os.getcwd []", 1, "tag"),
    ],
)
def test_unreadable_text_gets_its_line_and_a_fix(text, line, words):
    found = refusal(text)
    assert found.line == line
    assert words in str(found)


def test_aliases_and_merge_keys():
    text = "a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\nc: *base"
    assert parse(text).data == {"a": {"x": "1", "y": "2"}, "b": {"x": "1", "y": "3"}, "c": {"x": "1", "y": "2"}}


def test_limits():
    doubling = "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
    assert "200,000 values" in refusal(f"a0: &a0 x\n{doubling}").message
    chain = "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 100))
    assert "50 deep" in refusal(f"a0: &a0 x\n{chain}").message
    assert "50 deep" in refusal("a: " + "[" * 100_000).message
    assert "4 MB" in refusal("a: " + "x" * reading.MAX_BYTES).message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "f.yaml").write_bytes("a: Köln\r\nb: |\r\n  x\r\n  y\r\n".encode(encoding))
    assert Document.load(tmp_path / "f.yaml").data == {"a": "Köln", "b": "x\ny\n"}


def test_another_encoding_is_refused_with_its_line(tmp_path):
    (tmp_path / "f.yaml").write_bytes("a: 1\nb: Köln".encode("cp1252"))
    with pytest.raises(DefinitionError, match=r"f.yaml:2: this is not UTF-8"):
        Document.load(tmp_path / "f.yaml")


def test_a_diagnostic_gets_the_line_of_the_nearest_thing_that_is_there():
    document = parse(
        "engine: {}\noperators:\n  s:\n    by:\n      - a\n      - b\n    query: |\n      one\n      two\n"
    )

    def line(*field, operator="s", span=None):
        return document.locate(Diagnostic("wrong", operator=operator, field=field, span=span)).line

    assert [line(), line("by"), line("by", 1), line("limit"), line("limit", "by")] == [3, 4, 6, 3, 3]
    assert line("query", span=(4, 7)) == 9
    assert line("engine", operator=None) == 1


def test_any_damage_is_read_or_refused():
    text = "a: &x\n  b: {c: f(x), d: [1, 'two', \"3\"]}  # note\n  e: |\n    text\nf:\n  - <<: *x\n  - g = 'h'\n"
    chance, outcomes = random.Random(1), set()
    for _ in range(3000):
        damaged = list(text)
        for _ in range(chance.randint(1, 4)):
            damaged[chance.randrange(len(text))] = chance.choice([*"'\"#,:{}[]()!&*|>%@`-?\\\t\r\n é\x85\u2028", ""])
        try:
            outcomes.add(type(parse("".join(damaged)).data))
        except DefinitionError as error:
            outcomes.add(type(error))
            assert error.diagnostics[0].line >= 1
    assert outcomes == {dict, DefinitionError}
