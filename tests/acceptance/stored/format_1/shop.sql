BEGIN TRANSACTION;
CREATE TABLE notes (note text);
INSERT INTO "notes" VALUES('once');
CREATE TABLE orders (id integer primary key, changed timestamp);
INSERT INTO "orders" VALUES(1,'2024-01-01 10:00:00');
INSERT INTO "orders" VALUES(2,'2024-01-02 10:00:00');
COMMIT;
PRAGMA user_version = 0;
