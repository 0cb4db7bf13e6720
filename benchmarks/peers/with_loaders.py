"""Copies or merges a table into `result`: `with_loaders.py TOOL MODE SOURCE TABLE TARGET`."""

import os
import sys

tool, mode, source, table, target = sys.argv[1:]

if tool == "apitap":
    import apitap

    apitap.transfer(source, target, table=table, dest_table="result")
else:
    os.environ |= {"RUNTIME__DLTHUB_TELEMETRY": "false", "DLT_DATA_DIR": "dlt"}
    import dlt
    from dlt.sources.sql_database import sql_table

    rows = sql_table(
        source.replace("mysql:", "mysql+pymysql:"),
        table,
        backend="connectorx",
        backend_kwargs={"conn": source, "return_type": "arrow_stream"},
        reflection_level="full_with_precision",
        chunk_size=100_000,
    )
    pipeline = dlt.pipeline("benchmark", destination=dlt.destinations.postgres(target), dataset_name="public")
    disposition = {"disposition": "merge", "strategy": "upsert"} if mode == "merge" else "append"
    pipeline.run(rows, table_name="result", write_disposition=disposition, loader_file_format="csv")
