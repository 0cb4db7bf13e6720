"""These are the probes. `python -m tests.planner.probing.recording` writes Spark's answers to answers.jsonl."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

FOLDER = files(__name__)
RAISES = {"raises": True}


@dataclass(frozen=True)
class Probe:
    text: str  # This is an expression in Spark's SQL, or the name of a shape.
    answers: Any  # There is one for each row, group or row of the result. RAISES stands for one, or for all.


@cache
def probes() -> dict[str, list[Probe]]:
    """Returns the probes of each signature."""
    found: dict[str, list[Probe]] = {}
    for signature, text, answers in map(json.loads, (FOLDER / "answers.jsonl").read_bytes().splitlines()):
        found.setdefault(signature, []).append(Probe(text, answers))
    return found
