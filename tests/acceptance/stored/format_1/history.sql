BEGIN TRANSACTION;
CREATE TABLE logs (run TEXT REFERENCES runs ON DELETE CASCADE, step TEXT, time TEXT, kind TEXT, text TEXT);
INSERT INTO "logs" VALUES('2cbd97140125','stage_1','2027-01-02T10:13:59.656718+00:00','sql','WITH "_orders" AS (
  SELECT
    "orders"."id",
    IIF(
      SUBSTR("orders"."changed", 20, 1) = ''.'',
      (
        DATETIME(
          (
            SUBSTR("orders"."changed", 1, 19) || LTRIM(SUBSTR("orders"."changed", 20), ''.0123456789'')
          )
        ) || SUBSTR(
          (
            SUBSTR(
              "orders"."changed",
              20,
              LENGTH("orders"."changed") - 19 - LENGTH(LTRIM(SUBSTR("orders"."changed", 20), ''.0123456789''))
            ) || ''000000''
          ),
          1,
          7
        )
      ),
      (
        DATETIME("orders"."changed") || ''.000000''
      )
    ) AS "changed"
  FROM "orders" AS "orders"
), "_orders_2" AS (
  SELECT
    "orders_2"."id",
    "orders_2"."changed",
    SUBSTR(
      COALESCE(
        ''|'' || COALESCE(
          CAST(CAST(STRFTIME(''%s'', SUBSTR("orders_2"."changed", 1, 19)) * 1000000 + SUBSTR("orders_2"."changed", 21) AS INTEGER) AS TEXT),
          ''~''
        ),
        ''''
      ) || COALESCE(''|'' || COALESCE(CAST("orders_2"."id" AS TEXT), ''~''), ''''),
      LENGTH(''|'') + 1
    ) AS "item",
    CAST(STRFTIME(''%s'', SUBSTR("orders_2"."changed", 1, 19)) * 1000000 + SUBSTR("orders_2"."changed", 21) AS INTEGER) AS "position"
  FROM "_orders" AS "orders_2"
), "_orders_3" AS (
  SELECT
    "orders_4"."item",
    "orders_4"."position",
    MAX("orders_4"."position") OVER () AS "max"
  FROM "_orders_2" AS "orders_4"
)
SELECT
  ''rows-load-orders-in-no-context-from-orders-0d3ea21ae79d3be1d2bc'' AS "stream",
  "orders_5"."item",
  NULL AS "value",
  "orders_5"."position",
  1 AS "format"
FROM "_orders_3" AS "orders_5"
WHERE
  (
    "orders_5"."position" >= (
      CASE
        WHEN TYPEOF(MIN(COALESCE("orders_5"."max", 1798884839043878), 1798884839043878) - 3600000000) = ''real''
        THEN JSON_EXTRACT(''0'', ''~~bigint overflow~~'')
        ELSE MIN(COALESCE("orders_5"."max", 1798884839043878), 1798884839043878) - 3600000000
      END
    )
    OR "orders_5"."position" IS NULL
  )');
INSERT INTO "logs" VALUES('2cbd97140125','stage_2','2027-01-02T10:13:59.824903+00:00','sql','WITH "_orders" AS (
  SELECT
    "orders"."id",
    IIF(
      SUBSTR("orders"."changed", 20, 1) = ''.'',
      (
        DATETIME(
          (
            SUBSTR("orders"."changed", 1, 19) || LTRIM(SUBSTR("orders"."changed", 20), ''.0123456789'')
          )
        ) || SUBSTR(
          (
            SUBSTR(
              "orders"."changed",
              20,
              LENGTH("orders"."changed") - 19 - LENGTH(LTRIM(SUBSTR("orders"."changed", 20), ''.0123456789''))
            ) || ''000000''
          ),
          1,
          7
        )
      ),
      (
        DATETIME("orders"."changed") || ''.000000''
      )
    ) AS "changed"
  FROM "orders" AS "orders"
), "_orders_2" AS (
  SELECT
    "orders_2"."id",
    "orders_2"."changed",
    SUBSTR(
      COALESCE(
        ''|'' || COALESCE(
          CAST(CAST(STRFTIME(''%s'', SUBSTR("orders_2"."changed", 1, 19)) * 1000000 + SUBSTR("orders_2"."changed", 21) AS INTEGER) AS TEXT),
          ''~''
        ),
        ''''
      ) || COALESCE(''|'' || COALESCE(CAST("orders_2"."id" AS TEXT), ''~''), ''''),
      LENGTH(''|'') + 1
    ) AS "item",
    CAST(STRFTIME(''%s'', SUBSTR("orders_2"."changed", 1, 19)) * 1000000 + SUBSTR("orders_2"."changed", 21) AS INTEGER) AS "position"
  FROM "_orders" AS "orders_2"
)
SELECT
  "orders_4"."id",
  "orders_4"."changed"
FROM "_orders_2" AS "orders_4"');
INSERT INTO "logs" VALUES('2cbd97140125','out','2027-01-02T10:13:59.826516+00:00','sql','CREATE TEMPORARY TABLE "workbench_c0f2658e418d" ("c1" BIGINT, "c2" TEXT)');
INSERT INTO "logs" VALUES('2cbd97140125','out','2027-01-02T10:13:59.846099+00:00','sql','CREATE TABLE "orders" ("id" BIGINT, "changed" DATETIME)');
INSERT INTO "logs" VALUES('2cbd97140125','out','2027-01-02T10:13:59.846956+00:00','sql','INSERT INTO "orders" ("id", "changed") SELECT "workbench_row"."c1", REPLACE("workbench_row"."c2", ''.000000'', '''') FROM "workbench_c0f2658e418d" AS "workbench_row"');
INSERT INTO "logs" VALUES('a75a178b48f7','first.csv/stage_1','2027-01-02T10:14:00.273611+00:00','sql','SELECT
  "location"."sku"
FROM "source_location" AS "location"');
INSERT INTO "logs" VALUES('a75a178b48f7','first.csv/table','2027-01-02T10:14:00.633455+00:00','sql','CREATE TEMPORARY TABLE "workbench_6ddaf8fd45cb" ("c1" TEXT)');
INSERT INTO "logs" VALUES('a75a178b48f7','first.csv/table','2027-01-02T10:14:00.691257+00:00','sql','CREATE TABLE "stock" ("sku" TEXT)');
INSERT INTO "logs" VALUES('a75a178b48f7','first.csv/table','2027-01-02T10:14:00.701796+00:00','sql','INSERT INTO "stock" ("sku") SELECT "workbench_row"."c1" FROM "workbench_6ddaf8fd45cb" AS "workbench_row"');
INSERT INTO "logs" VALUES('035b5c8e1db7','once','2027-01-02T10:14:00.888872+00:00','sql','insert into notes values (''once'')');
INSERT INTO "logs" VALUES('035b5c8e1db7','later','2027-01-02T10:14:00.912518+00:00','sql','insert into missing values (:note)');
CREATE TABLE runs (
    id TEXT PRIMARY KEY, parent TEXT REFERENCES runs ON DELETE CASCADE, kind TEXT, name TEXT, context TEXT,
    parameters TEXT, options TEXT, comment TEXT, scheduled TEXT,
    status TEXT, started TEXT, finished TEXT, counts TEXT, error TEXT);
INSERT INTO "runs" VALUES('2cbd97140125',NULL,'flow','load',NULL,'{}','{"engine": null, "pushdown": true, "hold": false, "withheld": []}',NULL,NULL,'SUCCESS','2027-01-02T10:13:58.744941+00:00','2027-01-02T10:13:59.868750+00:00','{"rows": 2, "inserts": 2, "updates": 0, "deletes": 0, "errors": 0}',NULL);
INSERT INTO "runs" VALUES('a75a178b48f7',NULL,'feed','stock',NULL,'{}','{}',NULL,NULL,'SUCCESS','2027-01-02T10:13:59.973252+00:00','2027-01-02T10:14:00.730528+00:00','{"rows": 1, "inserts": 1}',NULL);
INSERT INTO "runs" VALUES('035b5c8e1db7',NULL,'pipeline','nightly',NULL,'{"note": "kept"}','{"engine": null, "pushdown": true, "hold": false, "origin": null, "only": [], "start": [], "breakpoints": [], "released": false, "withheld": []}',NULL,NULL,'ERROR','2027-01-02T10:14:00.851259+00:00','2027-01-02T10:14:00.913321+00:00','{"rows": 1, "inserts": 1, "updates": 0, "deletes": 0, "errors": 0}','later: no such table: missing');
CREATE TABLE state (scope TEXT, name TEXT, value TEXT, PRIMARY KEY (scope, name));
CREATE TABLE steps (
    run TEXT REFERENCES runs ON DELETE CASCADE, name TEXT, type TEXT, attempts INTEGER, child TEXT, changed INTEGER,
    port TEXT, outputs TEXT, memo TEXT, hidden INTEGER,
    status TEXT, started TEXT, finished TEXT, counts TEXT, error TEXT, PRIMARY KEY (run, name));
INSERT INTO "steps" VALUES('2cbd97140125','stage_1','stage',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T10:13:59.643228+00:00','2027-01-02T10:13:59.807646+00:00','{"rows": 1}',NULL);
INSERT INTO "steps" VALUES('2cbd97140125','stage_2','stage',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T10:13:59.824793+00:00','2027-01-02T10:13:59.827291+00:00','{"rows": 2}',NULL);
INSERT INTO "steps" VALUES('2cbd97140125','out','target',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T10:13:59.826239+00:00','2027-01-02T10:13:59.868050+00:00','{"rows": 2}',NULL);
INSERT INTO "steps" VALUES('a75a178b48f7','first.csv','flow',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T10:14:00.165347+00:00','2027-01-02T10:14:00.730189+00:00','{"rows": 1}',NULL);
INSERT INTO "steps" VALUES('a75a178b48f7','first.csv/stage_1','stage',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T10:14:00.273396+00:00','2027-01-02T10:14:00.689698+00:00','{"rows": 1}',NULL);
INSERT INTO "steps" VALUES('a75a178b48f7','first.csv/table','target',1,NULL,0,NULL,'{}','{}',0,'SUCCESS','2027-01-02T10:14:00.632384+00:00','2027-01-02T10:14:00.729495+00:00','{"rows": 1}',NULL);
INSERT INTO "steps" VALUES('035b5c8e1db7','once','sql',1,NULL,1,NULL,'{}','{"secret": false}',0,'SUCCESS','2027-01-02T10:14:00.888629+00:00','2027-01-02T10:14:00.912172+00:00','{"rows": 1, "inserts": 1}',NULL);
INSERT INTO "steps" VALUES('035b5c8e1db7','later','sql',1,NULL,0,NULL,'{}','{"secret": false}',0,'ERROR','2027-01-02T10:14:00.912446+00:00','2027-01-02T10:14:00.913134+00:00','{}','no such table: missing');
CREATE INDEX runs_by_parent ON runs (parent, started);
CREATE INDEX runs_under_way ON runs (id) WHERE status = 'RUNNING';
CREATE INDEX logs_by_step ON logs (run, step);
COMMIT;
PRAGMA user_version = 1;
