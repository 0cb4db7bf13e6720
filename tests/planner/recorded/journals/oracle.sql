-- create the log
BEGIN EXECUTE IMMEDIATE 'CREATE TABLE "sales"."workbench_journal_orders_f85164bc" ("id" NUMBER(18) GENERATED ALWAYS AS IDENTITY PRIMARY KEY, "in_window" NUMBER(18), "key_1" NUMBER(10), "key_2" VARCHAR2(4000))'; EXCEPTION WHEN OTHERS THEN IF SQLCODE <> -955 THEN RAISE; END IF; END;

-- names of the triggers
workbench_journal_orders_f85164bc_insert
workbench_journal_orders_f85164bc_update
workbench_journal_orders_f85164bc_delete

-- create the triggers
CREATE TRIGGER "sales"."workbench_journal_orders_f85164bc_insert" AFTER INSERT ON "sales"."orders" FOR EACH ROW BEGIN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (:NEW."id", :NEW."code"); END;
CREATE TRIGGER "sales"."workbench_journal_orders_f85164bc_update" AFTER UPDATE ON "sales"."orders" FOR EACH ROW BEGIN IF :OLD."id" <> :NEW."id" OR :OLD."code" <> :NEW."code" THEN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (:OLD."id", :OLD."code"); END IF; INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (:NEW."id", :NEW."code"); END;
CREATE TRIGGER "sales"."workbench_journal_orders_f85164bc_delete" AFTER DELETE ON "sales"."orders" FOR EACH ROW BEGIN INSERT INTO "sales"."workbench_journal_orders_f85164bc" ("key_1", "key_2") VALUES (:OLD."id", :OLD."code"); END;

-- drop
BEGIN EXECUTE IMMEDIATE 'DROP TRIGGER "sales"."workbench_journal_orders_f85164bc_insert"'; EXCEPTION WHEN OTHERS THEN IF SQLCODE <> -4080 THEN RAISE; END IF; END;
BEGIN EXECUTE IMMEDIATE 'DROP TRIGGER "sales"."workbench_journal_orders_f85164bc_update"'; EXCEPTION WHEN OTHERS THEN IF SQLCODE <> -4080 THEN RAISE; END IF; END;
BEGIN EXECUTE IMMEDIATE 'DROP TRIGGER "sales"."workbench_journal_orders_f85164bc_delete"'; EXCEPTION WHEN OTHERS THEN IF SQLCODE <> -4080 THEN RAISE; END IF; END;
BEGIN EXECUTE IMMEDIATE 'DROP TABLE "sales"."workbench_journal_orders_f85164bc" PURGE'; EXCEPTION WHEN OTHERS THEN IF SQLCODE <> -942 THEN RAISE; END IF; END;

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
SELECT 1 FROM "sales"."orders" kept WHERE NOT EXISTS (SELECT 1 FROM "sales"."workbench_journal_orders_f85164bc" changed WHERE ("in_window" IS NULL OR "in_window" > 3) AND changed."key_1" = kept."id" AND changed."key_2" = kept."code") FETCH FIRST 1 ROWS ONLY
