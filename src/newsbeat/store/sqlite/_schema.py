"""The tables, as numbered steps. A step that was released is never edited: salvage knows a column by its position.

A new field of the article or a new kind of keyed record needs no step: its column or table follows its declaration.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from newsbeat._version import __version__
from newsbeat.errors import DamagedStoreError, NewerStoreError, StoreError
from newsbeat.records import ARTICLE_FIELDS, IMPORTED_STORY, Trait
from newsbeat.store._json_records import KINDS, SITES
from newsbeat.store.sqlite._database import Database, as_column

Steps = Mapping[int, tuple[str, ...]]

APPLICATION_ID = 0x4E574254  # "NWBT"

COLLECTED = f"imported IS NOT '{IMPORTED_STORY}'"  # a query must say it in these words to use the index

# The part of format 2 that follows the articles: the sequence of changes, the figures and the search index. Triggers
# keep it, so it is right however an article is written. These lists of columns are those of that format.
_WATCHED = (
    "title authors published modified topics summary body language image canonical_url paywalled "
    "url revision fetched story taken_down reservations"
).split()
_EMPTY = {"title": "", "authors": "[]", "published": "", "topics": "[]", "body": ""}
_FIGURES = ("stories", "paywalled", *_EMPTY)
_ADDED = ", ".join(f"{column} = {column} + excluded.{column}" for column in _FIGURES)


def _counted(row: str, sign: int) -> tuple[str, str]:
    filled = (
        f"(NOT {row}.paywalled AND coalesce({row}.{name}, '') NOT IN ('', '{no}'))" for name, no in _EMPTY.items()
    )
    figures = ", ".join(f"{sign} * {each}" for each in ("1", f"{row}.paywalled", *filled))
    return (
        f"""INSERT INTO figures SELECT {row}.site, substr({row}.first_seen, 1, 10), {figures} WHERE 1
            ON CONFLICT DO UPDATE SET {_ADDED}""",
        f"""INSERT INTO totals SELECT {row}.site, {sign} WHERE 1
            ON CONFLICT DO UPDATE SET articles = articles + excluded.articles""",
    )


_ENTER = "; ".join(("INSERT INTO changes (article) VALUES (new.number)", *_counted("new", 1)))

_UNLIST = "DELETE FROM changes WHERE article = old.number"
_UNCOUNT = "; ".join(_counted("old", -1))
_LEAVE_IN_FORMAT_2 = f"""{_UNLIST};
    INSERT INTO outdated SELECT number, old.title, old.authors, old.topics, old.body, old.language, old.story
            FROM catalog WHERE number = old.number; DELETE FROM catalog WHERE number = old.number; {_UNCOUNT}"""


def _on_change(watched: Sequence[str], leave: str) -> str:
    changed = " OR ".join(f"old.{column} IS NOT new.{column}" for column in watched)
    return f"CREATE TRIGGER article_changed AFTER UPDATE ON articles WHEN {changed} BEGIN {leave}; {_ENTER}; END"


_DERIVED = (
    "CREATE TABLE changes (change INTEGER PRIMARY KEY AUTOINCREMENT, article INTEGER NOT NULL UNIQUE)",
    f"""CREATE TABLE figures (site TEXT, day TEXT, {", ".join(f"{column} INTEGER NOT NULL" for column in _FIGURES)},
            PRIMARY KEY (site, day)) WITHOUT ROWID""",
    "CREATE TABLE totals (site TEXT PRIMARY KEY, articles INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE indexing (identity TEXT NOT NULL, analysis TEXT, reached INTEGER NOT NULL)",
    "INSERT INTO indexing VALUES (lower(hex(randomblob(8))), NULL, 0)",
    """CREATE TABLE catalog (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL, site TEXT NOT NULL, day TEXT NOT NULL,
            moment INTEGER NOT NULL)""",
    "CREATE INDEX catalog_by_time ON catalog (moment, id)",
    "CREATE INDEX catalog_by_site ON catalog (site, moment)",
    """CREATE VIRTUAL TABLE words USING fts5 (
            rest, title, lead, often, tags, content = '', columnsize = 0, tokenize = "ascii tokenchars '_'")""",
    "CREATE TABLE outdated (number INTEGER PRIMARY KEY, title, authors, topics, body, language, story)",
    f"CREATE TRIGGER article_added AFTER INSERT ON articles BEGIN {_ENTER}; END",
    _on_change(_WATCHED, _LEAVE_IN_FORMAT_2),
    f"CREATE TRIGGER article_dropped AFTER DELETE ON articles BEGIN {_LEAVE_IN_FORMAT_2}; END",
)
# Nothing uses these tables of format 2 any more, so they can stay where they are damaged or cannot be written.
_DROP_OLD_INDEX = ("DROP TABLE words", "DROP TABLE catalog", "DROP TABLE outdated")
# Or an index would pass for that of an older backup, which the earlier release has since taken as far by another way.
_STAMP_LAST_CHANGE = "INSERT INTO stamps SELECT seq, random() FROM sqlite_sequence WHERE name = 'changes'"


def _on_site_change(name: str, event: str, site: str) -> str:
    """No row is ever deleted, so the numbers only rise."""
    return f"""CREATE TRIGGER {name} AFTER {event} BEGIN
        INSERT INTO site_changes VALUES ((SELECT coalesce(max(change), 0) + 1 FROM site_changes), {site})
        ON CONFLICT (site) DO UPDATE SET change = excluded.change; END"""


MIGRATIONS: Steps = {
    2: (
        """CREATE TABLE articles (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, url TEXT NOT NULL,
            revision INTEGER NOT NULL, passages BLOB NOT NULL, story TEXT,
            first_seen TEXT NOT NULL, fetched TEXT NOT NULL,
            published TEXT, modified TEXT, language TEXT, paywalled INTEGER NOT NULL, title TEXT,
            authors TEXT NOT NULL, topics TEXT NOT NULL, canonical_url TEXT, image TEXT, sources TEXT NOT NULL,
            summary TEXT, body TEXT, taken_down TEXT, rules TEXT, reservations TEXT NOT NULL DEFAULT '[]')""",
        "CREATE INDEX articles_by_site ON articles (site)",
        """CREATE TABLE pages (
            article TEXT NOT NULL, revision INTEGER NOT NULL, url TEXT NOT NULL, fetched TEXT NOT NULL,
            slimmer INTEGER NOT NULL, entry TEXT, html BLOB NOT NULL, PRIMARY KEY (article, revision))""",
        """CREATE TABLE revisions (
            article TEXT NOT NULL, revision INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (article, revision))""",
        "CREATE TABLE likeness (key INTEGER, article INTEGER, PRIMARY KEY (key, article)) WITHOUT ROWID",
        "CREATE INDEX likeness_by_article ON likeness (article)",
        """CREATE TABLE links (
            id TEXT PRIMARY KEY, site TEXT NOT NULL, url TEXT NOT NULL, found TEXT NOT NULL, position INTEGER NOT NULL,
            state TEXT NOT NULL, reason TEXT, attempts INTEGER NOT NULL, due TEXT, article TEXT,
            public_only INTEGER NOT NULL, entry TEXT, checked REAL, etag TEXT)""",
        "CREATE INDEX links_by_site ON links (site, state, attempts, found DESC, position)",
        "CREATE INDEX links_to_recheck ON links (site, found, checked) WHERE checked IS NOT NULL",
        "CREATE TABLE sites (name TEXT PRIMARY KEY, record TEXT NOT NULL)",
        "CREATE TABLE leases (key TEXT PRIMARY KEY, holder TEXT, until TEXT NOT NULL) WITHOUT ROWID",
        "CREATE INDEX leases_by_holder ON leases (holder) WHERE holder IS NOT NULL",
        """CREATE TABLE messages (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, at TEXT NOT NULL,
            waiting INTEGER NOT NULL, record TEXT NOT NULL)""",
        "CREATE INDEX messages_by_site ON messages (site, at)",
        "CREATE INDEX messages_waiting ON messages (at) WHERE waiting",
        "CREATE TABLE receipts (key TEXT PRIMARY KEY, turn INTEGER NOT NULL, digest BLOB NOT NULL) WITHOUT ROWID",
        "CREATE TABLE workers (id TEXT PRIMARY KEY, record TEXT NOT NULL, sites BLOB NOT NULL)",
        *_DERIVED,
    ),
    # `partial`, `imported`, `links`, `images` and `extractor`; pages with later parts or a feed's text, the links that
    # listings showed, and captures; and a search index in files of its own, which needs the stamps and the drops;
    # and the sequence of changes to sites
    3: (
        "CREATE TABLE stamps (change INTEGER PRIMARY KEY, stamp INTEGER NOT NULL)",
        _STAMP_LAST_CHANGE,
        """CREATE TRIGGER change_made AFTER INSERT ON changes
            BEGIN INSERT INTO stamps VALUES (new.change, random()); END""",
        "CREATE TABLE dropped (change INTEGER PRIMARY KEY, id TEXT NOT NULL)",
        "DROP TRIGGER article_dropped",
        # A drop takes a number from the sequence of changes, and leaves no row there.
        f"""CREATE TRIGGER article_dropped AFTER DELETE ON articles BEGIN {_UNLIST}; {_UNCOUNT};
            INSERT INTO changes (article) VALUES (old.number);
            INSERT INTO dropped SELECT change, old.id FROM changes WHERE article = old.number; {_UNLIST}; END""",
        "CREATE TABLE identity (value TEXT NOT NULL)",
        "INSERT INTO identity SELECT identity FROM indexing",
        "DROP TABLE indexing",
        *_DROP_OLD_INDEX,
        "CREATE TABLE site_changes (change INTEGER PRIMARY KEY, site TEXT NOT NULL UNIQUE)",
        _on_site_change("site_written", "INSERT ON sites", "new.name"),
        _on_site_change("site_forgotten", "DELETE ON sites", "old.name"),
        _on_site_change("site_counted", "INSERT ON totals", "new.site"),
        _on_site_change("site_recounted", "UPDATE ON totals", "new.site"),
        "CREATE INDEX messages_by_time ON messages (at)",
    ),
}


def migrate(database: Database, migrations: Steps = MIGRATIONS) -> None:
    """Brings the store to the latest version, in one transaction. A store that is not ours is left untouched."""
    latest = max(migrations)
    version = _checked_version(database, latest)
    database.use_wal()
    if version == latest and not _additions(database):
        return None
    if not database.refusal:
        with suppress(DamagedStoreError):
            return _take_steps(database, migrations, left_out=())
    # A read-only store is migrated in a new copy each time, and must not seem to have another history each time.
    return _take_steps(database, migrations, left_out=(*_DROP_OLD_INDEX, _STAMP_LAST_CHANGE))


def _take_steps(database: Database, migrations: Steps, left_out: Sequence[str]) -> None:
    with database.changing_format():
        # Read again, under the lock: another process may have been quicker.
        version = _checked_version(database, latest := max(migrations))
        for statement in (each for step in sorted(migrations) if step > version for each in migrations[step]):
            if statement not in left_out:
                database.run(statement)
        for statement in _additions(database):
            database.run(statement)
        database.run(f"PRAGMA application_id = {APPLICATION_ID}")
        database.run(f"PRAGMA user_version = {latest}")


def _additions(database: Database) -> list[str]:
    """The statements that add what is declared and not yet there."""
    return [*_new_tables(database), *_new_columns(database)]


def _new_tables(database: Database) -> Iterator[str]:
    for kind in KINDS:
        if kind is not SITES and not database.run("SELECT 1 FROM sqlite_master WHERE name = ?", [kind.name]):
            yield f"CREATE TABLE {kind.name} (name TEXT PRIMARY KEY, record TEXT NOT NULL)"


def _new_columns(database: Database) -> Iterator[str]:
    added = [each for each in ARTICLE_FIELDS if each.added]
    there = database.run("SELECT name FROM pragma_table_info('articles')") if added else []
    if missing := [each for each in added if (each.name,) not in there]:
        for each in missing:
            ((default,),) = database.run("SELECT quote(?)", [as_column(each.default)])
            affinity = "INTEGER" if each.form in ("integer", "version", "flag") else "TEXT"
            yield f"ALTER TABLE articles ADD COLUMN {each.name} {affinity} DEFAULT {default}"
        yield f"CREATE INDEX IF NOT EXISTS collected_by_site ON articles (site) WHERE {COLLECTED}"
        yield "DROP TRIGGER article_changed"
        watched = (each.name for each in added if Trait.PROVENANCE not in each.traits)
        yield _on_change([*_WATCHED, "site", "first_seen", *watched], f"{_UNLIST}; {_UNCOUNT}")


def _checked_version(database: Database, latest: int) -> int:
    ((owner, version, tables),) = database.run(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    )
    if owner != APPLICATION_ID and (owner or tables):
        raise StoreError(f"{database.path}: this database belongs to another program. Name another store.")
    if version == 1:
        raise StoreError(
            f"{database.path}: this store has format 1, from before the first release, and cannot be read. Open it "
            "once with newsbeat 0.1.0, which upgrades it, or move it away. The store was not changed."
        )
    if version > latest:
        raise NewerStoreError(
            f"{database.path}: a newer release of newsbeat wrote this store (format {version}; newsbeat {__version__} "
            f"reads up to {latest}). Upgrade newsbeat. The store was not changed."
        )
    return int(version)
