"""Compares what the planner writes with a fixture file. With WORKBENCH_RECORD=1 the file is written instead."""

import os
import re
from difflib import unified_diff
from itertools import islice

import pytest

from planner.diagnostics import Problem
from planner.facts import Missing
from planner.sql.dialect import Refusal


def outcome(write, *arguments):
    """Returns the text that the function writes, or the reason why it writes none."""
    try:
        return write(*arguments)
    except Refusal as refusal:
        return f"REFUSED {refusal.reason}" + (f" | write {refusal.rewrite}" if refusal.rewrite else "")
    except Problem as problem:
        return f"PROBLEM {problem.diagnostic}"
    except Missing as missing:
        return f"ASKS {', '.join(sorted({type(question).__name__ for question in missing.questions}))}"


def assert_recorded(path, entries):
    """Each entry is a title and its text."""
    found = "\n".join(f"-- {title}\n{text}\n" for title, text in entries)
    found = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", lambda control: f"<U+{ord(control[0]):04X}>", found)
    if os.environ.get("WORKBENCH_RECORD") == "1":
        path.parent.mkdir(exist_ok=True)
        path.write_text(found, encoding="utf-8", newline="\n")
    recorded = path.read_text(encoding="utf-8")
    if found != recorded:
        changes = unified_diff(recorded.split("\n"), found.split("\n"), str(path), "now", n=1, lineterm="")
        advice = "If the change is meant, run the test again with WORKBENCH_RECORD=1."
        pytest.fail("\n".join([*islice(changes, 60), advice]), pytrace=False)
