PRAGMA application_id = 1314341460;
PRAGMA user_version = 4;
BEGIN TRANSACTION;
CREATE TABLE articles (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, url TEXT NOT NULL,
            revision INTEGER NOT NULL, passages BLOB NOT NULL, story TEXT,
            first_seen TEXT NOT NULL, fetched TEXT NOT NULL,
            published TEXT, modified TEXT, language TEXT, paywalled INTEGER NOT NULL, title TEXT,
            authors TEXT NOT NULL, topics TEXT NOT NULL, canonical_url TEXT, image TEXT, sources TEXT NOT NULL,
            summary TEXT, body TEXT, taken_down TEXT, rules TEXT, reservations TEXT NOT NULL DEFAULT '[]');
INSERT INTO "articles" VALUES(1,'dc3ea4cfad3a4388','gazette','http://127.9.0.3:36279/local/20001.html',1,X'C2687403282FE80007A47E68CD8AF5007954FA60DED1F6003D6564F18279ED00','dc3ea4cfad3a4388','2026-03-04T12:00:00.000000+00:00','2026-03-04T12:00:00.000000+00:00','2026-03-03T09:30:00',NULL,'de',0,'Report 1 on the orchard tunnel festival lighthouse','["Wren Quillfeather"]','[]',NULL,NULL,'{"title": "page", "authors": "page", "published": "page", "body": "page", "language": "page"}',NULL,'The museum market ferry border museum market market tunnel library reservoir workshop ferry airport tramway was agreed, and the orchard harvest festival ferry quarry workshop ministry council reservoir quarry market library follows.

The election glacier lighthouse glacier tramway market border festival library harvest border market lighthouse vineyard was agreed, and the election council border airport workshop market election market ferry council vineyard ministry follows.

The vaccine museum library stadium market reservoir stadium glacier tunnel harvest bridge orchard ministry election was agreed, and the festival library ferry orchard vaccine glacier lighthouse bridge festival ministry ministry reservoir follows.

The tunnel quarry market harvest harvest airport bridge library council ministry vineyard vineyard airport bridge was agreed, and the theatre border vineyard election lighthouse theatre stadium museum quarry ferry ferry workshop follows.','2026-03-04T13:01:40.000000+00:00','d33afd990bc0','[]');
INSERT INTO "articles" VALUES(2,'f0049751545dc4e2','gazette','http://127.9.0.3:36279/local/20000.html',2,X'D30272A39113EE00C2C010E5A0F3F800D6D345ED639DF200D21B3CAA5D8EF400','f0049751545dc4e2','2026-03-04T12:00:00.000000+00:00','2026-03-04T13:01:40.000000+00:00','2026-03-03T09:30:00',NULL,'de',0,'Report 0 on the airport glacier ministry library','["Wren Quillfeather"]','[]',NULL,NULL,'{"title": "page", "authors": "page", "published": "page", "body": "page", "language": "page"}',NULL,'The airport library airport theatre theatre theatre glacier glacier library vineyard market tramway ferry airport was refused, and the border harvest vaccine tramway library theatre market vaccine border tramway ministry workshop follows.

The border reservoir lighthouse council quarry stadium harvest reservoir market border council election lighthouse election was agreed, and the tramway festival quarry ministry stadium tramway election border festival ferry tramway council follows.

The ministry workshop festival vaccine workshop festival market airport stadium orchard theatre stadium quarry workshop was agreed, and the workshop vaccine bridge orchard glacier border ferry workshop border vineyard ministry tunnel follows.

The library ministry stadium tunnel glacier vaccine election lighthouse lighthouse glacier stadium workshop stadium ferry was agreed, and the tramway airport quarry glacier market harvest ministry bridge vaccine glacier workshop quarry follows.',NULL,'d33afd990bc0','[]');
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
INSERT INTO "indexing" VALUES('edf4f6ab3451bad5',NULL,0);
CREATE TABLE leases (key TEXT PRIMARY KEY, holder TEXT, until TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE likeness (key INTEGER, article INTEGER, PRIMARY KEY (key, article)) WITHOUT ROWID;
INSERT INTO "likeness" VALUES(50697500,1);
INSERT INTO "likeness" VALUES(173579682,1);
INSERT INTO "likeness" VALUES(194956283,1);
INSERT INTO "likeness" VALUES(223790168,1);
INSERT INTO "likeness" VALUES(274574487,1);
INSERT INTO "likeness" VALUES(1041159289,1);
INSERT INTO "likeness" VALUES(55695140,2);
INSERT INTO "likeness" VALUES(202585721,2);
INSERT INTO "likeness" VALUES(213458573,2);
INSERT INTO "likeness" VALUES(226548546,2);
INSERT INTO "likeness" VALUES(251093607,2);
INSERT INTO "likeness" VALUES(1225385199,2);
CREATE TABLE links (
            id TEXT PRIMARY KEY, site TEXT NOT NULL, url TEXT NOT NULL, found TEXT NOT NULL, position INTEGER NOT NULL,
            state TEXT NOT NULL, reason TEXT, attempts INTEGER NOT NULL, due TEXT, article TEXT,
            public_only INTEGER NOT NULL, entry TEXT, checked REAL, etag TEXT);
INSERT INTO "links" VALUES('341531aca1c2a7af','gazette','http://127.9.0.3:36279/local/20002.html','2026-03-04T12:00:00.000000+00:00',1,'waiting','http_404',1,'2026-03-04T13:00:00.000000+00:00',NULL,0,NULL,NULL,NULL);
INSERT INTO "links" VALUES('dc3ea4cfad3a4388','gazette','http://127.9.0.3:36279/local/20001.html','2026-03-04T12:00:00.000000+00:00',2,'stored',NULL,0,NULL,'dc3ea4cfad3a4388',0,NULL,3700.0,NULL);
INSERT INTO "links" VALUES('f0049751545dc4e2','gazette','http://127.9.0.3:36279/local/20000.html','2026-03-04T12:00:00.000000+00:00',3,'stored',NULL,0,NULL,'f0049751545dc4e2',0,NULL,3700.0,NULL);
CREATE TABLE messages (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, at TEXT NOT NULL,
            waiting INTEGER NOT NULL, record TEXT NOT NULL);
CREATE TABLE outdated (number INTEGER PRIMARY KEY, title, authors, topics, body, language, story);
CREATE TABLE pages (
            article TEXT NOT NULL, revision INTEGER NOT NULL, url TEXT NOT NULL, fetched TEXT NOT NULL,
            slimmer INTEGER NOT NULL, entry TEXT, html BLOB NOT NULL, PRIMARY KEY (article, revision));
INSERT INTO "pages" VALUES('dc3ea4cfad3a4388',1,'http://127.9.0.3:36279/local/20001.html','2026-03-04T12:00:00.000000+00:00',1,NULL,X'28B52FFD649D04DD1100D61C562D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417C15B001B816447A8ADABFF5BDB7FDC89054168094A004E0048008F0B64CD18DBB229B31D9F64FB7B4BE762658A619E753E988A6C86CA1FA4B7DE46E90C0890F47216FDC8CA546ADFA1B4F40CA5F375168CA72D9B6B865273CD3241830810071820008002021C120E49812D5C58900D0FE9284E3B2A074AC881F8ACF5496BBB38C87786900E640D046563209DBF6D0D7216316A53A9A0A46007523094DED4362B4A7C7EB32072A003BDFB1454419E4164850CEB1A665D24743CC3CAD6D364583F3334A336B2D186536E5E55208B110C1BC90B197E3C67C3CAC836FE628864C3FC24FB11AC2EDDF2B8B83C83480A4AA727BC995D8987020412C910A9B966C781D25B9BE2DE0D617262BF3B07D559AC4D66D78112B3EB38B79E35632DEFD28E6F955266B1367FCBF0576963E483DBEAED0DB1015B83495BF516A8B2E18EFB0268A8F1062223324A8A5A923407101C8324E40D12C8E0B088594242424181B5FF6702E500861394AD26C3867F8A527807ACD8CFBFF98313C766A87E129C9FD1BD9EC39AFB33EC4A42396E5D5A95A82F017E774E17B0D8DC350100EE3109E746A4DC1905B69A18392E8924A9EA67EBF7DE42867BD05FDF20B982D5201810CB58D813FDF1897319004D6E6D9876F3E479475308EA18F3F0FF3AC9E270A81CC2076A2336AA6CB3550F206093272E020211A78A730500EA73C3D85F669F8F299B16C2D24389408591E52EAAB52B67642AA0F941053FEC2D8A59EF627FBB4E58BAA10ACC7D11F3');
INSERT INTO "pages" VALUES('f0049751545dc4e2',1,'http://127.9.0.3:36279/local/20000.html','2026-03-04T12:00:00.000000+00:00',1,NULL,X'28B52FFD64A404A51100A65C552D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417413B081B402E47A8ADABFF7FDB7FDC890541680949004F004500678BAC900D2B23DBB2E18EFBD6257F953606AFE659E78399C866A8FC417AEB6D94CE8000492F47D18FAC4CA5F61D4A4BCF503A5F47C178DAB2B9662835D72C133488B038C0000100140508249241C043E22129B0850B0BB201221DC56947E5400939109FB53E696D1707F9CE10D281AC81A06C0CA4F3B7AD418E22466D2A15941CD8811C184A6F6A9B15253EBF591039D081DE7D0AAA200390E1C773436CC0D660920A64318261E36F9552263B9E6165C95F0C913CEB5C4F9361FDCCD08CDAE027D968C32977F623585D2ED6E66F9973EB592F9282D2E9096F66570222A9B966C781D25B9BE2DE0D617262BF3B07D551AC4D66D78112B3EBF87B4B9FB1961156A6182AB31D9F3CB8ADDEEE965DDA311B665D24645BF516A8F27181AC19635BF2066BA801072222320A5294A2148B012042629484B701120871A0D4AE422D4A9BFDEF0BA5007CE1ADC29BB4372ABF4A223F52108F83D123899902CF8223D5C97829486DF6CBB591D2039297AAFA098DDD6262746C59EC083A27B619BE941DB347483BD562576666B8324F0045FFBC58F2DC2A32F40B333284F9CAC7BA9B5507A713F0E40984228A5F1BE2767FD16656A04C197CE2DD06345D81C3F23A3F72715E0E16BA6EF53E7613A26B127320543E9A31525711FE7FE677C840AD9377A0F020C662406F59A0599F06080AAC4A495B27ACCB5CDF5B574162F857642A556CCC291F');
INSERT INTO "pages" VALUES('f0049751545dc4e2',2,'http://127.9.0.3:36279/local/20000.html','2026-03-04T13:01:40.000000+00:00',1,NULL,X'28B52FFD64A504DD110036DD562D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417413B081B402E47A8ADABFF7FDB7FDC89054168094B00500046000AF26C9115B26165645B36DC71DFBAE4AFD2C6E0D53CEB7C3013D90C953F486FBD8DD2191020E9E528FA9195A9D4BE4369E9194AE7EB28184F5B36D70CA5E69A6582061116071820008002BB12100508249241C043E22129B0850B0BB201221DC56947E5400939109FB53E696D1707F9CE10D281AC81A06C0CA4F3B7AD418E22466D2A15941CD8811C184A6F6A9B15253EBF591039D081DE7D0A1ADB921732FC786E880DD81A4C52812C46306CFCAD52CA64C733AC2CF98B2192679DEB6932ACC7253967D4063FC9461B4EB9B31FC1EA72B1367FCB9C5BCF7A9114944E4F783301A9B966C781D25B9BE2DE0D617262BF3B07D551AC4D66D78112B3EBF87B4B9FB1961156A6182AB31D9F9C199A511B0F6EABB7BB659776CC86591709D956BD05AA7C5C206BC6086BA801072222320A5294A2148B012042629484B701120871A0D4AEC25994A6FDEF0CA5007CE1ADE29BB4372ACF4A223F50081E87D120E9330DCF0207D59471294A2DF32B6B838A87922795F4079AB8D54474DE72EC11344E54327C293B868F9076AAC1AECE9CE14A1E030CF8FF2293776BCC905C9891A1E64B3EA99DAC1CFC4EB8A7442014A1C8DC602EFB1F0D930263DAC127DEE113D0BA96D7325D3E62715202167A6E167F7415226C127320544EBAB152D715FE7FE677C840AD93F750E820C362A0B75CD0AC9C06080A8C48495B27ACCB5CDF5B574162F857642A5513B0B98E');
CREATE TABLE receipts (key TEXT PRIMARY KEY, turn INTEGER NOT NULL, digest BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE revisions (
            article TEXT NOT NULL, revision INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (article, revision));
INSERT INTO "revisions" VALUES('f0049751545dc4e2',1,'{"id":"f0049751545dc4e2","site":"gazette","url":"http://127.9.0.3:36279/local/20000.html","title":"Report 0 on the airport glacier ministry library","authors":["Wren Quillfeather"],"published":"2026-03-03T09:30:00","body":"The airport library airport theatre theatre theatre glacier glacier library vineyard market tramway ferry airport was agreed, and the border harvest vaccine tramway library theatre market vaccine border tramway ministry workshop follows.\n\nThe border reservoir lighthouse council quarry stadium harvest reservoir market border council election lighthouse election was agreed, and the tramway festival quarry ministry stadium tramway election border festival ferry tramway council follows.\n\nThe ministry workshop festival vaccine workshop festival market airport stadium orchard theatre stadium quarry workshop was agreed, and the workshop vaccine bridge orchard glacier border ferry workshop border vineyard ministry tunnel follows.\n\nThe library ministry stadium tunnel glacier vaccine election lighthouse lighthouse glacier stadium workshop stadium ferry was agreed, and the tramway airport quarry glacier market harvest ministry bridge vaccine glacier workshop quarry follows.","language":"de","first_seen":"2026-03-04T12:00:00+00:00","fetched":"2026-03-04T12:00:00+00:00","sources":{"title":"page","authors":"page","published":"page","body":"page","language":"page"},"story":"f0049751545dc4e2","rules":"d33afd990bc0"}');
CREATE TABLE sites (name TEXT PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "sites" VALUES('gazette','{"name":"gazette","link_rules":"9d7d0b3d2aa7b388","listings":{"http://127.9.0.3:36279/":{"etag":"\"45ca379e5797eff98ebc7d77099bd2508632ce5a\"","cleared":"2026-03-05T12:00:00+00:00","leads":[{"url":"http://127.9.0.3:36279/category/sport/","role":"section"}],"stories":3,"read":"2026-03-04T12:00:00+00:00"},"http://127.9.0.3:36279/category/sport/":{"rest_until":"2026-03-05T00:00:00+00:00"}},"last_round":{"started":"2026-03-04T12:00:00+00:00","ended":"2026-03-04T12:00:00+00:00","stored":2,"listed":3,"counts":{"listing_link":1,"standing_link":2,"listing_http_404":1,"http_404":1}},"rounds":"1772625600 1772625600 1 2 \n","last_success":"2026-03-04T12:00:00+00:00","schedule":{"next_round":"2026-03-04T12:05:07.172803+00:00","rhythm":{"until":"2026-03-04T12:00:00+00:00","room":3}},"next_recheck":"2026-03-05T12:00:00+00:00","recheck_ages":[3600.0,86400.0],"health":{"looked":"f0049751545dc4e2","body_size":977,"pace":{"first":"2026-03-04T12:00:00+00:00","last":"2026-03-04T12:00:00+00:00","gap":259200}},"repairs":{"settled":"2026-03-04T12:00:00+00:00"},"mining":{"http://127.9.0.3:36279":{"until":"2026-03-11T12:00:00+00:00"}},"learnt_up_to":"f0049751545dc4e2"}');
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
CREATE TRIGGER article_changed AFTER UPDATE ON articles WHEN old.title IS NOT new.title OR old.authors IS NOT new.authors OR old.published IS NOT new.published OR old.modified IS NOT new.modified OR old.topics IS NOT new.topics OR old.summary IS NOT new.summary OR old.body IS NOT new.body OR old.language IS NOT new.language OR old.image IS NOT new.image OR old.canonical_url IS NOT new.canonical_url OR old.paywalled IS NOT new.paywalled OR old.url IS NOT new.url OR old.revision IS NOT new.revision OR old.fetched IS NOT new.fetched OR old.story IS NOT new.story OR old.taken_down IS NOT new.taken_down OR old.reservations IS NOT new.reservations BEGIN DELETE FROM changes WHERE article = old.number; INSERT INTO outdated SELECT number, old.title, old.authors, old.topics, old.body, old.language, old.story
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
