"""Chooses the stored stories that are fetched again to see where their values went."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice

from newsbeat.health._recent import fetch_time
from newsbeat.health._redesign import plain_stories
from newsbeat.records import Article
from newsbeat.store import Articles

_CONSIDERED = 80


def stories_before(moment: datetime, site: str, articles: Articles) -> list[Article]:
    earlier = (each for each in plain_stories(articles, site) if fetch_time(each) < moment)
    return list(islice((each for each in earlier if each.body and not each.taken_down), _CONSIDERED))


def most_telling(stories: Sequence[Article]) -> Iterator[Article]:
    """Each is as unlike those before it as can be, because a wrong rule shows only where stories differ."""
    left, seen = [(story, _traits(story)) for story in stories], Counter[object]()
    while left:
        at = max(range(len(left)), key=lambda at: sum(1 / (1 + seen[trait]) for trait in left[at][1]))
        story, fingerprint = left.pop(at)
        seen.update(fingerprint)
        yield story


def _traits(story: Article) -> list[object]:
    day, lines = (story.published or "")[:10], (story.body or "").split("\n")
    return [
        tuple(story.authors),
        tuple(story.topics[:1]),
        day,
        ("authors", min(len(story.authors), 3)),
        ("topics", min(len(story.topics), 3)),
        ("updated", story.modified not in (None, story.published)),
        ("standfirst", story.summary == lines[0]),
        ("short lines", any(0 < len(line) < 60 for line in lines)),
        ("afternoon", (story.published or "")[11:13] > "12"),
        ("punctuation", any(mark in (story.title or "") for mark in ":|–—")),
    ]
