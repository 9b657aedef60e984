"""An article as the index sees it."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import blake2b

from newsbeat.records import Article
from newsbeat.store._reading_records import Filters
from newsbeat.store._search._analysis import BREAK, analysed

_OFTEN = 3
# So that any article's tokens fit into one of MongoDB's documents.
_MOST_READ, _MOST_NAMES, _LONGEST_LINE = 300_000, 200, 1000


@dataclass(frozen=True, slots=True)
class Text:
    """Tokens, with a space on each side of each."""

    title: str
    lead: str  # the authors, the topics and the first paragraph
    rest: str
    often: str  # those that occur several times, once each

    @property
    def whole(self) -> str:
        return (BREAK * 2).join((self.title, self.lead, self.rest))


def text_of(article: Article) -> Text:
    paragraphs = (article.body or "")[:_MOST_READ].strip().split("\n")
    names = [*article.authors[:_MOST_NAMES], *article.topics[:_MOST_NAMES]]
    title, rest = _joined([(article.title or "")[:_LONGEST_LINE]]), _joined(paragraphs[1:])
    lead = _joined([*(name[:_LONGEST_LINE] for name in names), paragraphs[0]])
    counts = Counter((lead + rest).split())
    often = " ".join(token for token, count in counts.items() if count >= _OFTEN and token[0] != BREAK)
    return Text(title, lead, rest, f" {often} ")


def _joined(lines: Iterable[str]) -> str:
    # A break of its own, which not even a phrase that holds one can run across.
    return " " + f" {BREAK * 2} ".join(filter(None, map(analysed, lines))) + " "


def when(article: Article) -> tuple[str, int]:
    """Its day as the publisher gave it, and its time in seconds; else those of its first sight."""
    assert article.first_seen is not None
    moment = article.first_seen.astimezone(UTC)
    with suppress(ValueError):
        moment = datetime.fromisoformat(article.published or "")
    return moment.date().isoformat(), int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def tags_of(article: Article) -> list[str]:
    """Tokens that stand for the values that it can be filtered by."""
    language = article.language or ""
    values = {
        "author": article.authors,
        "topic": article.topics,
        "language": [language, language.replace("_", "-").partition("-")[0]],
        "story": [article.story or ""],
    }
    return sorted({_tag(kind, value) for kind, each in values.items() for value in each[:_MOST_NAMES] if value})


def tags_asked(filters: Filters) -> list[str]:
    kinds = ("author", "topic", "language", "story")
    return [_tag(kind, value) for kind in kinds if (value := getattr(filters, kind))]


def _tag(kind: str, value: str) -> str:
    name = f"{kind} {analysed(value) or value}".encode(errors="replace")
    return BREAK + blake2b(name, digest_size=8).hexdigest()
