-- append
-- takes a bulk load: True
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "t" ("id", "name", "day") SELECT "c0", "c1", "c2" FROM "s"; -- counts rows, inserts

-- append to a narrower column
-- takes a bulk load: True
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(10), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "staged_4" NUMBER(19)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3", "staged_4") SELECT "c0", "c1", "c2", "c3" FROM "s";
SELECT "workbench_row"."staged_4" FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT ("workbench_row"."staged_4" IS NULL);
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row"; -- counts inserts

-- append that adds a column
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
ALTER TABLE "t" ADD "DAY" DATE;
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "t" ("id", "name", "DAY") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row"; -- counts inserts

-- append that creates
-- takes a bulk load: True
CREATE TABLE "T" ("ID" NUMBER(10), "NAME" VARCHAR2(4000 CHAR), "DAY" DATE);
COMMENT ON TABLE "T" IS 'Made by the flow test of Flow Workbench.';
LOCK TABLE "T" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "T" ("ID", "NAME", "DAY") SELECT "c0", "c1", "c2" FROM "s"; -- counts rows, inserts

-- overwrite
-- takes a bulk load: True
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
DELETE FROM "t"; -- counts deletes
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row"; -- counts inserts

-- overwrite where
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "staged_4" NUMBER(1)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3", "staged_4") SELECT "c0", "c1", "c2", "c3" FROM "s";
SELECT "workbench_row"."staged_4" FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT ("workbench_row"."staged_4" IS NULL);
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row") AND ("t"."day" >= TO_TIMESTAMP('2024-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')); -- fails with: the input has no rows, so 't' would lose all its rows within `where`
DELETE FROM "t" WHERE ("t"."day" >= TO_TIMESTAMP('2024-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')); -- counts deletes
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row"; -- counts inserts

-- overwrite that drops a column
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
ALTER TABLE "t" DROP COLUMN "old";
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
DELETE FROM "t"; -- counts deletes
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row"; -- counts inserts

-- overwrite of a referenced table
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "ORA$PTT_NEW" "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
MERGE INTO "t" USING "ORA$PTT_NEW" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."name" = "workbench_row"."staged_2", "t"."day" = "workbench_row"."staged_3" WHERE DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1 OR DECODE("t"."day", "workbench_row"."staged_3", 0, 1) = 1; -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts
SELECT "t"."id" FROM "t" WHERE NOT (EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")) AND EXISTS(SELECT 1 FROM "child" "workbench_child" WHERE "workbench_child"."parent_id" = "t"."id"); -- fails with: overwriting 't' would remove a row that 'child' refers to
DELETE FROM "t" WHERE NOT (EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")); -- counts deletes

-- merge
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "ORA$PTT_NEW" "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
MERGE INTO "t" USING "ORA$PTT_NEW" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."name" = "workbench_row"."staged_2", "t"."day" = "workbench_row"."staged_3" WHERE DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1 OR DECODE("t"."day", "workbench_row"."staged_3", 0, 1) = 1; -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- merge that creates
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'ID' is null in a row
SELECT "workbench_row"."staged_1" FROM "ORA$PTT_NEW" "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE "T" ("ID" NUMBER(10) NOT NULL, "NAME" VARCHAR2(4000 CHAR), "DAY" DATE, PRIMARY KEY ("ID"));
COMMENT ON TABLE "T" IS 'Made by the flow test of Flow Workbench.';
LOCK TABLE "T" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "T" ("ID", "NAME", "DAY") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row"; -- counts inserts

-- merge by a text without an index
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_2" IS NULL; -- fails with: the key 'name' is null in a row
SELECT "workbench_row"."staged_2" FROM "ORA$PTT_NEW" "workbench_row" GROUP BY "workbench_row"."staged_2" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
MERGE INTO "t" USING "ORA$PTT_NEW" "workbench_row" ON ("t"."name" = "workbench_row"."staged_2") WHEN MATCHED THEN UPDATE SET "t"."id" = "workbench_row"."staged_1", "t"."day" = "workbench_row"."staged_3" WHERE DECODE("t"."id", "workbench_row"."staged_1", 0, 1) = 1 OR DECODE("t"."day", "workbench_row"."staged_3", 0, 1) = 1; -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."name" = "workbench_row"."staged_2"); -- counts inserts

-- merge that deletes missing rows
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "staged_4" NUMBER(1)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3", "staged_4") SELECT "c0", "c1", "c2", "c3" FROM "s";
SELECT "workbench_row"."staged_4" FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT ("workbench_row"."staged_4" IS NULL);
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "ORA$PTT_NEW" "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row") AND ("t"."id" > 5); -- fails with: the input has no rows, so 't' would lose all its rows within `where`
DELETE FROM "t" WHERE ("t"."id" > 5) AND NOT (EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")); -- counts deletes
MERGE INTO "t" USING "ORA$PTT_NEW" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."name" = "workbench_row"."staged_2", "t"."day" = "workbench_row"."staged_3" WHERE DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1 OR DECODE("t"."day", "workbench_row"."staged_3", 0, 1) = 1; -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- merge that marks missing rows
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "ORA$PTT_NEW" "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
UPDATE "t" SET "is_deleted" = 1 WHERE NOT (EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")) AND DECODE(CASE WHEN "t"."is_deleted" = 1 THEN 1 END, 1, 0, 1) = 1; -- counts deletes
MERGE INTO "t" USING "ORA$PTT_NEW" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."name" = "workbench_row"."staged_2", "t"."day" = "workbench_row"."staged_3", "t"."is_deleted" = 0 WHERE (DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1 OR DECODE("t"."day", "workbench_row"."staged_3", 0, 1) = 1) OR "t"."is_deleted" = 1; -- counts updates
INSERT INTO "t" ("id", "name", "day", "is_deleted") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", 0 FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- merge of the latest rows, with deletes
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "staged_4" TIMESTAMP(6), "staged_5" NUMBER(1)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3", "staged_4", "staged_5") SELECT "c0", "c1", "c2", "c3", "c4" FROM "s";
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW_LATEST" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "staged_4" TIMESTAMP(6), "staged_5" NUMBER(1)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW_LATEST" ("staged_1", "staged_2", "staged_3", "staged_4", "staged_5") SELECT DISTINCT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", "workbench_row"."staged_5" FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."staged_3" AS "staged_3", "workbench_row"."staged_4" AS "staged_4", "workbench_row"."staged_5" AS "staged_5", RANK() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_4" DESC NULLS LAST) AS "place" FROM "ORA$PTT_NEW" "workbench_row") "workbench_row" WHERE "workbench_row"."place" = 1;
SELECT 1 FROM "ORA$PTT_NEW_LATEST" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "ORA$PTT_NEW_LATEST" "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: rows with one key differ, and tie in `latest_by`
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
DELETE FROM "t" WHERE EXISTS(SELECT 1 FROM "ORA$PTT_NEW_LATEST" "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("workbench_row"."staged_5" = 1 AND NOT (CASE WHEN NOT ("t"."day" IS NULL) AND "workbench_row"."staged_3" IS NULL THEN 1 WHEN NOT ("workbench_row"."staged_3" IS NULL) AND "t"."day" IS NULL THEN 0 WHEN "workbench_row"."staged_3" < "t"."day" THEN 1 WHEN "workbench_row"."staged_3" > "t"."day" THEN 0 ELSE 0 END = 1))); -- counts deletes
MERGE INTO "t" USING "ORA$PTT_NEW_LATEST" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."name" = "workbench_row"."staged_2", "t"."day" = "workbench_row"."staged_3" WHERE (DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1 OR DECODE("t"."day", "workbench_row"."staged_3", 0, 1) = 1) AND NOT ("workbench_row"."staged_5" = 1) AND NOT (CASE WHEN NOT ("t"."day" IS NULL) AND "workbench_row"."staged_3" IS NULL THEN 1 WHEN NOT ("workbench_row"."staged_3" IS NULL) AND "t"."day" IS NULL THEN 0 WHEN "workbench_row"."staged_3" < "t"."day" THEN 1 WHEN "workbench_row"."staged_3" > "t"."day" THEN 0 ELSE 0 END = 1); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "ORA$PTT_NEW_LATEST" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1") AND NOT ("workbench_row"."staged_5" = 1); -- counts inserts

-- merge that remembers the latest rows
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW_LATEST" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW_LATEST" ("staged_1", "staged_2", "staged_3") SELECT DISTINCT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."staged_3" AS "staged_3", RANK() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3" DESC NULLS LAST) AS "place" FROM "ORA$PTT_NEW" "workbench_row") "workbench_row" WHERE "workbench_row"."place" = 1;
SELECT 1 FROM "ORA$PTT_NEW_LATEST" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "ORA$PTT_NEW_LATEST" "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: rows with one key differ, and tie in `latest_by`
CREATE TABLE "workbench_seen_6673daf0bb4ded5d" ("id" NUMBER(19) NOT NULL, "workbench_latest_1" TIMESTAMP(6), PRIMARY KEY ("id"));
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
MERGE INTO "workbench_seen_6673daf0bb4ded5d" USING "ORA$PTT_NEW_LATEST" "workbench_row" ON ("workbench_seen_6673daf0bb4ded5d"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "workbench_seen_6673daf0bb4ded5d"."workbench_latest_1" = "workbench_row"."staged_3" WHERE DECODE("workbench_seen_6673daf0bb4ded5d"."workbench_latest_1", "workbench_row"."staged_3", 0, 1) = 1 AND (NOT (CASE WHEN NOT ("workbench_seen_6673daf0bb4ded5d"."workbench_latest_1" IS NULL) AND "workbench_row"."staged_3" IS NULL THEN 1 WHEN NOT ("workbench_row"."staged_3" IS NULL) AND "workbench_seen_6673daf0bb4ded5d"."workbench_latest_1" IS NULL THEN 0 WHEN "workbench_row"."staged_3" < "workbench_seen_6673daf0bb4ded5d"."workbench_latest_1" THEN 1 WHEN "workbench_row"."staged_3" > "workbench_seen_6673daf0bb4ded5d"."workbench_latest_1" THEN 0 ELSE 0 END = 1) OR NOT (EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1")));
INSERT INTO "workbench_seen_6673daf0bb4ded5d" ("id", "workbench_latest_1") SELECT "workbench_row"."staged_1", "workbench_row"."staged_3" FROM "ORA$PTT_NEW_LATEST" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "workbench_seen_6673daf0bb4ded5d" WHERE "workbench_seen_6673daf0bb4ded5d"."id" = "workbench_row"."staged_1");
MERGE INTO "t" USING "ORA$PTT_NEW_LATEST" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."name" = "workbench_row"."staged_2" WHERE DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1; -- counts updates
INSERT INTO "t" ("id", "name") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2" FROM "ORA$PTT_NEW_LATEST" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- scd2
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "staged_4" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3", "staged_4") SELECT "c0", "c1", "c2", "c3" FROM "s";
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW_VERSIONS" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "staged_4" TIMESTAMP(6), "ends" TIMESTAMP(6), "place" NUMBER(19)) ON COMMIT PRESERVE DEFINITION;
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "ORA$PTT_NEW" "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row") AND "t"."is_current" = 1; -- fails with: the input has no rows, so 't' would lose all its rows
SELECT "workbench_row"."staged_1", "workbench_row"."staged_4" FROM "ORA$PTT_NEW" "workbench_row" JOIN "t" ON "t"."id" = "workbench_row"."staged_1" WHERE "t"."is_current" = 1 AND "t"."valid_from" > "workbench_row"."staged_4" AND DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1; -- fails with: a row is older than its key's current version, and the history does not have it
INSERT INTO "ORA$PTT_NEW_VERSIONS" ("staged_1", "staged_2", "staged_3", "staged_4", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", NULL, 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = 1 AND NOT (DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1)));
MERGE INTO "t" USING "ORA$PTT_NEW_VERSIONS" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."valid_to" = "workbench_row"."staged_4", "t"."is_current" = 0 WHERE "t"."is_current" = 1 AND "workbench_row"."place" = 1; -- counts updates
UPDATE "t" SET "valid_to" = TO_TIMESTAMP('2024-05-17 23:30:15.250000', 'YYYY-MM-DD HH24:MI:SS.FF6'), "is_current" = 0 WHERE "t"."is_current" = 1 AND NOT (EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")); -- counts deletes
INSERT INTO "t" ("id", "name", "day", "valid_from", "valid_to", "is_current") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", "workbench_row"."ends", CASE WHEN "workbench_row"."ends" IS NULL THEN 1 ELSE 0 END FROM "ORA$PTT_NEW_VERSIONS" "workbench_row"; -- counts inserts
MERGE INTO "t" USING "ORA$PTT_NEW" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."day" = "workbench_row"."staged_3" WHERE "t"."is_current" = 1 AND DECODE("t"."day", "workbench_row"."staged_3", 0, 1) = 1; -- counts updates

-- scd2 that creates
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "staged_4" TIMESTAMP(6) WITH LOCAL TIME ZONE) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3", "staged_4") SELECT "c0", "c1", "c2", "c3" FROM "s";
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW_VERSIONS" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "staged_4" TIMESTAMP(6) WITH LOCAL TIME ZONE, "ends" TIMESTAMP(6) WITH LOCAL TIME ZONE, "place" NUMBER(19)) ON COMMIT PRESERVE DEFINITION;
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'ID' is null in a row
SELECT "workbench_row"."staged_1" FROM "ORA$PTT_NEW" "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE "T" ("SK" NUMBER(19) NOT NULL, "ID" NUMBER(10) NOT NULL, "NAME" VARCHAR2(4000 CHAR), "DAY" DATE, "VALID_FROM" TIMESTAMP(6) WITH LOCAL TIME ZONE NOT NULL, "VALID_TO" TIMESTAMP(6) WITH LOCAL TIME ZONE, "IS_CURRENT" NUMBER(1), PRIMARY KEY ("SK"), UNIQUE ("ID", "VALID_FROM"));
COMMENT ON TABLE "T" IS 'Made by the flow test of Flow Workbench.';
LOCK TABLE "T" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "ORA$PTT_NEW_VERSIONS" ("staged_1", "staged_2", "staged_3", "staged_4", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", NULL, 1 FROM "ORA$PTT_NEW" "workbench_row";
UPDATE "ORA$PTT_NEW_VERSIONS" "workbench_row" SET "staged_4" = TO_TIMESTAMP_TZ('1900-01-01 00:00:00.000000 +00:00', 'YYYY-MM-DD HH24:MI:SS.FF6 TZH:TZM');
INSERT INTO "T" ("ID", "NAME", "DAY", "VALID_FROM", "VALID_TO", "IS_CURRENT", "SK") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", "workbench_row"."ends", CASE WHEN "workbench_row"."ends" IS NULL THEN 1 ELSE 0 END, (SELECT COALESCE(MAX("T"."SK"), 0) FROM "T") + ROW_NUMBER() OVER (ORDER BY "workbench_row"."staged_1", "workbench_row"."staged_4") FROM "ORA$PTT_NEW_VERSIONS" "workbench_row"; -- counts inserts

-- scd2 with effective dates
-- takes a bulk load: False
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;
INSERT INTO "ORA$PTT_NEW" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW_VERSIONS" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6), "ends" TIMESTAMP(6), "place" NUMBER(19)) ON COMMIT PRESERVE DEFINITION;
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "workbench_row"."staged_3" IS NULL; -- fails with: the `effective` column is null in a row
SELECT "workbench_row"."staged_1", "workbench_row"."staged_3" FROM "ORA$PTT_NEW" "workbench_row" GROUP BY "workbench_row"."staged_1", "workbench_row"."staged_3" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE "workbench_seen_79b5668e7f0ffc78" ("id" NUMBER(19) NOT NULL, "workbench_last_seen" TIMESTAMP(6), PRIMARY KEY ("id"));
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "ORA$PTT_NEW_VERSIONS" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", NULL, 1 FROM "ORA$PTT_NEW" "workbench_row" JOIN "t" ON "t"."id" = "workbench_row"."staged_1" WHERE "t"."is_current" = 1 AND "t"."valid_from" > "workbench_row"."staged_3";
SELECT "workbench_row"."staged_1", MAX(CASE WHEN "workbench_row"."is_arriving" = 1 THEN "workbench_row"."moment" END) FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."moment" AS "moment", "workbench_row"."ends" AS "ends", "workbench_row"."is_arriving" AS "is_arriving", SUM(1 - "workbench_row"."is_arriving") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."moment", "workbench_row"."is_arriving" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS "version" FROM (SELECT "t"."id" AS "staged_1", "t"."name" AS "staged_2", "t"."valid_from" AS "moment", "t"."valid_to" AS "ends", 0 AS "is_arriving" FROM "t" WHERE EXISTS(SELECT 1 FROM "ORA$PTT_NEW_VERSIONS" "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1") UNION ALL SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", NULL, 1 FROM "ORA$PTT_NEW" "workbench_row" JOIN "t" ON "t"."id" = "workbench_row"."staged_1" WHERE "t"."is_current" = 1 AND "t"."valid_from" > "workbench_row"."staged_3") "workbench_row") "workbench_row" GROUP BY "workbench_row"."version", "workbench_row"."staged_1", "workbench_row"."staged_2" HAVING MIN("workbench_row"."is_arriving") = 1 OR MAX(CASE WHEN "workbench_row"."is_arriving" = 1 THEN "workbench_row"."moment" END) >= MAX("workbench_row"."ends"); -- fails with: a row is older than its key's current version, and the history does not have it
DELETE FROM "ORA$PTT_NEW_VERSIONS";
INSERT INTO "ORA$PTT_NEW_VERSIONS" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", NULL, 1 FROM "ORA$PTT_NEW" "workbench_row" JOIN "t" ON "t"."id" = "workbench_row"."staged_1" WHERE "t"."is_current" = 1 AND "t"."valid_from" = "workbench_row"."staged_3" AND DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1;
MERGE INTO "t" USING "ORA$PTT_NEW_VERSIONS" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."name" = "workbench_row"."staged_2" WHERE "t"."is_current" = 1 AND "t"."valid_from" = "workbench_row"."staged_3" AND DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1; -- counts updates
DELETE FROM "ORA$PTT_NEW_VERSIONS";
INSERT INTO "ORA$PTT_NEW_VERSIONS" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", LEAD("workbench_row"."staged_3") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3"), ROW_NUMBER() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3") FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."staged_3" AS "staged_3", LAG("workbench_row"."staged_2") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3") AS "before_staged_2", ROW_NUMBER() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3") AS "place", CASE WHEN "t"."is_current" IS NULL OR ("t"."valid_from" < "workbench_row"."staged_3" AND DECODE("t"."name", "workbench_row"."staged_2", 0, 1) = 1) THEN 1 END AS "unlike_stored" FROM "ORA$PTT_NEW" "workbench_row" LEFT JOIN "t" ON "t"."id" = "workbench_row"."staged_1" AND "t"."is_current" = 1 WHERE "t"."valid_from" IS NULL OR "t"."valid_from" <= "workbench_row"."staged_3") "workbench_row" WHERE ("workbench_row"."place" = 1 AND "workbench_row"."unlike_stored" = 1) OR ("workbench_row"."place" > 1 AND DECODE("workbench_row"."staged_2", "workbench_row"."before_staged_2", 0, 1) = 1);
MERGE INTO "t" USING "ORA$PTT_NEW_VERSIONS" "workbench_row" ON ("t"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "t"."valid_to" = "workbench_row"."staged_3", "t"."is_current" = 0 WHERE "t"."is_current" = 1 AND "workbench_row"."place" = 1; -- counts updates
INSERT INTO "t" ("id", "name", "valid_from", "valid_to", "is_current") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."ends", CASE WHEN "workbench_row"."ends" IS NULL THEN 1 ELSE 0 END FROM "ORA$PTT_NEW_VERSIONS" "workbench_row"; -- counts inserts
MERGE INTO "workbench_seen_79b5668e7f0ffc78" USING "ORA$PTT_NEW_VERSIONS" "workbench_row" ON ("workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "workbench_seen_79b5668e7f0ffc78"."workbench_last_seen" = "workbench_row"."staged_3" WHERE "workbench_row"."ends" IS NULL;
DELETE FROM "ORA$PTT_NEW_VERSIONS";
INSERT INTO "ORA$PTT_NEW_VERSIONS" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", LEAD("workbench_row"."staged_3") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3"), 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "workbench_seen_79b5668e7f0ffc78" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1" AND "workbench_row"."staged_3" < "workbench_seen_79b5668e7f0ffc78"."workbench_last_seen");
MERGE INTO "workbench_seen_79b5668e7f0ffc78" USING "ORA$PTT_NEW_VERSIONS" "workbench_row" ON ("workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1") WHEN MATCHED THEN UPDATE SET "workbench_seen_79b5668e7f0ffc78"."workbench_last_seen" = "workbench_row"."staged_3" WHERE "workbench_row"."ends" IS NULL AND "workbench_row"."staged_3" > "workbench_seen_79b5668e7f0ffc78"."workbench_last_seen";
INSERT INTO "workbench_seen_79b5668e7f0ffc78" ("id", "workbench_last_seen") SELECT "workbench_row"."staged_1", "workbench_row"."staged_3" FROM "ORA$PTT_NEW_VERSIONS" "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "workbench_seen_79b5668e7f0ffc78" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1") AND "workbench_row"."ends" IS NULL;

-- staging table
CREATE PRIVATE TEMPORARY TABLE "ORA$PTT_NEW" ("staged_1" NUMBER(19), "staged_2" VARCHAR2(4000 CHAR), "staged_3" TIMESTAMP(6)) ON COMMIT PRESERVE DEFINITION;

-- stored rows that decide a load
SELECT "t"."id" AS "id", "t"."name" AS "name", "t"."day" AS "day" FROM "t" WHERE EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1");

-- counts
SELECT COUNT(*) FROM "ORA$PTT_NEW";
SELECT COUNT(*) FROM "t" WHERE EXISTS(SELECT 1 FROM "ORA$PTT_NEW" "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1");

-- doubt about counts
None

-- widen a number
ALTER TABLE "sales"."t" MODIFY "id" NUMBER(19);

-- show a definition
None

-- rename a column
ALTER TABLE "t" RENAME COLUMN "title" TO "name";

-- rename a table
ALTER TABLE "sales"."t" RENAME TO "u";

-- recount
None

-- drop
DROP TABLE "sales"."t";

-- find a comment
SELECT comments FROM all_tab_comments WHERE owner = 'sales' AND table_name = 't';

-- find sequences
None

-- defer checks
SET CONSTRAINTS ALL DEFERRED;

-- check deferred
SET CONSTRAINTS ALL IMMEDIATE;

-- orphans
SELECT "child"."parent_id" FROM "child" "child" WHERE NOT ("child"."parent_id" IS NULL) AND NOT EXISTS(SELECT 1 FROM "sales"."t" "parent" WHERE "child"."parent_id" = "parent"."id"); -- fails with: a row of 'child' would refer to one that 't' does not have

-- rolls back DDL
False

-- copies the latest rows
False

-- has one writer
False

-- before publishing
None

-- lock for altering
nothing

-- wait briefly
nothing
nothing
nothing

-- wait for other runs
None

-- create the ledger
CREATE TABLE "workbench_ledger" ("stream" VARCHAR2(64 CHAR) NOT NULL, "item" VARCHAR2(700 CHAR) NOT NULL, "value" VARCHAR2(4000 CHAR), "position" NUMBER(19), "format" NUMBER(10), PRIMARY KEY ("stream", "item"));
nothing

-- read the ledger
SELECT "workbench_ledger"."item", "workbench_ledger"."value", "workbench_ledger"."format" FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec' AND "workbench_ledger"."item" IN ('a');
SELECT MAX("workbench_ledger"."position"), COUNT(*) FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec';
SELECT "workbench_ledger"."value", "workbench_ledger"."position" FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec';
SELECT "workbench_ledger"."stream", "workbench_ledger"."item", "workbench_ledger"."value" FROM "workbench_ledger" WHERE "workbench_ledger"."stream" IN (SELECT "workbench_ledger"."stream" FROM "workbench_ledger" WHERE "workbench_ledger"."item" = 'a' AND "workbench_ledger"."format" = 1);

-- write the ledger
DELETE FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec' AND "workbench_ledger"."item" IN ('a');
INSERT INTO "workbench_ledger" ("stream", "item", "value", "format") VALUES ('orders-0944d23ed971f9bf3eec', 'a', '1', 2);
INSERT INTO "workbench_ledger" ("stream", "item", "value", "format") VALUES ('orders-0944d23ed971f9bf3eec', 'é''s', '2', 2);
DELETE FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec';
