"""This table of awkward values is the input of every probe. Columns with one type stand in pairs, for two operands."""

from collections.abc import Sequence
from typing import Any

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.nodes import Expr
from planner.expressions.resolve import Environment, resolve
from planner.facts import Facts
from planner.probing.answers import normalized
from planner.types import parse_type

SIZE = 20
_INT, _LONG = 2**31, 2**63
_NINES = "9" * 28

# A hyphen alone is a null, and so is each value past the end of a list. The last group has nothing else.
_WORDS = {
    "id int": " ".join(map(str, range(1, SIZE + 1))),
    "g int": "1 1 1 2 2 1 2 3 1 2 2 1 - - 1 2 1 2 4 4",
    "i int": "7 -7 7 -7 0 5 - 3 15 25 -15 -25 1 100 127 128 -129 40000",
    "j int": "2 2 -2 -2 5 0 3 - 15 1 4 7 -1 31 12 365 -13 3",
    "n int": "1 2 -1 0 3 -2 2 - 5 12 -9 1 2 4 2 1 3 -3",
    "x int": f"{_INT - 1} {-_INT} {_INT - 2} {-_INT} {-_INT + 1} 46340 46341 0 - -5 {_INT - 1} 32768 16777217",
    "y int": f"1 -1 1 1 -1 46340 46341 0 0 3 {_INT - 1} - 16777216",
    "k bigint": f"7 -7 {2**53 + 1} 10000000000 -15 0 - {_INT} {-_INT - 1} 25 3 3 {2**53} -10000000000 1 5 1700000000",
    "l bigint": f"{_LONG - 1} {-_LONG} {_LONG - 2} {-_LONG} {2**53 + 1} 3037000499 3037000500 -7 7 -7 - 5 {_LONG - 1}",
    "m bigint": f"1 -1 1 1 {2**53} 3037000499 3037000500 2 -2 -2 0 0 {_LONG - 1} 3",
    "d decimal(12,2)": "10.5 -10.5 2.5 -2.5 0 .01 - 99.99 1 2 -.05 9999999999.99 -9999999999.99 3.5 .15 1 -1.45 250",
    "e decimal(9,4)": "1 3 .3333 -.005 2.5 0 1.2345 - 3 -3 .0001 .0007 99999.9999 3.5 -.125 128 .995 -7.4999",
    "p decimal(12,2)": "10.5 3 -2.5 .7 0 0 1 - 7 3 .01 9999999999.99 .03 3.49 2 -128 .5 250",
    "v decimal(20,0)": f"1 -1 {2**53 + 1} {_LONG} {-_LONG} 99999999999999999999 - 0 15 25 -15 3 7 {_LONG - 1} 2 3",
    "w decimal(38,10)": f"1.5 -2.5 {_NINES}.9999999999 {_NINES} .0000000001 0 - 1234567890123456.0000000005 -.5 2 .1",
    "z decimal(38,10)": f"1.5 3 .0000000001 -{_NINES} .5 0 1 1234567890123456.0000000004 7 3 0",
    "f double": "2.5 -2.5 .5 1.5 0 .1 - 1.005 2.675 -.5 100 1e-7 123456.789 .3 1 -1 3.5 .49999999999999994",
    "h double": "2 2 -3 1.5 0 0 1 - .5 .5 -1 3 1e10 .30000000000000004 7 1 0 2",
    "o double": "nan nan 1 inf -inf -0.0 - 1e308 -1e308 2147483648 9.3e18 1e-300 0 inf 2147483647.9 -2147483648.9 nan",
    "q double": "nan 1 nan inf inf 0 nan 1e308 10 1 0 1e300 -0.0 nan 2 -1 - nan",
    "b boolean": "1 1 1 0 0 0 - - - 1 0 1 1 0 1 0 1 1",
    "c boolean": "1 0 - 1 0 - 1 0 - 1 1 0 1 0 0 1 1 1",
    "dt date": "2024-01-31 2024-02-29 2023-02-28 2023-12-31 2021-01-01 2021-01-03 - 2024-12-30 1969-12-31 1970-01-01 "
    "1900-03-01 1582-10-10 0101-01-01 9899-12-31 2024-03-31 2000-02-29 2024-07-14 2016-01-03",
    "du date": "2024-01-31 2024-03-01 2023-02-27 2024-01-01 2020-12-31 2021-01-03 2000-01-01 - 1970-01-01 1969-12-31 "
    "1900-02-28 1582-10-20 9999-12-31 0001-01-01 2024-04-30 2400-02-29",
    "ts timestamp_ntz": "2024-01-31T23:59:59.999999 2024-02-29T12:00 2023-03-01 2023-12-31T23:59:59.5 "
    "2024-01-01T00:00:00.000001 2021-01-03T08:05:09.12 - 2024-03-31T02:30 2024-03-10T02:30 1969-12-31T23:59:59.5 "
    "2024-10-27T01:30 1582-10-10T13:00:10 0101-01-01T01:00 9899-12-31T23:59:59 2024-07-14T22:45:30.123456 1970-01-01",
    "tu timestamp_ntz": "2024-01-31T23:59:59.999998 2024-02-29T12:00 2023-02-28T23:59:59.999999 2024-01-01 2024-01-01 "
    "- 2000-01-01 2024-03-31T03:30 2024-03-10T03:30 1970-01-01 2024-10-27T01:30 0001-01-01 9999-12-31T23:59:59",
}
_WORDS |= {"tz timestamp": _WORDS["ts timestamp_ntz"], "ty timestamp": _WORDS["tu timestamp_ntz"]}

# These are divided by bars. Only `t` lacks the empty text, which some systems cannot store.
_TEXTS = {
    "s": "apple|Apple|apple | a b |café|Straße|-|a,b,,c||日本語|a😀b|a\\b%_'c|\tx\u00a0\n|İΣΣ|aXaXa|\uff21|e\u0301|   ",
    "u": "apple|apple|apple|a |cafe|STRASSE|x|,||本|😀|%|x|-||😀|é|",
    "t": "apple|Apple|apple |B|café|cafe|-|a|Z|\uff21|😀|e\u0301|é|apple|_|10|9| a",
    "sn": f"42| 42 |007|-5|+3|3.7|-|1e3||1,234|abc|{_INT}|{_LONG}|-.5|1.005|\t8\n|true|0x1F",
    "sd": "2024-01-15|2024-02-29|2023-02-29|2024-1-5|2024-01-15 10:30:00|2024-01-15T10:30:00.5|-|01/02/2024||20240115|"
    "2024|2024-07| 2024-01-15 |2024-13-01|2024-01-15 25:00:00|2024-07-15 10:30:00+02:00|0001-01-01|31/04/2024",
}


def _values(words: Sequence[str], type: str) -> list[Any]:
    kind = parse_type(type)
    known = [None if word == "-" else int(word) if kind.is_integral or type == "boolean" else word for word in words]
    return [normalized(value, kind) for value in (*known, *[None] * (SIZE - len(known)))]


_LISTS = {key: words.split() for key, words in _WORDS.items()}
_LISTS |= {f"{name} string": texts.split("|") for name, texts in _TEXTS.items()}
COLUMNS = {name: Column(name, parse_type(type), name != "id") for name, type in map(str.split, _LISTS)}
VALUES = {key.split()[0]: _values(words, key.split()[1]) for key, words in _LISTS.items()}


def resolved(text: str, columns: dict[str, Column] = COLUMNS) -> Expr:
    def column(parts: Sequence[str]) -> tuple[Column, Any]:
        if parts[0] not in columns:
            raise Problem(f"the probes have no column '{parts[0]}'")
        return columns[parts[0]], parts[1:]

    return resolve(text, Environment(column, facts=Facts()), aggregates=True, windows=True)
