"""Marks the words of a query in a text, and picks the snippet that shows most of them."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from newsbeat.records import Article
from newsbeat.search.indexed_text import captions_of, located
from newsbeat.search.query import parse
from newsbeat.text.unspaced import count_dense

_MOST_PLACES = 200  # that are weighed for a snippet
_LONGEST_WORD = 20


@dataclass(frozen=True, slots=True)
class Marked:
    text: str
    marks: tuple[tuple[int, int], ...] = ()  # slices of `text`, in order and apart


def highlighted(text: str, query: str) -> Marked:
    """The whole text, with the query's words and phrases marked."""
    marks: list[tuple[int, int]] = []
    for start, end, _ in _places(text, query):
        if marks and start <= marks[-1][1]:
            marks[-1] = (marks[-1][0], max(end, marks[-1][1]))
        else:
            marks.append((start, end))
    return Marked(text, tuple(marks))


def snippet(article: Article, query: str, width: int = 200) -> Marked:
    """One line of about `width` columns, from where the body or else the captions have most of the query's terms."""
    body = " ".join((article.body or article.summary or "").split())
    captions = " ".join(" ".join(captions_of(article)).split())
    if captions and not _places(body, query) and _places(captions, query):
        body = captions
    if count_dense(body[:width]) > len(body[:width]) / 2:
        width //= 2
    start = max(0, min(_best_place(body, query, width * 3 // 4) - width // 4, len(body) - width))
    end = start + width
    if start:
        start = body.find(" ", start - 1, start + min(_LONGEST_WORD, width // 4)) + 1 or start
    if end < len(body) and (space := body.rfind(" ", max(start + 1, end - _LONGEST_WORD), end + 1)) > 0:
        end = space
    return highlighted("…" * bool(start) + body[start:end] + "…" * (end < len(body)), query)


def _best_place(body: str, query: str, reach: int) -> int:
    places = _places(body, query)[:_MOST_PLACES]

    def terms_from(first: int) -> int:
        return len({term for start, end, term in places if first <= start and end <= first + reach})

    return max((start for start, _, _ in places), key=terms_from, default=0)


def _places(text: str, query: str) -> list[tuple[int, int, int]]:
    """Where each occurrence begins and ends, and which term it is."""
    if not (terms := parse(query).terms):
        return []
    tokens = list(located(text))
    line = "".join(f" {token}" for token, _, _ in tokens) + " "
    offsets = [0, *accumulate(len(token) + 1 for token, _, _ in tokens)]
    firsts = (
        (bisect_left(offsets, found.start()), len(term.slots), which)
        for which, term in enumerate(terms)
        for found in re.finditer(term.pattern, line)
    )
    return sorted((tokens[first][1], tokens[first + length - 1][2], which) for first, length, which in firsts)
