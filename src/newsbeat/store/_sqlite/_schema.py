"""The tables, as the list of numbered steps that makes them. A step that was released is never edited."""

from collections.abc import Callable, Mapping

from newsbeat._version import __version__
from newsbeat.errors import NewerStoreError, StoreError
from newsbeat.store._sqlite._database import Database
from newsbeat.store._sqlite._derived_schema import DERIVED
from newsbeat.text.minhash import INDEXED, runs_in, smallest

APPLICATION_ID = 0x4E574254  # "NWBT"

Steps = Mapping[int, tuple[str | Callable[[Database], None], ...]]


def index_bodies(database: Database) -> None:
    query, reached = "SELECT number, body FROM articles WHERE number > ? ORDER BY number LIMIT 500", 0
    while rows := database.run(query, [reached]):
        reached = rows[-1][0]
        keys = ((key, number) for number, body in rows for key in smallest(runs_in(body or ""), INDEXED))
        database.run_for_each("INSERT INTO likeness VALUES (?, ?)", keys)


MIGRATIONS: Steps = {
    1: (
        """CREATE TABLE articles (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, url TEXT NOT NULL,
            revision INTEGER NOT NULL, fingerprint TEXT, passages BLOB NOT NULL, story TEXT,
            first_seen TEXT NOT NULL, fetched TEXT NOT NULL,
            published TEXT, modified TEXT, language TEXT, paywalled INTEGER NOT NULL, title TEXT,
            authors TEXT NOT NULL, topics TEXT NOT NULL, canonical_url TEXT, image TEXT, sources TEXT NOT NULL,
            summary TEXT, body TEXT)""",
        "CREATE INDEX articles_by_site ON articles (site)",
        "CREATE INDEX articles_by_fingerprint ON articles (fingerprint) WHERE fingerprint IS NOT NULL",
        """CREATE TABLE pages (
            article TEXT NOT NULL, revision INTEGER NOT NULL, url TEXT NOT NULL, fetched TEXT NOT NULL,
            slimmer INTEGER NOT NULL, entry TEXT, html BLOB NOT NULL, PRIMARY KEY (article, revision))""",
        """CREATE TABLE links (
            id TEXT PRIMARY KEY, site TEXT NOT NULL, url TEXT NOT NULL, found TEXT NOT NULL, position INTEGER NOT NULL,
            state TEXT NOT NULL, reason TEXT, attempts INTEGER NOT NULL, due TEXT, article TEXT,
            public_only INTEGER NOT NULL, entry TEXT)""",
        "CREATE INDEX links_by_site ON links (site, state, attempts, found DESC, position)",
        "CREATE TABLE sites (name TEXT PRIMARY KEY, record TEXT NOT NULL)",
        "CREATE TABLE leases (key TEXT PRIMARY KEY, holder TEXT, until TEXT NOT NULL) WITHOUT ROWID",
        "CREATE INDEX leases_by_holder ON leases (holder) WHERE holder IS NOT NULL",
    ),
    2: (
        "DROP INDEX articles_by_fingerprint",
        "ALTER TABLE articles DROP COLUMN fingerprint",
        "ALTER TABLE articles ADD COLUMN taken_down TEXT",
        "ALTER TABLE articles ADD COLUMN rules TEXT",
        "ALTER TABLE articles ADD COLUMN reservations TEXT NOT NULL DEFAULT '[]'",
        """CREATE TABLE revisions (
            article TEXT NOT NULL, revision INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (article, revision))""",
        "CREATE TABLE likeness (key INTEGER, article INTEGER, PRIMARY KEY (key, article)) WITHOUT ROWID",
        index_bodies,
        "ALTER TABLE links ADD COLUMN checked REAL",
        "ALTER TABLE links ADD COLUMN etag TEXT",
        "UPDATE links SET checked = 0 WHERE id = article",
        "CREATE INDEX links_to_recheck ON links (site, found, checked) WHERE checked IS NOT NULL",
        """CREATE TABLE messages (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, site TEXT NOT NULL, at TEXT NOT NULL,
            waiting INTEGER NOT NULL, record TEXT NOT NULL)""",
        "CREATE INDEX messages_by_site ON messages (site, at)",
        "CREATE INDEX messages_waiting ON messages (at) WHERE waiting",
        *DERIVED,
        "CREATE INDEX likeness_by_article ON likeness (article)",
        "CREATE TABLE receipts (key TEXT PRIMARY KEY, turn INTEGER NOT NULL, digest BLOB NOT NULL) WITHOUT ROWID",
        "CREATE TABLE workers (id TEXT PRIMARY KEY, record TEXT NOT NULL, sites BLOB NOT NULL)",
    ),
}


def migrate(database: Database, migrations: Steps = MIGRATIONS) -> None:
    """Brings the store to the latest version, in one transaction. A store that is not ours is left untouched."""
    latest = max(migrations)
    version = _checked_version(database, latest)
    database.use_wal()
    if version == latest:
        return
    with database.changing_format():
        # Read again, under the lock: another process may have been quicker.
        for step in range(_checked_version(database, latest) + 1, latest + 1):
            for statement in migrations[step]:
                database.run(statement) if isinstance(statement, str) else statement(database)
        database.run(f"PRAGMA application_id = {APPLICATION_ID}")
        database.run(f"PRAGMA user_version = {latest}")


def _checked_version(database: Database, latest: int) -> int:
    ((owner, version, tables),) = database.run(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    )
    if owner != APPLICATION_ID and (owner or tables):
        raise StoreError(f"{database.path}: this database belongs to another program. Name another store.")
    if version > latest:
        raise NewerStoreError(
            f"{database.path}: a newer release of newsbeat wrote this store (format {version}; newsbeat {__version__} "
            f"reads up to {latest}). Upgrade newsbeat. The store was not changed."
        )
    return int(version)
