"""Brings the search index up to the sequence of changes."""

import json
import unicodedata

from newsbeat.records import Article
from newsbeat.store._search._analysis import VERSION
from newsbeat.store._search._document import tags_of, text_of, when
from newsbeat.store._sqlite._database import Database, as_written
from newsbeat.store._sqlite._feed import SqliteFeed

_BATCH = 100
_PATIENCE = 0.25  # seconds to wait for another writer
_COLUMNS = "rowid, rest, title, lead, often, tags"
# A later Unicode knows more letters, and words can be taken out only as they were put in.
_ANALYSIS = f"{VERSION}/{unicodedata.unidata_version}"
_END = 2**62


def reached(database: Database) -> int | None:
    """The last change that is indexed. None if another version of the analysis made the index, or none has."""
    ((analysis, change),) = database.run("SELECT analysis, reached FROM indexing")
    return int(change) if analysis == _ANALYSIS else None


def advance(database: Database, feed: SqliteFeed) -> int:
    """The texts are analysed before the write lock is taken, so that a collector hardly waits."""
    if not (changed := feed.changed(reached(database) or 0, _END, _BATCH)):
        return 0
    entries = {change: article and (number, article, _words(article)) for change, number, article in changed}
    with database.impatient(_PATIENCE), database.transaction():
        forget_outdated(database, [number for _, number, _ in changed])
        # Meanwhile an article may have changed again, and another process may have indexed some.
        query = "SELECT change FROM changes WHERE change > ? AND change <= ? ORDER BY article"
        left = [change for (change,) in database.run(query, (reached(database), max(entries)))]
        if entries.keys() >= set(left):
            _enter(database, [entry for change in left if (entry := entries[change])])
            database.run("UPDATE indexing SET reached = max(reached, ?)", [max(entries)])
    return len(entries)


def forget_outdated(database: Database, numbers: list[int]) -> None:
    """Takes out the words that these articles had. Within a transaction."""
    if reached(database) is None:
        database.run("INSERT INTO words (words) VALUES ('delete-all')")
        database.run("DELETE FROM catalog")
        database.run("DELETE FROM outdated")
        database.run("UPDATE indexing SET analysis = ?, reached = 0", [_ANALYSIS])
    for at in range(0, len(numbers), _BATCH):
        query = "DELETE FROM outdated WHERE number IN (SELECT value FROM json_each(?)) RETURNING *"
        old = sorted(database.run(query, [json.dumps(numbers[at : at + _BATCH])]))
        rows = [(number, *_words(_as_it_was(*as_written(values)))) for number, *values in old]
        database.run_for_each(f"INSERT INTO words (words, {_COLUMNS}) VALUES ('delete', ?, ?, ?, ?, ?, ?)", rows)


def _enter(database: Database, entries: list[tuple[int, Article, tuple[str, ...]]]) -> None:
    listed = ((number, article.id, article.site, *when(article)) for number, article, _ in entries)
    database.run_for_each("INSERT INTO catalog VALUES (?, ?, ?, ?, ?)", listed)
    rows = ((number, *words) for number, _, words in entries)
    database.run_for_each(f"INSERT INTO words ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)", rows)


def _words(article: Article) -> tuple[str, ...]:
    text = text_of(article)
    return text.rest, text.title, text.lead, text.often, " ".join(tags_of(article))


def _as_it_was(title: str, authors: str, topics: str, body: str, language: str, story: str) -> Article:
    names, subjects = json.loads(authors), json.loads(topics)
    return Article(url="", title=title, authors=names, topics=subjects, body=body, language=language, story=story)
