"""This module reads XML as elements that know their lines, so that an error can name the line."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from planner.diagnostics import Problem, suggest
from workbench.project.reading import MAX_BYTES

MAX_DEPTH = 20


@dataclass
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    children: list[Element] = field(default_factory=list)
    text: str = ""

    def problem(self, message: str, fix: str | None = None) -> Problem:
        return Problem(f"<{self.tag}>: {message}", fix, line=self.line)

    def allow(self, attributes: Collection[str] = (), children: Collection[str] = ()) -> None:
        for name in self.attributes:
            if name not in attributes and not name.startswith(("xmlns", "xsi:")):
                raise self.problem(
                    f"the attribute {name} cannot be carried over", suggest(name, attributes, "attributes")
                )
        for child in self.children:
            if child.tag.casefold() not in map(str.casefold, children):
                raise child.problem(
                    f"this element cannot be carried over within <{self.tag}>", suggest(child.tag, children, "elements")
                )
        if self.text.strip() and self.tag != "Body":
            raise self.problem("its text cannot be carried over")

    def need(self, name: str) -> str:
        if not self.attributes.get(name, "").strip():
            raise self.problem(f"{name} is missing")
        return self.attributes[name].strip()

    def choice(self, name: str, word: str, choices: dict[str, str]) -> str:
        if word.strip().upper() not in choices:
            raise self.problem(f'{name}="{word}" cannot be carried over', suggest(word, choices, "choices"))
        return choices[word.strip().upper()]

    def named(self, *tags: str) -> list[Element]:
        return [child for child in self.children if child.tag.casefold() in map(str.casefold, tags)]

    def entries(self, tag: str, *attributes: str) -> list[Element]:
        """Returns the <Add> elements of the lists of this name."""
        for holder in self.named(tag):
            holder.allow(children=("Add",))
            for added in holder.children:
                added.allow(attributes)
        return [added for holder in self.named(tag) for added in holder.children]


def read_elements(source: Path) -> Element:
    open_elements = [Element("", {}, 0)]
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        open_elements[-1].children.append(element := Element(tag, attributes, parser.CurrentLineNumber))
        open_elements.append(element)
        if len(open_elements) > MAX_DEPTH + 1:
            raise element.problem(f"elements may be nested at most {MAX_DEPTH} deep")

    def text(data: str) -> None:
        open_elements[-1].text += data

    def doctype(*_: object) -> None:
        raise Problem(
            "<!DOCTYPE> is not read, since its entities could stand for anything", line=parser.CurrentLineNumber
        )

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: open_elements.pop()
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler, parser.buffer_text = text, doctype, True
    try:
        if source.stat().st_size > MAX_BYTES:
            raise Problem(f"a definition may have at most {MAX_BYTES // 10**6} MB")
        parser.Parse(source.read_bytes().lstrip(), True)
    except OSError as error:
        raise Problem(f"cannot be read: {error.strerror}") from None
    except expat.ExpatError as error:
        raise Problem(f"this is not well-formed XML: {expat.ErrorString(error.code)}", line=error.lineno) from None
    except (ValueError, LookupError) as error:
        raise Problem(f"cannot be read: {error}", "Save it as UTF-8.") from None
    return open_elements[0].children[0]
