"""Ordinary files are read without a setting, and what only hides among them is refused."""

import csv
import io
import json
import random
import zipfile
from datetime import date, datetime

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.workbench.formats.test_ambiguous_files import as_workbook
from workbench.base.errors import RunError

ORDINARY = [
    "Part no\nABC\nA1\nB2\nC3\n",
    "Search term\nprice\nshoes\nhats\n",
    "tag\nred shoes\nphone\nlamp\n",
    "Source field name,Target field name\ncust_id,customer_id\ncust_name,customer_name\n",
    "country,2020,2021\nItaly,1,2\nPeru,3,4\n",
    "name,score\nAnn,absent\nBob,5\nCy,6\nDi,7\nEd,8\n",
    "setting,value\ncurrency,EUR\nlimit,5\n",
    "name,n,day\nAnn,5,2024-01-02\nBob,not known,\n",
    "id,name\n1,Ann\n#2,Bob\n",
    "order,amount\n#1001,\n1002,5\n",
    "id,a,b\n1,1,1\n2,2,2\n3,3,3\n6,6,6\n",
    "name,a,b\nx,1,0\ny,0,1\nz,0,0\nw,1,1\n",
    "id,name,age\n1,Ann,20\n2,Bob,30\n3,,50\n",
    "id,a,b\n1,5,x\n2,3,y\n3,4,z\n4,12,\n",
    "name,qty,price\nx,1,2.5\ny,1,3.5\nz,2,\n",
    "firm,n\nShell,5\nBP,7\nTotal Energies,9\nEni,3\n",
    "country,sex,n\nIT,F,1\nIT,M,4\nIT,Total,5\nPE,F,2\nPE,M,7\nPE,Total,9\n",
]


def saved(text, name):
    return text if name == "a.csv" else as_workbook(text)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("text", ORDINARY)
def test_an_ordinary_table_is_read_whole(folder, text, name):
    header, *rows = text.splitlines()
    read = folder.parse(saved(text, name), name)
    assert (list(read.types), len(read.rows)) == (header.split(","), len(rows))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("row", ["North Total,,5", "Subtotal,,5", ",Total,5", "Total North,,5", "North,Sub-total,5"])
@pytest.mark.parametrize("end", ["", "Grand Total,,14\n"])
def test_a_subtotal_is_no_row(folder, row, end, name):
    text = f"region,item,n\nNorth,a,1\nNorth,b,4\n{row}\nSouth,a,2\nSouth,b,7\n{end}"
    with pytest.raises(RunError, match=r"subtotal.*footer: 0"):
        folder.parse(saved(text, name), name)
    assert len(folder.read(name, format={"footer": 0}).rows) == 5 + bool(end)


def test_subtotals_of_long_groups(folder):
    groups = (f"{region},a,2\n" * 300 + f"{region} Total,,600\n" for region in ("North", "South"))
    with pytest.raises(RunError, match="'North Total' looks like a subtotal"):
        folder.parse("region,item,n\n" + "".join(groups))


@pytest.mark.parametrize("last", ["(2 rows)", "Total: 3", "2 rows selected."])
def test_a_count_below_one_column(folder, last):
    with pytest.raises(RunError, match="footer: 1"):
        folder.parse(f"n\n1\n2\n{last}\n")


@pytest.mark.parametrize("row", ["text,fathoms", "where,metres", ",fathoms", ",t CO2e", ",kg\nz,n/a"])
def test_units_beside_a_column_of_text(folder, row):
    with pytest.raises(RunError, match="header_rows: 2"):
        folder.parse(f"site,depth\n{row}\na,1\nb,2\nc,3\nd,5\n")


@pytest.mark.parametrize("top", ["Station 7,North\nwho,n", "Exported,2024-01-31\nwho,n", "Report,Sales\nname,n"])
def test_a_title_as_wide_as_a_short_table(folder, top):
    with pytest.raises(RunError, match="skip: 1"):
        folder.parse(f"{top}\nAnn,5\n")


@pytest.mark.parametrize(
    "rows", ["x,$5\ny,$6\nTotal,$11", "x,5\ny,6\nTOTAL (2 items),11", "x,5\ny,6\nAll,11", "x,1.1\ny,2.2\nTotal,3.4"]
)
def test_totals_as_reports_print_them(folder, rows):
    with pytest.raises(RunError, match="footer: 1"):
        folder.parse(f"a,b\n{rows}\n")


@pytest.mark.parametrize("seed", range(6))
def test_a_large_file_that_is_not_counted_again_has_a_row_for_each_line(folder, seed):
    chance = random.Random(seed)
    width, delimiter, newline = seed % 3 + 1, chance.choice(",;\t|"), ("\n", "\r\n")[seed % 2]
    texts = ["plain", "two words", 'say "x"', f"a{delimiter}b", "é\u2028\x85", "\x0b\x0cx", "x\x1a", "x\\", "'x"]
    rows = [(f"row {at}", *chance.choices(texts, k=width))[-width:] for at in range(40_000)]
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=newline).writerows([list("abc")[:width], *rows])
    assert folder.parse(out.getvalue(), format={"delimiter": delimiter, "escape": ""}).rows == rows


@pytest.mark.parametrize(
    "around",
    [
        {"count": 1},
        {"total_count": 40, "incomplete_results": False},
        {"current_page": 1, "per_page": 15, "from": 1, "to": 1, "path": "/users"},
        {"code": 200, "msg": "ok"},
        {"expand": "names", "startAt": 0, "maxResults": 50, "total": 1},
        {"number": 0, "size": 20, "totalElements": 1, "first": True, "last": True, "empty": False},
        {"exported_by": "ann", "export_date": "2024-01-31", "api_version": 2, "user_count": 1},
        {"type": "FeatureCollection", "name": "wells", "bbox": [1, 2, 3, 4], "crs": {"properties": {"name": "x"}}},
    ],
)
def test_an_export_with_metadata(folder, around):
    assert folder.parse(json.dumps(around | {"items": [{"a": 1}]}), "a.json").rows == [(1,)]


@pytest.mark.parametrize("name", ["data", "lines"])
@pytest.mark.parametrize(
    ("key", "value"),
    [("currency", "EUR"), ("order_total", 99), ("total", 99.5), ("last_name", "Lee"), ("account", 1)],
)
def test_data_beside_the_records_is_not_dropped(folder, key, value, name):
    with pytest.raises(RunError, match=f"would lack: {key}"):
        folder.parse(json.dumps({key: value, name: [{"a": 1}]}), "a.json")


@pytest.mark.parametrize("count", [1, 9_000])
def test_a_json_number_with_a_bare_exponent(folder, count):
    read = folder.parse('{"a": 1E6, "b": {"c": 2e3}, "code": "1E6"}\n' * count, "a.jsonl")
    assert read.rows == [(1e6, {"c": 2e3}, "1E6")] * count


def test_a_parquet_page_that_fails_its_checksum(folder):
    options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    pq.write_table(pa.table({"a": ["right"]}), out := io.BytesIO(), write_page_checksum=True, **options)
    assert folder.parse(out.getvalue(), "a.parquet").rows == [("right",)]
    with pytest.raises(RunError, match=r"b\.parquet.*checksum"):
        folder.parse(out.getvalue().replace(b"right", b"wrong"), "b.parquet")


def parquet(value, metadata, **options):
    pq.write_table(pa.table({"born": [value]}, metadata=metadata), out := io.BytesIO(), **options)
    return out.getvalue()


SPARK = "org.apache.spark."


@pytest.mark.parametrize(
    "metadata",
    [
        {SPARK + "version": "2.4.8"},
        {SPARK + "sql.parquet.row.metadata": "{}"},
        {SPARK + "version": "3.5.1", SPARK + "legacyDateTime": ""},
        {"writer.date.proleptic": "false"},
    ],
)
def test_dates_in_the_julian_calendar(folder, metadata):
    assert folder.parse(parquet(date(1582, 10, 15), metadata), "new.parquet").rows == [(date(1582, 10, 15),)]
    for at, value in enumerate((date(1000, 1, 1), datetime(1000, 1, 1), {"days": [date(1000, 1, 1)]})):
        with pytest.raises(RunError, match=r"'born'.*Julian.*old_dates"):
            folder.parse(parquet(value, metadata), f"{at}.parquet")
    assert folder.read("0.parquet", format={"old_dates": "as_stored"}).rows == [(date(1000, 1, 1),)]


def test_spark_changed_the_calendar_of_int96_a_release_later(folder):
    old, int96 = datetime(1000, 1, 1), {"use_deprecated_int96_timestamps": True}
    assert folder.parse(parquet(old, {SPARK + "version": "3.0.1"}), "a.parquet").rows == [(old,)]
    assert folder.parse(parquet(old, {SPARK + "version": "3.1.1"}, **int96), "b.parquet").rows == [(old,)]
    with pytest.raises(RunError, match="Julian"):
        folder.parse(parquet(old, {SPARK + "version": "3.0.1"}, **int96), "c.parquet")


def test_avro_in_the_julian_calendar(folder):
    def avro(version):
        fields = [{"name": "born", "type": {"type": "int", "logicalType": "date"}}]
        schema, out = {"type": "record", "name": "row", "fields": fields}, io.BytesIO()
        fastavro.writer(out, schema, [{"born": date(1000, 1, 1)}], metadata={SPARK + "version": version})
        return out.getvalue()

    assert folder.parse(avro("3.5.1"), "a.avro").rows == [(date(1000, 1, 1),)]
    with pytest.raises(RunError, match=r"'born'.*Julian"):
        folder.parse(avro("2.4.8"), "b.avro")


def ods(result):
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    twos = '<table:table-cell office:value-type="float" office:value="2" table:number-columns-repeated="2"/>'
    rows = row(*map(text, "abc")) + row(twos, f'<table:table-cell table:formula="of:=[.A2]+[.B2]" {result}/>')
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{each}="{urn}:{each}:1.0"' for each in ("office", "table", "text"))
    with zipfile.ZipFile(out := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{urn}:manifest:1.0"/>')
        book.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


def test_formulas_of_an_opendocument_sheet(folder):
    assert folder.parse(ods('office:value-type="float" office:value="4"'), "a.ods").rows == [(2, 2, 4)]
    with pytest.raises(RunError, match="cell C2 holds a formula without a stored result"):
        folder.parse(ods(""), "b.ods")
    assert folder.read("b.ods", format={"formulas": "as_stored"}).rows == [(2, 2, None)]
