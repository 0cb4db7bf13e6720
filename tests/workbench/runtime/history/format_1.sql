BEGIN TRANSACTION;
CREATE TABLE logs (run TEXT REFERENCES runs ON DELETE CASCADE, step TEXT, time TEXT, kind TEXT, text TEXT);
INSERT INTO "logs" VALUES('6b4fa460bcf3','a','2027-01-02T09:56:04.831129+00:00','output','hello');
CREATE TABLE runs (
    id TEXT PRIMARY KEY, parent TEXT REFERENCES runs ON DELETE CASCADE, kind TEXT, name TEXT, context TEXT,
    parameters TEXT, options TEXT, comment TEXT, scheduled TEXT,
    status TEXT, started TEXT, finished TEXT, counts TEXT, error TEXT);
INSERT INTO "runs" VALUES('6b4fa460bcf3',NULL,'pipeline','p',NULL,'{"day": "2024-01-02"}','{"engine": null, "pushdown": true, "hold": false, "origin": null, "only": [], "start": [], "breakpoints": [], "withheld": []}',NULL,NULL,'ERROR','2027-01-02T09:56:04.826348+00:00','2027-01-02T09:56:04.836536+00:00','{"rows": 0, "inserts": 0, "updates": 0, "deletes": 0, "errors": 0}','b: false exited with status 1');
CREATE TABLE state (scope TEXT, name TEXT, value TEXT, PRIMARY KEY (scope, name));
CREATE TABLE steps (
    run TEXT REFERENCES runs ON DELETE CASCADE, name TEXT, type TEXT, attempts INTEGER, child TEXT, changed INTEGER,
    port TEXT, outputs TEXT, memo TEXT, hidden INTEGER,
    status TEXT, started TEXT, finished TEXT, counts TEXT, error TEXT, PRIMARY KEY (run, name));
INSERT INTO "steps" VALUES('6b4fa460bcf3','a','command',1,NULL,1,NULL,'{"SYS.EXIT_CODE": ["int", "0"], "SYS.OUTPUT": ["string", "hello"]}','{"secret": false}',0,'SUCCESS','2027-01-02T09:56:04.826791+00:00','2027-01-02T09:56:04.831471+00:00','{}',NULL);
INSERT INTO "steps" VALUES('6b4fa460bcf3','b','command',1,NULL,0,NULL,'{"SYS.EXIT_CODE": ["int", "1"], "SYS.OUTPUT": ["string", ""]}','{"secret": false}',0,'ERROR','2027-01-02T09:56:04.831644+00:00','2027-01-02T09:56:04.836190+00:00','{}','false exited with status 1');
CREATE INDEX runs_by_parent ON runs (parent, started);
CREATE INDEX runs_under_way ON runs (id) WHERE status = 'RUNNING';
CREATE INDEX logs_by_step ON logs (run, step);
COMMIT;
PRAGMA user_version = 1;
