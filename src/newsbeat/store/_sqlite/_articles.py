import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import fields
from datetime import datetime
from typing import Any

import zstandard

from newsbeat.records import EXTRACTED, Article, Page
from newsbeat.store._codec import from_json, to_json
from newsbeat.store._damage import unpacked
from newsbeat.store._interface import MOST_FOR_A_KEY
from newsbeat.store._records import Fingerprint, LinkRecord
from newsbeat.store._sqlite._database import Database, as_text, as_time, as_written
from newsbeat.store._sqlite._links import SqliteLinks, entry_from, entry_text
from newsbeat.store._sqlite._sifting import T, TolerantReader

_COLUMNS = tuple(field.name for field in fields(Article))
_AS_JSON = ("authors", "topics", "sources", "reservations")
_AS_TIME = ("first_seen", "fetched", "taken_down")
_DERIVED = (*EXTRACTED, "url", "sources", "rules", "story")
ARTICLE_COLUMNS = ", ".join(_COLUMNS)
PAGE_COLUMNS = "article, url, html, fetched, slimmer, entry"
_ON_SITES = "site IN (SELECT value FROM json_each(?))"
_INSERT = f"INSERT INTO articles ({', '.join(_COLUMNS)}, passages) VALUES ({'?, ' * len(_COLUMNS)}?) RETURNING number"
_REPLACE, _UPDATE = (
    f"UPDATE articles SET {' = ?, '.join(columns)} = ?, passages = ? WHERE id = ? AND revision = ? RETURNING number"
    for columns in (_COLUMNS, _DERIVED)
)
_ALIKE = f"""
    SELECT id, site FROM articles JOIN (
        SELECT found.article, count(*) AS shared FROM json_each(?) AS sought CROSS JOIN likeness AS found
        WHERE found.key = sought.value AND found.article IN (
            SELECT article FROM likeness WHERE key = sought.value ORDER BY article DESC LIMIT {MOST_FOR_A_KEY})
        GROUP BY found.article
    ) ON number = article ORDER BY shared DESC, number"""
_BATCH = 200  # rows read at a time; a long read would keep the log from being folded into the file


class SqliteArticles:
    def __init__(self, database: Database, links: SqliteLinks) -> None:
        self._database, self._links = database, links
        self._packer = zstandard.ZstdCompressor(level=1, write_checksum=True)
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
        database, packed = self._database, self._packer.compress(page.html) if page else None
        with database.transaction():
            if fresh := not database.run("SELECT 1 FROM articles WHERE id = ?", [article.id]):
                self._put_page(article, page, packed)
                self._index(database.run(_INSERT, [*_row(article, _COLUMNS), fingerprint.passages]), fingerprint)
            self._links.update(links)
        return fresh

    def revise(self, article: Article, page: Page | None, fingerprint: Fingerprint) -> None:
        database, packed = self._database, self._packer.compress(page.html) if page else None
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
                if numbers := database.run(_UPDATE, [*_row(article, _DERIVED), fingerprint.passages, *which]):
                    self._index(numbers, fingerprint)
                else:
                    query = "UPDATE revisions SET record = ? WHERE article = ? AND revision = ?"
                    database.run(query, (to_json(article), *which))

    def mark_taken_down(self, article_id: str, since: datetime | None) -> None:
        self._database.run("UPDATE articles SET taken_down = ? WHERE id = ?", (as_text(since), article_id))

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
        self._put_page(article, page, self._packer.compress(page.html))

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

    def latest(self, site: str) -> Iterator[Article]:
        return _backwards(self.rows, site)

    def passages(self, site: str) -> Iterator[tuple[str, bytes]]:
        return _backwards(self._passages, site)

    def count(self) -> dict[str, int]:
        return dict(self._database.run("SELECT site, articles FROM totals WHERE articles"))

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


def _backwards(sieve: TolerantReader[T], site: str) -> Iterator[T]:
    reached, limit = 2**62, 1  # most rounds need to see only the last
    while rows := sieve.rows("WHERE site = ? AND number < ? ORDER BY number DESC LIMIT ?", (site, reached, limit)):
        reached, limit = rows[-1][0], min(limit * 8, _BATCH)
        yield from (record for _, record in rows if record is not None)


def page_from(row: Sequence[Any]) -> Page:
    _, url, packed, fetched, slimmer, entry = row
    return Page(as_written([url])[0], unpacked(packed), datetime.fromisoformat(fetched), slimmer, entry_from(entry))


def _row(article: Article, columns: tuple[str, ...]) -> list[object]:
    values = {column: getattr(article, column) for column in _COLUMNS}
    values |= {column: json.dumps(values[column], ensure_ascii=False) for column in _AS_JSON}
    values |= {column: as_text(values[column]) for column in _AS_TIME}
    return [values[column] for column in columns]


def article_from(row: Sequence[Any]) -> Article:
    values = dict(zip(_COLUMNS, as_written(row), strict=False))
    values |= {column: json.loads(values[column]) for column in _AS_JSON}
    values |= {column: as_time(values[column]) for column in _AS_TIME}
    values["paywalled"] = bool(values["paywalled"])
    return Article(**values)
