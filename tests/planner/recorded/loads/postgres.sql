-- append
-- takes a bulk load: True
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "t" ("id", "name", "day") SELECT "c0", "c1", "c2" FROM "s"; -- counts rows, inserts

-- append to a narrower column
-- takes a bulk load: True
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."c0", "workbench_row"."c1", "workbench_row"."c2" FROM (SELECT "c0", "c1", "c2", "c3" FROM "s") AS "workbench_row" WHERE CAST(CASE WHEN NOT ("workbench_row"."c3" IS NULL) THEN 'workbench misfit' END AS INTEGER) IS NULL; -- counts rows, inserts

-- append that adds a column
-- takes a bulk load: False
ALTER TABLE "t" ADD COLUMN "day" date;
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "t" ("id", "name", "day") SELECT "c0", "c1", "c2" FROM "s"; -- counts rows, inserts

-- append that creates
-- takes a bulk load: True
CREATE TABLE "t" ("id" integer, "name" text, "day" date);
COMMENT ON TABLE "t" IS 'Made by the flow test of Flow Workbench.';
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO "t" ("id", "name", "day") SELECT "c0", "c1", "c2" FROM "s"; -- counts rows, inserts

-- overwrite
-- takes a bulk load: True
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3" FROM (SELECT "c0", "c1", "c2" FROM "s") AS "new";
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
DELETE FROM "t"; -- counts deletes
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row"; -- counts inserts

-- overwrite where
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3", CAST("new"."c3" AS boolean) AS "staged_4" FROM (SELECT "c0", "c1", "c2", "c3" FROM "s") AS "new";
SELECT "workbench_row"."staged_4" FROM "new" AS "workbench_row" WHERE NOT ("workbench_row"."staged_4" IS NULL);
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row") AND ("t"."day" >= CAST('2024-01-01' AS DATE)); -- fails with: the input has no rows, so 't' would lose all its rows within `where`
DELETE FROM "t" WHERE ("t"."day" >= CAST('2024-01-01' AS DATE)); -- counts deletes
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row"; -- counts inserts

-- overwrite that drops a column
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3" FROM (SELECT "c0", "c1", "c2" FROM "s") AS "new";
ALTER TABLE "t" DROP COLUMN "old";
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
DELETE FROM "t"; -- counts deletes
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row"; -- counts inserts

-- overwrite of a referenced table
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3" FROM (SELECT "c0", "c1", "c2" FROM "s") AS "new";
ANALYZE "new" ("staged_1");
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts
SELECT "t"."id" FROM "t" WHERE NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")) AND EXISTS(SELECT 1 FROM "child" AS "workbench_child" WHERE "workbench_child"."parent_id" = "t"."id"); -- fails with: overwriting 't' would remove a row that 'child' refers to
DELETE FROM "t" WHERE NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")); -- counts deletes

-- merge
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3" FROM (SELECT "c0", "c1", "c2" FROM "s") AS "new";
ANALYZE "new" ("staged_1");
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- merge that creates
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3" FROM (SELECT "c0", "c1", "c2" FROM "s") AS "new";
ANALYZE "new" ("staged_1");
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE "t" ("id" integer NOT NULL, "name" text, "day" date);
COMMENT ON TABLE "t" IS 'Made by the flow test of Flow Workbench.';
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row"; -- counts inserts
ALTER TABLE "t" ADD PRIMARY KEY ("id");

-- merge by a text without an index
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3" FROM (SELECT "c0", "c1", "c2" FROM "s") AS "new";
ANALYZE "new" ("staged_2");
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_2" IS NULL; -- fails with: the key 'name' is null in a row
SELECT "workbench_row"."staged_2" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_2" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
UPDATE "t" SET "id" = "workbench_row"."staged_1", "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."name" = "workbench_row"."staged_2" AND ("t"."id" IS DISTINCT FROM "workbench_row"."staged_1" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."name" = "workbench_row"."staged_2"); -- counts inserts

-- merge that deletes missing rows
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3", CAST("new"."c3" AS boolean) AS "staged_4" FROM (SELECT "c0", "c1", "c2", "c3" FROM "s") AS "new";
SELECT "workbench_row"."staged_4" FROM "new" AS "workbench_row" WHERE NOT ("workbench_row"."staged_4" IS NULL);
ANALYZE "new" ("staged_1");
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row") AND ("t"."id" > 5); -- fails with: the input has no rows, so 't' would lose all its rows within `where`
DELETE FROM "t" WHERE ("t"."id" > 5) AND NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")); -- counts deletes
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- merge that marks missing rows
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3" FROM (SELECT "c0", "c1", "c2" FROM "s") AS "new";
ANALYZE "new" ("staged_1");
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row"); -- fails with: the input has no rows, so 't' would lose all its rows
UPDATE "t" SET "is_deleted" = TRUE WHERE NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")) AND CASE WHEN "t"."is_deleted" = TRUE THEN 1 END IS DISTINCT FROM 1; -- counts deletes
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3", "is_deleted" = FALSE FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND (("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3") OR "t"."is_deleted" = TRUE); -- counts updates
INSERT INTO "t" ("id", "name", "day", "is_deleted") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", FALSE FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- merge of the latest rows, with deletes
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3", CAST("new"."c3" AS date) AS "staged_4", CAST("new"."c4" AS boolean) AS "staged_5" FROM (SELECT "c0", "c1", "c2", "c3", "c4" FROM "s") AS "new";
CREATE TEMPORARY TABLE "new_latest" ("staged_1" integer, "staged_2" text, "staged_3" date, "staged_4" date, "staged_5" boolean);
INSERT INTO "new_latest" ("staged_1", "staged_2", "staged_3", "staged_4", "staged_5") SELECT DISTINCT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", "workbench_row"."staged_5" FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."staged_3" AS "staged_3", "workbench_row"."staged_4" AS "staged_4", "workbench_row"."staged_5" AS "staged_5", RANK() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_4" DESC NULLS LAST) AS "place" FROM "new" AS "workbench_row") AS "workbench_row" WHERE "workbench_row"."place" = 1;
ANALYZE "new_latest" ("staged_1");
SELECT 1 FROM "new_latest" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new_latest" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: rows with one key differ, and tie in `latest_by`
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
DELETE FROM "t" WHERE EXISTS(SELECT 1 FROM "new_latest" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("workbench_row"."staged_5" = TRUE AND NOT (CASE WHEN NOT ("t"."day" IS NULL) AND "workbench_row"."staged_3" IS NULL THEN 1 WHEN NOT ("workbench_row"."staged_3" IS NULL) AND "t"."day" IS NULL THEN 0 WHEN "workbench_row"."staged_3" < "t"."day" THEN 1 WHEN "workbench_row"."staged_3" > "t"."day" THEN 0 ELSE 0 END = 1))); -- counts deletes
UPDATE "t" SET "name" = "workbench_row"."staged_2", "day" = "workbench_row"."staged_3" FROM "new_latest" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND (("t"."name" IS DISTINCT FROM "workbench_row"."staged_2" OR "t"."day" IS DISTINCT FROM "workbench_row"."staged_3") AND NOT ("workbench_row"."staged_5" = TRUE) AND NOT (CASE WHEN NOT ("t"."day" IS NULL) AND "workbench_row"."staged_3" IS NULL THEN 1 WHEN NOT ("workbench_row"."staged_3" IS NULL) AND "t"."day" IS NULL THEN 0 WHEN "workbench_row"."staged_3" < "t"."day" THEN 1 WHEN "workbench_row"."staged_3" > "t"."day" THEN 0 ELSE 0 END = 1)); -- counts updates
INSERT INTO "t" ("id", "name", "day") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM "new_latest" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1") AND NOT ("workbench_row"."staged_5" = TRUE); -- counts inserts

-- merge that remembers the latest rows
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3" FROM (SELECT "c0", "c1", "c2" FROM "s") AS "new";
CREATE TEMPORARY TABLE "new_latest" ("staged_1" integer, "staged_2" text, "staged_3" date);
INSERT INTO "new_latest" ("staged_1", "staged_2", "staged_3") SELECT DISTINCT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3" FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."staged_3" AS "staged_3", RANK() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3" DESC NULLS LAST) AS "place" FROM "new" AS "workbench_row") AS "workbench_row" WHERE "workbench_row"."place" = 1;
ANALYZE "new_latest" ("staged_1");
SELECT 1 FROM "new_latest" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new_latest" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: rows with one key differ, and tie in `latest_by`
CREATE TABLE IF NOT EXISTS "workbench_seen_958383671f7dbea1" ("id" bigint NOT NULL, "workbench_latest_1" date, PRIMARY KEY ("id"));
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
UPDATE "workbench_seen_958383671f7dbea1" SET "workbench_latest_1" = "workbench_row"."staged_3" FROM "new_latest" AS "workbench_row" WHERE "workbench_seen_958383671f7dbea1"."id" = "workbench_row"."staged_1" AND ("workbench_seen_958383671f7dbea1"."workbench_latest_1" IS DISTINCT FROM "workbench_row"."staged_3" AND (NOT (CASE WHEN NOT ("workbench_seen_958383671f7dbea1"."workbench_latest_1" IS NULL) AND "workbench_row"."staged_3" IS NULL THEN 1 WHEN NOT ("workbench_row"."staged_3" IS NULL) AND "workbench_seen_958383671f7dbea1"."workbench_latest_1" IS NULL THEN 0 WHEN "workbench_row"."staged_3" < "workbench_seen_958383671f7dbea1"."workbench_latest_1" THEN 1 WHEN "workbench_row"."staged_3" > "workbench_seen_958383671f7dbea1"."workbench_latest_1" THEN 0 ELSE 0 END = 1) OR NOT (EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"))));
INSERT INTO "workbench_seen_958383671f7dbea1" ("id", "workbench_latest_1") SELECT "workbench_row"."staged_1", "workbench_row"."staged_3" FROM "new_latest" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "workbench_seen_958383671f7dbea1" WHERE "workbench_seen_958383671f7dbea1"."id" = "workbench_row"."staged_1");
UPDATE "t" SET "name" = "workbench_row"."staged_2" FROM "new_latest" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND "t"."name" IS DISTINCT FROM "workbench_row"."staged_2"; -- counts updates
INSERT INTO "t" ("id", "name") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2" FROM "new_latest" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1"); -- counts inserts

-- scd2
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3", CAST("new"."c3" AS timestamp) AS "staged_4" FROM (SELECT "c0", "c1", "c2", "c3" FROM "s") AS "new";
ANALYZE "new" ("staged_1");
CREATE TEMPORARY TABLE "new_versions" ("staged_1" integer, "staged_2" text, "staged_3" date, "staged_4" timestamp, "ends" timestamp, "place" bigint);
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
SELECT 1 FROM "t" WHERE NOT EXISTS(SELECT 1 FROM "new" AS "workbench_row") AND "t"."is_current" = TRUE; -- fails with: the input has no rows, so 't' would lose all its rows
SELECT "workbench_row"."staged_1", "workbench_row"."staged_4" FROM "new" AS "workbench_row" JOIN "t" ON "t"."id" = "workbench_row"."staged_1" WHERE "t"."is_current" = TRUE AND "t"."valid_from" > "workbench_row"."staged_4" AND "t"."name" IS DISTINCT FROM "workbench_row"."staged_2"; -- fails with: a row is older than its key's current version, and the history does not have it
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "staged_4", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", NULL, 1 FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "t" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND NOT ("t"."name" IS DISTINCT FROM "workbench_row"."staged_2")));
ANALYZE "new_versions";
UPDATE "t" SET "valid_to" = "workbench_row"."staged_4", "is_current" = FALSE FROM "new_versions" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND "workbench_row"."place" = 1); -- counts updates
UPDATE "t" SET "valid_to" = CAST('2024-05-17 23:30:15.250000' AS TIMESTAMP), "is_current" = FALSE WHERE "t"."is_current" = TRUE AND NOT (EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1")); -- counts deletes
INSERT INTO "t" ("id", "name", "day", "valid_from", "valid_to", "is_current") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", "workbench_row"."ends", CASE WHEN "workbench_row"."ends" IS NULL THEN TRUE ELSE FALSE END FROM "new_versions" AS "workbench_row"; -- counts inserts
UPDATE "t" SET "day" = "workbench_row"."staged_3" FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND "t"."day" IS DISTINCT FROM "workbench_row"."staged_3"); -- counts updates

-- scd2 that creates
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS date) AS "staged_3", CAST("new"."c3" AS timestamptz) AS "staged_4" FROM (SELECT "c0", "c1", "c2", "c3" FROM "s") AS "new";
ANALYZE "new" ("staged_1");
CREATE TEMPORARY TABLE "new_versions" ("staged_1" integer, "staged_2" text, "staged_3" date, "staged_4" timestamptz, "ends" timestamptz, "place" bigint);
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT "workbench_row"."staged_1" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE "t" ("sk" bigint NOT NULL, "id" integer NOT NULL, "name" text, "day" date, "valid_from" timestamptz NOT NULL, "valid_to" timestamptz, "is_current" boolean);
COMMENT ON TABLE "t" IS 'Made by the flow test of Flow Workbench.';
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "staged_4", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", NULL, 1 FROM "new" AS "workbench_row";
UPDATE "new_versions" AS "workbench_row" SET "staged_4" = CAST('1900-01-01 00:00:00' AS TIMESTAMPTZ);
ANALYZE "new_versions";
INSERT INTO "t" ("id", "name", "day", "valid_from", "valid_to", "is_current", "sk") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."staged_4", "workbench_row"."ends", CASE WHEN "workbench_row"."ends" IS NULL THEN TRUE ELSE FALSE END, (SELECT COALESCE(MAX("t"."sk"), 0) FROM "t") + ROW_NUMBER() OVER (ORDER BY "workbench_row"."staged_1", "workbench_row"."staged_4") FROM "new_versions" AS "workbench_row"; -- counts inserts
ALTER TABLE "t" ADD PRIMARY KEY ("sk");
ALTER TABLE "t" ADD UNIQUE ("id", "valid_from");

-- scd2 with effective dates
-- takes a bulk load: False
CREATE TEMPORARY TABLE "new" AS SELECT CAST("new"."c0" AS integer) AS "staged_1", CAST("new"."c1" AS text) COLLATE "default" AS "staged_2", CAST("new"."c2" AS timestamp) AS "staged_3" FROM (SELECT "c0", "c1", "c2" FROM "s") AS "new";
ANALYZE "new" ("staged_1");
CREATE TEMPORARY TABLE "new_versions" ("staged_1" integer, "staged_2" text, "staged_3" timestamp, "ends" timestamp, "place" bigint);
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_1" IS NULL; -- fails with: the key 'id' is null in a row
SELECT 1 FROM "new" AS "workbench_row" WHERE "workbench_row"."staged_3" IS NULL; -- fails with: the `effective` column is null in a row
SELECT "workbench_row"."staged_1", "workbench_row"."staged_3" FROM "new" AS "workbench_row" GROUP BY "workbench_row"."staged_1", "workbench_row"."staged_3" HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE IF NOT EXISTS "workbench_seen_79b5668e7f0ffc78" ("id" bigint NOT NULL, "workbench_last_seen" timestamp, PRIMARY KEY ("id"));
LOCK TABLE "t" IN SHARE ROW EXCLUSIVE MODE;
SET LOCAL random_page_cost = 1.1;
SET LOCAL jit = off;
CREATE TEMPORARY TABLE "new_stored" AS SELECT "t"."id", "t"."name", "t"."valid_from", "t"."valid_to", "t"."is_current" FROM "t" WHERE "t"."is_current" = TRUE AND EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1");
ANALYZE "new_stored";
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", NULL, 1 FROM "new" AS "workbench_row" JOIN "new_stored" ON "new_stored"."id" = "workbench_row"."staged_1" WHERE "new_stored"."is_current" = TRUE AND "new_stored"."valid_from" > "workbench_row"."staged_3";
SELECT "workbench_row"."staged_1", MAX(CASE WHEN "workbench_row"."is_arriving" = 1 THEN "workbench_row"."moment" END) FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."moment" AS "moment", "workbench_row"."ends" AS "ends", "workbench_row"."is_arriving" AS "is_arriving", SUM(1 - "workbench_row"."is_arriving") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."moment", "workbench_row"."is_arriving" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS "version" FROM (SELECT "t"."id" AS "staged_1", "t"."name" AS "staged_2", "t"."valid_from" AS "moment", "t"."valid_to" AS "ends", 0 AS "is_arriving" FROM "t" WHERE EXISTS(SELECT 1 FROM "new_versions" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1") UNION ALL SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", NULL, 1 FROM "new" AS "workbench_row" JOIN "new_stored" ON "new_stored"."id" = "workbench_row"."staged_1" WHERE "new_stored"."is_current" = TRUE AND "new_stored"."valid_from" > "workbench_row"."staged_3") AS "workbench_row") AS "workbench_row" GROUP BY "workbench_row"."version", "workbench_row"."staged_1", "workbench_row"."staged_2" HAVING MIN("workbench_row"."is_arriving") = 1 OR MAX(CASE WHEN "workbench_row"."is_arriving" = 1 THEN "workbench_row"."moment" END) >= MAX("workbench_row"."ends"); -- fails with: a row is older than its key's current version, and the history does not have it
DELETE FROM "new_versions";
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", NULL, 1 FROM "new" AS "workbench_row" JOIN "new_stored" ON "new_stored"."id" = "workbench_row"."staged_1" WHERE "new_stored"."is_current" = TRUE AND "new_stored"."valid_from" = "workbench_row"."staged_3" AND "new_stored"."name" IS DISTINCT FROM "workbench_row"."staged_2";
UPDATE "t" SET "name" = "workbench_row"."staged_2" FROM "new_versions" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND "t"."valid_from" = "workbench_row"."staged_3" AND "t"."name" IS DISTINCT FROM "workbench_row"."staged_2"); -- counts updates
DELETE FROM "new_versions";
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", LEAD("workbench_row"."staged_3") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3"), ROW_NUMBER() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3") FROM (SELECT "workbench_row"."staged_1" AS "staged_1", "workbench_row"."staged_2" AS "staged_2", "workbench_row"."staged_3" AS "staged_3", LAG("workbench_row"."staged_2") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3") AS "before_staged_2", ROW_NUMBER() OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3") AS "place", CASE WHEN "new_stored"."is_current" IS NULL OR ("new_stored"."valid_from" < "workbench_row"."staged_3" AND "new_stored"."name" IS DISTINCT FROM "workbench_row"."staged_2") THEN 1 END AS "unlike_stored" FROM "new" AS "workbench_row" LEFT JOIN "new_stored" ON "new_stored"."id" = "workbench_row"."staged_1" AND "new_stored"."is_current" = TRUE WHERE "new_stored"."valid_from" IS NULL OR "new_stored"."valid_from" <= "workbench_row"."staged_3") AS "workbench_row" WHERE ("workbench_row"."place" = 1 AND "workbench_row"."unlike_stored" = 1) OR ("workbench_row"."place" > 1 AND "workbench_row"."staged_2" IS DISTINCT FROM "workbench_row"."before_staged_2");
ANALYZE "new_versions";
UPDATE "t" SET "valid_to" = "workbench_row"."staged_3", "is_current" = FALSE FROM "new_versions" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1" AND ("t"."is_current" = TRUE AND "workbench_row"."place" = 1); -- counts updates
INSERT INTO "t" ("id", "name", "valid_from", "valid_to", "is_current") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", "workbench_row"."ends", CASE WHEN "workbench_row"."ends" IS NULL THEN TRUE ELSE FALSE END FROM "new_versions" AS "workbench_row"; -- counts inserts
UPDATE "workbench_seen_79b5668e7f0ffc78" SET "workbench_last_seen" = "workbench_row"."staged_3" FROM "new_versions" AS "workbench_row" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1" AND "workbench_row"."ends" IS NULL;
DELETE FROM "new_versions";
INSERT INTO "new_versions" ("staged_1", "staged_2", "staged_3", "ends", "place") SELECT "workbench_row"."staged_1", "workbench_row"."staged_2", "workbench_row"."staged_3", LEAD("workbench_row"."staged_3") OVER (PARTITION BY "workbench_row"."staged_1" ORDER BY "workbench_row"."staged_3"), 1 FROM "new" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "workbench_seen_79b5668e7f0ffc78" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1" AND "workbench_row"."staged_3" < "workbench_seen_79b5668e7f0ffc78"."workbench_last_seen");
UPDATE "workbench_seen_79b5668e7f0ffc78" SET "workbench_last_seen" = "workbench_row"."staged_3" FROM "new_versions" AS "workbench_row" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1" AND ("workbench_row"."ends" IS NULL AND "workbench_row"."staged_3" > "workbench_seen_79b5668e7f0ffc78"."workbench_last_seen");
INSERT INTO "workbench_seen_79b5668e7f0ffc78" ("id", "workbench_last_seen") SELECT "workbench_row"."staged_1", "workbench_row"."staged_3" FROM "new_versions" AS "workbench_row" WHERE NOT EXISTS(SELECT 1 FROM "workbench_seen_79b5668e7f0ffc78" WHERE "workbench_seen_79b5668e7f0ffc78"."id" = "workbench_row"."staged_1") AND "workbench_row"."ends" IS NULL;

-- staging table
CREATE TEMPORARY TABLE "new" ("staged_1" integer, "staged_2" text, "staged_3" date);

-- stored rows that decide a load
SELECT "t"."id" AS "id", "t"."name" AS "name", "t"."day" AS "day" FROM "t" WHERE EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1");

-- counts
SELECT COUNT(*) FROM "new";
SELECT COUNT(*) FROM "t" WHERE EXISTS(SELECT 1 FROM "new" AS "workbench_row" WHERE "t"."id" = "workbench_row"."staged_1");

-- doubt about counts
WITH RECURSIVE family (oid) AS (
        SELECT to_regclass('"sales"."t"')::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = family.oid)
    SELECT COALESCE(max(CASE
        WHEN EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_type <> '1' AND is_instead) THEN 3
        WHEN row_security_active(c.oid) THEN 2
        WHEN relkind IN ('v', 'f') OR EXISTS (
            SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgtype & 1 <> 0 AND tgtype & 66 <> 0 AND tgenabled <> 'D')
        THEN 1 END), 0)
    FROM family JOIN pg_class c USING (oid);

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
SELECT 1 FROM "information_schema"."schemata" WHERE LOWER("schema_name") = LOWER('sales');
CREATE SCHEMA IF NOT EXISTS "sales";

-- find a comment
SELECT obj_description(c.oid, 'pg_class') FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                   WHERE nspname = 'sales' AND relname = 't';

-- find sequences
SELECT attname, seqrelid::regclass::text, seqincrement > 0, seqmin, seqmax,
           has_sequence_privilege(seqrelid, 'SELECT') AND has_sequence_privilege(seqrelid, 'UPDATE')
           AND has_column_privilege(attrelid, attnum, 'SELECT')
    FROM pg_attribute LEFT JOIN pg_attrdef d ON adrelid = attrelid AND adnum = attnum
    JOIN pg_sequence ON seqrelid = CASE
        WHEN attidentity <> '' THEN to_regclass(pg_get_serial_sequence('"t"', attname))::oid
        WHEN pg_get_expr(adbin, adrelid) ~ '^nextval\(.*::regclass\)$' THEN (
            SELECT min(refobjid) FROM pg_depend
            WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND refobjid <> attrelid) END
    WHERE attrelid = to_regclass('"t"') AND attname IN ('id');

-- move a sequence
SELECT SETVAL('t_id_seq', CAST("last" AS BIGINT)) FROM (SELECT MAX("t"."id") AS "last" FROM "sales"."t" WHERE "t"."id" BETWEEN 1 AND 99) AS "stored", t_id_seq WHERE "last" >= "last_value";

-- replica identity
SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE c.oid = to_regclass('"t"') AND relreplident = 'd' AND pg_has_role(relowner, 'USAGE') AND EXISTS (
        SELECT FROM pg_publication p, pg_get_publication_tables(p.pubname::text) AS published
        WHERE (pubupdate OR pubdelete) AND published.relid = c.oid);
ALTER TABLE "sales"."t" REPLICA IDENTITY FULL;

-- defer checks
None

-- check deferred
SET CONSTRAINTS ALL IMMEDIATE;

-- change tables at once
WITH workbench_change_0 AS ( DELETE FROM "a" RETURNING 1) , workbench_change_1 AS ( DELETE FROM "b" RETURNING 1) SELECT (SELECT count(*) FROM workbench_change_0), (SELECT count(*) FROM workbench_change_1);

-- orphans
SELECT "child"."parent_id" FROM "child" AS "child" WHERE NOT ("child"."parent_id" IS NULL) AND NOT EXISTS(SELECT 1 FROM "sales"."t" AS "parent" WHERE "child"."parent_id" = "parent"."id"); -- fails with: a row of 'child' would refer to one that 't' does not have

-- rolls back DDL
True

-- copies the latest rows
False

-- has one writer
False

-- before publishing
None

-- lock for altering
LOCK TABLE "sales"."t" IN SHARE UPDATE EXCLUSIVE MODE;
LOCK TABLE "sales"."t" IN ACCESS EXCLUSIVE MODE;

-- wait briefly
SAVEPOINT workbench_wait;
SET LOCAL lock_timeout = 500;
SET LOCAL lock_timeout = DEFAULT;
ROLLBACK TO SAVEPOINT workbench_wait;

-- wait for other runs
SELECT 1 FROM (SELECT 1) AS "once" WHERE pg_advisory_lock(-2751198427150326111) IS NULL; -- fails with: the server ended the wait for another run that writes here

-- try a shared lock
SELECT 1 FROM (SELECT 1) AS "once" WHERE NOT pg_try_advisory_lock_shared(-3858497507135662890);

-- find related tables
WITH found AS (
        SELECT c.oid, relkind, nspname::text, pg_table_is_visible(c.oid) AS is_visible
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE lower(relname::text COLLATE "default") = lower('t')),
    own AS (SELECT COALESCE('sales', (SELECT min(nspname) FROM found WHERE is_visible), current_schema(), '') AS name),
    written AS (SELECT found.* FROM own JOIN found ON lower(found.nspname) = lower(own.name)),
    related (oid, kinship) AS (
        SELECT COALESCE(pg_partition_root(confrelid), confrelid), 1
        FROM written JOIN pg_constraint ON contype = 'f' AND written.oid IN (conrelid, pg_partition_root(conrelid))
        UNION SELECT relid, 1 FROM written, pg_partition_ancestors(written.oid)
        UNION SELECT inhparent, 1 FROM written JOIN pg_inherits ON inhrelid = written.oid
        UNION SELECT refobjid, 2 FROM written JOIN pg_rewrite r ON relkind = 'v' AND ev_class = written.oid
        JOIN pg_depend ON (classid, objid, refclassid) = ('pg_rewrite'::regclass, r.oid, 'pg_class'::regclass))
    SELECT concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), current_setting('port'), current_database()), name, 't', 0 FROM own
    UNION
    SELECT concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), current_setting('port'), current_database()), nspname::text, relname::text, kinship
    FROM related JOIN pg_class USING (oid) JOIN pg_namespace n ON n.oid = relnamespace;
WITH found AS (
        SELECT c.oid, relkind, nspname::text, pg_table_is_visible(c.oid) AS is_visible
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE lower(relname::text COLLATE "default") = lower('t')),
    own AS (SELECT COALESCE(NULL, (SELECT min(nspname) FROM found WHERE is_visible), current_schema(), '') AS name),
    written AS (SELECT found.* FROM own JOIN found ON lower(found.nspname) = lower(own.name)),
    related (oid, kinship) AS (
        SELECT COALESCE(pg_partition_root(confrelid), confrelid), 1
        FROM written JOIN pg_constraint ON contype = 'f' AND written.oid IN (conrelid, pg_partition_root(conrelid))
        UNION SELECT relid, 1 FROM written, pg_partition_ancestors(written.oid)
        UNION SELECT inhparent, 1 FROM written JOIN pg_inherits ON inhrelid = written.oid
        UNION SELECT refobjid, 2 FROM written JOIN pg_rewrite r ON relkind = 'v' AND ev_class = written.oid
        JOIN pg_depend ON (classid, objid, refclassid) = ('pg_rewrite'::regclass, r.oid, 'pg_class'::regclass))
    SELECT concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), current_setting('port'), current_database()), name, 't', 0 FROM own
    UNION
    SELECT concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), current_setting('port'), current_database()), nspname::text, relname::text, kinship
    FROM related JOIN pg_class USING (oid) JOIN pg_namespace n ON n.oid = relnamespace;

-- find a view
None

-- create the ledger
CREATE TABLE "workbench_ledger" ("stream" varchar(64) NOT NULL, "item" varchar(700) NOT NULL, "value" text, "position" bigint, "format" integer);
ALTER TABLE "workbench_ledger" ADD PRIMARY KEY ("stream", "item");

-- read the ledger
SELECT "workbench_ledger"."item", "workbench_ledger"."value", "workbench_ledger"."format" FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec' AND "workbench_ledger"."item" IN ('a');
SELECT MAX("workbench_ledger"."position"), COUNT(*) FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec';
SELECT "workbench_ledger"."value", "workbench_ledger"."position" FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec';
SELECT "workbench_ledger"."stream", "workbench_ledger"."item", "workbench_ledger"."value" FROM "workbench_ledger" WHERE "workbench_ledger"."stream" IN (SELECT "workbench_ledger"."stream" FROM "workbench_ledger" WHERE "workbench_ledger"."item" = 'a' AND "workbench_ledger"."format" = 1);

-- write the ledger
DELETE FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec' AND "workbench_ledger"."item" IN ('a');
INSERT INTO "workbench_ledger" ("stream", "item", "value", "format") VALUES ('orders-0944d23ed971f9bf3eec', 'a', '1', 2), ('orders-0944d23ed971f9bf3eec', 'é''s', '2', 2);
DELETE FROM "workbench_ledger" WHERE "workbench_ledger"."stream" = 'orders-0944d23ed971f9bf3eec';
