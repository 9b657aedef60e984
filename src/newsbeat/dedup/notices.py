"""Knows a notice in unfamiliar words, such as an apology, by its coming in the place of several stories."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from urllib.parse import unquote

from newsbeat import extraction
from newsbeat.dedup.duplicates import are_spelt_alike
from newsbeat.records import Article
from newsbeat.text.minhash import containment, words_in

_LONGEST = 1000  # characters
_BRIEF = 400  # a longer text may be one story under two addresses, though hardly under three
_REFERENCE = re.compile(r"\b(?=[\w:.#-]{5})[\w:.#-]*\d[\w:#-]*", re.A)  # a request's id, or the time of day
_REMEMBERED = 8
_AS_ADDRESSED = 0.6  # of a title's words


def notice_hash(article: Article) -> str | None:
    """None for a page that cannot be a notice: it has a date of its own, a long text, or the title in its address."""
    if extraction.dates_itself(article) or article.paywalled or len(article.body or "") > _LONGEST:
        return None
    title = "" if article.sources.get("title") == "feed" else article.title or ""
    words = set(words_in(title))
    if not (title or article.body) or (
        len(words) > 2 and containment(words, set(words_in(unquote(article.url)))) >= _AS_ADDRESSED
    ):
        return None
    return blake2b(ascii((title, _REFERENCE.sub("", article.body or ""))).encode(), digest_size=6).hexdigest()


def with_notices_among(known: Sequence[str], pages: Iterable[Article]) -> tuple[str, ...]:
    """The hashes of a site's notices, the latest last."""
    alike: defaultdict[str, list[Article]] = defaultdict(list)
    for page in pages:
        if (key := notice_hash(page)) and key not in known and len(alike[key]) < 3:
            if not any(are_spelt_alike(page, other) for other in alike[key]):
                alike[key].append(page)
    found = [key for key, each in alike.items() if len(each) >= (2 if len(each[0].body or "") < _BRIEF else 3)]
    return (*known, *found)[-max(_REMEMBERED, len(found)) :]
