-- append
-- takes a bulk load: True
INSERT INTO "t" ("id", "name", "day") SELECT "c0", "c1", "c2" FROM "s"; -- counts rows, inserts

-- append to a narrower column
-- takes a bulk load: True
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."c0", "workbench_row"."c1", "workbench_row"."c2" FROM (SELECT "c0", "c1", "c2", "c3" FROM "s") AS "workbench_row" WHERE CAST(CASE WHEN NOT ("workbench_row"."c3" IS NULL) THEN 'workbench misfit' END AS INTEGER) IS NULL; -- counts rows, inserts

-- append that adds a column
-- takes a bulk load: False
ALTER TABLE "t" ADD COLUMN "day" date;
INSERT INTO "t" ("id", "name", "day") SELECT "c0", "c1", "c2" FROM "s"; -- counts rows, inserts

-- append that creates
-- takes a bulk load: True
CREATE TABLE "t" ("id" integer, "name" varchar, "day" date);
COMMENT ON TABLE "t" IS 'Made by the flow test of Flow Workbench.';
INSERT INTO "t" ("id", "name", "day") SELECT "c0", "c1", "c2" FROM "s"; -- counts rows, inserts

-- overwrite
-- takes a bulk load: True
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
DELETE FROM "t"; -- counts deletes
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row"; -- counts inserts

-- overwrite where
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date, "staged_4" boolean);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3", "staged_4") SELECT "c0", "c1", "c2", "c3" FROM "s";
SELECT "workbench_row"."staged_4" FROM "new" AS "workbench_row" WHERE NOT ("workbench_row"."staged_4" IS NULL);
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row") AND ("t"."day" >= CAST('2024-01-01' AS DATE)); -- fails with: the input has no rows, so 't' would lose all its rows within `where`
DELETE FROM "t" WHERE ("t"."day" >= CAST('2024-01-01' AS DATE)); -- counts deletes
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row"; -- counts inserts

-- overwrite that drops a column
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
ALTER TABLE "t" DROP COLUMN "old";
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
DELETE FROM "t"; -- counts deletes
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row"; -- counts inserts

-- overwrite of a referenced table
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts
SELECT "t"."id" FROM "t" WHERE NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")) AND EXISTS(SELECT 1 FROM "child" AS "workbench_child" WHERE "workbench_child"."parent_id" = "t"."id"); -- fails with: overwriting 't' would remove a row that 'child' refers to
DELETE FROM "t" WHERE NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")); -- counts deletes

-- merge
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- merge that creates
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE "t" ("id" integer NOT NULL, "name" varchar, "day" date, PRIMARY KEY ("id"));
COMMENT ON TABLE "t" IS 'Made by the flow test of Flow Workbench.';
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row"; -- counts inserts

-- merge by a text without an index
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_2" IS NULL; -- fails with: the key 'name' is null in a row
SELECT "workbench_row"."staged_2" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_2" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
UPDATE "t" SET "id" = "workbench_row"."staged_1", "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."name" = "workbench_row"."staged_2" AND ("t"."id" IS DISTINCT FROM "workbench_row"."staged_1" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."name" = "workbench_row"."staged_2"); -- counts inserts

-- merge that deletes missing rows
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date, "staged_4" boolean);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3", "staged_4") SELECT "c0", "c1", "c2", "c3" FROM "s";
SELECT "workbench_row"."staged_4" FROM "new" AS "workbench_row" WHERE NOT ("workbench_row"."staged_4" IS NULL);
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row") AND ("t"."id" > 5); -- fails with: the input has no rows, so 't' would lose all its rows within `where`
DELETE FROM "t" WHERE ("t"."id" > 5) AND NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")); -- counts deletes
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- merge that marks missing rows
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
UPDATE "t" SET "is_deleted" = TRUE WHERE NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")) AND CASE WHEN "t"."is_deleted" = TRUE THEN 1 END IS DISTINCT FROM 1; -- counts deletes
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3", "is_deleted" = FALSE FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND (("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3") OR "t"."is_deleted" = TRUE); -- counts updates
INSERT INTO "t" ("id", "name", "day", "is_deleted") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", FALSE FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- merge of the latest rows, with deletes
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date, "staged_4" date, "staged_5" boolean);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3", "staged_4", "staged_5") SELECT "c0", "c1", "c2", "c3", "c4" FROM "s";
CREATE TEMPORARY TABLE "new_latest" ("staged_1" integer, "staged_2" varchar, "staged_3" date, "staged_4" date, "staged_5" boolean);
INSERT INTO "new_latest" ("staged_1", "staged_2", "staged_3", "staged_4", "staged_5") SELECT DISTINCT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", "workbench_row"."staged_5" FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."staged_3" AS "staged_3", "workbench_row"."staged_4" AS "staged_4", "workbench_row"."staged_5" AS "staged_5", RANK() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_4" DESC) AS "place" FROM "new" AS "workbench_row") AS "workbench_row" WHERE "workbench_row"."place" = 1;
SELECT 1 FROM "new_latest" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new_latest" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: rows with one key differ, and tie in `latest_by`
DELETE FROM "t" WHERE EXISTS(SELECT 1 FROM "new_latest" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("workbench_row"."staged_5" = TRUE AND NOT (CASE WHEN NOT ("t"."day" IS NULL) AND "workbench_row"."staged_3" IS NULL THEN 1 WHEN NOT ("workbench_row"."staged_3" IS NULL) AND "t"."day" IS NULL THEN 0 WHEN "workbench_row"."staged_3" < "t"."day" THEN 1 WHEN "workbench_row"."staged_3" > "t"."day" THEN 0 ELSE 0 END = 1))); -- counts deletes
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3" FROM "new_latest" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND (("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3") AND NOT ("workbench_row"."staged_5" = TRUE) AND NOT (CASE WHEN NOT ("t"."day" IS NULL) AND "workbench_row"."staged_3" IS NULL THEN 1 WHEN NOT ("workbench_row"."staged_3" IS NULL) AND "t"."day" IS NULL THEN 0 WHEN "workbench_row"."staged_3" < "t"."day" THEN 1 WHEN "workbench_row"."staged_3" > "t"."day" THEN 0 ELSE 0 END = 1)); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new_latest" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1") AND NOT ("workbench_row"."staged_5" = TRUE); -- counts inserts

-- merge that remembers the latest rows
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
CREATE TEMPORARY TABLE "new_latest" ("staged_1" integer, "staged_2" varchar, "staged_3" date);
INSERT INTO "new_latest" ("staged_1", "staged_2", "staged_3") SELECT DISTINCT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."staged_3" AS "staged_3", RANK() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3" DESC) AS "place" FROM "new" AS "workbench_row") AS "workbench_row" WHERE "workbench_row"."place" = 1;
SELECT 1 FROM "new_latest" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new_latest" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: rows with one key differ, and tie in `latest_by`
CREATE TABLE IF NOT EXISTS "workbench_seen_958383671f7dbea1" ("id" bigint NOT NULL, "workbench_latest_1" date, PRIMARY KEY ("id"));
UPDATE "workbench_seen_958383671f7dbea1" SET "workbench_latest_1" = "workbench_row"."staged_3" FROM "new_latest" AS "workbench_row" WHERE "workbench_seen_958383671f7dbea1"."id" = "workbench_row"."staged_1" AND ("workbench_seen_958383671f7dbea1"."workbench_latest_1" IS DISTINCT FROM "workbench_row"."staged_3" AND (NOT (CASE WHEN NOT ("workbench_seen_958383671f7dbea1"."workbench_latest_1" IS NULL) AND "workbench_row"."staged_3" IS NULL THEN 1 WHEN NOT ("workbench_row"."staged_3" IS NULL) AND "workbench_seen_958383671f7dbea1"."workbench_latest_1" IS NULL THEN 0 WHEN "workbench_row"."staged_3" < "workbench_seen_958383671f7dbea1"."workbench_latest_1" THEN 1 WHEN "workbench_row"."staged_3" > "workbench_seen_958383671f7dbea1"."workbench_latest_1" THEN 0 ELSE 0 END = 1) OR NOT (EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"))));
INSERT INTO "workbench_seen_958383671f7dbea1" ("id", "workbench_latest_1") SELECT "workbench_row"."staged_1", "workbench_row"."staged_3" FROM "new_latest" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "workbench_seen_958383671f7dbea1" WHERE "workbench_seen_958383671f7dbea1"."id" = "workbench_row"."staged_1");
UPDATE "t" SET "name" = "workbench_row"."staged_2" FROM "new_latest" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND "t"."name" IS DISTINCT FROM "workbench_row"."staged_2"; -- counts updates
INSERT INTO "t" ("id", "name") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2" FROM "new_latest" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- scd2
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date, "staged_4" timestamp);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3", "staged_4") SELECT "c0", "c1", "c2", "c3" FROM "s";
CREATE TEMPORARY TABLE "new_versions" ("staged_1" integer, "staged_2" varchar, "staged_3" date, "staged_4" timestamp, "ends" timestamp, "place" bigint);
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row") AND "t"."is_current" = TRUE; -- fails with: the input has no rows, so 't' would lose all its rows
SELECT "workbench_row"."staged_1", "workbench_row"."staged_4" FROM "new" AS "workbench_row" JOIN "t" ON "t"."id" = "workbench_row"."staged_1" WHERE "t"."is_current" = TRUE AND "t"."valid_from" > "workbench_row"."staged_4" AND "t"."name" IS DISTINCT FROM "workbench_row"."staged_2"; -- fails with: a row is older than its key's current version, and the history does not have it
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "staged_4", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", NULL, 1 FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND NOT ("t"."name" IS DISTINCT FROM "workbench_row"."staged_2")));
UPDATE "t" SET "valid_to" = "workbench_row"."staged_4", "is_current" = FALSE FROM "new_versions" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND "workbench_row"."place" = 1); -- counts updates
UPDATE "t" SET "valid_to" = CAST('2024-05-17 23:30:15.250000' AS TIMESTAMP), "is_current" = FALSE WHERE "t"."is_current" = TRUE AND NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")); -- counts deletes
INSERT INTO "t" ("id", "name", "day", "valid_from", "valid_to", "is_current") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", "workbench_row"."ends", CASE WHEN "workbench_row"."ends" IS NULL THEN TRUE ELSE FALSE END FROM "new_versions" AS "workbench_row"; -- counts inserts
UPDATE "t" SET "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates

-- scd2 that creates
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date, "staged_4" timestamp with time zone);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3", "staged_4") SELECT "c0", "c1", "c2", "c3" FROM "s";
CREATE TEMPORARY TABLE "new_versions" ("staged_1" integer, "staged_2" varchar, "staged_3" date, "staged_4" timestamp with time zone, "ends" timestamp with time zone, "place" bigint);
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE "t" ("sk" bigint NOT NULL, "id" integer NOT NULL, "name" varchar, "day" date, "valid_from" timestamp with time zone NOT NULL, "valid_to" timestamp with time zone, "is_current" boolean, PRIMARY KEY ("sk"), UNIQUE ("id", "valid_from"));
COMMENT ON TABLE "t" IS 'Made by the flow test of Flow Workbench.';
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "staged_4", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", NULL, 1 FROM "new" AS "workbench_row";
UPDATE "new_versions" AS "workbench_row" SET "staged_4" = CAST('1900-01-01 00:00:00' AS TIMESTAMPTZ);
INSERT INTO "t" ("id", "name", "day", "valid_from", "valid_to", "is_current", "sk") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", "workbench_row"."ends", CASE WHEN "workbench_row"."ends" IS NULL THEN TRUE ELSE FALSE END, (SELECT COALESCE(MAX("t"."sk"), 0) FROM "t") + ROW_NUMBER() OVER (ORDER BY "workbench_row"."staged_1", "workbench_row"."staged_4") FROM "new_versions" AS "workbench_row"; -- counts inserts

-- scd2 with effective dates
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" timestamp);
INSERT INTO "new" ("staged_1", "staged_2", "staged_3") SELECT "c0", "c1", "c2" FROM "s";
CREATE TEMPORARY TABLE "new_versions" ("staged_1" integer, "staged_2" varchar, "staged_3" timestamp, "ends" timestamp, "place" bigint);
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_3" IS NULL; -- fails with: the `effective` column is null in a row
SELECT "workbench_row"."staged_1", "workbench_row"."staged_3" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1", "workbench_row"."staged_3" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE IF NOT EXISTS "workbench_seen_79b5668e7f0ffc78" ("id" bigint NOT NULL, "workbench_last_seen" timestamp, PRIMARY KEY ("id"));
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", NULL, 1 FROM "new" AS "workbench_row" JOIN "t" ON "t"."id" = "workbench_row"."staged_1" WHERE "t"."is_current" = TRUE AND "t"."valid_from" > "workbench_row"."staged_3";
SELECT "workbench_row"."staged_1", MAX(CASE WHEN "workbench_row"."is_arriving" = 1 THEN "workbench_row"."moment" END) FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."moment" AS "moment", "workbench_row"."ends" AS "ends", "workbench_row"."is_arriving" AS "is_arriving", SUM(1 - "workbench_row"."is_arriving") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."moment", "workbench_row"."is_arriving" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS "version" FROM (SELECT "t"."id" AS "staged_1", "t"."name" AS "staged_2", "t"."valid_from" AS "moment", "t"."valid_to" AS "ends", 0 AS "is_arriving" FROM "t" WHERE EXISTS(SELECT 1 FROM "new_versions" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1") UNION ALL SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", NULL, 1 FROM "new" AS "workbench_row" JOIN "t" ON "t"."id" = "workbench_row"."staged_1" WHERE "t"."is_current" = TRUE AND "t"."valid_from" > "workbench_row"."staged_3") AS "workbench_row") AS "workbench_row" GROUP BY "workbench_row"."version", "workbench_row"."staged_1", "workbench_row"."staged_2" HAVING MIN("workbench_row"."is_arriving") = 1 OR MAX(CASE WHEN "workbench_row"."is_arriving" = 1 THEN "workbench_row"."moment" END) >= MAX("workbench_row"."ends"); -- fails with: a row is older than its key's current version, and the history does not have it
DELETE FROM "new_versions";
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", NULL, 1 FROM "new" AS "workbench_row" JOIN "t" ON "t"."id" = "workbench_row"."staged_1" WHERE "t"."is_current" = TRUE AND "t"."valid_from" = "workbench_row"."staged_3" AND "t"."name" IS DISTINCT FROM "workbench_row"."staged_2";
UPDATE "t" SET "name" = "workbench_row"."staged_2" FROM "new_versions" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND "t"."valid_from" = "workbench_row"."staged_3" AND "t"."name" IS DISTINCT FROM "workbench_row"."staged_2"); -- counts updates
DELETE FROM "new_versions";
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", LEAD("workbench_row"."staged_3") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3"), ROW_NUMBER() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3") FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."staged_3" AS "staged_3", LAG("workbench_row"."staged_2") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3") AS "before_staged_2", ROW_NUMBER() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3") AS "place", CASE WHEN "t"."is_current" IS NULL OR ("t"."valid_from" < "workbench_row"."staged_3" AND "t"."name" IS DISTINCT FROM "workbench_row"."staged_2") THEN 1 END AS "unlike_stored" FROM "new" AS "workbench_row" LEFT JOIN "t" ON "t"."id" = "workbench_row"."staged_1" AND "t"."is_current" = TRUE WHERE "t"."valid_from" IS NULL OR "t"."valid_from" <= "workbench_row"."staged_3") AS "workbench_row" WHERE ("workbench_row"."place" = 1 AND "workbench_row"."unlike_stored" = 1) OR ("workbench_row"."place" > 1 AND "workbench_row"."staged_2" IS DISTINCT FROM "workbench_row"."before_staged_2");
UPDATE "t" SET "valid_to" = "workbench_row"."staged_3", "is_current" = FALSE FROM "new_versions" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND "workbench_row"."place" = 1); -- counts updates
INSERT INTO "t" ("id", "name", "valid_from", "valid_to", "is_current") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."ends", CASE WHEN "workbench_row"."ends" IS NULL THEN TRUE ELSE FALSE END FROM "new_versions" AS "workbench_row"; -- counts inserts
UPDATE "workbench_seen_79b5668e7f0ffc78" SET "workbench_last_seen" = "workbench_row"."staged_3" FROM "new_versions" AS "workbench_row" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1" AND "workbench_row"."ends" IS NULL;
DELETE FROM "new_versions";
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", LEAD("workbench_row"."staged_3") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3"), 1 FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "workbench_seen_79b5668e7f0ffc78" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1" AND "workbench_row"."staged_3" < "workbench_seen_79b5668e7f0ffc78"."workbench_last_seen");
UPDATE "workbench_seen_79b5668e7f0ffc78" SET "workbench_last_seen" = "workbench_row"."staged_3" FROM "new_versions" AS "workbench_row" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1" AND ("workbench_row"."ends" IS NULL AND "workbench_row"."staged_3" > "workbench_seen_79b5668e7f0ffc78"."workbench_last_seen");
INSERT INTO "workbench_seen_79b5668e7f0ffc78" ("id", "workbench_last_seen") SELECT "workbench_row"."staged_1", "workbench_row"."staged_3" FROM "new_versions" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "workbench_seen_79b5668e7f0ffc78" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1") AND "workbench_row"."ends" IS NULL;

-- staging table
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" varchar, "staged_3" date);

-- stored rows that decide a load
SELECT "t"."id" AS "id", "t"."name" AS "name", "t"."day" AS "day" FROM "t" WHERE EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1");

-- counts
SELECT COUNT(*) FROM "new";
SELECT COUNT(*) FROM "t" WHERE EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1");

-- doubt about counts
None

-- widen a number
ALTER TABLE "sales"."t" ALTER COLUMN "id" TYPE bigint;

-- show a definition
None

-- rename a column
ALTER TABLE "t" RENAME COLUMN "title" TO "name";

-- rename a table
ALTER TABLE "sales"."t" RENAME TO "u";

-- recount
None

-- drop
DROP TABLE IF EXISTS "sales"."t";

-- create a schema
SELECT 1 FROM "information_schema"."schemata" WHERE LOWER("schema_name") = LOWER('sales') OR LOWER("catalog_name") = LOWER('sales');
CREATE SCHEMA IF NOT EXISTS "sales";

-- find a comment
SELECT comment FROM duckdb_tables() WHERE schema_name = 'sales' AND table_name = 't'
    UNION ALL SELECT comment FROM duckdb_views() WHERE schema_name = 'sales' AND view_name = 't';

-- find sequences
None

-- defer checks
None

-- check deferred
None

-- orphans
SELECT "child"."parent_id" FROM "child" AS "child" WHERE NOT ("child"."parent_id" IS NULL) AND NOT EXISTS(SELECT 1 FROM "sales"."t" AS "parent" WHERE "child"."parent_id" = "parent"."id"); -- fails with: a row of 'child' would refer to one that 't' does not have

-- rolls back DDL
True

-- copies the latest rows
False

-- has one writer
True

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
CREATE TABLE "workbench_ledger" ("stream" varchar NOT NULL, "item" varchar NOT NULL, "value" varchar, "position" bigint, "format" integer, PRIMARY KEY ("stream", "item"));
nothing

-- read the ledger
SELECT "workbench_ledger"."item", "workbench_ledger"."value", "workbench_ledger"."format" FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec' AND "workbench_ledger"."item" IN ('a');
SELECT MAX("workbench_ledger"."position"), COUNT(*) FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec';
SELECT "workbench_ledger"."value", "workbench_ledger"."position" FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec';
SELECT "workbench_ledger"."stream", "workbench_ledger"."item", "workbench_ledger"."value" FROM "workbench_ledger" WHERE "workbench_ledger"."stream" IN (SELECT "workbench_ledger"."stream" FROM "workbench_ledger" WHERE "workbench_ledger"."item" = 'a' AND "workbench_ledger"."format" = 1);

-- write the ledger
DELETE FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec' AND "workbench_ledger"."item" IN ('a');
INSERT INTO "workbench_ledger" ("stream", "item", "value", "format") VALUES ('orders-0944d23ed971f9bf3eec', 'a', '1', 2), ('orders-0944d23ed971f9bf3eec', 'é''s', '2', 2);
DELETE FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec';
