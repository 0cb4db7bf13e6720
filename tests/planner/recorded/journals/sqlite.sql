-- create the log
CREATE TABLE IF NOT EXISTS "sales"."workbench_journal_orders_f85164bc" ("id" INTEGER PRIMARY KEY, "in_window" bigint, "key_1" INT4, "key_2" VARCHAR(8))

-- names of the triggers
workbench_journal_orders_f85164bc_insert
workbench_journal_orders_f85164bc_update
workbench_journal_orders_f85164bc_delete

-- create the triggers
CREATE TRIGGER "sales"."workbench_journal_orders_f85164bc_insert" AFTER INSERT ON "sales"."orders" FOR EACH ROW BEGIN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (NEW."id", NEW."code"); END
CREATE TRIGGER "sales"."workbench_journal_orders_f85164bc_update" AFTER UPDATE ON "sales"."orders" FOR EACH ROW BEGIN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") SELECT OLD."id", OLD."code" WHERE OLD."id" IS NOT NEW."id" COLLATE BINARY OR OLD."code" IS NOT NEW."code" COLLATE BINARY; INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (NEW."id", NEW."code"); END
CREATE TRIGGER "sales"."workbench_journal_orders_f85164bc_delete" AFTER DELETE ON "sales"."orders" FOR EACH ROW BEGIN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (OLD."id", OLD."code"); END
CREATE TRIGGER "sales"."workbench_journal_orders_f85164bc_replace_insert" BEFORE INSERT ON "sales"."orders" FOR EACH ROW BEGIN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") SELECT stored."id", stored."code" FROM "sales"."orders" AS stored WHERE stored."id" = NEW."id" AND stored."code" = NEW."code"; INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") SELECT stored."id", stored."code" FROM "sales"."orders" AS stored WHERE stored."email" = NEW."email"; END
CREATE TRIGGER "sales"."workbench_journal_orders_f85164bc_replace_update" BEFORE UPDATE OF "code", "email", "id" ON "sales"."orders" FOR EACH ROW BEGIN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") SELECT stored."id", stored."code" FROM "sales"."orders" AS stored WHERE stored."id" = NEW."id" AND stored."code" = NEW."code"; INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") SELECT stored."id", stored."code" FROM "sales"."orders" AS stored WHERE stored."email" = NEW."email"; END

-- drop
DROP TRIGGER IF EXISTS "sales"."workbench_journal_orders_f85164bc_insert"
DROP TRIGGER IF EXISTS "sales"."workbench_journal_orders_f85164bc_update"
DROP TRIGGER IF EXISTS "sales"."workbench_journal_orders_f85164bc_delete"
DROP TRIGGER IF EXISTS "sales"."workbench_journal_orders_f85164bc_replace_insert"
DROP TRIGGER IF EXISTS "sales"."workbench_journal_orders_f85164bc_replace_update"
DROP TABLE IF EXISTS "sales"."workbench_journal_orders_f85164bc"

-- select changes
SELECT 0 AS place, "id" FROM "sales"."workbench_journal_orders_f85164bc" WHERE "in_window" IS NULL UNION ALL SELECT 1 AS place, "id" FROM "sales"."workbench_journal_orders_f85164bc" WHERE "in_window" IS NULL
SELECT 0 AS place, "id" FROM "sales"."workbench_journal_orders_f85164bc" WHERE "in_window" <= 3

-- put changes in a window
UPDATE "sales"."workbench_journal_orders_f85164bc" SET "in_window" = 4 WHERE "id" IN (SELECT "id" FROM "workbench_chosen" WHERE place = 0)

-- delete changes
DELETE FROM "sales"."workbench_journal_orders_f85164bc" WHERE "id" IN (SELECT "id" FROM "workbench_chosen" WHERE place = 0)

-- count changes
SELECT COUNT(*) FROM "sales"."workbench_journal_orders_f85164bc" WHERE "in_window" IS NULL OR "in_window" > 3

-- note rows
INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("in_window", "key_1", "key_2") SELECT 4, "id", "code" FROM "sales"."orders"

-- select an unchanged row
SELECT 1 FROM "sales"."orders" kept WHERE NOT EXISTS (SELECT 1 FROM "sales"."workbench_journal_orders_f85164bc" changed WHERE ("in_window" IS NULL OR "in_window" > 3) AND changed."key_1" = kept."id" AND changed."key_2" = kept."code") LIMIT 1
