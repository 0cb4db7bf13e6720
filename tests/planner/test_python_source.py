import ast
import gc

from planner.python_source import parse_python


def test_a_collection_that_parses_cannot_interrupt_a_parse():
    def parse_too(phase, info):
        ast.parse("x = 1")

    gc.callbacks.append(parse_too)
    try:
        tree = parse_python("x\n" * 5_000)
    finally:
        gc.callbacks.remove(parse_too)
    assert len(tree.body) == 5_000
    assert gc.isenabled()
