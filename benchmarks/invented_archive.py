"""A large invented archive, the same every time: 40 sites, 500 stories a day, and words by Zipf's law.

python benchmarks/invented_archive.py STORE ARTICLES
"""

import random
import sys
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import accumulate, islice, product
from pathlib import Path

from newsbeat.records import Article, Page
from newsbeat.search.engine import Searcher
from newsbeat.store import Fingerprint, Store, open_store

START = datetime(2025, 1, 1, tzinfo=UTC)
A_DAY = 500
SITES = 40
RARE_WORD, RARE_AUTHOR = "zeppelin", "Odile Marsh"  # each is in ten of the first 20,000 stories, and in no other
_VOCABULARY = 50_000
_PARAGRAPHS, _WORDS = 8, 50


@cache
def vocabulary() -> list[str]:
    """The commonest first."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aeiou"]
    words = ("".join(each) for length in (1, 2, 3) for each in product(syllables, repeat=length))
    return list(islice(words, _VOCABULARY))


@cache
def _frequencies() -> list[float]:
    return list(accumulate(1 / rank for rank in range(1, _VOCABULARY + 1)))


def invented_article(number: int, paragraphs: int = _PARAGRAPHS) -> Article:
    chance = random.Random(number)

    def sentence(words: int) -> str:
        return " ".join(chance.choices(vocabulary(), cum_weights=_frequencies(), k=words)).capitalize()

    site, seen = f"site{number % SITES:02}", START + timedelta(days=number / A_DAY)
    key, rare = f"{chance.getrandbits(64):016x}", number < 20_000 and number % 2000 == 7
    body = "\n\n".join(f"{sentence(_WORDS)}." for _ in range(paragraphs)) + f" A {RARE_WORD}." * rare
    return Article(
        id=key, site=site, url=f"https://{site}.example/news/{number}", title=sentence(8), body=body, story=key,
        authors=[RARE_AUTHOR] if rare else [f"Writer {chance.randrange(800)}"] * (chance.random() < 0.9),
        published=(seen - timedelta(minutes=chance.randrange(60))).isoformat(timespec="seconds"),
        topics=[f"Topic {chance.randrange(30)}"], language="en", paywalled=chance.random() < 0.05,
        first_seen=seen, fetched=seen,
    )  # fmt: skip


def invented_articles(first: int, count: int) -> Iterator[tuple[Article, Page]]:
    for article in map(invented_article, range(first, count)):
        yield article, Page(article.url, f"<h1>{article.title}</h1>".encode(), article.fetched, 1)


def fill(store: Store, count: int) -> None:
    """Up to so many articles. It goes on where it was stopped."""
    for article, page in invented_articles(sum(store.articles.count().values()), count):
        store.articles.add(article, page, Fingerprint(), [])


if __name__ == "__main__":
    with closing(open_store(sys.argv[1] if "://" in sys.argv[1] else Path(sys.argv[1]))) as opened:
        fill(opened, int(sys.argv[2]))
        Searcher(opened).catch_up()
