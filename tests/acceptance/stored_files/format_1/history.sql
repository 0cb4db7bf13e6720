BEGIN TRANSACTION;
CREATE TABLE logs (run TEXT REFERENCES runs ON DELETE CASCADE, step TEXT, time TEXT, kind TEXT, text TEXT);
INSERT INTO "logs" VALUES('61ba301602d6','stage_1','2027-01-02T12:37:45.887291+00:00','sql','WITH "_orders" AS (
  SELECT
    "orders"."id",
    "orders"."changed",
    CAST(ROW_NUMBER() OVER (
      PARTITION BY MD5(
        ENCODE(
          CONCAT_WS(
            ''|'',
            COALESCE(CAST(CAST(EPOCH_US("orders"."changed") AS BIGINT) AS TEXT), ''~''),
            COALESCE(CAST("orders"."id" AS TEXT), ''~'')
          )
        )
      )
      ORDER BY CAST(EPOCH_US("orders"."changed") AS BIGINT) NULLS FIRST
    ) AS INT) AS "row_number"
  FROM "source_orders" AS "orders"
)
SELECT
  "orders_2"."id",
  "orders_2"."changed",
  (
    MD5(
      ENCODE(
        CONCAT_WS(
          ''|'',
          COALESCE(CAST(CAST(EPOCH_US("orders_2"."changed") AS BIGINT) AS TEXT), ''~''),
          COALESCE(CAST("orders_2"."id" AS TEXT), ''~'')
        )
      )
    ) || ''|''
  ) || CAST("orders_2"."row_number" AS TEXT) AS "item",
  CAST(EPOCH_US("orders_2"."changed") AS BIGINT) AS "position"
FROM "_orders" AS "orders_2"');
INSERT INTO "logs" VALUES('61ba301602d6','stage_2','2027-01-02T12:37:45.986899+00:00','sql','WITH "_rows" AS (
  SELECT
    "received"."id",
    "received"."changed",
    "received"."item",
    "received"."position"
  FROM "_workbench_stage_1" AS "received"
), "_orders" AS (
  SELECT
    "rows_2"."item",
    "rows_2"."position",
    MAX("rows_2"."position") OVER () AS "max"
  FROM "_rows" AS "rows_2"
)
SELECT
  ''rows-load-orders-in-no-context-from-orders--029f06382231e965684c'' AS "stream",
  "orders"."item",
  CAST(NULL AS TEXT) AS "value",
  "orders"."position",
  1 AS "format"
FROM "_orders" AS "orders"
WHERE
  (
    "orders"."position" >= (
      LEAST("orders"."max", 1798893465520913) - 3600000000
    )
    OR "orders"."position" IS NULL
  )');
INSERT INTO "logs" VALUES('61ba301602d6','stage_3','2027-01-02T12:37:46.041695+00:00','sql','WITH "_rows" AS (
  SELECT
    "received"."id",
    "received"."changed",
    "received"."item",
    "received"."position"
  FROM "_workbench_stage_1" AS "received"
)
SELECT
  "rows_2"."id",
  "rows_2"."changed"
FROM "_rows" AS "rows_2"');
INSERT INTO "logs" VALUES('9bfda04c5ba8','stage_1','2027-01-02T12:37:46.607836+00:00','sql','SELECT
  "orders"."id",
  "orders"."changed"
FROM "source_orders" AS "orders"');
CREATE TABLE runs (
    id TEXT PRIMARY KEY, parent TEXT REFERENCES runs ON DELETE CASCADE, kind TEXT, name TEXT, context TEXT,
    parameters TEXT, options TEXT, comment TEXT, scheduled TEXT,
    status TEXT, started TEXT, finished TEXT, counts TEXT, error TEXT);
INSERT INTO "runs" VALUES('61ba301602d6',NULL,'flow','load',NULL,'{}','{"engine": null, "pushdown": true, "hold": false, "withheld": []}',NULL,NULL,'SUCCESS','2027-01-02T12:37:45.462910+00:00','2027-01-02T12:37:46.075698+00:00','{"rows": 2, "inserts": 2, "updates": 0, "deletes": 0, "errors": 0}',NULL);
INSERT INTO "runs" VALUES('9bfda04c5ba8',NULL,'flow','held',NULL,'{}','{"engine": null, "pushdown": true, "hold": true, "withheld": []}',NULL,NULL,'HELD','2027-01-02T12:37:46.388476+00:00','2027-01-02T12:37:46.810382+00:00','{"rows": 0, "inserts": 0, "updates": 0, "deletes": 0, "errors": 0}',NULL);
CREATE TABLE state (scope TEXT, name TEXT, value TEXT, PRIMARY KEY (scope, name));
CREATE TABLE steps (
    run TEXT REFERENCES runs ON DELETE CASCADE, name TEXT, type TEXT, attempts INTEGER, child TEXT, changed INTEGER,
    port TEXT, outputs TEXT, memo TEXT, hidden INTEGER,
    status TEXT, started TEXT, finished TEXT, counts TEXT, error TEXT, PRIMARY KEY (run, name));
INSERT INTO "steps" VALUES('61ba301602d6','stage_1','stage',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T12:37:45.886936+00:00','2027-01-02T12:37:45.985790+00:00','{"rows": 2}',NULL);
INSERT INTO "steps" VALUES('61ba301602d6','stage_2','stage',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T12:37:45.986802+00:00','2027-01-02T12:37:46.041077+00:00','{"rows": 1}',NULL);
INSERT INTO "steps" VALUES('61ba301602d6','stage_3','stage',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T12:37:46.041616+00:00','2027-01-02T12:37:46.071095+00:00','{"rows": 2}',NULL);
INSERT INTO "steps" VALUES('61ba301602d6','out','target',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T12:37:46.044304+00:00','2027-01-02T12:37:46.075196+00:00','{"rows": 2}',NULL);
INSERT INTO "steps" VALUES('9bfda04c5ba8','stage_1','stage',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T12:37:46.607544+00:00','2027-01-02T12:37:46.755226+00:00','{"rows": 2}',NULL);
INSERT INTO "steps" VALUES('9bfda04c5ba8','out','target',1,NULL,0,NULL,'{}','{}',0,'HELD','2027-01-02T12:37:46.719048+00:00','2027-01-02T12:37:46.802494+00:00','{"rows": 2}',NULL);
CREATE INDEX runs_by_parent ON runs (parent, started);
CREATE INDEX runs_under_way ON runs (id) WHERE status = 'RUNNING';
CREATE INDEX logs_by_step ON logs (run, step);
COMMIT;
PRAGMA user_version = 1;
