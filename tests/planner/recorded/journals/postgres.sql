-- create the log
CREATE TABLE IF NOT EXISTS "sales"."workbench_journal_orders_f85164bc" ("id" bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, "in_window" bigint, "key_1" bigint, "key_2" text)

-- names of the triggers
workbench_journal_orders_f85164bc_row
workbench_journal_orders_f85164bc_truncate

-- create the triggers
CREATE FUNCTION "sales"."workbench_journal_orders_f85164bc"() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS 'BEGIN
            IF TG_OP = ''TRUNCATE'' THEN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") SELECT stored."id", stored."code" FROM "sales"."orders" AS stored;
            ELSIF TG_OP = ''DELETE'' THEN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (OLD."id", OLD."code");
            ELSIF TG_OP = ''UPDATE'' AND (OLD."id"::text <> NEW."id"::text OR OLD."code"::text <> NEW."code"::text) THEN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (OLD."id", OLD."code"); INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (NEW."id", NEW."code");
            ELSE INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (NEW."id", NEW."code");
            END IF;
            RETURN NULL;
        END'
REVOKE ALL ON FUNCTION "sales"."workbench_journal_orders_f85164bc"() FROM PUBLIC
CREATE TRIGGER "workbench_journal_orders_f85164bc_row" AFTER INSERT OR UPDATE OR DELETE ON "sales"."orders" FOR EACH ROW EXECUTE FUNCTION "sales"."workbench_journal_orders_f85164bc"()
CREATE TRIGGER "workbench_journal_orders_f85164bc_truncate" BEFORE TRUNCATE ON "sales"."orders" EXECUTE FUNCTION "sales"."workbench_journal_orders_f85164bc"()
ALTER TABLE "sales"."orders" ENABLE ALWAYS TRIGGER "workbench_journal_orders_f85164bc_row", ENABLE ALWAYS TRIGGER "workbench_journal_orders_f85164bc_truncate"

-- drop
DROP FUNCTION IF EXISTS "sales"."workbench_journal_orders_f85164bc"() CASCADE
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
