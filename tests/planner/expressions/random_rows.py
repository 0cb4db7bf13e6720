"""Random rows for the conformance table, made to lie near the edges: halves, month ends, almost valid text."""

from datetime import date, datetime, timedelta
from decimal import Decimal

from workbench.testing.conformance import CaseTable

_LETTERS = "aapplesAP  ,,-_%\\.'\"1200éÉßΣσİıﬁǆȿა京😀\u0301\u00a0\n\r\t"
_DIGITS = ["", "0", "1", "7", "12", "005", "5", "49", "999", "2147483647", "2147483648", "9223372036854775808"]
_ENDINGS = ["e3", "E-2", "e+1", "e-7", "e", "e40", "d", "F", "L", "%", " ", "\n", "\u00a0", ".", "-"]
_WORDS = ["true", "FALSE", "t", "No", "y", "on", "NaN", "nan", "-inf", "Infinity", "+Inf", "null", "٣", "1 2"]
_ZONES = [
    "Z",
    " Z",
    "z",
    "+01:00",
    "-0800",
    " +5",
    "+19:00",
    " UTC",
    "GMT+2",
    " CET",
    " PST",
    " Europe/Paris",
    " x",
    ".",
]


def random_data(random, count):
    makers = [_int, _small, _big, _amount, _rate, _double, _text, _text, _number_text, _date_text, _day, _moment, _flag]
    rows = [(id, *(None if random.random() < 0.05 else make(random) for make in makers)) for id in range(1, count + 1)]
    return CaseTable(CaseTable.load().types, rows)


def _int(random):
    return random.choice([1, -1]) * random.choice(
        [random.randrange(20), random.randrange(200) * 5, random.randrange(2**31)]
    )


def _small(random):
    return random.randrange(-6, 33)


def _big(random):
    return random.choice([1, -1]) * random.randrange(2 ** random.randrange(1, 63))


def _amount(random):
    return (
        Decimal(random.choice([1, -1]) * random.randrange(10 ** random.randrange(1, 11)) * random.choice([1, 5, 50]))
        / 100
    )


def _rate(random):
    return (
        Decimal(random.choice([1, -1]) * random.randrange(10 ** random.randrange(1, 7)) * random.choice([1, 5, 50]))
        / 10000
    )


def _double(random):
    half = (random.randrange(-(10**6), 10**6) * 10 + 5) / 10 ** random.randrange(1, 7)
    return random.choice(
        [half, half, random.uniform(-1, 1) * 10 ** random.randrange(-9, 15), 10.0 ** random.randrange(-6, 15)]
    )


def _flag(random):
    return random.random() < 0.5


def _text(random):
    return "".join(random.choices(_LETTERS, k=random.choice([0, 1, 2, 3, 5, 5, 9])))


def _sometimes(random, choices, chance=0.3):
    return random.choice(choices) if random.random() < chance else ""


def _number_text(random):
    fraction = _sometimes(random, ["." + digits for digits in _DIGITS], 0.5)
    number = _sometimes(random, ["-", "-", "+", " ", "\t", "--"]) + random.choice(_DIGITS) + fraction
    return _sometimes(random, _WORDS, 0.15) or number + _sometimes(random, _ENDINGS)


def _day(random):
    first = date(
        random.choice([1900, 1969, 2000, 2020, 2023, 2024, 2024, 2025]), random.choice([1, 1, 2, 3, 3, 4, 10, 11]), 1
    )
    return first + timedelta(random.choice([-3, -2, -1, -1, 0, 1, 2, random.randrange(31)]))


def _moment(random):
    clock = random.choice([0, 86399, 43200, 9000, random.randrange(86400)])
    micros = random.choice([0, 0, 500000, 999999, 120, random.randrange(10**6)])
    return datetime.combine(_day(random), datetime.min.time()) + timedelta(seconds=clock, microseconds=micros)


def _date_text(random):
    year = random.choice(["2024", "2024", "2023", "1900", "2000", "24"])
    month, day = (
        random.choice(["01", "02", "02", "2", "04", "12", "13"]),
        random.choice(["01", "5", "28", "29", "30", "31", "00"]),
    )
    name = random.choice(["Feb", "feb", "MAR", "March", "May", "Sept"])
    iso = f"{year}-{month}-{day}"
    text = random.choice(
        [iso] * 5
        + [
            f"{day}/{month}/{year}",
            year + month + day,
            f"{year}-{month}",
            f"{day} {name} {year}",
            f"{name} {day}, {year}",
        ]
    )
    clock = random.choice(
        ["10", "7:5", "23:59:59", "23:59:59", "00:00:00.5", "02:30:00.1234567", "24:00:00", "10:60:00", "10:30:00.", ""]
    )
    time = random.choice(" TT ") + clock + _sometimes(random, _ZONES, 0.5)
    return (
        _sometimes(random, [" ", "+"], 0.1)
        + text
        + _sometimes(random, [time], 0.5)
        + _sometimes(random, [" ", "\n"], 0.1)
    )


_JSON_VALUES = r"""
    1 -0 12345678901234567890123 1.50 1e3 -2.5E-7 12345678.9 0.001 true null null "" "x" "a,]" "it's" 'so\'n"' "é😀"
    "\u00e9\ud83d\ude00" "\"\\\/\n\u0001" "inf"
"""
_JSON_MISTAKES = r"""01 +1 NaN .5 1. tru "\x" "\'" """


def random_json(random, count):
    """The conformance table with JSON in `s`: mostly valid, and otherwise nearly."""
    data = random_data(random, count)
    at = list(data.types).index("s")
    return CaseTable(data.types, [(*row[:at], _document(random), *row[at + 1 :]) for row in data.rows])


def _document(random):
    text = _json(random, 3)
    text = text[: random.randrange(len(text))] if random.random() < 0.05 else text
    return _sometimes(random, [" ", "\n", "x"], 0.1) + text + _sometimes(random, [" ", "}", " x", ",{}"], 0.1)


def _json(random, depth):
    if depth < 3 and (depth == 0 or random.random() < 0.5):
        return random.choice([*_JSON_VALUES.split() * 6, *_JSON_MISTAKES.split(), '"a\tb\n"'])
    comma, end = random.choice([",", ", ", " ,\n"]), _sometimes(random, [","], 0.02)
    if random.random() < 0.35:
        return f"[{comma.join(_json(random, depth - 1) for _ in range(random.randrange(4)))}{end}]"
    keys = random.sample(['"a"', random.choice(['"b"', "'b'"]), '"A"', '"c d"'], random.randrange(5))
    return "{" + comma.join(f"{key}: {_json(random, depth - 1)}" for key in keys) + end + "}"
