"""What any back end must do."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from itertools import chain

import pytest

from newsbeat._structs import replace
from newsbeat.store import (
    Fingerprint,
    Lease,
    LinkState,
    Listing,
    ListingRef,
    Role,
    RoundSummary,
    SiteRecord,
    open_store,
)

from support.clock import START
from support.stored import ENTRY, LATER, PAGE, article, link, message


def test_a_story_comes_back_as_it_went_in(store):
    whole = article(
        "a", title="Паром", authors=["Wren"], published="2026-03-04", sources={"title": "page"}, paywalled=True
    )
    done = link("a", state=LinkState.STORED, article="a")
    assert store.articles.add(whole, PAGE, Fingerprint((7,), b"1"), [done])
    assert (store.articles.get("a"), store.articles.page("a", 1), store.links.get(["a", "b"])) == (
        whole,
        PAGE,
        {"a": done},
    )


def test_articles_are_found_by_their_keys_and_a_common_key_gives_only_its_latest(store):
    store.articles.add(article("both", site="other"), PAGE, Fingerprint((1, 2)), [])
    store.articles.add(article("one"), PAGE, Fingerprint((2, 3)), [])
    for number in range(30):
        store.articles.add(article(f"stock {number}"), PAGE, Fingerprint((9,)), [])
    assert store.articles.alike([1, 2, 4]) == [("both", "other"), ("one", "daily")]
    assert {key for key, _ in store.articles.alike([9])} == {f"stock {number}" for number in range(22, 30)}


def test_a_revision_puts_the_old_article_aside_and_may_be_written_twice(store):
    first, second, later = (
        article("a", title="First"),
        article("a", title="Second", revision=2),
        replace(PAGE, html=b"2"),
    )
    store.articles.add(first, PAGE, Fingerprint(), [])
    for each in (second, second, first):
        store.articles.revise(each, later, Fingerprint())
    assert (store.articles.earlier("a"), store.articles.get("a")) == ([first], second)
    assert [store.articles.page("a", revision) for revision in (1, 2)] == [PAGE, later]
    store.articles.update([(replace(first, title="Read again"), Fingerprint())])
    store.articles.mark_taken_down("a", LATER)
    assert (store.articles.earlier("a")[0].title, store.articles.get("a").taken_down) == ("Read again", LATER)


def test_links_to_recheck_are_found_by_age(store):
    store.links.put([link("late", found=LATER, checked=0), link("a", checked=5), link("done", checked=60), link("no")])
    before = START - timedelta(seconds=1)
    assert [each.id for each in store.links.unchecked("daily", 60, before, None, 9)] == ["a", "late"]
    assert [each.id for each in store.links.unchecked("daily", 60, before, START, 9)] == ["a"]


def test_adding_an_article_twice_keeps_the_first_and_still_settles_the_link(store):
    store.articles.add(article("a", title="First"), PAGE, Fingerprint(), [])
    second = link("b", state=LinkState.STORED, article="a")
    assert not store.articles.add(article("a", title="Second"), replace(PAGE, html=b"other"), Fingerprint(), [second])
    assert [each.title for each in store.articles.each()] == ["First"]
    assert store.articles.page("a", 1) == PAGE and store.links.get(["b"]) == {"b": second}


def test_an_update_made_from_another_revision_is_ignored(store):
    store.articles.add(article("a", title="Kept", revision=2), PAGE, Fingerprint(), [])
    store.articles.update([(article("a", title="Stale"), Fingerprint())])
    assert store.articles.get("a").title == "Kept"


def test_articles_come_in_order_of_arrival_while_the_store_is_written_to(store):
    names = [f"{number:03}" for number in reversed(range(450))]
    for name in names:
        store.articles.add(article(name, site="odd" if int(name) % 2 else "even"), PAGE, Fingerprint(), [])
    seen = []
    for each in store.articles.each():
        seen.append(each.id)
        store.articles.update([(each, Fingerprint((), each.id.encode()))])
    assert seen == names and store.articles.count() == {"odd": 225, "even": 225}
    assert [each.id for each in store.articles.each("odd")] == names[::2]
    assert list(store.articles.passages("odd")) == [(name, name.encode()) for name in reversed(names[::2])]
    assert [each.id for each in store.articles.latest("odd")] == names[::2][::-1]
    assert store.articles.ids_beginning("01", 3) == ["010", "011", "012"]


def test_links_are_due_untried_first_then_newest_then_in_the_page_s_order(store):
    store.links.add(
        [
            link("retry", attempts=1, found=LATER, reason="timeout"),
            link("old"),
            link("second", found=LATER, position=2, entry=ENTRY),
            link("first", found=LATER, position=1),
            link("not yet", due=LATER, reason="timeout"),
            link("dropped", state=LinkState.DROPPED),
            link("another's", site="other"),
        ]
    )
    due = store.links.due("daily", START, 10)
    assert [each.id for each in due] == ["first", "second", "old", "retry"] and due[1].entry == ENTRY
    assert store.links.count("daily", LinkState.WAITING) == {None: 3, "timeout": 2}
    assert [each.id for each in store.links.dropped("daily")] == ["dropped"]


def test_a_known_link_is_not_added_again_and_a_stored_one_never_goes_back(store):
    store.links.add([link("a", attempts=2), link("b", state=LinkState.STORED), link("c")])
    store.links.add([link("a")])
    store.links.update([link("b")])
    store.links.forget(["c"])
    assert store.links.get("abc") == {"a": link("a", attempts=2), "b": link("b", state=LinkState.STORED)}


def test_a_site_s_record_comes_back_as_it_went_in(store):
    listing = Listing(
        etag='"1"', leads=(ListingRef("https://example.org/rss", Role.FEED, True),), stories=3, rest_until=LATER
    )
    summary = RoundSummary(started=START, ended=LATER, counts={"file": 2}, error="down", notes=("a note",))
    record = SiteRecord(
        name="daily",
        link_rules="x",
        listings={"u": listing},
        last_round=summary,
        last_success=START,
        furniture=frozenset({2**47}),
        learnt_up_to="a",
    )
    assert store.sites.get("daily") == SiteRecord(name="daily")
    store.sites.put(record)
    assert store.sites.get("daily") == record


def test_a_lease_is_one_holder_s_until_it_expires_or_is_given_back(store):
    leases, far = store.leases, LATER + timedelta(seconds=15)
    assert leases.claim(["host"], "a", START, LATER)["host"].won
    assert not leases.claim(["host"], "b", START, LATER)["host"].won
    assert leases.renew("a", far) == {"host"}
    assert not leases.claim(["host"], "b", LATER, far)["host"].won
    assert leases.claim(["host"], "b", far, far)["host"].before == Lease("a", far)
    assert leases.renew("a", far) == set()
    leases.release("a", {"host": START})
    leases.release("b", {"host": LATER})
    claim = leases.claim(["host"], "c", START, LATER)["host"]
    assert claim.won and claim.before == Lease(None, LATER)


@pytest.mark.parametrize(
    "shown", ["2026-03-04", "2026-03-04T09:30", "2026-03-04T09:30:00+05:30", "0001-01-01T00:00+09:00", "?"]
)
def test_a_date_comes_back_as_it_was_written_and_a_time_to_the_microsecond(store, shown):
    moment = START + timedelta(microseconds=123_456)
    whole = article("a", published=shown, modified=shown, first_seen=moment, fetched=moment, taken_down=moment)
    store.articles.add(whole, replace(PAGE, fetched=moment), Fingerprint(), [])
    assert (store.articles.get("a"), store.articles.page("a", 1).fetched) == (whole, moment)


def test_a_microsecond_decides_what_is_due_and_what_has_expired(store):
    first, second = (START + timedelta(microseconds=number) for number in (1, 2))
    store.links.add([link("a", found=first, due=first, checked=0), link("b", found=second, due=second, checked=0)])
    assert [[each.id for each in store.links.due("daily", now, 9)] for now in (first, second)] == [["a"], ["b", "a"]]
    assert [each.id for each in store.links.unchecked("daily", 1, first, None, 9)] == ["b"]
    store.leases.claim(["host"], "a", START, second)
    assert [store.leases.claim(["host"], "b", now, LATER)["host"].won for now in (first, second)] == [False, True]


@pytest.mark.parametrize("odd", ["half \ud83d a pair", "nul \0 byte", "$ref", "$where", "a.b", ""], ids=ascii)
def test_odd_text_survives_in_values_and_in_keys(store, odd):
    entry = replace(ENTRY, text=odd, authors=(odd,))
    first = article("a", url=odd, title=odd, body=odd, authors=[odd], sources={odd: odd, "$id": "x"})
    page, waiting = replace(PAGE, url=odd, entry=entry), link("a", url=odd, entry=entry, etag=odd)
    store.articles.add(first, page, Fingerprint(), [waiting])
    assert (store.articles.get("a"), store.articles.page("a", 1), store.links.get("a")["a"]) == (first, page, waiting)
    store.articles.update([(plain := replace(first, title="Plain", sources={}), Fingerprint())])
    store.articles.revise(second := replace(first, revision=2), page, Fingerprint())
    assert (store.articles.earlier("a"), store.articles.get("a")) == ([plain], second)
    store.sites.put(record := SiteRecord(name="daily", listings={odd: Listing(etag=odd)}))
    store.messages.add(message("m", text=odd))
    assert (store.sites.get("daily"), store.messages.waiting()) == (record, [message("m", text=odd)])


def test_a_page_a_body_and_a_site_s_record_beyond_16_mb_are_kept_whole(store):
    noise = random.Random(1).randbytes(17 * 2**20)
    big, page = article("a", body=noise[: 9 * 2**20].hex()), replace(PAGE, html=noise)
    store.articles.add(big, page, Fingerprint(), [])
    store.articles.revise(article("a", revision=2), PAGE, Fingerprint())
    store.sites.put(record := SiteRecord(name="daily", link_rules=big.body))
    found = (store.articles.earlier("a"), store.articles.page("a", 1), store.sites.get("daily"))
    assert [ours == theirs for ours, theirs in zip(found, ([big], page, record), strict=True)] == [True] * 3


def test_a_stock_phrase_does_not_crowd_out_an_older_article_with_a_rare_key(store):
    store.articles.add(article("rare"), PAGE, Fingerprint((1, 9)), [])
    for number in range(40):
        store.articles.add(article(f"{number:02}"), PAGE, Fingerprint((9,)), [])
    assert [key for key, _ in store.articles.alike([1, 9])] == ["rare", *map(str, range(32, 40))]


def test_of_several_writers_one_wins_each_article_and_each_lease_and_arrivals_keep_their_order(address):
    def write(holder):
        with closing(open_store(address)) as own:
            leases = [key for key, claim in own.leases.claim([*"abcdefgh"], holder, START, LATER).items() if claim.won]
            added = []
            for number in range(20):
                own.articles.add(article(f"{holder} {number:02}"), PAGE, Fingerprint(), [])
                added += [number] * own.articles.add(article(f"shared {number}"), PAGE, Fingerprint(), [])
            return leases, added

    with ThreadPoolExecutor(4) as pool:
        leases, added = zip(*pool.map(write, "wxyz"), strict=True)
    assert sorted(chain(*leases)) == [*"abcdefgh"] and sorted(chain(*added)) == [*range(20)]
    with closing(open_store(address)) as store:
        arrivals = [each.id for each in store.articles.each()]
    for holder in "wxyz":
        assert [key for key in arrivals if key[0] == holder] == [f"{holder} {number:02}" for number in range(20)]


def test_reading_ahead_changes_no_answer_and_keeps_none_afterwards(store):
    names = [f"site{number}" for number in range(503)]
    for name in names[::250]:
        store.sites.put(SiteRecord(name=name, learnt_up_to=name))
        store.links.add([link(name, site=name), link(f"{name}x", site=name, state=LinkState.DROPPED, reason=name)])

    def answers(name):
        return store.sites.get(name), [store.links.count(name, state) for state in LinkState]

    assert [answers(name) for name in store.sites.reading_ahead(names)] == [answers(name) for name in names]
    store.sites.put(later := SiteRecord(name=names[-1], learnt_up_to="later"))
    assert store.sites.get(names[-1]) == later


def test_the_records_of_several_sites_come_together(store):
    records = [SiteRecord(name=name, rounds=name) for name in ("daily", "weekly", "паром")]
    for record in records:
        store.sites.put(record)
    assert store.sites.among({"daily", "паром", "new"}) == {"daily": records[0], "паром": records[2]}
    assert store.sites.among([]) == {}
