PRAGMA application_id = 1314341460;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE articles (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, url TEXT NOT NULL,
            revision INTEGER NOT NULL, passages BLOB NOT NULL, story TEXT,
            first_seen TEXT NOT NULL, fetched TEXT NOT NULL,
            published TEXT, modified TEXT, language TEXT, paywalled INTEGER NOT NULL, title TEXT,
            authors TEXT NOT NULL, topics TEXT NOT NULL, canonical_url TEXT, image TEXT, sources TEXT NOT NULL,
            summary TEXT, body TEXT, taken_down TEXT, rules TEXT, reservations TEXT NOT NULL DEFAULT '[]');
INSERT INTO "articles" VALUES(1,'ca613e78af0d687c','gazette','http://127.9.0.3:48981/local/20001.html',1,X'EA58E9EEB437FC00289A5A39CBA7ED0056AB717E708EF9008DCFD5BC6E0BF400','ca613e78af0d687c','2026-03-04T12:00:00.000000+00:00','2026-03-04T12:00:00.000000+00:00','2026-03-03T09:30:00',NULL,'de',0,'Report 1 on the harvest lighthouse vineyard glacier','["Wren Quillfeather"]','[]',NULL,NULL,'{"title": "page", "authors": "page", "published": "page", "body": "page", "language": "page"}',NULL,'The museum glacier airport lighthouse lighthouse border stadium ferry workshop election quarry festival bridge tunnel was agreed, and the orchard harvest library library lighthouse workshop vineyard vineyard reservoir festival library election follows.

The tramway stadium library airport ministry election market vaccine stadium tunnel ferry glacier border workshop was agreed, and the council border theatre library ministry harvest quarry workshop quarry bridge vineyard orchard follows.

The vineyard market lighthouse council lighthouse market tramway election bridge glacier quarry orchard stadium election was agreed, and the theatre tramway tramway council library airport reservoir market ministry reservoir election border follows.

The border workshop airport airport border ferry tunnel vaccine ministry harvest theatre election tramway theatre was agreed, and the orchard theatre election tunnel ministry lighthouse theatre lighthouse quarry bridge glacier ministry follows.','2026-03-04T13:01:40.000000+00:00','d33afd990bc0','[]');
INSERT INTO "articles" VALUES(2,'19d1bf42820cc3ad','gazette','http://127.9.0.3:48981/local/20000.html',2,X'FC42E9AD5C46F400E61C39BE478FED00ED624FC00302FB00F6D06B241B60F700','19d1bf42820cc3ad','2026-03-04T12:00:00.000000+00:00','2026-03-04T13:01:40.000000+00:00','2026-03-03T09:30:00',NULL,'de',0,'Report 0 on the harvest library bridge reservoir','["Wren Quillfeather"]','[]',NULL,NULL,'{"title": "page", "authors": "page", "published": "page", "body": "page", "language": "page"}',NULL,'The ferry ferry festival orchard election theatre vineyard vineyard theatre vaccine reservoir border election stadium was refused, and the market airport orchard lighthouse museum airport airport library quarry election library library follows.

The museum theatre ministry stadium harvest stadium stadium glacier bridge tramway airport market reservoir glacier was agreed, and the museum theatre ferry lighthouse quarry bridge orchard council tunnel glacier tramway orchard follows.

The lighthouse vineyard reservoir vaccine ministry bridge theatre reservoir festival harvest quarry vineyard library harvest was agreed, and the council glacier border glacier vineyard election council harvest library stadium vaccine vineyard follows.

The festival market workshop theatre lighthouse ministry festival vaccine glacier orchard tunnel stadium tramway festival was agreed, and the harvest orchard council ministry orchard festival election vaccine museum glacier orchard border follows.',NULL,'d33afd990bc0','[]');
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
INSERT INTO "indexing" VALUES('f6cca7b58d18858a',NULL,0);
CREATE TABLE leases (key TEXT PRIMARY KEY, holder TEXT, until TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE likeness (key INTEGER, article INTEGER, PRIMARY KEY (key, article)) WITHOUT ROWID;
INSERT INTO "likeness" VALUES(35458539,1);
INSERT INTO "likeness" VALUES(80400359,1);
INSERT INTO "likeness" VALUES(85555279,1);
INSERT INTO "likeness" VALUES(139307368,1);
INSERT INTO "likeness" VALUES(182669755,1);
INSERT INTO "likeness" VALUES(1041159289,1);
INSERT INTO "likeness" VALUES(4102406,2);
INSERT INTO "likeness" VALUES(5315763,2);
INSERT INTO "likeness" VALUES(21138554,2);
INSERT INTO "likeness" VALUES(79785799,2);
INSERT INTO "likeness" VALUES(86021067,2);
INSERT INTO "likeness" VALUES(106213989,2);
INSERT INTO "likeness" VALUES(1225385199,2);
CREATE TABLE links (
            id TEXT PRIMARY KEY, site TEXT NOT NULL, url TEXT NOT NULL, found TEXT NOT NULL, position INTEGER NOT NULL,
            state TEXT NOT NULL, reason TEXT, attempts INTEGER NOT NULL, due TEXT, article TEXT,
            public_only INTEGER NOT NULL, entry TEXT, checked REAL, etag TEXT);
INSERT INTO "links" VALUES('bd9f5e0f7e368dd3','gazette','http://127.9.0.3:48981/local/20002.html','2026-03-04T12:00:00.000000+00:00',1,'waiting','http_404',1,'2026-03-04T13:00:00.000000+00:00',NULL,0,NULL,NULL,NULL);
INSERT INTO "links" VALUES('ca613e78af0d687c','gazette','http://127.9.0.3:48981/local/20001.html','2026-03-04T12:00:00.000000+00:00',2,'stored',NULL,0,NULL,'ca613e78af0d687c',0,NULL,3700.0,NULL);
INSERT INTO "links" VALUES('19d1bf42820cc3ad','gazette','http://127.9.0.3:48981/local/20000.html','2026-03-04T12:00:00.000000+00:00',3,'stored',NULL,0,NULL,'19d1bf42820cc3ad',0,NULL,3700.0,NULL);
CREATE TABLE messages (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, at TEXT NOT NULL,
            waiting INTEGER NOT NULL, record TEXT NOT NULL);
CREATE TABLE outdated (number INTEGER PRIMARY KEY, title, authors, topics, body, language, story);
CREATE TABLE pages (
            article TEXT NOT NULL, revision INTEGER NOT NULL, url TEXT NOT NULL, fetched TEXT NOT NULL,
            slimmer INTEGER NOT NULL, entry TEXT, html BLOB NOT NULL, PRIMARY KEY (article, revision));
INSERT INTO "pages" VALUES('ca613e78af0d687c',1,'http://127.9.0.3:48981/local/20001.html','2026-03-04T12:00:00.000000+00:00',1,NULL,X'28B52FFD64B504CD1100561D572D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417C15B001B816447A8ADABFF5BDB7FDC89054168094B0050004800C95FA58D918BB5F95B261F17C89A31B665C733AC2CCF3A1F4C453643E50FD25B6FA3740604487A398B7E64652AB5EF505A7A86D2F93A0BC6D396CD3543A9B96699A0410488030C10004001896410E09070480A6CE1C2826C78484771DA513950420EC467AD4F5ADBC541BE338474206B20281B03E9FC6D6B90B388519B4A0525053B9082A1F4A6B65951E2F39B0591031DE8DDA7A00AF20C222B0479D6B99E26C3FA99A119B591EDEF2D9D67AC65249B32DBF14936CCBA48C807B7D5DB53812C46306C64C3FC24DDB24B3B267F314478D52D8F8BCB3388A4A0747AC29BD99578284020A9B966C781D25B9BE2DE0D617262BF3B07D559AC4D66D78112B3EB38B79E755BF516A8FE562965B21FC1EA3AEE5BD768C32977436CC0D660C20B197E3C37AC8C2C56A618066AA8F106222232525092A492E920426390731E0312C880A89C3ED32429CEFD7F031965007BE998C54E40CDC4E7129C3F029B1AC75D8BB5272DFE74632C7834E5997FE444D65D8F29096B9267B7B7B330A2D3F72F1236D4819C1AFAEF3E8815439C2B0949258AFD9FBC3BFBB5B4C6D3B722761F4D17C0B28E42D6909C0C3BB3A7E6CEB338E1D7F0D3174806919D9010A0C7170AE43ADFC82AA4E19125CE35A2087BE07774AD32B0BC18F85309A7F3096EC5246387CB30610759676C5AB69F12CA09905A94CB59A002DE1F0CF2E7A64E48D5F91182F17A81F9AC2A1A5B9AA7');
INSERT INTO "pages" VALUES('19d1bf42820cc3ad',1,'http://127.9.0.3:48981/local/20000.html','2026-03-04T12:00:00.000000+00:00',1,NULL,X'28B52FFD64AB04DD1100865C552D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417413B081B402E47A8ADABFF7FDB7FDC890541680948004C004600BC90E1C7739EB196916C5819D9961DCFB0B23CEB7C3013D90C953F486FBD8DD2191020E9E528FA9195A9D4BE4369E9194AE7EB28184F5B36D70CA5E69A65820611160718200080028987A4C0162E2CC806887414A71D950325E4407CD6FAA4B55D1CE43B434807B20682B23190CEDFB606398A18B5A95450726007726028BDA96D5694F8FC6641E440077AF729A8823C5B64850CAC19631BAF663F82D5E5D364583F3334A336D22DBBB4237F3144DE2AA58BB5F95B26CFADDBEAEDB9589962984D99EDD8303FC9B34552503A3DE1CDEC4A401420904806010F01A9B966C781D25B9BE2DE0D617262BF3B07D551AC4D66D78112B3EB50208B110C1BEDEF2D9D6DD55BA06AB4E1949BBF4A1BA3E18EFBD635C4066C0D260DB32E12DCF2B8B87C5C606CA8D106222232931424499236032042639083BC0112E88078D436749282D266FF3B12650076D2C9514EE8CD74CA925E00652225023336298C61269F8B1C61736C928640BC03647C1AE106272A3B38161E4C8661CEAFE6BD820275CF7076022598A30A9B1E4C5869ACA1942F0068B83DC2702CA30CB4906F6532F7E1D0C7915616BBF1E4EE44AD11B2E46AB02EA0D5CD3F8A141D40EFCB335B789D2B3ADC0891EE182E63DB2B13D78AEFBBDEC3B773490178CFD87CB3FC20AA8BC44EC5401D2CA0287533333849858C54CEB77C9E99FF07202A48812ABD453124732EBD354841E2A355D345CB84');
INSERT INTO "pages" VALUES('19d1bf42820cc3ad',2,'http://127.9.0.3:48981/local/20000.html','2026-03-04T13:01:40.000000+00:00',1,NULL,X'28B52FFD64AC04051200165D562C704BD206FC7FAEAA8ABF934F44D2D2D3CA6D396D422925FD8B2210EB7CA2400EFF87596B1BAD1D76D0FFF0024A005000460059219DDFE20BD77393C57E64E3EA07773EDCC595E5B24FF73291EF4FD90769FBF9513A0302201F8FE217BA3295FADB505ABA0CA5B3EB2812A79DDD9EA1D4ED59266810617180010200280412C920E021F19014DCC28505D900918ED2F4A162A07418C897BD2ED2CDD141BA7508E93CC61C281B03E9ACE36E8EA380505BA582920333900343695BF1BBA2E4EBDBAC7718C840FBBF1454412E5B0430B65C181F7B96703B6BFE46B8B6749A0C6B6144D6132A932DF2D287BECBDFE158295DAECD3A5E72FD955F6D6F2E57A6FC65EBC20F1BF74572D92229289D9FB0BFF04A401408A9DB33C340695F5B69FBFF1E72E0BB6DEDA9A3589C0B2F03A58597A13C0623FC31BDCEC5CF66E5E253EB892654A651A6A9BF2F2BEDA4F187ECB83540E6753FA471D728A1C50D6CA8D106222232931424499236032042639083BC0112E88078D436749A82D2D6FF3313650076D2C9614EE8CD74CE922E0064622002363614CAF0268F534E61773C094620B403642C8DE44627946DB8177626F3714EADD65E4D8166EF703B01659853059B1E4C383596A195AF0078C81EC1102CA30C5C086B6172F7E790C8B1561BFB78BE7746AD9159726AD02EA615E6B78B441CD8C5BECE32C377DED7617B88B8D3F0197BB3A47857AC5F7F109F9D4B00E285C6E69BE5847C6DA43F1B3375E085A2D4CDCCE02415325239DFF27966FE1F80A82005AAF416C590CCB9F4D62005898F560164BDE86D');
CREATE TABLE receipts (key TEXT PRIMARY KEY, turn INTEGER NOT NULL, digest BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE revisions (
            article TEXT NOT NULL, revision INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (article, revision));
INSERT INTO "revisions" VALUES('19d1bf42820cc3ad',1,'{"id":"19d1bf42820cc3ad","site":"gazette","url":"http://127.9.0.3:48981/local/20000.html","title":"Report 0 on the harvest library bridge reservoir","authors":["Wren Quillfeather"],"published":"2026-03-03T09:30:00","body":"The ferry ferry festival orchard election theatre vineyard vineyard theatre vaccine reservoir border election stadium was agreed, and the market airport orchard lighthouse museum airport airport library quarry election library library follows.\n\nThe museum theatre ministry stadium harvest stadium stadium glacier bridge tramway airport market reservoir glacier was agreed, and the museum theatre ferry lighthouse quarry bridge orchard council tunnel glacier tramway orchard follows.\n\nThe lighthouse vineyard reservoir vaccine ministry bridge theatre reservoir festival harvest quarry vineyard library harvest was agreed, and the council glacier border glacier vineyard election council harvest library stadium vaccine vineyard follows.\n\nThe festival market workshop theatre lighthouse ministry festival vaccine glacier orchard tunnel stadium tramway festival was agreed, and the harvest orchard council ministry orchard festival election vaccine museum glacier orchard border follows.","language":"de","first_seen":"2026-03-04T12:00:00+00:00","fetched":"2026-03-04T12:00:00+00:00","sources":{"title":"page","authors":"page","published":"page","body":"page","language":"page"},"story":"19d1bf42820cc3ad","rules":"d33afd990bc0"}');
CREATE TABLE sites (name TEXT PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "sites" VALUES('gazette','{"name":"gazette","link_rules":"1e081dd5d88fbcea","listings":{"http://127.9.0.3:48981/":{"etag":"\"654cd3acc807ffb18058012633653b4545b61d2c\"","cleared":"2026-03-05T12:00:00+00:00","leads":[{"url":"http://127.9.0.3:48981/category/sport/","role":"section"}],"stories":3,"read":"2026-03-04T12:00:00+00:00"},"http://127.9.0.3:48981/category/sport/":{"rest_until":"2026-03-05T00:00:00+00:00"}},"last_round":{"started":"2026-03-04T12:00:00+00:00","ended":"2026-03-04T12:00:00+00:00","stored":2,"listed":3,"counts":{"listing_link":1,"standing_link":2,"listing_http_404":1,"http_404":1}},"rounds":"1772625600 1772625600 1 2 \n","last_success":"2026-03-04T12:00:00+00:00","schedule":{"next_round":"2026-03-04T12:05:07.172803+00:00","rhythm":{"until":"2026-03-04T12:00:00+00:00","room":3}},"next_recheck":"2026-03-05T12:00:00+00:00","recheck_ages":[3600.0,86400.0],"health":{"looked":"19d1bf42820cc3ad","body_size":988,"pace":{"first":"2026-03-04T12:00:00+00:00","last":"2026-03-04T12:00:00+00:00","gap":259200}},"repairs":{"settled":"2026-03-04T12:00:00+00:00"},"mining":{"http://127.9.0.3:48981":{"until":"2026-03-11T12:00:00+00:00"}},"learnt_up_to":"19d1bf42820cc3ad"}');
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
