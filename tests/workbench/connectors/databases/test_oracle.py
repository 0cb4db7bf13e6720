"""The tests that take the fixture `oracle` run only where WORKBENCH_TEST_ORACLE names a server."""

from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from sqlglot import exp

from planner.diagnostics import Problem
from planner.facts import TableColumn
from workbench.base.errors import RunError
from workbench.connectors.oracle import rows
from workbench.connectors.oracle.dialect import OracleDialect
from workbench.connectors.oracle.scripts import statements
from workbench.testing.harness import ConnectorHarness, batches_of, columns_of

TYPES = OracleDialect((19, 0)).types


@pytest.mark.parametrize(
    ("declaration", "type", "select"),
    [
        ("NUMBER(9,0)", "int", '"c"'),
        ("NUMBER(18,0)", "bigint", '"c"'),
        ("NUMBER(19,0)", "decimal(19,0)", '"c"'),
        ("NUMBER(5,-2)", "decimal(7,0)", '"c"'),
        ("NUMBER(10,50)", "string", 'TO_CHAR("c")'),
        ("DATE", "timestamp_ntz", '"c"'),
        ("TIMESTAMP(6) WITH LOCAL TIME ZONE", "timestamp", '"c"'),
        ("TIMESTAMP(9)", "string", 'TO_CHAR("c")'),
        ("CHAR(3 BYTE)", "string", 'NVL(RTRIM("c"), SUBSTR("c", 1, 1))'),
        ("INTERVAL DAY(2) TO SECOND(6)", "string", 'TO_CHAR("c")'),
        ("JSON", "string", 'JSON_SERIALIZE("c" RETURNING CLOB)'),
    ],
)
def test_types(declaration, type, select):
    found, native = TYPES.describe(declaration)
    assert str(found) == type
    assert TYPES.read(exp.column("c", quoted=True), TableColumn("c", found, native=native)).sql("oracle") == select


def test_a_type_off_the_list_is_refused_by_name():
    type, native = TYPES.describe("SDO_GEOMETRY")
    with pytest.raises(Problem, match="column 'shape' has the type SDO_GEOMETRY"):
        TYPES.read(exp.column("shape"), TableColumn("shape", type, native=native))


def test_numbers_as_oracle_prints_them():
    columns = columns_of(d="decimal(38,18)", n="bigint", b="boolean")
    printed = [[".5", "-.000000000000000001", "1E+19"], ["-1", None, "9" * 18], ["1", "0", None]]
    frame = pa.table([pa.array(values, pa.large_string()) for values in printed], ["d", "n", "b"])
    (batch,) = rows.decode(frame, columns)
    assert batch.to_pydict() == {
        "d": [Decimal("0.5"), Decimal("-1e-18"), Decimal(10**19)],
        "n": [-1, None, int("9" * 18)],
        "b": [True, False, None],
    }


def test_an_empty_text_is_not_turned_into_a_null():
    columns = columns_of(note="string")
    with pytest.raises(RunError, match="column 'note' holds an empty value"):
        list(rows.encode(batches_of(columns, [("x",), (None,), ("",)]), columns, "AL32UTF8"))


def test_a_letter_that_the_database_lacks_is_not_turned_into_a_question_mark():
    columns = columns_of(note="string")
    assert list(rows.encode(batches_of(columns, [("5 €",)]), columns, "WE8MSWIN1252"))
    with pytest.raises(RunError, match="column 'note' holds '€'"):
        list(rows.encode(batches_of(columns, [("é",), ("5 €",)]), columns, "WE8ISO8859P1"))


def test_a_script_is_split_as_sql_plus_splits_it():
    script = "update t set s = q'[it's;]' -- a;b\n;; /* ; */ BEGIN a; b; END;\n/\ndelete from \"t;\";\n-- the end"
    assert list(statements(script)) == [
        ("update t set s = q'[it's;]' -- a;b", ""),
        ("/* ; */ BEGIN a; b; END", ";"),
        ('delete from "t;"', ""),
    ]


def test_a_service_name_and_a_wallet(tmp_path):
    plain = ConnectorHarness({"type": "oracle", "url": "oracle://me:secret@127.0.0.1/sales"}).connector.parameters()
    assert (plain.host, plain.port, plain.service_name, plain.protocol) == ("127.0.0.1", 1521, "sales", "tcp")
    (tmp_path / "wallet").mkdir()
    (tmp_path / "wallet/tnsnames.ora").write_text(
        "dw_high = (description=(retry_count=20)(address=(protocol=tcps)(port=1522)(host=127.0.0.1))"
        "(connect_data=(service_name=dw_high.example)))"
    )
    settings = {"type": "oracle", "wallet": "wallet", "database": "dw_high", "user": "me"}
    found = ConnectorHarness(settings, tmp_path).connector.parameters()
    assert (found.port, found.service_name, found.protocol, found.retry_count) == (1522, "dw_high.example", "tcps", 0)
    assert found.wallet_location == str(tmp_path / "wallet")
    with pytest.raises(RunError, match="dw_hihg"):
        ConnectorHarness(settings, tmp_path, database="dw_hihg").connector.system()


def test_its_own_types_and_keys(oracle, connect):
    oracle.execute("CREATE TABLE t (id NUMBER PRIMARY KEY, c CHAR(3), d DATE, z TIMESTAMP WITH TIME ZONE)")
    oracle.execute("INSERT INTO t VALUES (0.1, 'a', DATE '2024-01-01' + 0.5, TIMESTAMP '2024-01-01 05:45:00 +05:45')")
    link = connect(oracle)
    expected = [(Decimal("0.1"), "a", datetime(2024, 1, 1, 12), datetime(2024, 1, 1, tzinfo=UTC))]
    assert link.read("t") == link.read(query="SELECT * FROM t") == expected
    assert link.describe("t").primary_key == ("ID",)


def test_what_is_not_committed_is_gone(oracle, connect):
    link, columns = connect(oracle), columns_of(n="int")
    link.create("t", columns)
    with link.session() as session:
        session.begin()
        session.load(("t",), columns, batches_of(columns, [(1,)]))
    assert link.read("t") == []
