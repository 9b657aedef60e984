"""The orders of matches, and the tokens that page through them, on any back end."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat._structs import replace
from newsbeat.errors import UsageError
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.search.index.live import SearchIndex
from newsbeat.search.retrieval.page_tokens import MOST_RANKED, Position, position_in, token_of
from newsbeat.store import Fingerprint

from support.archive import PAGE, add, found, ids, story


def pages(store, *arguments, between=lambda turn: None, **options):
    hits, after = [], None
    for turn in range(1000):
        page = Searcher(store).find(*arguments, **options, after=after)
        assert len(page.articles) == options["limit"] or (page.articles and not page.next)
        hits += ids(page.articles)
        if not (after := page.next):
            break
        between(turn)
    return hits


def streamed(store, *arguments, **options):
    return ids(article for article, _ in Searcher(store).stream(*arguments, **options))


def crossings(count):
    """How they rank for `ferry OR tram` depends on which of the two is rarer, and on the usual length of a text."""
    chance = random.Random(1)
    texts = (
        f"{chance.choice(['ferry ', 'tram ']) * chance.randint(1, 4)}{'quay ' * chance.randrange(30)}"
        for _ in range(count)
    )
    return [story(f"{n:02}", "News", text, minute=n % 7) for n, text in enumerate(texts)]


def test_matches_come_in_the_reverse_order_of_arrival_from_any_place(fill, monkeypatch):
    monkeypatch.setattr("newsbeat.search.engine._BATCH", 2)
    monkeypatch.setattr("newsbeat.search.engine._FAR_BEHIND", 8)
    facts = [{"site": "daily" if n % 3 else "weekly", "published": f"{2020 - n}-01-01"} for n in range(12)]
    searcher = fill(*(story(str(n), "Ferry" if n % 2 else "Tram", topics=[f"t{n % 4}"], **facts[n]) for n in range(12)))
    for query, filters, expected in (
        ("", Filters(), range(12)),
        ("ferry", Filters(), range(1, 12, 2)),
        ("-ferry", Filters(), range(0, 12, 2)),
        ("", Filters(sites=("weekly",)), range(0, 12, 3)),
        ("ferry", Filters(topics=("t1",)), range(1, 12, 4)),
    ):
        latest = list(searcher.latest(query, filters))
        assert [int(article.id) for article, _ in latest] == list(reversed(expected))
        assert list(searcher.latest(query, filters, after=latest[0][1])) == latest[1:]
        assert list(searcher.latest(query, filters, after=latest[-1][1])) == []
        assert [int(article.id) for article in searcher.each(query, filters)] == list(expected)
    with pytest.raises(UsageError, match="another search"):
        searcher.latest("tram", after=latest[0][1])


def test_the_title_weighs_most_and_equal_scores_go_by_time_wherever_an_article_is_held(store, fill):
    def three(half, minute):
        texts = {
            "title": ("Ferry", "quay quay quay"),
            "often": ("Quay", "ferry ferry quay"),
            "once": ("Quay", "ferry quay quay"),
        }
        return [story(f"{name} {half}", *text, minute=minute) for name, text in texts.items()]

    others = [story(f"other{n}", "Bus", "bus bus bus") for n in range(20)]
    fill(*three("new", 2), *others[:10], *others[10:], *three("old", 1))
    expected = [f"{name} {half}" for name in ("title", "often", "once") for half in ("new", "old")]
    assert found(store, "ferry") == pages(store, "ferry", limit=1) == streamed(store, "ferry") == expected


@pytest.mark.parametrize("most_ranked", [1000, 10])
def test_no_story_is_repeated_or_skipped_when_new_ones_change_the_ranking(store, monkeypatch, most_ranked):
    monkeypatch.setattr("newsbeat.search.retrieval.paging.MOST_RANKED", most_ranked)
    add(store, *(stories := crossings(40)))
    before = streamed(store, "ferry OR tram")

    def arrive(turn):
        text = ("ferry ", "tram ")[turn % 2] + "quay " * (500 * (turn % 3))
        add(store, *(story(f"late{turn} {n}", "News", text, minute=n % 7) for n in range(3 * turn + 3)))

    hits = pages(store, "ferry OR tram", limit=7, between=arrive)
    assert sorted(hits) == ids(stories)
    assert hits[:7] == before[:7]
    assert [key for key in streamed(store, "ferry OR tram") if key in before] != before


def test_revisions_and_drops_between_pages_move_no_other_story(store):
    add(store, *(stories := crossings(30)))
    shown = streamed(store, "ferry OR tram")[:6]

    def change(turn):
        first = stories[int(shown[0])]
        store.articles.revise(replace(first, body="ferry " + "quay " * 200, revision=turn + 2), PAGE, Fingerprint())
        store.pruning.drop_articles([shown[turn + 1]])
        SearchIndex(store).forget_dropped()

    assert sorted(pages(store, "ferry OR tram", limit=6, between=change)) == ids(stories)


def test_pages_by_time_are_unharmed_by_articles_that_arrive_meanwhile(store):
    add(store, *crossings(20))
    expected = found(store, "ferry OR tram", newest=True)

    def arrive(turn):
        add(store, story(f"late{turn}", "Ferry", minute=9))

    assert pages(store, "ferry OR tram", newest=True, limit=3, between=arrive) == expected


@pytest.mark.parametrize("limit", [1, 4, 5, 10, 40])
def test_after_the_best_the_pages_go_on_by_time(store, monkeypatch, limit):
    monkeypatch.setattr("newsbeat.search.retrieval.paging.MOST_RANKED", 10)
    add(store, *crossings(20))
    best, newest = streamed(store, "ferry OR tram")[:10], streamed(store, "ferry OR tram", newest=True)
    assert pages(store, "ferry OR tram", limit=limit) == best + [key for key in newest if key not in best]


def test_a_page_token_of_another_search_or_a_damaged_one_is_refused(store):
    add(store, story("a", "Ferry tram"), story("b", "Ferry tram"))
    token = Searcher(store).find("ferry", limit=1).next
    assert found(store, "ferry", after=token) == ["a"]
    damaged = [{"after": text} for text in (token[1:], token[:-2], "é\x00", "=", "_" * 100_000)]
    for wrong in (
        *damaged,
        {"query": "tram"},
        {"newest": True},
        {"collapse": True},
        {"filters": Filters(sites=("a",))},
    ):
        with pytest.raises(UsageError, match="first page"):
            Searcher(store).find(**{"query": "ferry", "after": token} | wrong)


@given(st.builds(Position, st.integers(0, 2**64 - 1), st.integers(0, 2**64 - 1), st.frozensets(st.integers(0, 2**30))))
def test_a_token_gives_its_position_back(position):
    assert position_in(token_of(position, "search \udcff"), "search \udcff") == position


def test_the_longest_token_fits_into_an_address():
    shown = frozenset(random.Random(1).sample(range(10_000_000), MOST_RANKED))
    assert len(token_of(Position(10_000_000, 2**63, shown), "")) < 3000


def test_all_matches_stream_once_while_the_store_is_written_to(store):
    add(store, *(story(f"{n:03}", "Ferry" if n % 5 else "Tram") for n in range(260)))
    matches = Searcher(store).each("ferry")
    hits = [next(matches).id]
    for key in ("001", "259"):
        store.articles.revise(story(key, "Ferry again", revision=2), PAGE, Fingerprint())
    Searcher(store).catch_up()
    assert hits + ids(matches) == [f"{n:03}" for n in range(260) if n % 5]
