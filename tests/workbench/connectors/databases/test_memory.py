"""A slow target holds the source back, instead of filling memory."""

import json
import subprocess
import sys

import pytest

from workbench.testing.harness import columns_of

_COPY = """
import json, resource, sys
import pyarrow as pa
from workbench.testing.harness import ConnectorHarness
from workbench.testing.harness import columns_of

source, target = (ConnectorHarness(json.loads(settings)) for settings in sys.argv[1:3])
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


@pytest.mark.slow
def test_duckdb_does_not_keep_the_blocks_that_pass_through(duckdb_file, connect, monkeypatch):
    monkeypatch.setattr("workbench.plugin.embedded.session._CACHE_BYTES", 4 << 20)
    duckdb_file.execute("CREATE TABLE t AS SELECT hash(range) // 2 AS n FROM range(4000000)")
    with connect(duckdb_file).session() as session:
        limit = session.fetch("SELECT current_setting('memory_limit')")
        assert sum(map(len, session.read("SELECT n::BIGINT FROM t", columns_of(n="bigint")))) == 4_000_000
        assert session.fetch("SELECT memory_usage_bytes FROM duckdb_memory() WHERE tag = 'BASE_TABLE'") < [(16 << 20,)]
        assert session.fetch("SELECT current_setting('memory_limit')") == limit
