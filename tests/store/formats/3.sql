PRAGMA application_id = 1314341460;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE articles (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, url TEXT NOT NULL,
            revision INTEGER NOT NULL, passages BLOB NOT NULL, story TEXT,
            first_seen TEXT NOT NULL, fetched TEXT NOT NULL,
            published TEXT, modified TEXT, language TEXT, paywalled INTEGER NOT NULL, title TEXT,
            authors TEXT NOT NULL, topics TEXT NOT NULL, canonical_url TEXT, image TEXT, sources TEXT NOT NULL,
            summary TEXT, body TEXT, taken_down TEXT, rules TEXT);
INSERT INTO "articles" VALUES(1,'789b603416d9fbce','gazette','http://127.9.0.3:46427/local/20001.html',1,X'B00EFE21FC7AF0003E8592CA2F4DF100DB914F649049F6001D9FEF21C128F600','789b603416d9fbce','2026-03-04T12:00:00.000000+00:00','2026-03-04T12:00:00.000000+00:00','2026-03-03T09:30:00',NULL,'de',0,'Report 1 on the quarry orchard vaccine workshop','["Wren Quillfeather"]','[]',NULL,NULL,'{"title": "page", "authors": "page", "published": "page", "body": "page", "language": "page"}',NULL,'The vaccine harvest vaccine border reservoir ferry election border workshop council vaccine theatre festival stadium was agreed, and the tunnel election quarry market theatre tramway ministry glacier orchard museum election harvest follows.

The orchard vineyard ministry stadium stadium festival library bridge orchard vineyard festival vaccine workshop orchard was agreed, and the harvest bridge border border election ferry tramway market theatre tramway festival orchard follows.

The library orchard tramway election lighthouse library ferry quarry airport theatre harvest festival harvest ministry was agreed, and the stadium council vaccine airport orchard council theatre election vineyard bridge stadium reservoir follows.

The lighthouse theatre tramway glacier orchard library election library glacier airport border airport vaccine vineyard was agreed, and the library reservoir market vineyard council ferry theatre vineyard museum council workshop vineyard follows.','2026-03-04T13:01:40.000000+00:00','d33afd990bc0');
INSERT INTO "articles" VALUES(2,'bc8b57f55d67c16a','gazette','http://127.9.0.3:46427/local/20000.html',2,X'1B1EE7546005F5006BE1885B08DFFA00C5831DBA1EAEF8007EFA5C56CCD9F800','bc8b57f55d67c16a','2026-03-04T12:00:00.000000+00:00','2026-03-04T13:01:40.000000+00:00','2026-03-03T09:30:00',NULL,'de',0,'Report 0 on the border election ferry bridge','["Wren Quillfeather"]','[]',NULL,NULL,'{"title": "page", "authors": "page", "published": "page", "body": "page", "language": "page"}',NULL,'The lighthouse border festival tramway airport airport festival museum vineyard stadium market reservoir airport harvest was refused, and the stadium lighthouse border border theatre library museum workshop museum bridge stadium harvest follows.

The ferry harvest workshop harvest stadium tunnel theatre reservoir lighthouse museum library reservoir harvest library was agreed, and the election glacier festival lighthouse vineyard quarry workshop bridge reservoir harvest orchard museum follows.

The orchard vineyard lighthouse council lighthouse bridge museum glacier tunnel bridge ferry ferry stadium workshop was agreed, and the glacier lighthouse ferry airport market border workshop ministry reservoir vineyard reservoir reservoir follows.

The orchard library library vineyard museum vaccine workshop market lighthouse museum festival council orchard election was agreed, and the bridge lighthouse market ministry workshop harvest lighthouse election theatre market tramway ferry follows.',NULL,'d33afd990bc0');
CREATE TABLE catalog (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL, site TEXT NOT NULL, day TEXT NOT NULL,
            moment INTEGER NOT NULL);
CREATE TABLE changes (change INTEGER PRIMARY KEY AUTOINCREMENT, article INTEGER NOT NULL UNIQUE);
INSERT INTO "changes" VALUES(3,1);
INSERT INTO "changes" VALUES(4,2);
CREATE TABLE figures (site TEXT, day TEXT, stories INTEGER NOT NULL, paywalled INTEGER NOT NULL, title INTEGER NOT NULL, authors INTEGER NOT NULL, published INTEGER NOT NULL, topics INTEGER NOT NULL, body INTEGER NOT NULL,
            PRIMARY KEY (site, day)) WITHOUT ROWID;
INSERT INTO "figures" VALUES('gazette','2026-03-04',2,0,2,2,2,0,2);
CREATE TABLE indexing (identity TEXT NOT NULL, analysis TEXT, reached INTEGER NOT NULL);
INSERT INTO "indexing" VALUES('ea345e058b87d104',NULL,0);
CREATE TABLE leases (key TEXT PRIMARY KEY, holder TEXT, until TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE likeness (key INTEGER, article INTEGER, PRIMARY KEY (key, article)) WITHOUT ROWID;
INSERT INTO "likeness" VALUES(15907183,1);
INSERT INTO "likeness" VALUES(62872188,1);
INSERT INTO "likeness" VALUES(97935514,1);
INSERT INTO "likeness" VALUES(143537838,1);
INSERT INTO "likeness" VALUES(163209658,1);
INSERT INTO "likeness" VALUES(1041159289,1);
INSERT INTO "likeness" VALUES(32179053,2);
INSERT INTO "likeness" VALUES(39574254,2);
INSERT INTO "likeness" VALUES(81697959,2);
INSERT INTO "likeness" VALUES(140830727,2);
INSERT INTO "likeness" VALUES(150541728,2);
INSERT INTO "likeness" VALUES(222791210,2);
INSERT INTO "likeness" VALUES(1225385199,2);
CREATE TABLE links (
            id TEXT PRIMARY KEY, site TEXT NOT NULL, url TEXT NOT NULL, found TEXT NOT NULL, position INTEGER NOT NULL,
            state TEXT NOT NULL, reason TEXT, attempts INTEGER NOT NULL, due TEXT, article TEXT,
            public_only INTEGER NOT NULL, entry TEXT, checked REAL, etag TEXT);
INSERT INTO "links" VALUES('c4e95d3ec9da48cb','gazette','http://127.9.0.3:46427/local/20002.html','2026-03-04T12:00:00.000000+00:00',1,'waiting','http_404',1,'2026-03-04T13:00:00.000000+00:00',NULL,0,NULL,NULL,NULL);
INSERT INTO "links" VALUES('789b603416d9fbce','gazette','http://127.9.0.3:46427/local/20001.html','2026-03-04T12:00:00.000000+00:00',2,'stored',NULL,0,NULL,'789b603416d9fbce',0,NULL,3700.0,NULL);
INSERT INTO "links" VALUES('bc8b57f55d67c16a','gazette','http://127.9.0.3:46427/local/20000.html','2026-03-04T12:00:00.000000+00:00',3,'stored',NULL,0,NULL,'bc8b57f55d67c16a',0,NULL,3700.0,NULL);
CREATE TABLE messages (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, at TEXT NOT NULL,
            waiting INTEGER NOT NULL, record TEXT NOT NULL);
CREATE TABLE outdated (number INTEGER PRIMARY KEY, title, authors, topics, body, language, story);
CREATE TABLE pages (
            article TEXT NOT NULL, revision INTEGER NOT NULL, url TEXT NOT NULL, fetched TEXT NOT NULL,
            slimmer INTEGER NOT NULL, entry TEXT, html BLOB NOT NULL, PRIMARY KEY (article, revision));
INSERT INTO "pages" VALUES('789b603416d9fbce',1,'http://127.9.0.3:46427/local/20001.html','2026-03-04T12:00:00.000000+00:00',1,NULL,X'28B52FFD64A404DD1100565D572D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417C15B001B816447A8ADABFF5BDB7FDC89054168094D00510044000C222BA402598C60D8C8BF554A995CAC4C31CC8659170979D6F9602AB2192A7F90DE7A1BA5332040D2CB59F4232B53A97D87D2D23394CED759309EB66CAE194ACD35CB040D22401C608000000A8987020412C920C021E19014D8C28505D9F0908EE2B4A372A0841C88CF5A9FB4B68B837C6708E940D640503606D2F9DBD6206711A336950A4A0A76200543E94D6DB3A2C4E7370B22073AD0BB4F4115E403DD8F6075EDEF2D9D679DEB6932AC9F199A511BE9965DDA319B32DBF1499E5BCFBAAD7A0B540F6EABB767C3FC247921C38FE7E42F8648C733ACEC0C2229289D9EF0667605A9B966C781D25B9BE2DE0D617262BF3B07D559AC4D66D78112B3EBE0D5B840D68CB18DB196916C5819D9B6589BBF651A6203B60613B73C2E8EBF4A1B231BEEB86F5D36DA70CA0167A8F1062212C88882A42045AD8C011014A324E40D12C89068C4CE53814494C861FF370CA5081824C8F03701356ACF4A69FD918CB3D9C464B708065BFB618FE7897653D83FA90038E2BF5E46EB6B6D5691A6F707DBC91E20A5BF53807667993AEFE8EE557D9C478A186E3B87C024F39B0A9107D4D063920DAE8A9702C09C7BB9352B9A4492F6694682113790A00AE84D3F22B5E84C4F647F77FF21065C56680A453C0E564F8049B6D1833483B95A96D277A63175E4ABC833A0AB41F980F2D0E94874E0DEE22F679B14F03EE8F86FDE4E68EBF804B1AE1E40D6A20AD099E931');
INSERT INTO "pages" VALUES('bc8b57f55d67c16a',1,'http://127.9.0.3:46427/local/20000.html','2026-03-04T12:00:00.000000+00:00',1,NULL,X'28B52FFD64AF04E51100065D562D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417413B081B402E47A8ADABFF7FDB7FDC8905416809490050004400678BAC9067AC65241BE627F9E0B67A7BF2174324CF3A1FCC443643E50FD25B6FA3740604487A398A7E64652AB5EF505A7A86D2F93A0AC6D396CD3543A9B96699A04184C501060800A0100508249241C043E22129B0850B0BB201221DC56947E5400939109FB53E696D1707F9CE10D281AC81A06C0CA4F3B7AD418E22466D2A15941CD8811C184A6F6A9B15253EBF591039D081DE7D0AAA2003677DD6B99E26C3FA99A119B5911DCFB0325EC8F0E339FB11AC2EDDB24B3BE6626DFE9649B73C2E8E57B3D18653EE6CCA6CC7277181AC19635B9E2D9282D2E9096F665722A9B966C781D25B9BE2DE0D617262BF3B07D551AC4D66D78112B3EBF85BA594E9B86FDDAAB740B5589962D830EB2261953646FB7B4B37C4066C0D260A64318261A36165645B9E5B0369A8F1062222334A8A5290641803101C83A8E30D12C8D0A098B294A632535BFB1B1AA50206098CD54E801AEED42558A08F52065FA18394E4ADC75BCAF4D4F3937512DC876710CDBDEC0D22DEAAD1DABE855976BAF62F91E1271A02A1BD62526980DFD013452081B2BE71027A7D8A1920B90C1155E82B0458220C43A669E5C0C09BF5179705041A7F0EDB3587BBCC438396A949219E91687FD809259DF1FC5FD3FAB228134CD1C95E0C99FB3AFFAB81085B4969198BD35200B459A49037A028140199B67F881EDF06A756A09C9D54C0F683717FE1288A55AF1F4A5BDD2F30B40A6185681C');
INSERT INTO "pages" VALUES('bc8b57f55d67c16a',2,'http://127.9.0.3:46427/local/20000.html','2026-03-04T13:01:40.000000+00:00',1,NULL,X'28B52FFD64B0041D120096DD572D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417413B081B402E47A8ADABFF7FDB7FDC89054168094C0051004600AA20CF165921CF58CB4836CC4FF2C16DF5F6E42F86489E753E98896C86CA1FA4B7DE46E90C0890F47214FDC8CA546ADFA1B4F40CA5F375148CA72D9B6B865273CD324183088B030C100040016F665702A2008144320878483C2405B67061413640A4A338EDA81C282107E2B3D627ADEDE220DF19423A903510948D8174FEB635C851C4A84DA58292033B900343E94D6DB3A2C4E7370B22073AD0BB4F21C8B63CB79EF559E77A9A0CEB7149CE19B5911DCFB0325EC8F0E339FB11AC2EDDB24B3BE6626DFE9649B73C2E8E57B3D18653EE6CCA6CC7277181AC19635B9E2D9282D2E90901A9B966C781D25B9BE2DE0D617262BF3B07D551AC4D66D78112B3EBF85BA594E9B86FDDAAB740B5589962D830EB22619536C699A119B5D1FEDED20DB1015B838902598C60D868583969A8D1062222339314A52069610C101C83A8E30D12C8D0A098B294AA32D35AFB1B1BA5020604867627E80D17ED1224D0472984AFD08194F4D6C72B65F4D4F9917509E1436AD0CCB5EC0B42DE4E63DB86051876627B5CC2E8274E81D0BD324969A0DED013412089B2C67102FAFA8A3980765944F4605710E089108C4DB7F5310378D6BE58162450E13361B773B6C95C1AAD0C3686988D844C7FD885D2CEF0B4BFD95A6BC110B468902D3699F995FFBD8AC8DBA580192D935300E6FCAC302050148A8CCCBBAF88CE64837D2BF3CCCE14B07D30EE2F1CEDB192F5EB694BFA05865601B2BFA878');
CREATE TABLE receipts (key TEXT PRIMARY KEY, turn INTEGER NOT NULL, digest BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE revisions (
            article TEXT NOT NULL, revision INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (article, revision));
INSERT INTO "revisions" VALUES('bc8b57f55d67c16a',1,'{"id":"bc8b57f55d67c16a","site":"gazette","url":"http://127.9.0.3:46427/local/20000.html","title":"Report 0 on the border election ferry bridge","authors":["Wren Quillfeather"],"published":"2026-03-03T09:30:00","body":"The lighthouse border festival tramway airport airport festival museum vineyard stadium market reservoir airport harvest was agreed, and the stadium lighthouse border border theatre library museum workshop museum bridge stadium harvest follows.\n\nThe ferry harvest workshop harvest stadium tunnel theatre reservoir lighthouse museum library reservoir harvest library was agreed, and the election glacier festival lighthouse vineyard quarry workshop bridge reservoir harvest orchard museum follows.\n\nThe orchard vineyard lighthouse council lighthouse bridge museum glacier tunnel bridge ferry ferry stadium workshop was agreed, and the glacier lighthouse ferry airport market border workshop ministry reservoir vineyard reservoir reservoir follows.\n\nThe orchard library library vineyard museum vaccine workshop market lighthouse museum festival council orchard election was agreed, and the bridge lighthouse market ministry workshop harvest lighthouse election theatre market tramway ferry follows.","language":"de","first_seen":"2026-03-04T12:00:00+00:00","fetched":"2026-03-04T12:00:00+00:00","sources":{"title":"page","authors":"page","published":"page","body":"page","language":"page"},"story":"bc8b57f55d67c16a","rules":"d33afd990bc0"}');
CREATE TABLE sites (name TEXT PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "sites" VALUES('gazette','{"name":"gazette","link_rules":"2cbcfc19cc571aeb","listings":{"http://127.9.0.3:46427/":{"etag":"\"6ce64f40369e021fe434a54fd27a3bf6726faa47\"","cleared":"2026-03-05T12:00:00+00:00","leads":[{"url":"http://127.9.0.3:46427/category/sport/","role":"section"}],"stories":3,"read":"2026-03-04T12:00:00+00:00"},"http://127.9.0.3:46427/category/sport/":{"rest_until":"2026-03-05T00:00:00+00:00"}},"last_round":{"started":"2026-03-04T12:00:00+00:00","ended":"2026-03-04T12:00:00+00:00","stored":2,"listed":3,"counts":{"listing_link":1,"standing_link":2,"listing_http_404":1,"http_404":1}},"rounds":"1772625600 1772625600 1 2 \n","last_success":"2026-03-04T12:00:00+00:00","schedule":{"next_round":"2026-03-04T12:05:07.172803+00:00","rhythm":{"until":"2026-03-04T12:00:00+00:00","room":3}},"next_recheck":"2026-03-05T12:00:00+00:00","recheck_ages":[3600.0,86400.0],"health":{"looked":"bc8b57f55d67c16a","body_size":996,"pace":{"first":"2026-03-04T12:00:00+00:00","last":"2026-03-04T12:00:00+00:00","gap":259200}},"repairs":{"settled":"2026-03-04T12:00:00+00:00"},"learnt_up_to":"bc8b57f55d67c16a"}');
CREATE TABLE totals (site TEXT PRIMARY KEY, articles INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "totals" VALUES('gazette',2);
CREATE TABLE workers (id TEXT PRIMARY KEY, record TEXT NOT NULL, sites BLOB NOT NULL);
CREATE INDEX articles_by_site ON articles (site);
CREATE INDEX links_by_site ON links (site, state, attempts, found DESC, position);
CREATE INDEX leases_by_holder ON leases (holder) WHERE holder IS NOT NULL;
CREATE INDEX links_to_recheck ON links (site, found, checked) WHERE checked IS NOT NULL;
CREATE INDEX messages_by_site ON messages (site, at);
CREATE INDEX messages_waiting ON messages (at) WHERE waiting;
CREATE INDEX catalog_by_time ON catalog (moment, id);
CREATE INDEX catalog_by_site ON catalog (site, moment);
CREATE TRIGGER article_added AFTER INSERT ON articles BEGIN INSERT INTO changes (article) VALUES (new.number); INSERT INTO figures SELECT new.site, substr(new.first_seen, 1, 10), 1 * 1, 1 * new.paywalled, 1 * (NOT new.paywalled AND coalesce(new.title, '') NOT IN ('', '')), 1 * (NOT new.paywalled AND coalesce(new.authors, '') NOT IN ('', '[]')), 1 * (NOT new.paywalled AND coalesce(new.published, '') NOT IN ('', '')), 1 * (NOT new.paywalled AND coalesce(new.topics, '') NOT IN ('', '[]')), 1 * (NOT new.paywalled AND coalesce(new.body, '') NOT IN ('', ''))  WHERE 1
            ON CONFLICT DO UPDATE SET stories = stories + excluded.stories, paywalled = paywalled + excluded.paywalled, title = title + excluded.title, authors = authors + excluded.authors, published = published + excluded.published, topics = topics + excluded.topics, body = body + excluded.body; INSERT INTO totals SELECT new.site, 1  WHERE 1
            ON CONFLICT DO UPDATE SET articles = articles + excluded.articles; END;
CREATE TRIGGER article_changed AFTER UPDATE ON articles WHEN old.title IS NOT new.title OR old.authors IS NOT new.authors OR old.published IS NOT new.published OR old.modified IS NOT new.modified OR old.topics IS NOT new.topics OR old.summary IS NOT new.summary OR old.body IS NOT new.body OR old.language IS NOT new.language OR old.image IS NOT new.image OR old.canonical_url IS NOT new.canonical_url OR old.paywalled IS NOT new.paywalled OR old.url IS NOT new.url OR old.revision IS NOT new.revision OR old.fetched IS NOT new.fetched OR old.story IS NOT new.story OR old.taken_down IS NOT new.taken_down BEGIN DELETE FROM changes WHERE article = old.number; INSERT INTO outdated SELECT number, old.title, old.authors, old.topics, old.body, old.language, old.story
            FROM catalog WHERE number = old.number; DELETE FROM catalog WHERE number = old.number; INSERT INTO figures SELECT old.site, substr(old.first_seen, 1, 10), -1 * 1, -1 * old.paywalled, -1 * (NOT old.paywalled AND coalesce(old.title, '') NOT IN ('', '')), -1 * (NOT old.paywalled AND coalesce(old.authors, '') NOT IN ('', '[]')), -1 * (NOT old.paywalled AND coalesce(old.published, '') NOT IN ('', '')), -1 * (NOT old.paywalled AND coalesce(old.topics, '') NOT IN ('', '[]')), -1 * (NOT old.paywalled AND coalesce(old.body, '') NOT IN ('', ''))  WHERE 1
            ON CONFLICT DO UPDATE SET stories = stories + excluded.stories, paywalled = paywalled + excluded.paywalled, title = title + excluded.title, authors = authors + excluded.authors, published = published + excluded.published, topics = topics + excluded.topics, body = body + excluded.body; INSERT INTO totals SELECT old.site, -1  WHERE 1
            ON CONFLICT DO UPDATE SET articles = articles + excluded.articles; INSERT INTO changes (article) VALUES (new.number); INSERT INTO figures SELECT new.site, substr(new.first_seen, 1, 10), 1 * 1, 1 * new.paywalled, 1 * (NOT new.paywalled AND coalesce(new.title, '') NOT IN ('', '')), 1 * (NOT new.paywalled AND coalesce(new.authors, '') NOT IN ('', '[]')), 1 * (NOT new.paywalled AND coalesce(new.published, '') NOT IN ('', '')), 1 * (NOT new.paywalled AND coalesce(new.topics, '') NOT IN ('', '[]')), 1 * (NOT new.paywalled AND coalesce(new.body, '') NOT IN ('', ''))  WHERE 1
            ON CONFLICT DO UPDATE SET stories = stories + excluded.stories, paywalled = paywalled + excluded.paywalled, title = title + excluded.title, authors = authors + excluded.authors, published = published + excluded.published, topics = topics + excluded.topics, body = body + excluded.body; INSERT INTO totals SELECT new.site, 1  WHERE 1
            ON CONFLICT DO UPDATE SET articles = articles + excluded.articles; END;
CREATE TRIGGER article_dropped AFTER DELETE ON articles BEGIN DELETE FROM changes WHERE article = old.number; INSERT INTO outdated SELECT number, old.title, old.authors, old.topics, old.body, old.language, old.story
            FROM catalog WHERE number = old.number; DELETE FROM catalog WHERE number = old.number; INSERT INTO figures SELECT old.site, substr(old.first_seen, 1, 10), -1 * 1, -1 * old.paywalled, -1 * (NOT old.paywalled AND coalesce(old.title, '') NOT IN ('', '')), -1 * (NOT old.paywalled AND coalesce(old.authors, '') NOT IN ('', '[]')), -1 * (NOT old.paywalled AND coalesce(old.published, '') NOT IN ('', '')), -1 * (NOT old.paywalled AND coalesce(old.topics, '') NOT IN ('', '[]')), -1 * (NOT old.paywalled AND coalesce(old.body, '') NOT IN ('', ''))  WHERE 1
            ON CONFLICT DO UPDATE SET stories = stories + excluded.stories, paywalled = paywalled + excluded.paywalled, title = title + excluded.title, authors = authors + excluded.authors, published = published + excluded.published, topics = topics + excluded.topics, body = body + excluded.body; INSERT INTO totals SELECT old.site, -1  WHERE 1
            ON CONFLICT DO UPDATE SET articles = articles + excluded.articles; END;
CREATE INDEX likeness_by_article ON likeness (article);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('changes',4);
CREATE VIRTUAL TABLE words USING fts5 (
            rest, title, lead, often, tags, content = '', columnsize = 0, tokenize = "ascii tokenchars '_'");
COMMIT;
