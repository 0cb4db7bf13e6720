from datetime import date
from decimal import Decimal
from hashlib import sha256

import pytest

from planner.columns.preparation import PREPARATIONS, ColumnGroup
from tests.support.workspace import Project

ROW = {"Full Name": " ann o'Neil ", "order": "31/01/2024", "card": "12345678", "pin": "12", "gap": None}
NUMBERS = {"day": ("date", date(2024, 1, 31)), "amount": ("decimal(9,3)", Decimal("1234.567"))}


@pytest.fixture(scope="module")
def prepared(module_scratch, tmp_path_factory):
    database = module_scratch("duckdb")
    types = dict.fromkeys(ROW, "string") | {name: type for name, (type, _) in NUMBERS.items()}
    database.create("t", types, [(*ROW.values(), *(value for _, value in NUMBERS.values()))])
    project = Project(tmp_path_factory.mktemp("workspace")).connect(db=database)
    workspace = project.open()

    def prepare(title, columns, fields):
        content = PREPARATIONS[title](**fields).content(columns)
        project.flow("f", {"t": {"type": "source", "connection": "db", "entity": "t"}, "x": content.as_operator("t")})
        preview = workspace.preview("f", at="x", engine="duckdb")
        return dict(zip((column.name for column in preview.columns), preview.rows[0], strict=True))

    yield prepare
    project.close()


CASES = [
    ("rename", "Full Name", {"to": "$1 name"}, {"$1 name": ROW["Full Name"], "Full Name": ...}),
    ("change name case", ColumnGroup(), {}, {"full_name": ROW["Full Name"]}),
    ("exclude", ColumnGroup(type="temporal"), {}, {"day": ..., "pin": "12"}),
    ("change case", "Full Name", {"case": "upper"}, {"Full Name": " ANN O'NEIL "}),
    ("change type", "order", {"type": "date", "format": "dd/MM/yyyy"}, {"order": date(2024, 1, 31)}),
    ("change type", ColumnGroup(type="string"), {"type": "int", "invalid": "null"}, {"pin": 12, "order": None}),
    ("trim", ColumnGroup("full*"), {"into": "$0 clean"}, {"Full Name clean": "ann o'Neil"}),
    ("fill nulls", "gap", {"value": "'none'"}, {"gap": "none"}),
    ("replace", "Full Name", {"find": "o'", "replacement": "\\${x}"}, {"Full Name": " ann \\${x}Neil "}),
    ("regex replace", "order", {"pattern": r"(\d+)/(\d+)/", "replacement": "$2-$1-"}, {"order": "01-31-2024"}),
    ("regex extract", "order", {"pattern": r"/(\d{4})", "group": 1}, {"order": "2024"}),
    ("format date", "day", {"format": "dd.MM.yyyy"}, {"day": "31.01.2024"}),
    ("format number", "amount", {}, {"amount": "1,234.57"}),
    ("merge", "pin", {"others": ["gap", "card"], "into": "both", "separator": "-"}, {"both": "12-12345678"}),
    ("split", "order", {"separator": "/", "parts": 4}, {"order_1": "31", "order_3": "2024", "order_4": None}),
    ("mask", ColumnGroup(type="string"), {}, {"card": "****5678", "pin": "**", "gap": None}),
    ("hash", "pin", {"salt": "'s'"}, {"pin": sha256(b"s12").hexdigest()}),
]


@pytest.mark.parametrize(("title", "columns", "fields", "expected"), CASES)
def test_what_is_stored_does_the_job(prepared, title, columns, fields, expected):
    row = prepared(title, columns, fields)
    assert {name: row.get(name, ...) for name in expected} == expected


def test_content_joins_an_operator_only_where_it_would_come_last():
    trim, drop = PREPARATIONS["trim"](), PREPARATIONS["exclude"]().content("b")
    operator = {"type": "expression", "input": "t", "derive": {"a": "upper(a)"}}
    assert trim.content("b").added_to(operator) == {"derive": {"a": "upper(a)", "b": "trim(b)"}}
    assert trim.content("A").added_to(operator) is None
    assert trim.content(ColumnGroup()).added_to(operator) is None
    assert trim.content("b").added_to({"type": "filter"}) is None
    assert drop.added_to({"type": "filter", "columns": {"exclude": "a"}}) == {
        "columns": [{"exclude": "a"}, {"exclude": "b"}]
    }
