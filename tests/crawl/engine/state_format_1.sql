-- frontier.db after one visit. Never edit this: a later format gets a file of its own.
BEGIN TRANSACTION;
CREATE TABLE queue (
    id INTEGER PRIMARY KEY, host TEXT NOT NULL, parked INTEGER NOT NULL, key INTEGER NOT NULL, again INTEGER NOT NULL,
    url TEXT NOT NULL, source_url TEXT, depth INTEGER NOT NULL, state TEXT, priority NOT NULL,
    head_before_get INTEGER NOT NULL, text TEXT NOT NULL, tag TEXT, public_only INTEGER NOT NULL);
INSERT INTO "queue" VALUES(2,'site.test',0,2868833803246729976,0,'http://site.test/low','http://site.test/',1,NULL,0,0,'to /low','a',1);
INSERT INTO "queue" VALUES(3,'site.test',0,-2443252868060819188,0,'http://site.test/high','http://site.test/',1,'{"n": 5}',5,0,'to /high','a',1);
CREATE TABLE seen (key INTEGER PRIMARY KEY, visited INTEGER NOT NULL);
INSERT INTO "seen" VALUES(-5286682787216379264,1);
INSERT INTO "seen" VALUES(-2443252868060819188,0);
INSERT INTO "seen" VALUES(2868833803246729976,0);
CREATE TABLE waiting_hosts (host TEXT NOT NULL UNIQUE);
CREATE INDEX queue_in_order ON queue (host, parked, priority DESC);
COMMIT;
PRAGMA user_version = 1;
