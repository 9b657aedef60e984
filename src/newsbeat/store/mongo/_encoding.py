"""Articles, links and times as plain documents.

A BSON date holds only milliseconds, and the collector compares times to the microsecond.
"""

from dataclasses import fields
from datetime import UTC, datetime, timedelta

from newsbeat.records import EXTRACTED, Article, Entry
from newsbeat.store.mongo._database import Database, Document
from newsbeat.store.records._articles import LinkRecord, LinkState

_TIMES = ("first_seen", "fetched", "taken_down")
_SHOWN_TIMES = ("published", "modified")
_PLAIN = tuple(each.name for each in fields(Article) if each.name not in ("id", *_TIMES, *_SHOWN_TIMES))
_DERIVED = tuple(name for name in (*EXTRACTED, "url", "sources", "rules", "story") if name in _PLAIN)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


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


def link_document(link: LinkRecord) -> Document:
    return {
        "_id": link.id, "site": link.site, "url": link.url, "found": as_number(link.found), "position": link.position,
        "state": link.state.value, "reason": link.reason, "attempts": link.attempts,
        "due": link.due and as_number(link.due), "article": link.article, "public_only": link.public_only,
        "entry": link.entry and link.entry.to_dict(), "etag": link.etag,
        "checked": None if link.checked is None else float(link.checked),
    }  # fmt: skip


def link_in(document: Document) -> LinkRecord:
    due, entry = document["due"], document["entry"]
    return LinkRecord(
        id=document["_id"], site=document["site"], url=document["url"], found=from_number(document["found"]),
        position=document["position"], state=LinkState(document["state"]), reason=document["reason"],
        attempts=document["attempts"], due=None if due is None else from_number(due), article=document["article"],
        public_only=document["public_only"], entry=entry and Entry.from_dict(entry), checked=document["checked"],
        etag=document["etag"],
    )  # fmt: skip


def as_number(moment: datetime) -> int:
    """For times that are sorted or compared in the database."""
    return (moment.astimezone(UTC) - _EPOCH) // _MICROSECOND


def from_number(number: int) -> datetime:
    return _EPOCH + number * _MICROSECOND


def dated(name: str, moment: datetime | None) -> Document:
    """For times that people query: a real date, and beside it the microseconds that it drops."""
    return {name: moment and moment.astimezone(UTC), f"{name}_us": moment.microsecond % 1000 if moment else 0}


def date_in(document: Document, name: str) -> datetime | None:
    moment: datetime | None = document[name]
    return moment and moment.replace(tzinfo=UTC, microsecond=moment.microsecond + document[f"{name}_us"])


def nearest_date(text: str | None) -> datetime | None:
    """A day alone is its midnight, and a time without an offset is taken as UTC."""
    try:
        moment = datetime.fromisoformat(text or "")
        return moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
