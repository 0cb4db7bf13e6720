import random
import textwrap
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from tui.canvas.drawing import ViewState, draw_line, draw_text
from tui.canvas.export import mermaid, svg
from tui.canvas.layout import arrange, nearest, pins_for
from tui.canvas.routing import BOXES, CHIPS, DETAILS
from tui.canvas.scene import Outlet, Scene
from tui.state.diagram import Badge, Diagram, DiagramNode, Wire


def diagram(text, **pins):
    wires = tuple(Wire(*part.split(">")) for part in text.split())
    names = dict.fromkeys(name for wire in wires for name in (wire.source, wire.target))
    return Diagram(tuple(DiagramNode(name, "join") for name in names), wires, pins)


def drawn(scene, look=None):
    return textwrap.dedent(draw_text(scene, look)) + "\n"


def test_boxes_show_engine_rows_and_selection():
    look = ViewState({"a": Badge("SQLite", "✓", "1,200")}, selected="c")
    assert drawn(Scene(diagram("a>c b>c>passed"), BOXES), look) == textwrap.dedent("""\
        ╭─ ⋈ join ───────╮           ┏━ ⋈ join ━━━━━━━┓
        │ a            ✓ │──────────▶┃ c              ●
        │                │ ╭──passed▶┃                ┃
        ╰─ SQLite  1,200 ╯ │         ┗━━━━━━━━━━━━━━━━┛
        ╭─ ⋈ join ───────╮ │
        │ b              │─╯
        │                │
        ╰────────────────╯
    """)


def test_wires_that_swap_rows_cross_and_do_not_join():
    scene = Scene(diagram("a>y b>x", a=(0, 0), b=(0, 1), x=(1, 0), y=(1, 1)), CHIPS)
    assert drawn(scene) == textwrap.dedent("""\
         ⋈ a      ─╮╭──▶ ⋈ x
        ▏          ││   ▏
                   ╰╎╮
         ⋈ b      ──╯╰─▶ ⋈ y
        ▏               ▏
    """)


def test_layers_run_left_to_right_and_ties_go_by_name():
    slots = arrange(diagram("s>f f>j side>j j>z j>a"))
    assert slots == {"s": (0, 0), "f": (1, 0), "side": (1, 1), "j": (2, 0), "a": (3, 0), "z": (3, 1)}
    steps = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    assert [nearest(slots, "f", step) for step in steps] == ["j", "s", "side", None]


def test_a_node_without_a_pin_goes_beside_its_input():
    assert arrange(diagram("a>b a>c", a=(4, 2), b=(5, 2)))["c"] == (5, 3)


def test_the_hit_map_tells_nodes_outlets_and_wires():
    scene = Scene(diagram("a>b"), BOXES)
    box = scene.boxes["a"]
    assert scene.at(box.x + 2, box.y + 2) == DiagramNode("a", "join")
    assert scene.at(box.x + box.width - 1, box.y + 1) == Outlet("a")
    assert scene.at(box.x + box.width + 1, box.y + 1) == Wire("a", "b")
    assert scene.at(box.x + box.width + 1, box.y + 2) is None
    assert scene.slot_at(scene.boxes["b"].x + 3, 5) == (1, 1)


@pytest.mark.parametrize("zoom", [CHIPS, BOXES, DETAILS])
def test_no_wire_runs_through_a_box_or_along_an_unrelated_wire(zoom):
    chance = random.Random(zoom)
    for attempt in range(60):
        pairs = {f"n{chance.randrange(9)}>n{chance.randrange(9)}" for _ in range(12)}
        pins = {f"n{n}": (chance.randrange(4), chance.randrange(4)) for n in range(9 * (attempt % 2))}
        scene = Scene(diagram(" ".join(sorted(pairs)), **pins), zoom)
        assert len(set(scene.slots.values())) == len(scene.slots)
        across = [run for runs in scene.across.values() for run in runs]
        for runs, flat in ((across, True), (scene.down, False)):
            owners = {}
            for run in runs:
                for along in range(run.first, run.last + 1):
                    cell = (along, run.at) if flat else (run.at, along)
                    assert not isinstance(scene.at(*cell), DiagramNode)
                    other = owners.setdefault(cell, run.wire)
                    assert other.source == run.wire.source or other.target == run.wire.target


@pytest.mark.parametrize("zoom", [CHIPS, BOXES])
def test_text_is_measured_in_cells_and_holds_no_escapes(zoom):
    scene = Scene(diagram("注文の一覧>e\u0301\x1b[31m>港"), zoom)
    for left in range(30):
        for y in range(4):
            line = "".join(text for text, _ in draw_line(scene, ViewState(), y, left, 17))
            assert cell_len(line) == 17 and "\x1b" not in line


def test_exports_keep_names_as_text():
    picture = diagram('a<&">b>passed')
    assert mermaid(picture, {"b": Badge("Spark")}).splitlines()[1:] == [
        '    n0["a#60;#38;#34;<br/>join"]',
        '    n1["b<br/>join on Spark"]',
        '    n0 -->|"passed"| n1',
    ]
    assert {'a<&"', "b", "passed"} <= set(ElementTree.fromstring(svg(picture, {})).itertext())


def test_a_move_pins_only_the_node_and_what_would_follow_it():
    names = [f"n{at}" for at in range(30)]
    chain = Diagram(tuple(DiagramNode(name, "filter") for name in names), tuple(map(Wire, names, names[1:])))
    wanted = arrange(chain) | {"n9": (9, 2)}
    pins = pins_for(chain, wanted, "n9")
    assert pins == {"n9": (9, 2), "n10": (10, 0)}
    assert arrange(replace(chain, pins=pins)) == wanted
