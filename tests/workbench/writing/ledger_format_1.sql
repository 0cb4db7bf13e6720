-- A ledger of format 1, as the flow of test_incremental.py leaves it in SQLite. Every later release must read it.
CREATE TABLE "workbench_ledger" ("stream" TEXT NOT NULL, "item" TEXT NOT NULL, "value" TEXT, "position" BIGINT, "format" INT4, PRIMARY KEY ("stream", "item"));
INSERT INTO "workbench_ledger" VALUES('load-rows-in-no-context-from-main-src-5cbb2a44525c1401798e','head','{"at": "2024-01-01T02:00:00+00:00", "column": "at", "is_time": true, "lookback": 3600000000, "floor": null, "key": ["id"], "tables": ["dst"], "is_set": false}',NULL,1);
INSERT INTO "workbench_ledger" VALUES('rows-load-rows-in-no-context-from-main-src-ac8f70bb1623fa7e6c46','1704073200000000|2',NULL,1704073200000000,1);
