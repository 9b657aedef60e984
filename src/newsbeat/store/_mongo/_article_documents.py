"""An article as a plain document: the record's own fields, with real dates."""

from dataclasses import fields

from newsbeat.records import EXTRACTED, Article
from newsbeat.store._mongo._database import Database, Document
from newsbeat.store._mongo._times import date_in, dated, nearest_date

_TIMES = ("first_seen", "fetched", "taken_down")
_SHOWN_TIMES = ("published", "modified")
_PLAIN = tuple(each.name for each in fields(Article) if each.name not in ("id", *_TIMES, *_SHOWN_TIMES))
_DERIVED = tuple(name for name in (*EXTRACTED, "url", "sources", "rules", "story") if name in _PLAIN)


def all_fields(article: Article) -> Document:
    """Less the id."""
    document = {name: getattr(article, name) for name in _PLAIN} | _shown_times(article)
    for name in _TIMES:
        document |= dated(name, getattr(article, name))
    return document


def derived_fields(article: Article) -> Document:
    return {name: getattr(article, name) for name in _DERIVED} | _shown_times(article)


def article_in(document: Document) -> Article:
    """From `articles` or from `revisions`."""
    values = {name: document[name] for name in _PLAIN}
    values |= {name: document[f"{name}_text"] for name in _SHOWN_TIMES}
    values |= {name: date_in(document, name) for name in _TIMES}
    return Article(id=document.get("article", document["_id"]), **values)


def shown_article(database: Database, document: Document) -> Article:
    article = article_in(document)
    return database.masking.article(article) if database.masking else article


def revision_key(article_id: str | None, revision: int) -> str:
    return f"{article_id}/{revision}"


def revision_document(article: Article) -> Document:
    return {"_id": revision_key(article.id, article.revision), "article": article.id} | all_fields(article)


def _shown_times(article: Article) -> Document:
    return {
        "published": nearest_date(article.published),
        "published_text": article.published,
        "modified": nearest_date(article.modified),
        "modified_text": article.modified,
    }
