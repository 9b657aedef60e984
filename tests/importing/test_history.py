import random
from contextlib import closing
from datetime import date
from itertools import groupby

import pytest

from newsbeat.errors import StoreError
from newsbeat.store import open_store

from support.warcs import HOST, day, page, paragraphs, response, revisit, story, url

A, B, C = ([*paragraphs(0)[:2], *paragraphs(name, 1), *paragraphs(0)[2:]] for name in "abc")


@pytest.fixture
def store(address):
    with closing(open_store(address)) as opened:
        yield opened


@pytest.mark.parametrize("seed", range(8))
async def test_revisions_are_in_the_order_of_capture_whatever_the_order_of_the_files(importer, store, seed):
    chance = random.Random(seed)
    captures = [(number, chance.choice([A, B, C][: 2 + seed % 2])) for number in range(1, 8)]
    files = [story(0, day(number), text) for number, text in chance.sample(captures, len(captures))]
    for group in (files[:2], files[2:3], files[3:]):
        await importer(b"".join(group))
        assert store.articles.count() == {"harbour-post.example": 1}
    expected = [next(same) for _, same in groupby(captures, lambda each: each[1])]
    assert importer.history() == expected and importer.articles[0].first_seen.day == 1
    assert [(each.day.day, each.stories) for each in store.figures.days(date(2024, 1, 1))] == [(1, 1)]
    assert await importer(b"".join(files)) == {"imported_before": 7}


async def test_a_revisit_confirms_a_text_or_takes_an_edit_back(importer):
    await importer(revisit(url(0), page(0, A), day(2)) + story(0, day(1), A))
    assert importer.history() == [(1, A)]
    await importer(revisit(url(0), page(0, A), day(5)) + story(0, day(3), B))
    assert importer.history() == [(1, A), (3, B), (5, A)]
    assert await importer(revisit(url(1), page(1), day(5))) == {"revisit_without_original": 1}


async def test_other_surroundings_and_notices_are_no_revisions(importer):
    gone = b"<html><title>Page not found</title><body><h1>Page not found</h1><p>Sorry.</p></body></html>"
    later = response(url(0), page(0, A, head="<script>later()</script>"), day(2))
    outcomes = await importer(story(0, day(1), A) + later + response(url(0), gone, day(3)))
    assert outcomes == {"new": 1, "unchanged": 1, "not_found_page": 1} and importer.history() == [(1, A)]


async def test_a_story_under_several_addresses_is_one_article(importer):
    copies = [f"{url(0)}/amp", url(0), f"{url(0)}?utm_source=mail", f"{HOST}/local/10000"]
    await importer(b"".join(response(each, page(0), day(at + 1)) for at, each in enumerate(copies)))
    assert [(each.url, each.revision) for each in importer.articles] == [(url(0), 1)]


@pytest.mark.parametrize("writes", range(3))
async def test_a_repeat_mends_a_history_that_was_being_renumbered(importer, store, monkeypatch, writes):
    await importer(story(0, day(2), B) + story(0, day(3), C) + story(0, day(4), B))
    real, left = store.articles.put_earlier, iter(range(writes))

    def dying(article, page):
        if next(left, None) is None:
            raise StoreError("killed")
        real(article, page)

    with monkeypatch.context() as patch:
        patch.setattr(store.articles, "put_earlier", dying)
        with pytest.RaisesGroup(StoreError, flatten_subgroups=True):
            await importer(story(0, day(1), A))
    await importer(story(0, day(1), A))
    assert importer.history() == [(1, A), (2, B), (3, C), (4, B)]


async def test_an_old_capture_stays_behind_what_was_collected(importer, store, host, one_round, clock):
    host.pages = {"/": f'<a href="{url(0, "")}">A headline that is long enough</a>', url(0, ""): page(0, B, when="")}
    importer.site("daily", host.url)
    await one_round(host.url + "/")
    (before,) = importer.articles
    assert await importer(response(before.url, page(0, B, when=""), day(2))) == {"unchanged": 1}
    assert importer.articles == [before]
    await importer(response(before.url, page(0, A, when=""), day(1)))
    assert importer.history() == [(1, A), (before.fetched.day, B)]
    (after,) = store.articles.latest("daily")
    assert (after.fetched, after.first_seen, after.imported) == (before.fetched, before.first_seen, "revision")


async def test_a_pruned_story_stays_pruned(importer, store):
    await importer(story(0, day(1), A))
    store.pruning.drop_articles([importer.articles[0].id])
    assert await importer(story(0, day(1), A) + story(0, day(2), B)) == {"imported_before": 1, "pruned": 1}
    assert not importer.articles
