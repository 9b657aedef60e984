from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsbeat.health import Reading
from newsbeat.health.links import _seen
from newsbeat.sites import Site
from newsbeat.store import SEEN_LINKS, SqliteStore
from newsbeat.urls.addresses import address_id

from support.clock import START

SITE = Site(name="daily", start=("https://example.org/",))
READINGS = st.tuples(
    st.integers(0, 3), st.sampled_from(["too_old", "other_site", "trap"]), st.sets(st.integers(0, 300))
)


@pytest.fixture(scope="module")
def little_room():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_seen, "_ROOM", 2)
        patch.setattr(_seen, "_ROOM_IF_UNLIKE", 2)
        yield


def save(store, listing, reason, urls, now):
    reading = Reading(SITE, listing, now)
    reading.add_skipped([(url, reason, None) for url in urls], (), in_sitemap=False)
    reading.save(store)
    return list(store.records(SEEN_LINKS).each())


@settings(max_examples=40)
@given(st.lists(READINGS, max_size=12))
def test_memory_is_bounded_never_wrong_and_forgets_nothing_unsaid(little_room, readings):
    store, shown = SqliteStore(None, create=True), set()
    for step, (number, reason, numbers) in enumerate(readings):
        listing, urls = f"https://example.org/list/{number}", [f"https://example.org/{n}" for n in sorted(numbers)]
        shown |= {(address_id(url), listing, reason) for url in urls}
        records = save(store, listing, reason, urls, START + timedelta(hours=step))
        kept = {
            (key, each.listings[link.listing], group)
            for each in records
            for group, links in each.groups.items()
            for key, link in links.items()
        }
        assert kept <= shown and all(len(links) <= 2 for each in records for links in each.groups.values())
        lossy = {each.shard for each in records if each.overflowed}
        assert {key for key, *_ in shown if key[0] not in lossy} <= {key for key, *_ in kept}
        assert save(store, listing, reason, urls, START + timedelta(hours=step, minutes=1)) == records
    store.close()
