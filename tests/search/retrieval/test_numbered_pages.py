"""Pages that lead back and on, while articles arrive."""

import random

import pytest

from newsbeat.errors import UsageError
from newsbeat.search.filters import Filters

from support.archive import add, ids, story

QUERY = "ferry OR tram"


def stories(chance, prefix, count):
    """Their ranking depends on which word is the rarer. Some are copies of one story, and many have the same time."""
    for number in range(count):
        text = chance.choice(["ferry ", "tram "]) * chance.randint(1, 4) + "quay " * chance.randrange(40)
        told = f"s{chance.choice([0, 0, 0, *range(20)])}"
        yield story(f"{prefix}{number}", "News", text, minute=chance.randrange(4) * 1000, story=told)


@pytest.mark.parametrize("collapse", [False, True])
@pytest.mark.parametrize(("newest", "most_ranked"), [(True, 1000), (False, 1000), (False, 6), (False, 7)])
def test_each_page_keeps_its_articles_on_any_walk(store, fill, monkeypatch, newest, most_ranked, collapse):
    for module in ("paging", "numbered_pages"):
        monkeypatch.setattr(f"newsbeat.search.retrieval.{module}.MOST_RANKED", most_ranked)
    chance = random.Random(most_ranked)
    searcher = fill(*(first := list(stories(chance, "a", 36))))
    pages, at, number, has_ended = {}, None, 1, False
    for turn in range(60):
        page = searcher.numbered_page(QUERY, Filters(), newest=newest, limit=3, at=at, collapse=collapse)
        assert (page.number, bool(page.previous)) == (number, number > 1)
        assert ids(page.articles) == pages.setdefault(number, ids(page.articles)) != []
        if has_ended and number == 1:
            break
        if turn % 8 == 1:
            add(store, *stories(chance, f"late{turn}-", 5))
        has_ended = has_ended or not page.next
        goes_back = has_ended or (number > 1 and turn % 5 == 4)
        at, number = (page.previous, number - 1) if goes_back else (page.next, number + 1)
    told = {each.id: each.story if collapse else each.id for each in first}
    assert has_ended and sorted(told[name] for page in pages.values() for name in page) == sorted(set(told.values()))


def test_a_place_belongs_to_one_search_and_one_size_of_page(fill):
    searcher, options = fill(*stories(random.Random(1), "a", 4)), {"newest": False, "collapse": False}
    at = searcher.numbered_page(QUERY, Filters(), limit=2, at=None, **options).next
    for query, limit, token in (("ferry", 2, at), (QUERY, 3, at), (QUERY, 2, at[:-3]), (QUERY, 2, "é")):
        with pytest.raises(UsageError, match="another search"):
            searcher.numbered_page(query, Filters(), limit=limit, at=token, **options)
