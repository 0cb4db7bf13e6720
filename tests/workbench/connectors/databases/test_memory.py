"""A slow target holds the source back, instead of filling memory."""

import json
import subprocess
import sys

import pytest

_COPY = """
import json, resource, sys
import pyarrow as pa
from tests.support.connectors import Link, columns_of

source, target = (Link(json.loads(settings)) for settings in sys.argv[1:3])
columns, peaks = columns_of(s="string"), []
for rows in (10_000, 150_000):
    with source.reader() as reader, target.session() as session:
        batches = reader.read(f"SELECT a.s FROM seed a, seed b LIMIT {rows}", columns)
        assert session.load(("sink",), columns, batches) == rows
    peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
print((peaks[1] - peaks[0]) // 1024)
"""


@pytest.mark.parametrize("database", ["postgres", "mysql", "sqlite"], indirect=True)
def test_300_megabytes_pass_through_little_memory(database, postgres):
    database.execute("CREATE TABLE seed (s text)")
    database.insert("seed", [("x" * 2000,)] * 400)
    postgres.execute("""
        CREATE TABLE sink (s text);
        CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM md5(NEW.s); RETURN NEW; END';
        CREATE TRIGGER dawdle BEFORE INSERT ON sink FOR EACH ROW EXECUTE FUNCTION dawdle()""")
    command = [sys.executable, "-c", _COPY, json.dumps(database.settings), json.dumps(postgres.settings)]
    assert int(subprocess.run(command, capture_output=True, check=True).stdout) < 100
