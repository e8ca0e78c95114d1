PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE imports (
        store TEXT NOT NULL, collection TEXT NOT NULL, summary TEXT NOT NULL, version TEXT NOT NULL,
        entry TEXT NOT NULL, UNIQUE (store, collection)
    );
INSERT INTO "imports" VALUES('embedded','workflows','Imported 2 workflows with 2 steps from 1 file into “workflows”: 2 new, 0 replaced, 0 unchanged.','d5451b850b2246b1a501502567326b24','{"created": true, "records": {"ohio": null, "trip": null}, "examples": {}, "digests_after": {"ohio": "202b62866674b4f55f288a75", "trip": "595f2ff2bccd45e3bd0dad48"}}');
INSERT INTO "imports" VALUES('embedded','tools','Imported 2 tools from 1 file into “tools”: 2 new, 0 replaced, 0 unchanged.','0c8fa9d0cd524622a9140e672c704dfd','{"created": true, "records": {"quill": null, "slate": null}, "examples": {}, "digests_after": {"quill": "59cb9ece6f00a962c073dee4", "slate": "0f7ee2dcb4fdb31c3d848235"}}');
INSERT INTO "imports" VALUES('embedded','graph','Imported 1 well, 1 las document, 2 las curves, 5 edges, 6 series rows from 1 file into “graph”: 4 new, 0 replaced, 0 unchanged.','f00b7bb089484b36950896874a7641c4','{"created": true, "records": {}, "examples": {}, "digests_after": {}}');
INSERT INTO "imports" VALUES('embedded','priced','Imported 1 workflow from 1 file into “priced”: 1 new, 0 replaced, 0 unchanged.','b1f598fb06f2475ab277d74975881589','{"created": false, "records": {"wash": null}, "examples": {}, "digests_after": {"wash": "d45cf0ab0fd82878bf2202be"}}');
COMMIT;
