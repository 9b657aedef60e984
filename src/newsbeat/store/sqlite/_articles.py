"""Articles with their revisions and pages: how they are written, read, followed and pruned."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import nullcontext
from datetime import datetime
from typing import Any

import msgspec

from newsbeat.records import ARTICLE_FIELDS, Article, Form, Page
from newsbeat.store._interface import MOST_FOR_A_KEY
from newsbeat.store._json_records import T, from_json, to_json
from newsbeat.store._page_packing import PagePacker, unpacked
from newsbeat.store.records._articles import PRUNED, Fingerprint, LinkRecord
from newsbeat.store.sqlite._database import Database, as_column, as_text, as_time, as_written
from newsbeat.store.sqlite._schema import COLLECTED
from newsbeat.store.sqlite._tables import SqliteLinks, entry_from, entry_text
from newsbeat.store.sqlite._tolerant_reader import TolerantReader

_COLUMNS = tuple(each.name for each in ARTICLE_FIELDS)
_REWRITTEN = tuple(each.name for each in ARTICLE_FIELDS if each.rewritten)


def _from_json(text: str) -> object:
    try:
        return msgspec.json.decode(text)  # ten times as fast
    except (msgspec.DecodeError, UnicodeError):  # it takes no lone surrogate
        return json.loads(text)


_DECODERS: dict[Form, Callable[[Any], object]] = {
    "list": _from_json,
    "map": _from_json,
    "objects": _from_json,
    "time": as_time,
    "flag": bool,
}
_ENCODED = {each.name: _DECODERS[each.form] for each in ARTICLE_FIELDS if each.form in _DECODERS}
ARTICLE_COLUMNS = ", ".join(_COLUMNS)
PAGE_COLUMNS = "article, url, html, fetched, slimmer, entry"
_ON_SITES = "site IN (SELECT value FROM json_each(?))"
_INSERT = f"INSERT INTO articles ({', '.join(_COLUMNS)}, passages) VALUES ({'?, ' * len(_COLUMNS)}?)"
_REPLACE, _UPDATE = (
    f"UPDATE articles SET {' = ?, '.join(columns)} = ?, passages = ? WHERE id = ? AND revision = ? RETURNING number"
    for columns in (_COLUMNS, _REWRITTEN)
)
_ALIKE = f"""
    SELECT id, site FROM articles JOIN (
        SELECT found.article, count(*) AS shared FROM json_each(?) AS sought CROSS JOIN likeness AS found
        WHERE found.key = sought.value AND found.article > coalesce((
            SELECT article FROM likeness WHERE key = sought.value ORDER BY article DESC LIMIT 1 OFFSET {MOST_FOR_A_KEY}
        ), 0)
        GROUP BY found.article
    ) ON number = article ORDER BY shared DESC, number"""
_BATCH = 200  # rows read at a time; a long read would keep the log from being folded into the file
_CHANGES = "SELECT change, article FROM changes WHERE change > ? AND change <= ? ORDER BY change LIMIT ?"
_AMONG = "IN (SELECT value FROM json_each(?))"


class SqliteArticles:
    def __init__(self, database: Database, links: SqliteLinks) -> None:
        self._database, self._links = database, links
        self._packer = PagePacker()
        self.rows = TolerantReader(
            database, "articles", ARTICLE_COLUMNS, "article", lambda row: self._shown(article_from(row))
        )
        self.pages = TolerantReader(database, "pages", PAGE_COLUMNS, "the page of article", page_from)
        self._passages = TolerantReader(
            database, "articles", "id, passages", "article", lambda row: (row[0], row[1] + b"")
        )
        self._earlier = TolerantReader(
            database,
            "revisions",
            "article, record",
            "a revision of article",
            lambda row: self._shown(from_json(Article, row[1])),
        )

    def add(self, article: Article, page: Page | None, fingerprint: Fingerprint, links: Sequence[LinkRecord]) -> bool:
        database, packed = self._database, self._packer.pack(page) if page else None
        with database.transaction():
            if fresh := not database.run("SELECT 1 FROM articles WHERE id = ?", [article.id]):
                self._put_page(article, page, packed)
                database.run(_INSERT, [*_row(article, _COLUMNS), fingerprint.passages])
                self._index(database.run("SELECT last_insert_rowid()"), fingerprint)  # RETURNING makes a table
            self._links.update(links)
        return fresh

    def revise(self, article: Article, page: Page | None, fingerprint: Fingerprint) -> None:
        database, packed = self._database, self._packer.pack(page) if page else None
        with database.transaction():
            if (old := self.get(article.id or "")) is None or old.revision > article.revision:
                return
            self._put_page(article, page, packed)
            if old.revision < article.revision:
                database.run("REPLACE INTO revisions VALUES (?, ?, ?)", (old.id, old.revision, to_json(old)))
            values = [*_row(article, _COLUMNS), fingerprint.passages, old.id, old.revision]
            self._index(database.run(_REPLACE, values), fingerprint)

    def update(self, articles: Sequence[tuple[Article, Fingerprint]]) -> None:
        database = self._database
        with database.transaction() if articles else nullcontext():
            for article, fingerprint in articles:
                which = (article.id, article.revision)
                if numbers := database.run(_UPDATE, [*_row(article, _REWRITTEN), fingerprint.passages, *which]):
                    self._index(numbers, fingerprint)
                else:
                    query = "UPDATE revisions SET record = ? WHERE article = ? AND revision = ?"
                    database.run(query, (to_json(article), *which))

    def put_earlier(self, article: Article, page: Page | None) -> None:
        database, which = self._database, (article.id, article.revision)
        with database.transaction():
            database.run("DELETE FROM pages WHERE article = ? AND revision = ?", which)
            self._put_page(article, page, self._packer.pack(page) if page else None)
            database.run("REPLACE INTO revisions VALUES (?, ?, ?)", (*which, to_json(article)))

    def mark_taken_down(self, article_id: str, since: datetime | None) -> None:
        self._database.run("UPDATE articles SET taken_down = ? WHERE id = ?", (as_text(since), article_id))

    def set_url(self, article_id: str, url: str) -> None:
        self._database.run("UPDATE articles SET url = ?, taken_down = NULL WHERE id = ?", (url, article_id))

    def set_reservations(self, article_id: str, reservations: list[str]) -> None:
        self._database.run("UPDATE articles SET reservations = ? WHERE id = ?", (json.dumps(reservations), article_id))

    def earlier(self, article_id: str) -> list[Article]:
        return self._earlier.records("WHERE article = ? ORDER BY revision", [article_id])

    def get(self, article_id: str) -> Article | None:
        return next(iter(self.rows.records("WHERE id = ?", [article_id])), None)

    def ids_beginning(self, prefix: str, limit: int) -> list[str]:
        query = "SELECT id FROM articles WHERE id >= ? AND id < ? ORDER BY id LIMIT ?"
        return [row[0] for row in self._database.run(query, (prefix, prefix + "~", limit))]

    def alike(self, keys: Collection[int]) -> list[tuple[str, str]]:
        return self._database.run(_ALIKE, [json.dumps(list(keys))])

    def page(self, article_id: str, revision: int) -> Page | None:
        page = next(iter(self.pages.records("WHERE article = ? AND revision = ?", (article_id, revision))), None)
        if page and (masking := self._database.masking) and (article := self.get(article_id)):
            return masking.page(page, article.site or "")
        return page

    def put_page(self, article: Article, page: Page) -> None:
        self._put_page(article, page, self._packer.pack(page))

    def each(self, site: str | None = None) -> Iterator[Article]:
        reached = 0
        while rows := self.arrived(reached, () if site is None else [site], _BATCH):
            reached = rows[-1][0]
            yield from (article for _, article in rows)

    def arrived(self, after: int, sites: Collection[str], limit: int) -> list[tuple[int, Article]]:
        condition, values = (_ON_SITES, [json.dumps(list(sites))]) if sites else ("1", [])
        condition, values = ("site = ?", list(sites)) if len(sites) == 1 else (condition, values)
        while rows := self.rows.after(after, limit, condition, values):
            if sound := [(number, article) for number, article in rows if article]:
                return sound
            after = rows[-1][0]
        return []

    def latest(self, site: str, *, with_imported: bool = False) -> Iterator[Article]:
        return _backwards(self.rows, site, with_imported)

    def passages(self, site: str, *, with_imported: bool = False) -> Iterator[tuple[str, bytes]]:
        return _backwards(self._passages, site, with_imported)

    def count(self, sites: Collection[str] | None = None) -> dict[str, int]:
        condition, values = ("1", []) if sites is None else (_ON_SITES, [json.dumps(list(sites))])
        return dict(self._database.run(f"SELECT site, articles FROM totals WHERE articles AND {condition}", values))

    def total(self) -> int:
        return int(self._database.run("SELECT total(articles) FROM totals")[0][0])

    def sites(self) -> set[str]:
        return {site for (site,) in self._database.run("SELECT site FROM totals WHERE articles")}

    def _shown(self, article: Article) -> Article:
        return masking.article(article) if (masking := self._database.masking) else article

    def _put_page(self, article: Article, page: Page | None, packed: bytes | None) -> None:
        if page is None:
            return
        facts = (page.url, as_text(page.fetched), page.slimmer, entry_text(page.entry), packed)
        self._database.run("REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?)", (article.id, article.revision, *facts))

    def _index(self, numbers: list[tuple[int]], fingerprint: Fingerprint) -> None:
        """The keys of an earlier text stay: a copy of that text is the same story still."""
        rows = [(key, number) for (number,) in numbers for key in fingerprint.keys]
        self._database.run_for_each("INSERT OR IGNORE INTO likeness VALUES (?, ?)", rows)


def _backwards(reader: TolerantReader[T], site: str, with_imported: bool) -> Iterator[T]:
    reached, limit = 2**62, 1  # most rounds need to see only the last
    which = "WHERE site = ?" if with_imported else f"INDEXED BY collected_by_site WHERE {COLLECTED} AND site = ?"
    while rows := reader.rows(f"{which} AND number < ? ORDER BY number DESC LIMIT ?", (site, reached, limit)):
        reached, limit = rows[-1][0], min(limit * 8, _BATCH)
        yield from (record for _, record in rows if record is not None)


def page_from(row: Sequence[Any]) -> Page:
    _, url, packed, fetched, slimmer, entry = row
    return unpacked(Page(as_written([url])[0], packed, datetime.fromisoformat(fetched), slimmer, entry_from(entry)))


def _row(article: Article, columns: tuple[str, ...]) -> list[object]:
    return [as_column(getattr(article, column)) for column in columns]


def article_from(row: Sequence[Any], columns: Sequence[str] = _COLUMNS) -> Article:
    values = dict(zip(columns, as_written(row), strict=False))
    for column, decode in _ENCODED.items():
        if column in values:
            values[column] = decode(values[column])
    return Article(**values)


class SqliteChanges:
    """There is one writer at a time, so changes are committed in the order of their numbers."""

    def __init__(self, database: Database, articles: SqliteArticles) -> None:
        self._database, self._articles = database, articles

    def identity(self) -> str:
        return str(self._database.run("SELECT value FROM identity")[0][0])

    def head(self) -> int:
        return int(self._database.run("SELECT total(seq) FROM sqlite_sequence WHERE name = 'changes'")[0][0])

    def changed(self, after: int, until: int, limit: int) -> list[tuple[int, int, Article | None]]:
        """The number of each change, that of its article, and the article unless it is damaged or just dropped."""
        changes = self._database.run(_CHANGES, (after, until, limit))
        found = dict(self._articles.rows.among([number for _, number in changes]))
        return [(change, number, found.get(number)) for change, number in changes]

    def between(self, after: int, until: int) -> Iterator[Article]:
        while rows := self.changed(after, until, _BATCH):
            after = rows[-1][0]
            yield from (article for _, _, article in rows if article)

    def arrived(self, after: int, sites: Collection[str], limit: int) -> list[tuple[int, Article]]:
        return self._articles.arrived(after, sites, limit)

    def latest(self, before: int, sites: Collection[str], limit: int) -> list[tuple[int, Article | None]]:
        condition, values = (f"site {_AMONG}", [json.dumps(list(sites))]) if sites else ("1", [])
        numbers = f"SELECT rowid FROM articles WHERE rowid < ? AND {condition} ORDER BY rowid DESC LIMIT ?"
        return self._articles.rows.rows(f"WHERE rowid IN ({numbers}) ORDER BY rowid DESC", [before, *values, limit])

    def load(self, ids: Collection[str]) -> dict[str, Article]:
        found = self._articles.rows.records(f"WHERE id {_AMONG}", [json.dumps(list(ids))])
        return {article.id or "": article for article in found}

    def numbered(self, numbers: Collection[int]) -> dict[int, Article]:
        return {number: article for number, article in self._articles.rows.among(list(numbers)) if article}

    def last_arrival(self) -> int:
        return int(self._database.run("SELECT max(article) FROM changes")[0][0] or 0)


class SqlitePruning:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count_pages(self, ids: Collection[str]) -> dict[str, int]:
        query = f"SELECT article, count(*) FROM pages WHERE article {_AMONG} GROUP BY article"
        return dict(self._database.run(query, [json.dumps(list(ids))]))

    def spare(self) -> int:
        return self._bytes("freelist_count")

    def shrink(self) -> int:
        before = self._bytes("page_count")
        self._database.run_long("VACUUM")
        self._database.run("PRAGMA wal_checkpoint(TRUNCATE)")
        return max(before - self._bytes("page_count"), 0)

    def drop_pages(self, ids: Collection[str]) -> int:
        return len(self._database.run(f"DELETE FROM pages WHERE article {_AMONG} RETURNING 1", [json.dumps(list(ids))]))

    def drop_articles(self, ids: Collection[str]) -> int:

        database, which = self._database, [json.dumps(list(ids))]
        with database.transaction():
            numbers = [
                row[0] for row in database.run(f"DELETE FROM articles WHERE id {_AMONG} RETURNING number", which)
            ]
            database.run(f"UPDATE links SET checked = NULL WHERE checked IS NOT NULL AND article {_AMONG}", which)
            database.run(f"UPDATE links SET reason = ? WHERE state = 'stored' AND id {_AMONG}", [PRUNED, *which])
            database.run(f"DELETE FROM likeness WHERE article {_AMONG}", [json.dumps(numbers)])
            database.run(f"DELETE FROM revisions WHERE article {_AMONG}", which)
            self.drop_pages(ids)
        return len(numbers)

    def _bytes(self, pages: str) -> int:
        return int(self._database.run(f"SELECT {pages} * page_size FROM pragma_{pages}, pragma_page_size")[0][0])
