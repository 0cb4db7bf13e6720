"""This module lists the words that an expression can use, and finds those that fit at the cursor."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from planner.expressions.manual import completions, describe
from planner.expressions.named import NamedFunction
from planner.types import quoted
from workbench.jobs.editing.catalogue import system_values
from workbench.jobs.editing.review import Review
from workbench.project import OpenProject
from workbench.project.editing.graph import Graph
from workbench.project.editing.requests import value_at

_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`""")


class Completion(NamedTuple):
    text: str
    detail: str
    role: str = ""


@dataclass(frozen=True)
class Vocabulary:
    values: list[Completion] = field(default_factory=list)
    functions: Mapping[str, NamedFunction] = field(default_factory=dict)  # The workspace declares these.
    is_native: bool = False  # The text is in a database's own SQL, which lacks Spark's functions.

    def complete(self, before: str) -> tuple[str, list[Completion]]:
        """Returns the unfinished word before the cursor, and the completions that may replace it."""
        if re.search("['\"]", _STRING.sub("", before)):
            return "", []
        word = re.split(r"[^\w.:`]", before)[-1]
        wanted = word.casefold().replace("`", "")
        values = sorted(
            (each for each in self.values if wanted in each.text.casefold().replace("`", "")),
            key=lambda each: not each.text.casefold().startswith(wanted),
        )
        calls = (Completion(f"{each.name}(", each.text, "function") for each in completions(wanted, self.functions))
        return word, values if self.is_native else [*values, *calls]

    def signature(self, before: str) -> str:
        """Returns the usage of the innermost function call that is still open."""
        calls: list[str] = []
        for found in re.finditer(r"(\w*)\s*\(|\)", _STRING.sub("", before)):
            calls = calls[:-1] if found[0] == ")" else [*calls, found[1].lower()]
        known = filter(None, (describe(name, self.functions) for name in reversed(calls) if not self.is_native))
        return next((f"{each.usage}  {each.text}" for each in known), "")


def native_vocabulary(words: Vocabulary, tables: Iterable[str] = ()) -> Vocabulary:
    """Returns the words for a statement that a database runs as it is written: its tables, and the parameters."""
    parameters = (each for each in words.values if each.role == "parameter")
    return Vocabulary([*(Completion(table, "table") for table in tables), *parameters], is_native=True)


def vocabulary(workspace: OpenProject, graph: Graph, review: Review | None, node: str | None) -> Vocabulary:
    review, values, qualified = review or Review(), [], []
    links = graph.into(node) if node else []
    if graph.at == ("operators",):
        for link in links:
            for column in review.columns(link.output):
                values.append(Completion(quoted(column.name), str(column.type)))
                qualified.append(Completion(f"{link.source}.{quoted(column.name)}", str(column.type)))
        values = qualified if len(links) > 1 else values
        values += [Completion(quoted(column.name), str(column.type)) for column in review.columns(node or "")]
    else:
        from workbench.jobs.pipelines.values import STEP_VALUES

        system = {f"SYS.{name}": type for name, type in STEP_VALUES.items()}
        for step in sorted(graph.upstream(node) - {node} if node else graph.nodes):
            outputs = {**review.outputs.get(step, {}), **system}
            values += [Completion(f"{step}.{name}", str(type)) for name, type in outputs.items()]
        values += [Completion(name, str(type)) for name, type in system_values("pipeline").items()]
    for section in ("parameters", "variables"):
        for name in declared if isinstance(declared := graph.data.get(section), dict) else ():
            values.append(Completion(f":{name}", value_at(declared, (name, "type")) or "string", "parameter"))
    return Vocabulary(list(dict.fromkeys(values)), workspace.settings.functions)
