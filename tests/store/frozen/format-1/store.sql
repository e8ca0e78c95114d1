PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE axes (collection TEXT NOT NULL, digest TEXT NOT NULL, at BLOB NOT NULL, PRIMARY KEY (collection, digest));
INSERT INTO "axes" VALUES('graph','d859e410f8f3e41127c4f82b9fdd5857',X'000000000000594000000000004059400000000000805940');
CREATE TABLE collections (
    name TEXT PRIMARY KEY, kind TEXT NOT NULL, count INTEGER NOT NULL, children INTEGER NOT NULL,
    embedding_model TEXT NOT NULL, dimensions INTEGER NOT NULL, version TEXT NOT NULL, revision INTEGER NOT NULL,
    updated TEXT NOT NULL
);
INSERT INTO "collections" VALUES('workflows','workflows',2,2,'test/words',24,'b9fd5d43cc26476696e16e127aa27bc8',1,'2026-12-25T15:55:35+00:00');
INSERT INTO "collections" VALUES('tools','tools',2,0,'test/words',24,'f03ebc79a7204721829eef3192de9a0a',1,'2026-12-25T15:55:35+00:00');
INSERT INTO "collections" VALUES('graph','graph',4,0,'test/words',24,'3e77b38f41164210a33a89370d5e8ae4',1,'2026-12-25T15:55:35+00:00');
CREATE TABLE documents (
    collection TEXT NOT NULL, id TEXT NOT NULL, digest TEXT NOT NULL, terms TEXT NOT NULL, fields TEXT NOT NULL,
    vector BLOB NOT NULL, text TEXT NOT NULL, payload TEXT NOT NULL, PRIMARY KEY (collection, id)
);
INSERT INTO "documents" VALUES('workflows','ohio','0b82f9ad041bb737d5af510d','file ohio tax return file ohio tax return ohio','[{"state": ["ohio"]}, {"rating": 4.5}]',X'799ADF3EEB640E3BEB640E3BEB640E3BEB640E3BEB640E3BEB640E3B799ADF3EEB640E3BEB640E3BEB640E3BEB640E3BEB640E3BEB640E3B799ADF3EEB640E3BEB640E3BEB640E3BEB640E3BEB640E3BEB640E3BEB640E3BA96C273FEB640E3B','File an Ohio tax return. File an Ohio tax return. Ohio','{"workflow_id": "ohio", "title": "File an Ohio tax return", "description": "File an Ohio tax return.", "download_cost": 200, "execution_cost": 800, "state": "Ohio", "rating": 4.5, "steps": [{"thought": "Gather the W-2 forms", "action": "collect"}, "Submit the return"], "owner": {"team": "Caf\u00e9"}}');
INSERT INTO "documents" VALUES('workflows','trip','fb04ae2a4a92ced7929f9747','plan trip book flight hotel','[{}, {}]',X'A510913B45EEE43EA510913BA510913BA510913B45EEE43E45EEE43EA510913BA510913BA510913BA510913BA510913BA510913BA510913BA510913BA510913BA510913B45EEE43EA510913B45EEE43EA510913BA510913BA510913BA510913B','Plan a trip. Book flights and a hotel.','{"workflow_id": "trip", "title": "Plan a trip", "description": "Book flights and a hotel."}');
INSERT INTO "documents" VALUES('tools','quill','59cb9ece6f00a962c073dee4','quill code editor ide','[{"category": ["ide"]}, {}]',X'952DA23B952DA23BF0EFFF3E952DA23B952DA23B952DA23B952DA23B952DA23B952DA23B952DA23B952DA23BF0EFFF3E952DA23B952DA23B952DA23B952DA23BF0EFFF3EF0EFFF3E952DA23B952DA23B952DA23B952DA23B952DA23B952DA23B','Quill. A code editor. IDE','{"id": "quill", "name": "Quill", "description": "A code editor.", "category": "IDE", "plans": [{"name": "Free", "usd_per_month": 0.0}]}');
INSERT INTO "documents" VALUES('tools','slate','0f7ee2dcb4fdb31c3d848235','slate code editor ide','[{"category": ["ide"]}, {}]',X'952DA23B952DA23BF0EFFF3E952DA23B952DA23B952DA23B952DA23B952DA23B952DA23B952DA23B952DA23BF0EFFF3E952DA23B952DA23B952DA23B952DA23BF0EFFF3EF0EFFF3E952DA23B952DA23B952DA23B952DA23B952DA23B952DA23B','Slate. A code editor. IDE','{"id": "slate", "name": "Slate", "description": "A code editor.", "category": "IDE", "plans": [{"name": "Pro", "usd_per_month": 20.0}]}');
INSERT INTO "documents" VALUES('graph','well:1/2-3','dffd07fb9e9f46b00b6e807f','well 1 2 3 1 1 2','[{"entity_type": ["well"], "domain": ["subsurface"], "a_block": ["1/2"], "a_quadrant": ["1"], "label": ["1/2-3"]}, {}]',X'6B6A283B6B6A283B6B6A283B6B6A283B6B6A283B6B6A283B6B6A283B6B6A283B6B6A283B6B6A283BF8E3843E6B6A283B6B6A283B8E3B043F6B6A283B6B6A283B6B6A283B6B6A283B6B6A283BF8E3843E6B6A283B6B6A283B6B6A283B2005463F','well 1/2-3, 1, 1/2','{"id": "well:1/2-3", "type": "well", "label": "1/2-3", "domain": "subsurface", "attributes": {"block": "1/2", "quadrant": "1"}, "origins": [{"file": "well.las", "line": 9}]}');
INSERT INTO "documents" VALUES('graph','las_document:1/2-3:9d71e4b888cf','3463238a02d3f9ea52d3e450','las document well las 2 0 las well log file start depth stop depth step','[{"entity_type": ["las document"], "domain": ["subsurface"], "a_las_version": ["2.0"], "label": ["well.las"]}, {"a_row_count": 3.0, "a_start_depth": 100.0, "a_stop_depth": 102.0, "a_depth_step": 1.0, "a_null_value": -999.25}]',X'05A49A3EF4FA433BF4FA433BF4FA433BF4FA433BF4FA433B05A49A3E05A49A3EF4FA433B0AE0193F05A49A3EF4FA433BF4FA433BF4FA433BF4FA433BF4FA433BF4FA433BF4FA433BF4FA433BF4FA433B05A49A3E05A49A3E05A49A3EF4FA433B','LAS well log file with its start depth, stop depth and step','{"id": "las_document:1/2-3:9d71e4b888cf", "type": "las_document", "label": "well.las", "domain": "subsurface", "about": "LAS well log file with its start depth, stop depth and step", "attributes": {"row_count": 3, "start_depth": 100.0, "stop_depth": 102.0, "depth_step": 1.0, "null_value": -999.25, "las_version": "2.0"}, "units": {"start_depth": "m", "stop_depth": "m", "depth_step": "m"}, "origins": [{"file": "well.las", "line": 5}]}');
INSERT INTO "documents" VALUES('graph','las_curve:1/2-3:9d71e4b888cf:0','f725eac1ad83f2d7c79e1495','las curv dept depth dept well log curv depth','[{"entity_type": ["las curve"], "domain": ["subsurface"], "a_unit": ["m"], "a_description": ["depth"], "label": ["dept"]}, {}]',X'A410913BA410913BA410913BA410913BA410913BA410913BA410913BA410913B43EEE43E43EEE43E43EEE43EA410913BA410913BA410913BA410913BA410913BA410913BA410913BA410913BA410913BA410913B43EEE43EA410913B43EEE43E','DEPT well log curve depth m','{"id": "las_curve:1/2-3:9d71e4b888cf:0", "type": "las_curve", "label": "DEPT", "domain": "subsurface", "about": "DEPT well log curve depth m", "attributes": {"unit": "m", "description": "depth"}, "units": {"axis": "m"}, "axis": "depth", "origins": [{"file": "well.las", "line": 11}]}');
INSERT INTO "documents" VALUES('graph','las_curve:1/2-3:9d71e4b888cf:1','b857e0f551eb21493c2395fb','las curv gr gamma ray g api gr well log curv gamma ray g api gapi gapi','[{"entity_type": ["las curve"], "domain": ["subsurface"], "a_unit": ["gapi"], "a_description": ["gamma ray"], "label": ["gr"]}, {}]',X'9580343B9580343B9580343B9580343B9580343B9580343B9580343BF5B80D3F9580343B9580343BF5B80D3F9580343B9580343B9580343B9580343B9580343B9580343B766D8E3E9580343B766D8E3E9580343B766D8E3E766D8E3E766D8E3E','GR well log curve gamma ray gAPI','{"id": "las_curve:1/2-3:9d71e4b888cf:1", "type": "las_curve", "label": "GR", "domain": "subsurface", "about": "GR well log curve gamma ray gAPI", "attributes": {"unit": "gAPI", "description": "gamma ray"}, "units": {"axis": "m"}, "axis": "depth", "origins": [{"file": "well.las", "line": 12}]}');
CREATE TABLE edges (
    collection TEXT NOT NULL, source TEXT NOT NULL, type TEXT NOT NULL, target TEXT NOT NULL,
    PRIMARY KEY (collection, source, type, target)
) WITHOUT ROWID;
INSERT INTO "edges" VALUES('graph','las_document:1/2-3:9d71e4b888cf','lists','las_curve:1/2-3:9d71e4b888cf:0');
INSERT INTO "edges" VALUES('graph','las_document:1/2-3:9d71e4b888cf','lists','las_curve:1/2-3:9d71e4b888cf:1');
INSERT INTO "edges" VALUES('graph','well:1/2-3','has_curve','las_curve:1/2-3:9d71e4b888cf:0');
INSERT INTO "edges" VALUES('graph','well:1/2-3','has_curve','las_curve:1/2-3:9d71e4b888cf:1');
INSERT INTO "edges" VALUES('graph','well:1/2-3','has_file','las_document:1/2-3:9d71e4b888cf');
CREATE TABLE nodes (
    collection TEXT NOT NULL, parent TEXT NOT NULL, ordinal INTEGER NOT NULL, id TEXT NOT NULL, terms TEXT NOT NULL,
    text TEXT NOT NULL, payload TEXT NOT NULL, PRIMARY KEY (collection, parent, ordinal)
);
INSERT INTO "nodes" VALUES('workflows','ohio',0,'ohio_step_1','gather w2 form collect','Gather the W-2 forms collect','{"node_id": "ohio_step_1", "node_type": "step", "title": "Gather the W-2 forms", "text": "Gather the W-2 forms collect", "capability": "collect", "parent_node_id": null, "ordinal": 1}');
INSERT INTO "nodes" VALUES('workflows','ohio',1,'ohio_step_2','submit return','Submit the return','{"node_id": "ohio_step_2", "node_type": "step", "title": "Submit the return", "text": "Submit the return", "capability": null, "parent_node_id": null, "ordinal": 2}');
CREATE TABLE series (
    collection TEXT NOT NULL, id TEXT NOT NULL, axis TEXT NOT NULL, n INTEGER NOT NULL, sum REAL, min REAL, max REAL,
    numbers BLOB NOT NULL, PRIMARY KEY (collection, id)
);
INSERT INTO "series" VALUES('graph','las_curve:1/2-3:9d71e4b888cf:0','d859e410f8f3e41127c4f82b9fdd5857',3,303.0,100.0,102.0,X'000000000000594000000000004059400000000000805940');
INSERT INTO "series" VALUES('graph','las_curve:1/2-3:9d71e4b888cf:1','d859e410f8f3e41127c4f82b9fdd5857',2,120.5,40.5,80.0,X'0000000000404440000000000000F87F0000000000005440');
COMMIT;
