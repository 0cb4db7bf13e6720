import random
from pathlib import Path

import pytest

from workbench.project.document import Document
from workbench.project.editing.requests import Drop, Put, Rename, Shift, applied
from workbench.project.editing.saving import rewritten

FLOW = """\
# Revenue, für alle 日本
parameters:
  since: {type: date,   default: 2024-01-01}   # aligned by hand
  code: {type: string, default: 007}

operators:
  orders: {type: source, connection: shop, entity: "public.orders"}

  # only the new ones
  recent:
    type: filter      # cheap
    input: orders
    condition: order_date >= :since
    description:

  priced:
    type: expression
    input: recent
    derive:
      net: price * 1.10   # with tax
      # rounded late
      gross: >
        net
        + 1
    columns:
    - exclude: "*_tmp"
    # legacy names
    - {rename: "cust_*", to: "$1"}
    - rename: a
      to: b

  top: {type: sort, input: priced, by: [net desc,
                                        id]}
# the end
"""
AWKWARD = [
    *[
        "007",
        "1.10",
        "true",
        "null",
        "~",
        "",
        " ",
        " a",
        "a ",
        "'US'",
        '"x"',
        "! (a > 1)",
        "a # b",
        "a: b",
        "a:",
        "- a",
    ],
    *["[a]", "{a}", "f(a, b)", "*", "&a", "%", "@a", "`a b`", "a\\d+", "a\nb", "a\nb\n", "a\n\n", "\na", "a\n  b\n\nc"],
    *[
        "\t",
        "a\r\nb",
        "\x00\x1b",
        "\x85",
        "\u2028",
        "\ufeff",
        "日本 😀",
        "<<",
        "---",
        "?",
        "|",
        "a = 'x' # y",
        "x" * 300,
    ],
]


def edited(text, *requests):
    document = Document.parse(text, Path("flow.yaml"))
    return rewritten(document, applied(document.data, *requests)).text


def at(*path):
    return ("operators", *path)


@pytest.mark.parametrize(
    ("request_", "old", "new"),
    [
        (Put(at("recent", "type"), "distinct"), "filter      # cheap", "distinct      # cheap"),
        (Put(at("orders", "entity"), "sales"), '"public.orders"', '"sales"'),
        (Put(at("orders", "drift"), "false"), '"public.orders"}', '"public.orders", drift: false}'),
        (Put(at("recent", "description"), "new"), "description:", "description: new"),
        (Put(at("recent", "condition"), "'US' = c"), "order_date >= :since", "\"'US' = c\""),
        (Put(at("recent", "condition"), "a\nand b"), "order_date >= :since", "|-\n      a\n      and b"),
        (Put(at("top", "by", 1), "f(a, b)"), " id]", ' "f(a, b)"]'),
        (Put(at("priced", "columns", 3), {"exclude": "x"}), "to: b\n", "to: b\n    - exclude: x\n"),
        (Put(at("n"), {"type": "sort"}, after="orders"), "\n\n  # only", "\n\n  n:\n    type: sort\n\n  # only"),
        (Put(("layout", "top"), ["1", "2"]), "\n# the end", "\n\nlayout:\n  top: [1, 2]\n# the end"),
        (Rename(at("priced", "derive", "net"), "total"), "net: price", "total: price"),
        (Rename(at("recent"), "fresh"), "  recent:", "  fresh:"),
        (Drop(at("recent", "input")), "    input: orders\n", ""),
        (Drop(at("orders", "type")), "{type: source, ", "{"),
        (Drop(at("priced", "derive", "net")), "      net: price * 1.10   # with tax\n", ""),
        (Drop(at("priced", "columns", 1)), '    - {rename: "cust_*", to: "$1"}\n', ""),
    ],
)
def test_an_edit_changes_only_its_own_characters(request_, old, new):
    assert FLOW.count(old) == 1
    assert edited(FLOW, request_) == FLOW.replace(old, new)


def test_a_moved_entry_takes_its_comments_along():
    text = edited(FLOW, Shift(at("priced", "derive", "gross"), -1))
    assert (
        "      # rounded late\n      gross: >\n        net\n        + 1\n      net: price * 1.10   # with tax\n" in text
    )


def test_windows_line_ends_and_indentation_are_followed():
    text = "operators:\r\n    a:\r\n        type: source\r\n"
    assert edited(text, Put(at("b", "type"), "sort")) == text + "    b:\r\n        type: sort\r\n"


@pytest.mark.parametrize("text", ["", "# note\n", "operators:\n", "operators: {}  # none yet\n", "---\n{}\n"])
def test_an_empty_file_grows_in_block_style(text):
    result = edited(text, Put(at("a"), {"type": "source"}))
    assert "\n  a:\n    type: source\n" in result
    assert result.count("#") == text.count("#")


def test_editing_an_anchor_leaves_the_values_of_its_aliases():
    text = "a: &base {x: 1, y: 2}\nb: *base\nc:\n  <<: *base\n  z: 3\n"
    assert edited(text, Put(("c", "z"), "4")) == text.replace("3", "4")
    assert Document.parse(edited(text, Put(("a", "x"), "9")), Path()).data == {
        "a": {"x": "9", "y": "2"},
        "b": {"x": "1", "y": "2"},
        "c": {"x": "1", "y": "2", "z": "3"},
    }


@pytest.mark.parametrize("path", [at("recent", "condition"), at("orders", "query"), at("top", "by", 0)])
def test_no_value_is_changed_by_its_spelling(path):
    for value in AWKWARD:
        document = Document.parse(FLOW, Path())
        data = applied(document.data, Put(path, value), Put(at("priced", "derive", value), value))
        assert Document.parse(rewritten(document, data).text, Path()).data == data


def paths(data, path=()):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield (*path, key)
        yield from paths(value, (*path, key))


def test_any_series_of_edits_reads_back_in_order():
    chance = random.Random(5)

    def value(depth=0):
        makers = [lambda: chance.choice(AWKWARD), lambda: "word", lambda: "word", dict, list]
        makers += [lambda: [value(1), value(1)], lambda: {"k": value(1), "j": value(1)}] * (1 - depth)
        return chance.choice(makers)()

    for _ in range(60):
        document = Document.parse(FLOW, Path())
        for number in range(4):
            data = document.data
            for step in range(chance.randint(1, 4)):
                path = chance.choice(list(paths(data)) or [("operators",)])
                fresh = f"key_{number}_{step}"
                requests = [Put(path, value()), Drop(path), Shift(path, chance.choice([-1, 1, 3]))]
                if isinstance(path[-1], str):
                    requests += [Rename(path, fresh), Put((*path[:-1], fresh), value(), after=path[-1])]
                data = applied(data, chance.choice(requests))
            document = rewritten(document, data)
            assert repr(Document.parse(document.text, Path()).data) == repr(data)
            assert document.text.startswith("# Revenue") and "\n# the end\n" in document.text
