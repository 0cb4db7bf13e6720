import pytest

from workbench.base.errors import DefinitionError
from workbench.jobs.editing.catalogue import node_shapes, ports_of
from workbench.project.editing.graph import Graph

FLOW = {
    "operators": {
        "a": {"type": "source", "connection": "c", "entity": "b"},
        "b": {"type": "source", "connection": "c", "entity": "t"},
        "f": {"type": "filter", "input": "a", "condition": "a.x = 'a.x' and data.a.x > :a"},
        "j": {"type": "join", "left": "f", "right": "b", "condition": "A.id = b.id"},
        "q": {"type": "sql", "inputs": ["a", "j"], "query": "select a, a.x from a join j on true"},
    }
}


@pytest.fixture
def graph():
    return Graph(FLOW, ("operators",), node_shapes("flow"))


def pairs(graph):
    return [f"{link.output}>{link.target}" for link in graph.links]


def test_links_are_the_same_before_the_models_are_imported(graph):
    assert pairs(graph) == pairs(Graph(FLOW, ("operators",), {})) == ["a>f", "f>j", "b>j", "a>q", "j>q"]


def test_a_rename_is_followed_by_links_and_qualifiers_but_not_by_text(graph):
    nodes = graph.edited(*graph.rename("a", "orders")).nodes
    assert list(nodes) == ["orders", "b", "f", "j", "q"]
    assert nodes["f"] == {"type": "filter", "input": "orders", "condition": "orders.x = 'a.x' and data.a.x > :a"}
    assert nodes["j"]["condition"] == "orders.id = b.id"
    assert nodes["q"]["query"] == "select a, orders.x from orders join j on true"


@pytest.mark.parametrize("name", ["B", "a.b", "", "1st"])
def test_a_taken_or_unusable_name_is_refused(graph, name):
    with pytest.raises(DefinitionError):
        graph.rename("a", name)


def test_deleting_closes_the_gap_where_there_is_one_input(graph):
    assert pairs(graph.edited(*graph.delete("f"))) == ["a>j", "b>j", "a>q", "j>q"]
    assert pairs(graph.edited(*graph.delete("j"))) == ["a>f", "a>q"]


def test_inserting_makes_room_among_pinned_nodes(graph):
    graph = graph.edited(*graph.pin({"a": (0, 0), "b": (1, 1), "f": (1, 0), "j": (2, 0), "q": (3, 0)}))
    graph = graph.edited(*graph.insert("c", {"type": "check"}, graph.into("j")[0], port="passed"))
    assert {"f>c", "c.passed>j"} <= set(pairs(graph))
    assert [graph.pins[name] for name in "fcjq"] == [(1, 0), (2, 0), (3, 0), (4, 0)]
    assert "layout" not in graph.edited(*graph.unpin(*graph.nodes)).data


def test_links_fill_free_inputs_first_and_never_close_a_cycle(graph):
    assert graph.inlets("j") == [("left",), ("right",)] and graph.inlets("a") == []
    assert graph.edited(*graph.disconnect(graph.into("j")[1])).inlets("j") == [("right",)]
    assert graph.inlets("q") == [("inputs", 2)]
    with pytest.raises(DefinitionError, match="cycle"):
        graph.connect("j", "f", ("input",))


def test_a_half_finished_operator_has_its_usual_ports():
    assert ports_of("flow", {"type": "check"}) == ("passed", "rejected")
    assert ports_of("flow", {"type": "nonsense"}) == ports_of("flow", {"type": "filter"}) == ("",)
