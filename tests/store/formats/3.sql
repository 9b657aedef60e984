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
INSERT INTO "articles" VALUES(1,'b0da3a11111ba7d3','gazette','http://127.9.0.3:36369/local/20001.html',1,X'8925978ED402EE000961CF9C72E5EA003CCA8A328664F100F099559128BBFB00','b0da3a11111ba7d3','2026-03-04T12:00:00.000000+00:00','2026-03-04T12:00:00.000000+00:00','2026-03-03T09:30:00',NULL,'de',0,'Report 1 on the election workshop quarry museum','["Wren Quillfeather"]','[]',NULL,NULL,'{"title": "page", "authors": "page", "published": "page", "body": "page", "language": "page"}',NULL,'The stadium theatre stadium museum vineyard stadium tunnel quarry library reservoir airport border bridge ferry was agreed, and the museum bridge theatre market ferry festival reservoir stadium council harvest workshop lighthouse follows.

The ferry market reservoir theatre stadium bridge airport glacier glacier bridge ferry vineyard bridge ferry was agreed, and the festival ministry election workshop council theatre border ferry stadium reservoir museum border follows.

The ministry ferry quarry theatre tunnel vineyard orchard stadium orchard lighthouse vineyard market festival ministry was agreed, and the harvest market tramway airport tunnel airport market festival vineyard stadium quarry stadium follows.

The reservoir workshop bridge reservoir lighthouse reservoir festival glacier festival market stadium reservoir border bridge was agreed, and the bridge glacier festival quarry airport library lighthouse theatre quarry orchard tramway council follows.','2026-03-04T13:01:40.000000+00:00','d33afd990bc0');
INSERT INTO "articles" VALUES(2,'b9d8a5f0aabf104a','gazette','http://127.9.0.3:36369/local/20000.html',2,X'67C78B634CECF100165110F76876EC009BADA76FD413F60065487838D8A8F400','b9d8a5f0aabf104a','2026-03-04T12:00:00.000000+00:00','2026-03-04T13:01:40.000000+00:00','2026-03-03T09:30:00',NULL,'de',0,'Report 0 on the airport tramway museum workshop','["Wren Quillfeather"]','[]',NULL,NULL,'{"title": "page", "authors": "page", "published": "page", "body": "page", "language": "page"}',NULL,'The stadium theatre theatre tramway lighthouse border bridge orchard glacier border quarry workshop harvest market was refused, and the election vineyard library lighthouse lighthouse vaccine border tunnel ferry border ferry harvest follows.

The lighthouse museum theatre airport tunnel library tunnel vaccine stadium glacier tunnel reservoir bridge ferry was agreed, and the tramway vineyard vaccine harvest ferry festival reservoir council tunnel ferry tunnel orchard follows.

The stadium harvest tunnel stadium border tramway quarry library festival stadium lighthouse council quarry library was agreed, and the lighthouse festival harvest orchard reservoir election election tunnel library glacier bridge tramway follows.

The vaccine border vaccine election election tunnel stadium orchard vineyard glacier orchard harvest workshop library was agreed, and the workshop election vineyard tunnel council museum ministry glacier vineyard museum tunnel vineyard follows.',NULL,'d33afd990bc0');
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
INSERT INTO "indexing" VALUES('2b7444a2f028a6ab',NULL,0);
CREATE TABLE leases (key TEXT PRIMARY KEY, holder TEXT, until TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE likeness (key INTEGER, article INTEGER, PRIMARY KEY (key, article)) WITHOUT ROWID;
INSERT INTO "likeness" VALUES(550100,2);
INSERT INTO "likeness" VALUES(621926,1);
INSERT INTO "likeness" VALUES(12128747,2);
INSERT INTO "likeness" VALUES(13518625,1);
INSERT INTO "likeness" VALUES(29221581,2);
INSERT INTO "likeness" VALUES(33345683,2);
INSERT INTO "likeness" VALUES(42046945,1);
INSERT INTO "likeness" VALUES(62381334,2);
INSERT INTO "likeness" VALUES(101995196,1);
INSERT INTO "likeness" VALUES(108241874,1);
INSERT INTO "likeness" VALUES(1041159289,1);
INSERT INTO "likeness" VALUES(1225385199,2);
CREATE TABLE links (
            id TEXT PRIMARY KEY, site TEXT NOT NULL, url TEXT NOT NULL, found TEXT NOT NULL, position INTEGER NOT NULL,
            state TEXT NOT NULL, reason TEXT, attempts INTEGER NOT NULL, due TEXT, article TEXT,
            public_only INTEGER NOT NULL, entry TEXT, checked REAL, etag TEXT);
INSERT INTO "links" VALUES('613701ae45228161','gazette','http://127.9.0.3:36369/local/20002.html','2026-03-04T12:00:00.000000+00:00',1,'waiting','http_404',1,'2026-03-04T13:00:00.000000+00:00',NULL,0,NULL,NULL,NULL);
INSERT INTO "links" VALUES('b0da3a11111ba7d3','gazette','http://127.9.0.3:36369/local/20001.html','2026-03-04T12:00:00.000000+00:00',2,'stored',NULL,0,NULL,'b0da3a11111ba7d3',0,NULL,3700.0,NULL);
INSERT INTO "links" VALUES('b9d8a5f0aabf104a','gazette','http://127.9.0.3:36369/local/20000.html','2026-03-04T12:00:00.000000+00:00',3,'stored',NULL,0,NULL,'b9d8a5f0aabf104a',0,NULL,3700.0,NULL);
CREATE TABLE messages (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, at TEXT NOT NULL,
            waiting INTEGER NOT NULL, record TEXT NOT NULL);
CREATE TABLE outdated (number INTEGER PRIMARY KEY, title, authors, topics, body, language, story);
CREATE TABLE pages (
            article TEXT NOT NULL, revision INTEGER NOT NULL, url TEXT NOT NULL, fetched TEXT NOT NULL,
            slimmer INTEGER NOT NULL, entry TEXT, html BLOB NOT NULL, PRIMARY KEY (article, revision));
INSERT INTO "pages" VALUES('b0da3a11111ba7d3',1,'http://127.9.0.3:36369/local/20001.html','2026-03-04T12:00:00.000000+00:00',1,NULL,X'28B52FFD649B04B51100B6DC552E6049DA1C300C8B8EA2E80868FAD6E4CA182D8958C87652EBD5E07F71C541EC3A940F331484FE1B1A24B6064178094B004D00440013D2358F8DCB87599B08C94016211836F2C1EDE4ED79D6F9602AB2193277A0DE7A3B29240080D20D5AF4232B4B52FB2EA9A56749A12FB4589EB66CAE5952CD354B040C20300C2C38B090020C011C120E19C1142A28C886078518A71D992329E4487CD67AA5B56D1AE43B3F5008B20692F229A0D0DFB607418B18B525C924A5604752B0A4DE926DD6A4F8FC6741E448477AF72334419E3132876075679DEB6932AC9F17CDA88D7C98AFE497B58C247F3144783579A1C38FE77C5819D9D6FE5ED38BF5F95B875BCF3A5DB34B3BE619433149A196F07676251E080C4864AAB966C791D45B1BE3DE0DA18262BF3B0713B4589BCEAE232967D7F168C329374B183EDC71DF3AFE26DA9686D880AD41251F1BC89A2DDB3ADE6165D936790D4C9A3ADBF14A0769A8F1062213C84C5294A490E610148520E40D12C8A0E8A4248532519BFB7F0603A5000C4C90D69A0C35137394C08250C626E294B57DAB0067C46AFBB0FCCFB25E1748233CFDB2818B0C4B062FE135E4CA6E3A8D763A082692B093644A121877EDA924892C0AECC602972A8F1F1A9B20914F80156614BE7F8CE39AC21FEC16BDEB89FE92408ABC4034B81E952AB1F584699A4B0FF51F33B274884404B5D1BA3118C2803B7354B18D7882ADA0F4B7510431292DE990F84BBAAF5BF59DD29DDB2C59C12C9EA0AC5D393B5301F083ACFECD0AC556E3DFCEFE7A0089D02ACCB16C66');
INSERT INTO "pages" VALUES('b9d8a5f0aabf104a',1,'http://127.9.0.3:36369/local/20000.html','2026-03-04T12:00:00.000000+00:00',1,NULL,X'28B52FFD649D04CD1100265D562D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417413B081B402E47A8ADABFF7FDB7FDC89054168094C0050004400AA20CF16592115C86204C346BAE57171D968C32937AFE659E78399C866A8FC417AEB6D94CE8000492F47D18FAC4CA5F61D4A4BCF503A5F47C178DAB2B9662835D72C133488B038C000010014CCAE04440102896410F09078480A6CE1C2826C80484771DA513950420EC467AD4F5ADBC541BE338474206B20281B03E9FC6D6B90A388519B4A05250776200786D29BDA664589CF6F16440E74A0779F420F6EABB7E759E77A9A0CEB678666D446F623585D763CC3CA1A665D24F0576963E462658A619EB19691E42F86483E2E9035636C3BB79E75BA659776CCB34552503A3DE11DA9B966C781D25B9BE2DE0D617262BF3B07D551AC4D66D78112B3EBE8B86F5D5BF516A894D98E4F1632FC786E880DD81A4C1AE627D9FEDED26F95528695916DB9589BBF65326BA8E1062212CC4892921435E9204283944BDB12E8A0A8C4AE4A2D28CEFD3F0305A50276E9A4814D948D029592CE4F29A701829D44682B9886A7B6D79B97097423803E273D170CDC6D968A3054434A8916D7A44B1FEC1180FE3070209032E776A08F8300BBBE9AC495502EE1A76563B2237279284000B00CCDD0F369118F6303B0A34C0C884C83D2F7E8F1F99F439EC54F87ECF29D917929302101A0F37F2BA5A34F934E087E8C6057D2F4138EE1FD2E18F8753939B409BC000865853B82D08442664EAD427D869F019EC065FD66B5C7F9C1DD92BD9E23795445F95205DF449285');
INSERT INTO "pages" VALUES('b9d8a5f0aabf104a',2,'http://127.9.0.3:36369/local/20000.html','2026-03-04T13:01:40.000000+00:00',1,NULL,X'28B52FFD649E04FD1100B6DD572D604BD21C300C1B822070405AB4AD25E53411F927B7ED24A417413B081B402E47A8ADABFF7FDB7FDC89054168094E0051004500A7A00AF26C911552812C46306CA45B1E17978D369C72F36A9E753E98896C86CA1FA4B7DE46E90C0890F47214FDC8CA546ADFA1B4F40CA5F375148CA72D9B6B865273CD324183088B030C100040013DE1CDEC4A401420904806010F8987A4C0162E2CC806887414A71D950325E4407CD6FAA4B55D1CE43B434807B20682B23190CEDFB606398A18B5A95450726007726028BDA96D5694F8FC6641E440077A777FCBE483DBEAED79D6B99E26C37A5C9273466D643F82D565C733ACAC61D645027F9536462E56A618E6196B1949FE6288E4E3025933C6B673EB59A75B7669C73C5B2405A513A9B966C781D25B9BE2DE0D617262BF3B07D551AC4D66D78112B3EBE8B86F5D5BF516A894D98E4FCE0CCDA88D850C3F9E1B6203B6069386F949B6BFB7F45BA5946165645B2ED6266BA8D1062212CC4C92921435E9204283944BDB12E8A0A8C8AECA2D286EFD3F0306A50276E9E2914DE88D1A99D2DC4F505EE3049F3C6F2B9886A7B0D79B9449F45F803EA77A168CDC6C9E0A3050634A990ED7A5490FEC1880FA6170301032EB76A18F830EBBBE34499544CEC64FCB663220327228A000C4CC9AD3F369118E6343B2239A18E84C53A505E3B1FA29879E889F88CC79BE62C4A98213528077EE2F53705434210AEFC713EC24ED7E221A0E7009D5DC9394289FC81C285256B044904DC869A6A9557B66E01960123886DFACF63893B8ABB31779248FAA285FAA0C737C46');
CREATE TABLE revisions (
            article TEXT NOT NULL, revision INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (article, revision));
INSERT INTO "revisions" VALUES('b9d8a5f0aabf104a',1,'{"id":"b9d8a5f0aabf104a","site":"gazette","url":"http://127.9.0.3:36369/local/20000.html","title":"Report 0 on the airport tramway museum workshop","authors":["Wren Quillfeather"],"published":"2026-03-03T09:30:00","body":"The stadium theatre theatre tramway lighthouse border bridge orchard glacier border quarry workshop harvest market was agreed, and the election vineyard library lighthouse lighthouse vaccine border tunnel ferry border ferry harvest follows.\n\nThe lighthouse museum theatre airport tunnel library tunnel vaccine stadium glacier tunnel reservoir bridge ferry was agreed, and the tramway vineyard vaccine harvest ferry festival reservoir council tunnel ferry tunnel orchard follows.\n\nThe stadium harvest tunnel stadium border tramway quarry library festival stadium lighthouse council quarry library was agreed, and the lighthouse festival harvest orchard reservoir election election tunnel library glacier bridge tramway follows.\n\nThe vaccine border vaccine election election tunnel stadium orchard vineyard glacier orchard harvest workshop library was agreed, and the workshop election vineyard tunnel council museum ministry glacier vineyard museum tunnel vineyard follows.","language":"de","first_seen":"2026-03-04T12:00:00+00:00","fetched":"2026-03-04T12:00:00+00:00","sources":{"title":"page","authors":"page","published":"page","body":"page","language":"page"},"story":"b9d8a5f0aabf104a","rules":"d33afd990bc0"}');
CREATE TABLE sites (name TEXT PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "sites" VALUES('gazette','{"name":"gazette","link_rules":"3e1d13f4d1d5ba41","listings":{"http://127.9.0.3:36369/":{"etag":"\"3d5a765cc82bccf9d6a9c61a088a8a74d5c240a0\"","cleared":"2026-03-05T12:00:00+00:00","leads":[{"url":"http://127.9.0.3:36369/category/sport/","role":"section"}],"stories":3,"read":"2026-03-04T12:00:00+00:00"},"http://127.9.0.3:36369/category/sport/":{"rest_until":"2026-03-05T00:00:00+00:00"}},"last_round":{"started":"2026-03-04T12:00:00+00:00","ended":"2026-03-04T12:00:00+00:00","stored":2,"listed":3,"counts":{"listing_link":1,"standing_link":2,"listing_http_404":1,"http_404":1}},"last_success":"2026-03-04T12:00:00+00:00","schedule":{"next_round":"2026-03-04T12:05:07.172803+00:00","rhythm":{"until":"2026-03-04T12:00:00+00:00","room":3}},"next_recheck":"2026-03-05T12:00:00+00:00","recheck_ages":[3600.0,86400.0],"health":{"looked":"b9d8a5f0aabf104a","body_size":972,"pace":{"first":"2026-03-04T12:00:00+00:00","last":"2026-03-04T12:00:00+00:00","gap":259200}},"repairs":{"settled":"2026-03-04T12:00:00+00:00"},"learnt_up_to":"b9d8a5f0aabf104a"}');
CREATE TABLE totals (site TEXT PRIMARY KEY, articles INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "totals" VALUES('gazette',2);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('changes',4);
CREATE VIRTUAL TABLE words USING fts5 (
            rest, title, lead, often, tags, content = '', columnsize = 0, tokenize = "ascii tokenchars '_'");
COMMIT;
CREATE INDEX likeness_by_article ON likeness (article);
CREATE TABLE receipts (key TEXT PRIMARY KEY, turn INTEGER NOT NULL, digest BLOB NOT NULL) WITHOUT ROWID;
